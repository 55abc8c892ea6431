"""BagPack's counts: the common words around a word, and around a verb and a noun together."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sddm.core.tables import Shard, flags, sum_counts
from sddm.reading.tokens import Coded, Tokens, ranges

WINDOW = 4  # tokens on each side
MOST_BETWEEN = 5  # the two words of a pair
# A word has a bag before it and one after. A pair has three in each order: before, between, after.
PAIR_BAGS = 6


@dataclass(frozen=True)
class Targets:
    """They are numbered as they stand here, the words and then the pairs."""

    terms: list[str]  # the lemmas that contexts are made of
    words: list[str]
    pairs: list[tuple[str, str]]  # a verb and a noun, both among the words

    @property
    def bag_size(self) -> int:
        """A bag's last place counts the target itself."""
        return len(self.terms) + 1


def count_words(shard: Shard) -> tuple[pa.Table, pa.Table]:
    """How often each spelled lemma occurs, and each content word, such as `knife-n`."""
    tokens = Tokens(shard)
    spelled = flags(pc.utf8_is_alpha(tokens.lemmas.names))[tokens.lemmas.codes]
    return tokens.lemmas.tally(spelled), tokens.words.tally(tokens.content)


def count_contexts(shard: Shard, targets: Targets) -> pa.Table:
    """(target, feature, count). A feature is a term's place among the bags, laid end to end."""
    tokens = Tokens(shard)
    term = _numbered(tokens.lemmas, targets.terms)
    word = np.where(tokens.content, _numbered(tokens.words, targets.words), -1)
    begins = np.repeat(tokens.starts, tokens.lengths)
    ends = begins + np.repeat(tokens.lengths, tokens.lengths)

    def bags(target: np.ndarray, first_bag: int, *held: np.ndarray) -> Iterator[pa.Table]:
        """`held` has the places of the target's one word or two, from left to right."""
        starts = [np.maximum(held[0] - WINDOW, begins[held[0]]), *(place + 1 for place in held)]
        stops = [*held, np.minimum(held[-1] + 1 + WINDOW, ends[held[-1]])]
        for bag, (start, stop) in enumerate(zip(starts, stops, strict=True), first_bag):
            places, owner = ranges(start, stop - start)
            known = term[places] >= 0
            owners = np.append(target[owner[known]], target)
            terms = np.append(term[places[known]], np.full(len(target), len(targets.terms)))
            features = bag * targets.bag_size + terms
            yield pa.table({"target": owners, "feature": features, "count": np.ones_like(owners)})

    places = np.flatnonzero(word >= 0)
    found = list(bags(word[places], 0, places))
    reach = np.minimum(places + 2 + MOST_BETWEEN, ends[places]) - places - 1
    right, owner = ranges(places + 1, reach)
    left, right = places[owner[word[right] >= 0]], right[word[right] >= 0]
    number, size = {name: n for n, name in enumerate(targets.words)}, len(targets.words)
    keys = pa.array([number[verb] * size + number[noun] for verb, noun in targets.pairs], "int64")
    for first_bag, (verb, noun) in ((0, (left, right)), (PAIR_BAGS // 2, (right, left))):
        pair = pc.index_in(pa.array(word[verb] * size + word[noun]), keys).fill_null(-1).to_numpy()
        kept = pair >= 0
        found += bags(size + pair[kept].astype(np.int64), first_bag, left[kept], right[kept])
    return sum_counts(found)


def _numbered(column: Coded, names: list[str]) -> np.ndarray:
    """For each token, its place in `names`, or -1."""
    found = pc.index_in(column.names, pa.array(names, pa.string())).fill_null(-1)
    return found.to_numpy().astype(np.int64)[column.codes]
