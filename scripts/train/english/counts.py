"""The part of the corpus's model that is shipped with `english`."""

from collections import Counter
from collections.abc import Collection
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sddm.weigh import Marginals, both_directions, lmi

LEAST_KEPT = 2  # two thirds of the triples are seen once, and to keep them gains nothing
LEAST_PER_LINK = 200  # rarer links are mostly the labeller's slips
TOP_FILLERS, TOP_CONTEXTS, LEAST_COUNT = 20, 3, 30


def among(table: pa.Table, words: Collection[str], *columns: str) -> pa.Table:
    for column in columns:
        table = table.filter(pc.is_in(table[column], pa.array(words)))
    return table


def prune(counts: pa.Table) -> tuple[pa.Table, pa.Table]:
    """The counts of nouns in verbs' roles, and the weights of the strongest of them."""
    of_nouns = pc.and_(pc.ends_with(counts["governor"], "-v"), pc.ends_with(counts["filler"], "-n"))
    counts = counts.filter(pc.and_(of_nouns, pc.starts_with(counts["link"], "ARG")))
    counts = counts.filter(pc.greater_equal(counts["count"], LEAST_KEPT))
    links = counts["link"].value_counts()
    usual = links.field("values").filter(pc.greater_equal(links.field("counts"), LEAST_PER_LINK))
    counts = counts.filter(pc.is_in(counts["link"], usual))

    weighted = lmi(counts, Marginals.of(counts))
    order = ("weight", "descending"), *((k, "ascending") for k in ("governor", "link", "filler"))
    weighted = weighted.sort_by(list(order))
    keep = []
    taken: Counter[Any] = Counter()
    columns = (weighted[name].to_pylist() for name in ("governor", "link", "filler", "count"))
    for verb, name, noun, count in zip(*columns, strict=True):
        slot = verb, name.partition(":")[0]
        taken.update([slot, noun, name])
        wanted = count >= LEAST_COUNT or taken[slot] <= TOP_FILLERS
        keep.append(wanted or taken[noun] <= TOP_CONTEXTS or taken[name] == 1)
    weighted = weighted.filter(pa.array(keep)).drop_columns("count")
    # Few digits take few bytes.
    short = weighted["weight"].to_numpy().astype(np.float32).view(np.uint32) + 0x8000 >> 16 << 16
    weighted = weighted.set_column(3, "weight", pa.array(short.view(np.float32), pa.float64()))
    return counts, both_directions(weighted)
