"""Count: every way of counting in one pass over the shards, summed with `reduceByKey`.

A shard holds its sentences' frames and trees, so their join needs no shuffle.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from sddm.core.errors import SddmError
from sddm.core.tables import Shard, sum_counts
from sddm.count import Counts, count_shard, needs_frames
from sddm.lexicon.words import without_class
from sddm.spark.blocks import Blocks, by_bucket, keyed, sum_by_bucket
from sddm.spark.session import Session
from sddm.spark.shards import read_shard
from sddm.spark.tasks import collect, share_out, task
from sddm.store import examples
from sddm.store.layout import bucket_file, bucket_name, split_into_buckets
from sddm.store.manifest import Manifest
from sddm.store.parquet import to_parquet
from sddm.store.places import Place
from sddm.store.workdir import Workdir, fingerprint

# The most that a task reads, and the share of the corpus that a bucket sums.
TASK_TOKENS = 1_500_000
BUCKET_TOKENS = 3_000_000
# Every task sends a block to every bucket, so the shuffle is linear only if they stop growing in
# number. A bucket is summed as its blocks arrive, and holds only its distinct rows.
MOST_BUCKETS = 1024
_KINDS = ("triples", "pairs")


@dataclass(frozen=True)
class Counting:
    """One way of counting the labelled corpus. Models that differ in vocabulary alone share it."""

    heads: str
    links: str
    shards: str  # a fingerprint of all the labelled shards
    particles: bool
    events: bool
    revision: int
    examples: int = 0  # sentences kept for each triple
    nearby: bool = False

    @property
    def settings(self) -> dict[str, object]:
        unsaid = [key for key in ("examples", "nearby") if not getattr(self, key)]
        return {key: value for key, value in asdict(self).items() if key not in unsaid}

    @property
    def output(self) -> str:
        return f"counts/{fingerprint(self.settings)}"

    def __str__(self) -> str:
        heads = f" by {self.heads} heads" if needs_frames(self.links) else ""
        return (
            self.links + heads + ", with particles" * self.particles + ", with events" * self.events
        )


def buckets_for(tokens: int) -> int:
    return min(-(-tokens // BUCKET_TOKENS), MOST_BUCKETS)


def count(
    session: Session,
    workdir: Workdir,
    countings: list[Counting],
    shards: list[tuple[dict[str, str], int]],
    sentences: int,
    sources: list[str],
) -> None:
    """`shards` gives each one's files, by table, and its tokens; `sources` names their outputs."""
    files, tokens = zip(*shards, strict=True)
    buckets, each = buckets_for(sum(tokens)), max(counting.examples for counting in countings)
    drafts = [workdir.draft() for _ in countings]
    work = share_out(session.context(), list(enumerate(files)), tokens, TASK_TOKENS)
    blocks = work.mapPartitions(task(_count_shards, workdir, workdir, countings, drafts, buckets))
    summed = sum_by_bucket(blocks, buckets * len(countings), partial(_merge, each=each))
    written = summed.mapPartitions(task(_write, workdir, workdir, drafts, buckets))
    results = collect(written, "count")

    for number, (counting, draft) in enumerate(zip(countings, drafts, strict=True)):
        tallies: Counter[str] = Counter()
        for owner, found in results:
            tallies.update(found if owner == number else {})
        lost = [kind for kind in _KINDS if tallies.pop(f"stored {kind}", 0) != tallies[kind]]
        if tallies["sentences read"] != sentences or lost:
            raise RuntimeError(f"{sentences} sentences were to be counted: {dict(tallies)}")
        if not tallies["triples"]:
            raise SddmError(
                f"the corpus gives no triples for {counting}: in its {sentences:,} sentences, no "
                "verb has an argument with a head. Check that it is English, in the format named"
            )
        made_from = {**counting.settings, "sources": sources}
        contents = {"buckets": buckets, **(examples.record(buckets, each) if each else {})}
        manifest = Manifest("count", made_from, dict(tallies), contents)
        workdir.commit(draft, counting.output, manifest)


def _merge(tables: list[pa.Table], each: int) -> pa.Table:
    return (
        sum_counts(tables) if "count" in tables[0].schema.names else examples.sample(tables, each)
    )


def _count_shard(place: int, shard: Shard, workdir: Workdir, way: Counting, draft: Place) -> Counts:
    """With examples, the sentences that may be drawn are stored, and only their ids go on."""
    counts = count_shard(shard, way.heads, way.links, way.particles, way.events, way.nearby)
    if not way.examples:
        return replace(counts, seen=examples.SCHEMA.empty_table())
    seen = counts.seen.add_column(3, "shard", [np.full(len(counts.seen), place)])
    seen = examples.sample([seen.cast(examples.SCHEMA)], way.examples)
    text = to_parquet(examples.sentences_of(shard.sentences, seen))
    workdir.put(draft / bucket_name(place, examples.SENTENCES), text)
    return replace(counts, seen=seen)


def _count_shards(
    shards: Iterable[tuple[int, dict[str, str]]],
    workdir: Workdir,
    countings: list[Counting],
    drafts: list[Place],
    buckets: int,
) -> Iterator[Blocks]:
    counted = [
        [_count_shard(place, shard, workdir, *way) for way in zip(countings, drafts, strict=True)]
        for place, shard in ((place, read_shard(workdir.root, files)) for place, files in shards)
    ]
    for number, parts in enumerate(zip(*counted, strict=True)):
        first = number * buckets
        if each := countings[number].examples:
            seen = examples.sample([part.seen for part in parts], each)
            yield from by_bucket(seen, "filler", buckets, examples.EXAMPLES, first)
        triples = sum_counts([part.triples for part in parts])
        yield from by_bucket(triples, "filler", buckets, "triples", first)
        if countings[number].events:
            pairs = sum_counts([part.pairs for part in parts])
            yield from by_bucket(pairs, "given", buckets, "pairs", first)
        if countings[number].nearby:
            nearby = sum_counts([part.nearby for part in parts])
            yield from by_bucket(nearby, "word", buckets, "nearby", first)
        # `cut-n` with `cut-v`, so that a vocabulary can rank lemmas one bucket at a time.
        for kind in ("frequencies", "names")[: 1 if parts[0].names is None else 2]:
            words = sum_counts([getattr(part, kind) for part in parts])
            split = split_into_buckets(words, without_class(words["word"]), buckets)
            yield from keyed(split, kind, first)
        # Through the shuffle, a retried task's tallies count once. An accumulator's would not.
        tallies = [{"tally": k, "count": n} for part in parts for k, n in part.tallies.items()]
        yield from keyed([pa.Table.from_pylist(tallies)], "tallies", first)


def _write(
    sums: Iterable[tuple[tuple[int, str], pa.Table]],
    workdir: Workdir,
    drafts: list[Place],
    buckets: int,
) -> Iterator[tuple[int, dict[str, int]]]:
    for (index, kind), table in sums:
        number, bucket = divmod(index, buckets)
        if kind == "tallies":
            yield number, {row["tally"]: row["count"] for row in table.to_pylist()}
            continue
        data = bucket_file(table) if kind == examples.EXAMPLES else to_parquet(table)
        workdir.put(drafts[number] / bucket_name(bucket, kind), data)
        if kind in _KINDS:
            stored = int(table["count"].to_numpy().sum())
            yield number, {f"distinct {kind}": len(table), f"stored {kind}": stored}
