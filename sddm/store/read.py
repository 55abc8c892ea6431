"""Reading a stored tensor, a few words at a time."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from more_itertools import constrained_batches

from sddm.core.errors import SddmError
from sddm.store import layout
from sddm.store.folder import Folder
from sddm.store.layout import FREQUENCIES, WEIGHTS
from sddm.store.manifest import check_version
from sddm.store.outputs import INPUTS

# How many weights are held at a time. Each takes about 100 bytes while it is worked on.
ROWS_AT_ONCE = 12_000_000


@dataclass(frozen=True)
class Rows:
    """The weights of some words, with each link and context as an index into its names."""

    spans: dict[str, slice]  # each word's rows
    links: np.ndarray
    contexts: np.ndarray
    weights: np.ndarray
    link_names: pa.Array
    context_names: pa.Array


class StoredTensor:
    """The files of a tensor. It holds none open, and caches only how many rows each word has."""

    def __init__(self, folder: Folder) -> None:
        contents = folder.manifest.contents
        self.folder = folder
        try:
            self.buckets: int = contents["buckets"]
            self.size: int = contents["rows"]
            self.links: list[str] = contents["links"]
            self.has_counts: bool = contents["has_counts"]
            self.scorer: str = contents["scorer"]
        except KeyError as error:
            raise SddmError(f"{folder.name}: the manifest lacks {error}; build it again") from error
        self.has_events = "events_version" in contents
        self.events_version = version = contents.get("events_version", 1)
        check_version(f"{folder.name}: its table of events", version, layout.EVENTS_VERSION)
        self.has_nearby = "nearby_version" in contents
        version = contents.get("nearby_version", 1)
        check_version(f"{folder.name}: its table of nearby words", version, layout.NEARBY_VERSION)
        folder.require(self._needed_files())
        self._sizes: dict[str, int] = {}
        self._has_all_sizes = False

    def _needed_files(self) -> list[str]:
        if (listed := self.folder.manifest.contents.get("files")) is not None:
            return [file for file in listed if file != INPUTS]
        # Outside a workdir, 0.1.0 listed no files. It named this scorer only beside factors.
        needed = ["_factors/_settings.json"] if self.scorer == "best" else []
        for part in ("", layout.COUNTED)[: 1 + self.has_counts]:
            needed += [layout.bucket_name(bucket, part) for bucket in range(self.buckets)]
        if self.has_counts and not self.folder.parquet_files(layout.FREQUENT):
            needed.append(layout.bucket_name(0, layout.FREQUENT))
        return needed

    def sizes(self, words: Collection[str]) -> dict[str, int]:
        """How many weights each word has."""
        unseen = set() if self._has_all_sizes else {w for w in words if w not in self._sizes}
        if len(unseen) > 2 * self.size / layout.ROW_GROUP_ROWS:  # most row groups would be read
            self._count_all()
        elif unseen:
            found = self._sizes_of(unseen)
            self._sizes |= {word: found.get(word, 0) for word in unseen}
        return {word: self._sizes.get(word, 0) for word in words}

    def known(self, words: Collection[str]) -> set[str]:
        """Those of the words that have weights."""
        return {word for word, size in self.sizes(words).items() if size}

    @cached_property
    def words(self) -> list[str]:
        """Every word that has weights, sorted."""
        self._count_all()
        return sorted(self._sizes)

    def batches(self, words: Collection[str]) -> Iterator[list[str]]:
        """The words in order, in batches whose weights fit in memory."""
        sizes = self.sizes(words)
        return map(list, constrained_batches(sizes, ROWS_AT_ONCE, None, sizes.__getitem__, False))

    def rows(self, words: Collection[str]) -> Rows:
        """The weights of the words, as NumPy arrays. A word that has none is left out."""
        return self.part_rows("", set(words))

    def count_rows(self, governors: Collection[str] | None = None) -> Rows:
        """The counts of the governors, or all of them, with the fillers as contexts."""
        return self.part_rows(layout.COUNTED, None if governors is None else set(governors))

    def part_rows(
        self, part: str, wanted: set[str] | None, columns: list[str] | None = None
    ) -> Rows:
        """`columns` chooses four columns of a part that has more."""
        spans: dict[str, slice] = {}
        links, contexts, weights = _Numbering(), _Numbering(), [np.zeros(0)]
        end = 0
        for group in self._row_groups(part, wanted, columns):
            word, link, context, weight = group.columns
            names, of_row = word.dictionary.to_pylist(), numbers(word.indices)
            is_wanted = np.array([wanted is None or name in wanted for name in names])
            keep = slice(None) if is_wanted.all() else is_wanted[of_row]
            kept = of_row[keep]
            starts = np.flatnonzero(np.diff(kept, prepend=-1))
            sizes = np.diff(starts, append=len(kept))
            for index, size in zip(kept[starts].tolist(), sizes.tolist(), strict=True):
                # A word's rows may go on from the row group before.
                earlier = spans.get(names[index])
                spans[names[index]] = slice(earlier.start if earlier else end, end + size)
                end += size
            links.add(link, keep)
            contexts.add(context, keep)
            weights.append(numbers(weight)[keep])
        names = links.merge(), contexts.merge()
        return Rows(spans, links.ids(), contexts.ids(), np.concatenate(weights), *names)

    def weights(self, words: Collection[str] | None = None) -> pa.Table:
        """The weights of the words, or all of them: word, link, context, weight."""
        return self._table("", words)

    def weight_batches(self) -> Iterator[pa.RecordBatch]:
        """All the weights, a row group at a time."""
        return (group.cast(WEIGHTS) for group in self._row_groups("", None))

    def counts(self, governors: Collection[str] | None = None) -> pa.Table:
        """The forward triples of the governors, or all of them: governor, link, filler, count."""
        return self._table(layout.COUNTED, governors)

    def uses(self, filler: str) -> pa.Table:
        """The triples of one filler: filler, link, governor, count."""
        if self.folder.has(layout.bucket_name(0, layout.USES)):
            return self._table(layout.USES, [filler])
        schema, found = layout.PARTS[layout.USES], []  # a model without them is read through
        for group in self._row_groups(layout.COUNTED, None):
            found.append(rows_of(group.select(schema.names), {filler}).cast(schema))
        return pa.Table.from_batches(found, schema)

    def pairs(self, given: Collection[str] | None = None) -> pa.Table:
        """The nouns that occur with those given, under any verb. It needs `has_events`."""
        return self._table(layout.PAIRED, given)

    def events(self, given: Collection[str] | None = None) -> pa.Table:
        """The same, verb by verb."""
        return self._table(layout.EVENTS, given)

    def frequencies(self) -> pa.Table:
        """How often each word occurs in the corpus: word, count."""
        self._need_counts()
        files = self.folder.parquet_files(layout.FREQUENT)
        return pa.concat_tables(self.folder.read(file, FREQUENCIES) for file in files)

    def _count_all(self) -> None:
        if not self._has_all_sizes:
            self._sizes, self._has_all_sizes = self._sizes_of(None), True

    def _sizes_of(self, words: Collection[str] | None) -> dict[str, int]:
        """Exact for the words given. Their neighbours in the files may be counted in part."""
        found: dict[str, int] = {}
        for group in self._row_groups("", words, ["word"]):
            names, of_row = group["word"].dictionary.to_pylist(), numbers(group["word"].indices)
            for name, size in zip(names, np.bincount(of_row).tolist(), strict=True):
                found[name] = found.get(name, 0) + size
        return found

    def _need_counts(self) -> None:
        if not self.has_counts:
            raise SddmError(
                f"{self.folder.name} has weights alone, as an imported model does, and this needs "
                "its counts; use the centroid scorer, or a model built by `sddm run`"
            )

    def _table(self, part: str, words: Collection[str] | None) -> pa.Table:
        schema = layout.PARTS[part]
        wanted = None if words is None else set(words)
        groups = self._row_groups(part, wanted)
        kept = groups if wanted is None else (rows_of(group, wanted) for group in groups)
        return pa.Table.from_batches([group.cast(schema) for group in kept], schema)

    def _row_groups(
        self, part: str, words: Iterable[str] | None, columns: list[str] | None = None
    ) -> Iterator[pa.RecordBatch]:
        """The row groups that may hold the words, in order, with text as dictionaries."""
        if part:
            self._need_counts()
        columns = columns or layout.PARTS[part].names
        text = [name for name in layout.text_columns(layout.PARTS[part]) if name in columns]
        by_bucket = layout.words_by_bucket(words or (), self.buckets)
        for bucket in range(self.buckets) if words is None else sorted(by_bucket):
            with self.folder.parquet(layout.bucket_name(bucket, part), text) as file:
                for index in range(file.num_row_groups):
                    group = file.metadata.row_group(index)
                    if group.num_rows and (words is None or may_hold(group, by_bucket[bucket])):
                        table = file.read_row_group(index, columns, use_threads=len(columns) > 1)
                        yield from table.to_batches()
        self.folder.check_unchanged()


def rows_of(group: pa.RecordBatch, words: Collection[str], column: int | str = 0) -> pa.RecordBatch:
    """The rows that have one of the words in a column, which is a dictionary."""
    key = group.column(column)
    wanted = np.array([name in words for name in key.dictionary.to_pylist()], bool)
    return group.take(arrow(np.flatnonzero(wanted[numbers(key.indices)])))


def may_hold(group: pq.RowGroupMetaData, words: list[str]) -> bool:
    bounds = group.column(0).statistics
    if bounds is None or not bounds.has_min_max:
        return True
    # The raw bounds are UTF-8, whose byte order is the order of the rows.
    low, high = bounds.min_raw, bounds.max_raw
    return any(low <= word.encode(errors="surrogatepass") <= high for word in words)


def numbers(array: pa.Array) -> np.ndarray:
    """Array.to_numpy would import pandas, which takes longer than a whole question."""
    return np.from_dlpack(array)


def arrow(values: np.ndarray) -> pa.Array:
    """The converse of `numbers`."""
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values)])


class _Numbering:
    """Gathers a column from row groups that each number its names in their own way.

    Not by dictionary_encode, as importing pyarrow.compute takes a third of Python's start-up.
    """

    def __init__(self) -> None:
        self._names = pa.nulls(0, pa.string())
        self._ids = [np.zeros(0, np.int32)]
        self._waiting: list[pa.Array] = []

    def add(self, column: pa.Array, keep: np.ndarray | slice) -> None:
        self._wait(numbers(column.indices)[keep], column.dictionary)
        if len(self._waiting) >= 200:  # their dictionaries may be far larger than the rows kept
            self.merge()

    def merge(self) -> pa.Array:
        """The names so far. Those that were merged before keep their numbers."""
        self._wait(self._ids[0], self._names)
        *later, earlier = self._waiting
        merged = pa.chunked_array([earlier, *later]).unify_dictionaries().chunks
        self._ids += [numbers(part.indices) for part in merged if len(part)]
        self._names, self._waiting = merged[0].dictionary, []
        return self._names

    def ids(self) -> np.ndarray:
        return np.concatenate(self._ids)

    def _wait(self, ids: np.ndarray, names: pa.Array) -> None:
        self._waiting.append(pa.DictionaryArray.from_arrays(arrow(ids), names, safe=False))
