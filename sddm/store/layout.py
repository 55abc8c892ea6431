"""A tensor's folder: which file holds a word, and what that file looks like.

    part-00000.parquet ...   weights, in buckets by a hash of `word`
    _counts/part-00000...    forward triples that passed the vocabulary, in buckets by `governor`
    _uses/part-00000...      the same, in buckets by `filler`
    _frequencies/*.parquet   word frequencies, in any number of files
    _pairs/, _events/        nouns that occur together, if counted, in buckets by `given`
    _nearby/                 words that share sentences, if counted, laid out as the weights are
    _manifest.json

Every bucket has a file, even an empty one, so a missing file is known to be damage.
"""

import zlib
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from more_itertools import constrained_batches, map_reduce

from sddm.store.manifest import Manifest
from sddm.store.parquet import OPTIONS


def _schema(words: str, **numbers: pa.DataType) -> pa.Schema:
    return pa.schema([*((name, pa.string()) for name in words.split()), *numbers.items()])


def text_columns(schema: pa.Schema) -> list[str]:
    return [field.name for field in schema if field.type == pa.string()]


WEIGHTS = _schema("word link context", weight=pa.float64())
COUNTS = _schema("governor link filler", count=pa.int64())
FREQUENCIES = _schema("word", count=pa.int64())
INVERSE = "-1"

COUNTED, USES, FREQUENT = "_counts", "_uses", "_frequencies"
PAIRED, EVENTS, EVENTS_VERSION = "_pairs", "_events", 2  # 1 differs only in its `ecu`
NEARBY, NEARBY_VERSION, NEAR = "_nearby", 1, "near"  # the last is its one link
PARTS = {  # by their folders
    "": WEIGHTS,
    COUNTED: COUNTS,
    USES: _schema("filler link governor", count=pa.int64()),
    FREQUENT: FREQUENCIES,
    NEARBY: WEIGHTS,
    PAIRED: _schema("given given_link link filler", count=pa.int64(), weight=pa.float64()),
    EVENTS: _schema("given governor given_link link filler", count=pa.int64(), weight=pa.float64()),
}

# A row group is the least that can be read, and each one adds to the footer that is always read.
ROW_GROUP_ROWS = 16_384
BUCKET_ROWS = 500_000


def opposite(link: str) -> str:
    return link.removesuffix(INVERSE) if link.endswith(INVERSE) else link + INVERSE


def inverted(weights: pa.Table) -> pa.Table:
    """`cut-v ARG2-1 knife-n` for `knife-n ARG2 cut-v`, and the converse."""
    word, link, context, weight = weights.columns
    coded = link.combine_chunks().dictionary_encode()
    other = list(map(opposite, coded.dictionary.to_pylist()))
    link = pa.array(other, link.type).take(coded.indices)
    return pa.table([context, link, word, weight], weights.column_names)


def bucket_count(rows: int) -> int:
    """How many buckets suit about this many rows of weights."""
    return max(1, -(-rows // BUCKET_ROWS))


def bucket_of(word: str, buckets: int) -> int:
    return zlib.crc32(word.encode(errors="surrogatepass")) % buckets


def words_by_bucket(words: Iterable[str], buckets: int) -> dict[int, list[str]]:
    return map_reduce(words, lambda word: bucket_of(word, buckets))


def bucket_name(bucket: int, part: str = "") -> str:
    return f"{part}/part-{bucket:05d}.parquet".lstrip("/")


def split_into_buckets(table: pa.Table, keys: pa.ChunkedArray, buckets: int) -> list[pa.Table]:
    """The rows of every bucket, even an empty one, so that every bucket gets its file."""
    text = keys if pa.types.is_dictionary(keys.type) else keys.cast(pa.large_string())
    words = text.combine_chunks().dictionary_encode()
    of_word = [bucket_of(word, buckets) for word in words.dictionary.to_pylist()]
    return split_by_number(table, np.array(of_word, int)[words.indices.to_numpy()], buckets)


def split_by_number(table: pa.Table, numbers: np.ndarray, buckets: int) -> list[pa.Table]:
    of_row = numbers.astype(np.min_scalar_type(buckets))  # NumPy sorts up to 16 bits by radix
    ordered = table.take(np.argsort(of_row, kind="stable"))
    ends = np.bincount(of_row, minlength=buckets).cumsum().tolist()
    return [ordered[start:end] for start, end in pairwise([0, *ends])]


def in_order(blocks: Iterable[pa.Table], schema: pa.Schema) -> pa.Table:
    """Sorted by the columns of text, so that a word is found by the bounds of each row group."""
    tables = [block.select(schema.names).cast(schema) for block in blocks]
    table = pa.concat_tables([schema.empty_table(), *tables]).combine_chunks()
    return table.sort_by([(name, "ascending") for name in text_columns(schema)])


def bucket_file(ordered: pa.Table, group_rows: int | None = None) -> bytes:
    group_rows = group_rows or ROW_GROUP_ROWS
    words = text_columns(ordered.schema)
    sink = pa.BufferOutputStream()
    options = {"use_dictionary": words, "write_statistics": words[:1], **OPTIONS}
    with pq.ParquetWriter(sink, ordered.schema.remove_metadata(), **options) as writer:
        # Rare words together, and each frequent word alone, so that reading one reads little else.
        sizes = ordered.column(0).value_counts().field("counts").to_pylist()
        start = 0
        for size in map(sum, constrained_batches(sizes, group_rows, get_len=int, strict=False)):
            writer.write_table(ordered.slice(start, size), row_group_size=16 * group_rows)
            start += size
    return sink.getvalue().to_pybytes()


def tensor_manifest(
    *,
    buckets: int,
    rows: int,
    links: Iterable[str],
    has_counts: bool,
    has_events: bool = False,
    has_nearby: bool = False,
    scorer: str = "centroid",
    made_from: dict[str, Any] | None = None,
    tallies: dict[str, Any] | None = None,
) -> Manifest:
    """`rows` counts both directions. `links` may hold inverse links, which are not listed."""
    contents = {
        "buckets": buckets,
        "rows": rows,
        "links": sorted({link.removesuffix(INVERSE) for link in links}),
        "has_counts": has_counts,
        "scorer": scorer,
    }
    if has_events:
        contents["events_version"] = EVENTS_VERSION
    if has_nearby:
        contents["nearby_version"] = NEARBY_VERSION
    return Manifest("tensor", made_from or {}, tallies or {}, contents)
