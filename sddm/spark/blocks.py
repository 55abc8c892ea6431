"""Shuffling Arrow tables whole. One Python tuple for each row is more than ten times slower."""

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import pyarrow as pa
from pyspark import RDD

from sddm.core.tables import coded_as, sum_counts
from sddm.store.layout import split_by_number, split_into_buckets

_WORTH_SUMMING_BYTES = 8 << 20
# A block is copied several times on its way through Python and the JVM.
_COMPRESSED = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
Blocks = tuple[tuple[int, str], list[bytes]]  # of a bucket, and of a kind of table
Merge = Callable[[list[pa.Table]], pa.Table]
Gathered = tuple[tuple[int, str], list[pa.Table]]


def pack(table: pa.Table) -> bytes:
    """Pickle would take the whole table that a slice was cut from, and Arrow its dictionaries."""
    for place, field in enumerate(table.schema):
        if pa.types.is_dictionary(field.type):
            column = table[place].combine_chunks()
            own = coded_as(column.indices.to_numpy(), column.dictionary)
            table = table.set_column(place, field.name, own)
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=_COMPRESSED) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


def unpack(blocks: Iterable[bytes]) -> list[pa.Table]:
    return [pa.ipc.open_stream(block).read_all() for block in blocks]


def keyed(tables: Iterable[pa.Table], kind: str, first: int = 0) -> Iterator[Blocks]:
    """A block for each bucket's table. The buckets are numbered from `first`."""
    return (((bucket, kind), [pack(table)]) for bucket, table in enumerate(tables, first))


def by_bucket(
    table: pa.Table, key: str, buckets: int, kind: str, first: int = 0
) -> Iterator[Blocks]:
    """By a hash of the column `key` or, if it holds numbers, by their remainders."""
    if not pa.types.is_integer(table[key].type):
        return keyed(split_into_buckets(table, table[key], buckets), kind, first)
    return keyed(split_by_number(table, table[key].to_numpy() % buckets, buckets), kind, first)


def add_blocks(left: list[bytes], right: list[bytes], merge: Merge = sum_counts) -> list[bytes]:
    """The function for `reduceByKey`.

    Blocks wait until they outweigh the sum so far, so that a row is summed a few times in all and
    not once for each block that arrives after it.
    """
    blocks = left + right
    if sum(map(len, blocks[1:])) < max(len(blocks[0]), _WORTH_SUMMING_BYTES):
        return blocks
    return [pack(merge(unpack(blocks)))]


def gather_by_bucket(blocks: RDD, partitions: int, add: Callable = operator.add) -> RDD:
    """The tables of each bucket and kind."""
    return blocks.reduceByKey(add, partitions, lambda key: key[0]).mapValues(unpack)


def sum_by_bucket(blocks: RDD, partitions: int, merge: Merge = sum_counts) -> RDD:
    """One summed table for each bucket and kind."""
    return gather_by_bucket(blocks, partitions, partial(add_blocks, merge=merge)).mapValues(merge)
