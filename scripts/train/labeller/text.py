"""Text without roles, and the part of it that is worth labelling."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from tqdm import tqdm

from scripts.train.labeller.examples import Example
from sddm.ingest import read_corpus

LENGTHS = range(3, 51)
PHRASE_LENGTH = 24  # a sentence that is chosen for its phrase is at most so long
PREPOSITIONS = {"with": 0.09, "in": 0.07, "at": 0.04, "on": 0.04}  # and their shares of the tokens
ORDERS = 0.04  # the most that sentences tagged as imperatives may have of the tokens
DETERMINERS = "a", "an", "the", "his", "her", "my", "your", "their"
ANNOTATED_WEIGHT = 50  # in choosing words and lemmas, an annotated token counts as so many of text


def read_text(paths: Iterable[Path], format: str) -> Iterator[pa.Table]:
    for path in tqdm(paths, "text"):
        with path.open("rb") as stream:
            for shard in read_corpus(stream, str(path), format, batch_tokens=10**6):
                yield shard.sentences.select(["forms", "tags", "lemmas"])


def choose_text(text: pa.Table, like: list[Example], tokens: int, seed: int) -> list[str]:
    """About `tokens` tokens, shuffled: those with a phrase such as "with a", orders, and others.

    A quarter of the others are random, and the rest are those most like the treebank. Likeness is
    the mean log ratio of word probabilities (Moore & Lewis 2010), compared among sentences of one
    length so that short ones are not favoured.
    """
    chance, forms = np.random.default_rng(seed), text["forms"].combine_chunks()
    words = pc.utf8_lower(forms.flatten()).dictionary_encode()
    ids, lengths = words.indices.to_numpy(), pc.list_value_length(forms).to_numpy()
    starts, free = np.cumsum(lengths) - lengths, np.isin(lengths, LENGTHS)

    def numbers(some: Iterable[str]) -> np.ndarray:
        known = words.dictionary.cast(pa.string())
        return pc.index_in(pa.array(some), known).drop_null().to_numpy()

    chosen, determined = [], np.append(np.isin(ids[1:], numbers(DETERMINERS)), False)
    for preposition, share in PREPOSITIONS.items():
        phrases = np.isin(ids, numbers([preposition])) & determined
        apt = np.logical_or.reduceat(phrases, starts) & free & (lengths <= PHRASE_LENGTH)
        rows = chance.permutation(np.flatnonzero(apt))
        chosen.append(rows[np.cumsum(lengths[rows]) <= share * tokens])
        free[chosen[-1]] = False

    tags = text["tags"].combine_chunks().fill_null(pa.scalar([""], text["tags"].type))
    orders = pc.equal(pc.list_element(tags, 0), "VB").fill_null(False)
    rows = chance.permutation(np.flatnonzero(free & np.asarray(orders)))
    chosen.append(rows[np.cumsum(lengths[rows]) <= ORDERS * tokens])
    free[chosen[-1]] = False

    hits = numbers([form.lower() for example in like for form in example.forms])
    expected = np.bincount(ids) * sum(len(example.forms) for example in like) / len(ids)
    ratio = np.log((np.bincount(hits, minlength=len(expected)) + 2) / (expected + 2))
    likeness = np.add.reduceat(ratio.astype(np.float32)[ids], starts)
    share = min(1.0, (tokens - lengths[np.concatenate(chosen)].sum()) / max(1, lengths[free].sum()))
    for length in LENGTHS:
        rows = np.flatnonzero(free & (lengths == length))
        rows = rows[np.argsort(-likeness[rows], kind="stable")]
        count = int(share * len(rows))
        best = 3 * count // 4
        chosen += [rows[:best], chance.permutation(rows[best:])[: count - best]]
    return pc.binary_join(forms.take(chance.permutation(np.concatenate(chosen))), "\t").to_pylist()


def count_words(text: pa.Table, annotated: list[Example]) -> dict[str, list]:
    """Forms with their counts, commonest first; and form, tag and lemma with theirs."""
    counted = pc.value_counts(pc.list_flatten(text["forms"])).to_pylist()
    forms = Counter({row["values"]: row["counts"] for row in counted})
    whole, layers = text.drop_null(), text.column_names
    tokens = pa.table({name: pc.list_flatten(whole[name]) for name in layers})
    tallies = tokens.group_by(layers, use_threads=False).aggregate([([], "count_all")])
    lemmas = [tuple(row.values()) for row in tallies.drop_null().to_pylist()]
    for e in annotated:
        forms.update(dict.fromkeys(e.forms, ANNOTATED_WEIGHT))
        if e.tags and e.lemmas:
            lemmas += [(*t, ANNOTATED_WEIGHT) for t in zip(e.forms, e.tags, e.lemmas, strict=True)]
    return {"forms": forms.most_common(), "lemmas": lemmas}
