"""A labelled shard as CoNLL with roles: ten columns, the roleset, then a column a predicate."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sddm.core.tables import Shard, flags, list_items, list_lengths
from sddm.lexicon.words import unspaced

# What a Penn tag says of the universal one. Tags that are not here are punctuation.
_UNIVERSAL = {
    tag: universal
    for universal, tags in {
        "NOUN": "NN NNS",
        "PROPN": "NNP NNPS",
        "PRON": "PRP PRP$ WP WP$ WDT EX",
        "VERB": "VB VBD VBG VBN VBP VBZ",
        "AUX": "MD",
        "ADJ": "JJ JJR JJS AFX",
        "ADV": "RB RBR RBS WRB",
        "ADP": "IN RP",
        "CCONJ": "CC",
        "DET": "DT PDT",
        "NUM": "CD",
        "PART": "TO POS",
        "INTJ": "UH",
        "SYM": "SYM $ #",
        "X": "FW LS ADD GW XX",
    }.items()
    for tag in tags.split()
}


def comments(shard: Shard, seen: Counter[int]) -> list[str]:
    """Each sentence's `# sent_id` and `# text`. `seen` counts a line's, from shard to shard."""
    found = []
    files, lines = (shard.sentences[name].to_pylist() for name in ("file", "line"))
    texts = pc.binary_join(shard.sentences["forms"], " ").to_pylist()
    names = {file: unspaced(file) for file in set(files)}
    for file, line, text in zip(files, lines, texts, strict=True):
        if line not in seen:
            seen.clear()
        seen[line] += 1
        name = f"{names[file]}:{line}:{seen[line]}"
        found.append(f"# sent_id = {name}\n# text = {' '.join(text.splitlines())}\n")
    return found


def as_conll(shard: Shard, above: list[str] | None = None) -> bytes:
    """For a shard from `Annotator.label`, whose frames are in the order of its sentences."""
    sentences = shard.sentences
    if not len(sentences):
        return b""
    ids = sentences["id"].combine_chunks()
    trees = shard.dependencies.take(pc.index_in(ids, shard.dependencies["id"].combine_chunks()))
    lengths = list_lengths(sentences["forms"])
    starts = np.cumsum(lengths) - lengths
    forms, lemmas, tags = (list_items(sentences[name]) for name in ("forms", "lemmas", "tags"))
    owners = pc.index_in(shard.frames["id"], ids).to_numpy()
    is_predicate = np.zeros(len(forms), bool)
    is_predicate[starts[owners] + shard.frames["predicate"].to_numpy()] = True
    numbers = pa.array(np.arange(lengths.max() + 1)).cast(pa.string())
    rows = pc.binary_join_element_wise(
        numbers.take(np.arange(len(forms)) - np.repeat(starts, lengths) + 1),
        forms,
        lemmas,
        _universal_tags(tags, sentences["auxiliaries"], lengths),
        tags,
        "_",
        numbers.take(list_items(trees["heads"])),
        list_items(trees["labels"]).fill_null("_"),
        "_\t_",
        _tails(lemmas, is_predicate, _role_cells(shard.frames, owners, lengths)),
        "\t",
    )
    blocks = pc.binary_join(pa.ListArray.from_arrays(np.append(starts, len(rows)), rows), "\n")
    if above:
        blocks = pc.binary_join_element_wise(pa.array(above), blocks, "")
    return b"\n\n".join([*blocks.cast(pa.binary()).to_pylist(), b""])


def _universal_tags(tags: pa.Array, auxiliaries: pa.ChunkedArray, lengths: np.ndarray) -> pa.Array:
    """`_` throughout a sentence whose own tags cannot tell auxiliaries from main verbs."""
    coded = tags.dictionary_encode()
    names = [_UNIVERSAL.get(tag, "PUNCT") for tag in coded.dictionary.to_pylist()]
    codes = coded.indices.to_numpy().copy()
    can_tell = np.repeat(auxiliaries.is_valid().to_numpy(), lengths)
    marked = flags(list_items(auxiliaries))
    codes[np.flatnonzero(can_tell)[marked]] = len(names)
    codes[~can_tell] = len(names) + 1
    return pa.array([*names, "AUX", "_"]).take(codes)


def _role_cells(frames: pa.Table, owners: np.ndarray, lengths: np.ndarray) -> pa.Array:
    """For each token, its cells in the role columns, each led by a tab."""
    widths = np.bincount(owners, minlength=len(lengths))
    offsets = np.append(0, np.cumsum(np.repeat(widths, lengths)))
    columns = np.arange(len(owners)) - (np.cumsum(widths) - widths)[owners]
    frame = np.repeat(np.arange(len(owners)), list_lengths(frames["roles"]))
    first = (np.cumsum(lengths) - lengths)[owners[frame]]
    roles = list_items(frames["roles"]).dictionary_encode()
    codes = np.zeros(offsets[-1], np.int32)
    opening = offsets[first + list_items(frames["starts"]).to_numpy()] + columns[frame]
    codes[opening] = 2 * roles.indices.to_numpy() + 2
    codes[offsets[first + list_items(frames["ends"]).to_numpy() - 1] + columns[frame]] += 1
    opened = ["", *(f"({role}" for role in roles.dictionary.to_pylist())]
    cells = pa.array([f"\t{start}*{end}" for start in opened for end in ("", ")")]).take(codes)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, cells), "")


def _tails(lemmas: pa.Array, is_predicate: np.ndarray, cells: pa.Array) -> pa.Array:
    """Column 11 onwards. XX is PropBank's mark for a sense that was not chosen."""
    rolesets = pc.if_else(is_predicate, pc.binary_join_element_wise(lemmas, "XX", "."), "_")
    return pc.binary_join_element_wise(rolesets, cells, "")
