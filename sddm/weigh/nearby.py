"""Weights for the words that share sentences.

weight = ln((O + 1) / (E + 1)), where E = N · p(word) · p(other)
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sddm.store.layout import NEAR, WEIGHTS
from sddm.weigh.association import Marginals

MOST_NEARBY = 1_000  # for one word, so that the table's size is bounded by the vocabulary's
_OBSERVED = pa.schema({"word": "string", "other": "string", "count": "int64"})


def observe_nearby(nearby: pa.Table, words: pa.Array) -> pa.Table:
    """The rows whose words are both in the vocabulary, as plain text."""
    coded = (nearby[place].combine_chunks().dictionary_encode() for place in ("word", "other"))
    known = (pc.is_in(column.dictionary, words).take(column.indices) for column in coded)
    return nearby.filter(pc.and_(*known)).cast(_OBSERVED)


def weigh_nearby(observed: pa.Table, marginals: Marginals) -> pa.Table:
    """Each word's highest weights above 0. `observed` holds all the rows of its words."""
    totals = marginals.tables[0].sort_by("word")
    word, other = (
        pc.index_in(observed[place], totals["word"].combine_chunks()).to_numpy()
        for place in ("word", "other")
    )
    counts = totals["count"].to_numpy().astype(float)
    expected = counts[word] * counts[other] / max(marginals.total, 1)
    weight = np.log((observed["count"].to_numpy() + 1) / (expected + 1))
    order = np.lexsort((other, -weight, word))
    rank = np.arange(len(order)) - word[order].searchsorted(word[order])
    weight = weight.round(2)  # few digits take few bytes
    kept = order[(rank < MOST_NEARBY) & (weight[order] > 0)]
    columns = observed["word"].take(kept), pa.repeat(NEAR, len(kept)), observed["other"].take(kept)
    return pa.table([*columns, weight[kept]], schema=WEIGHTS)
