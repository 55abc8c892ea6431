"""Count: from labelled sentences to the counts of (filler, link, governor) and of words."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from sddm.core.tables import TRIPLES, Shard, sum_counts
from sddm.count.nearby import count_nearby
from sddm.count.pairs import count_pairs
from sddm.count.roles import READER, role_triples
from sddm.count.syntax import syntactic_triples
from sddm.reading.heads import FINDERS
from sddm.reading.tokens import Tokens

HEADS = (*FINDERS, READER)
LINKS = (
    "roles",
    "roles+prepositions",
    "depdm",
    "typedm",
    "roles+depdm",
    "roles+prepositions+depdm",
)


@dataclass(frozen=True)
class Counts:
    """What one shard adds. In `tallies`, spans read = spans kept + all spans dropped."""

    triples: pa.Table
    frequencies: pa.Table
    tallies: dict[str, int]
    seen: pa.Table  # a row each time that a triple was: its sentence's id, and its words' places
    pairs: pa.Table | None = None
    names: pa.Table | None = None  # how many of each word's uses are as a name; for the reader
    nearby: pa.Table | None = None


def needs_frames(links: str) -> bool:
    return links.startswith("roles")


def needs_trees(heads: str, links: str) -> bool:
    return heads != "linear" or links.endswith(("depdm", "typedm"))


def count_shard(
    shard: Shard,
    heads: str,
    links: str = "roles",
    particles: bool = False,
    events: bool = False,
    nearby: bool = False,
) -> Counts:
    """Join a shard's frames to its sentences and trees, find the heads, and count.

    With `particles`, *lay off* is the verb `lay_off-v`. With `events`, pairs are counted too.
    With `nearby`, so are the words that share a sentence.
    """
    if heads not in HEADS or links not in LINKS:
        raise ValueError(f"no such way to count: heads={heads!r}, links={links!r}")
    tokens = Tokens(shard, particles, lexicon=heads == READER)
    tallies = {"sentences read": shard.sentences.num_rows}
    if needs_trees(heads, links):
        tallies["sentences without a tree"] = int((~tokens.parsed).sum())

    parts, found, pairs = links.split("+"), [], None
    if "roles" in parts:
        marked = "prepositions" in parts
        triples, origins, spans = role_triples(tokens, shard.frames, heads, marked)
        found.append(triples)
        tallies |= spans
        if events:
            pairs = count_pairs(triples, origins)
            tallies["pairs"] = int(pairs["count"].to_numpy().sum())
    if "depdm" in parts or "typedm" in parts:
        found.append(syntactic_triples(tokens, patterns="typedm" in parts))
    triples = pa.concat_tables(found, promote_options="permissive")
    seen = _in_sentences(triples, shard, tokens)
    tallies["triples"] = triples.num_rows
    triples = triples.select(TRIPLES.names[:-1])
    triples = triples.append_column("count", pa.array(np.ones(triples.num_rows, np.int64)))

    frequencies = tokens.words.tally(tokens.content)
    names = tokens.words.tally(tokens.tagged(("NNP", "NNPS"))) if heads == READER else None
    summed, near = sum_counts([triples.cast(TRIPLES)]), count_nearby(tokens) if nearby else None
    return Counts(summed, frequencies, tallies, seen, pairs, names, near)


def _in_sentences(triples: pa.Table, shard: Shard, tokens: Tokens) -> pa.Table:
    places = {name: triples[name].to_numpy() for name in ("filler_at", "governor_at")}
    sentence = tokens.starts.searchsorted(places["filler_at"], "right") - 1
    words = {name: triples[name] for name in ("filler", "link", "governor")}
    within = {name: at - tokens.starts[sentence] for name, at in places.items()}
    return pa.table({**words, "id": shard.sentences["id"].take(sentence), **within})
