"""The Arrow tables that pass from stage to stage."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_STRINGS = pa.list_(pa.string())
_POSITIONS = pa.list_(pa.int32())

# A row a sentence, a list item a token. A layer that the corpus lacks is null for the whole
# sentence; a single lemma or tag that it lacks is a null item.
SENTENCES = pa.schema(
    [
        ("id", pa.int64()),
        ("file", pa.string()),
        ("line", pa.int64()),  # where the sentence starts, from 1
        ("forms", _STRINGS),
        ("lemmas", _STRINGS),
        ("tags", _STRINGS),  # Penn Treebank tags, whatever the corpus wrote
        ("auxiliaries", pa.list_(pa.bool_())),  # null where the corpus's tags cannot tell
    ]
)

# A row for each sentence that has a tree. Heads count from 1; 0 marks a root, and there may be
# several. There are no cycles.
DEPENDENCIES = pa.schema([("id", pa.int64()), ("heads", _POSITIONS), ("labels", _STRINGS)])

# A row a predicate, a list item a span. Tokens count from 0, and a span's end is excluded.
FRAMES = pa.schema(
    [
        ("id", pa.int64()),
        ("predicate", pa.int32()),
        ("roleset", pa.string()),  # null unless the corpus gives it
        ("roles", _STRINGS),  # ARG0, ARGM-LOC, R-ARG0, C-ARG1; V and C-V too
        ("starts", _POSITIONS),
        ("ends", _POSITIONS),
    ]
)

# A row for each sentence that could not be used. `reason` is one of a few fixed phrases, so that
# rejects can be counted by it; `detail` is free text.
REJECTS = pa.schema(
    [
        ("file", pa.string()),
        ("line", pa.int64()),
        ("reason", pa.string()),
        ("detail", pa.string()),
        ("tokens", pa.int64()),
    ]
)

# `pattern` numbers the surface form that a triple took. It is 0 unless the links are typedm.
TRIPLES = pa.schema(
    [
        ("filler", pa.string()),
        ("link", pa.string()),
        ("governor", pa.string()),
        ("pattern", pa.int32()),
        ("count", pa.int64()),
    ]
)
# Two nouns under one predicate, in both orders: `filler` had `link` where `given` had `given_link`.
_PAIR = ("given", "given_link", "governor", "link", "filler")
PAIRS = pa.schema([*((name, pa.string()) for name in _PAIR), ("count", pa.int64())])

MAX_SENTENCE_TOKENS = 1000


@dataclass(frozen=True)
class Shard:
    """Some sentences, with their trees and frames, and the sentences rejected among them."""

    sentences: pa.Table = field(default_factory=SENTENCES.empty_table)
    dependencies: pa.Table = field(default_factory=DEPENDENCIES.empty_table)
    frames: pa.Table = field(default_factory=FRAMES.empty_table)
    rejects: pa.Table = field(default_factory=REJECTS.empty_table)

    @property
    def tables(self) -> tuple[pa.Table, ...]:
        return self.sentences, self.dependencies, self.frames, self.rejects

    @property
    def tokens(self) -> int:
        return int(list_lengths(self.sentences["forms"]).sum())

    @staticmethod
    def concat(shards: Iterable["Shard"]) -> "Shard":
        return Shard(*map(pa.concat_tables, zip(*(s.tables for s in shards), strict=True)))

    def rejecting(self, rejects: list[dict]) -> "Shard":
        """With some sentences moved to the rejects. Each is a row of REJECTS, with an `id`."""
        if not rejects:
            return self
        lost = pa.concat_tables([self.rejects, pa.Table.from_pylist(rejects, REJECTS)])
        ids = pa.array([reject["id"] for reject in rejects], pa.int64())
        return replace(self.without(ids), rejects=lost)

    def without(self, ids: pa.Array | pa.ChunkedArray) -> "Shard":
        sentences, dependencies, frames = (
            table.filter(pc.invert(pc.is_in(table["id"], ids))) for table in self.tables[:3]
        )
        return Shard(sentences, dependencies, frames, self.rejects)


def flags(array: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Arrow's booleans as NumPy's. Null is false."""
    return array.fill_null(False).to_numpy(zero_copy_only=False)


def list_lengths(lists: pa.ChunkedArray) -> np.ndarray:
    return pc.list_value_length(lists).fill_null(0).to_numpy().astype(np.int64)


def list_items(lists: pa.ChunkedArray) -> pa.Array:
    return pc.list_flatten(lists).combine_chunks()


def sum_counts(tables: Sequence[pa.Table]) -> pa.Table:
    """One row for each distinct value of the columns other than `count`, with the counts added."""
    table = pa.concat_tables(tables)
    keys = [name for name in table.column_names if name != "count"]
    if len(keys) == 2 and all(pa.types.is_dictionary(table[key].type) for key in keys):
        return _sum_cells(table, keys).select(table.column_names)
    summed = table.group_by(keys, use_threads=False).aggregate([("count", "sum")])
    return summed.rename_columns({"count_sum": "count"}).select(table.column_names)


def _sum_cells(table: pa.Table, keys: list[str]) -> pa.Table:
    """Two dictionaries' numbers are the cells of a sparse matrix, which SciPy sums far faster."""
    from scipy.sparse import coo_array

    coded = [table[key].combine_chunks() for key in keys]
    shape = [len(column.dictionary) + 1 for column in coded]
    places = tuple(column.indices.to_numpy() for column in coded)
    cells = coo_array((table["count"].to_numpy(), places), shape).tocsr().tocoo()
    pairs = zip((cells.row, cells.col), coded, strict=True)
    columns = [coded_as(numbers, column.dictionary) for numbers, column in pairs]
    return pa.table([*columns, cells.data], [*keys, "count"])


def coded_as(numbers: np.ndarray, names: pa.Array) -> pa.DictionaryArray:
    """The names of these numbers, with a dictionary of no others."""
    used = np.zeros(len(names), bool)
    used[numbers] = True
    renumbered = (used.cumsum(dtype=np.int32) - 1)[numbers]
    return pa.DictionaryArray.from_arrays(renumbered, names.filter(used), safe=False)
