"""The sentences behind the counts: a seeded sample for each triple.

    _examples/part-00000...    where each triple was seen, in buckets by `filler`
    _sentences/part-00000...   the sentences that those rows point to, a file for each shard

Both lie with the counts in the workdir, and in a model only if it was built to share them.
"""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from sddm.core.errors import SddmError
from sddm.store.corpus_counts import TRIPLE, counts_of
from sddm.store.folder import Folder
from sddm.store.layout import bucket_name, bucket_of
from sddm.store.manifest import check_version
from sddm.store.read import arrow, may_hold, numbers, rows_of

EXAMPLES, SENTENCES, VERSION = "_examples", "_sentences", 1
SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in TRIPLE),
        ("shard", pa.int32()),
        ("id", pa.int64()),
        *((name, pa.int16()) for name in ("filler_at", "governor_at")),  # tokens, from 0
    ]
)


def record(buckets: int, each: int) -> dict[str, Any]:
    """What a manifest's contents say of them."""
    return {"examples": {"version": VERSION, "buckets": buckets, "each": each}}


def sample(tables: Sequence[pa.Table], each: int) -> pa.Table:
    """Each triple's rows with the lowest lots, sorted. A sample of samples is that of the whole."""
    import pyarrow.compute as pc

    table = pa.concat_tables(tables).combine_chunks()
    if not len(table):
        return table
    triples = np.zeros(len(table), np.int64)
    for name in TRIPLE:
        coded = table[name].chunk(0).dictionary_encode()
        ranks = numbers(pc.rank(coded.dictionary)).astype(np.int64)
        triples = triples * (len(ranks) + 1) + ranks[numbers(coded.indices)]
    order = np.lexsort((_lots(table.to_batches()[0]), triples))
    triples, kept = triples[order], np.ones(len(table), bool)
    kept[each:] = triples[each:] != triples[:-each]
    return table.take(arrow(order[kept]))


def _lots(rows: pa.RecordBatch) -> np.ndarray:
    """A hash of where each was seen, mixed as in SplitMix64."""
    lots = np.zeros(len(rows), np.uint64)
    for name in ("id", "filler_at", "governor_at"):
        lots += numbers(rows[name]).astype(np.uint64)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            lots = (lots ^ lots >> np.uint64(shift)) * np.uint64(factor)
    return lots


def sentences_of(sentences: pa.Table, examples: pa.Table) -> pa.Table:
    """Those of a shard's sentences that the examples point to."""
    wanted = np.isin(sentences["id"].to_numpy(), examples["id"].to_numpy())
    return sentences.select(["id", "file", "line", "forms"]).filter(wanted)


class StoredExamples:
    def __init__(self, model: Folder) -> None:
        self.folder = model if "examples" in model.manifest.contents else _counts_of(model)
        own = self.folder.manifest.contents["examples"]
        check_version(f"{model.name}: its examples' format", own["version"], VERSION)
        self.buckets, self.each = own["buckets"], own["each"]

    def find(self, filler: str, links: Collection[str], governor: str, n: int) -> list[dict]:
        """Up to n rows of the examples, each joined to its sentence."""
        found: list[tuple[int, dict]] = []
        name = bucket_name(bucket_of(filler, self.buckets), EXAMPLES)
        with self.folder.parquet(name, TRIPLE) as file:
            groups = range(file.num_row_groups)
            held = (g for g in groups if may_hold(file.metadata.row_group(g), [filler]))
            for rows in (batch for g in held for batch in file.read_row_group(g).to_batches()):
                for column, wanted in zip(TRIPLE, ([filler], links, [governor]), strict=True):
                    rows = rows_of(rows, wanted, column)
                found += zip(_lots(rows).tolist(), rows.to_pylist(), strict=True)
        found.sort(key=lambda pair: pair[0])
        return [row | self._sentence(row["shard"], row["id"]) for _, row in found[:n]]

    def _sentence(self, shard: int, id: int) -> dict:
        batches = self.folder.read(bucket_name(shard, SENTENCES)).to_batches()
        places = ((rows, np.flatnonzero(numbers(rows["id"]) == id)) for rows in batches)
        return next(rows.slice(at[0], 1).to_pylist()[0] for rows, at in places if len(at))


def _counts_of(model: Folder) -> Folder:
    made_from = model.manifest.made_from
    if not (made_from.get("examples") and "counts" in made_from):
        raise SddmError(
            f"{model.name} was built with no examples; a run keeps them for a model of your own "
            "corpus, unless its configuration has examples = 0"
        )
    if counts := counts_of(model):
        return counts
    raise SddmError(
        f"the sentences of {model.name} stay in the workdir that built it, and it has no "
        f"{made_from['counts']} above it; ask WORKDIR/models/NAME, or build "
        "the model with share_examples = true"
    )
