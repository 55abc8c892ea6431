"""Triples from a labeller's frames: (head of a span, role, verb)."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sddm.core.tables import flags
from sddm.count.pairs import Origins
from sddm.reading.arguments import frame_spans, with_objects
from sddm.reading.events import read_events
from sddm.reading.heads import Spans, find_heads
from sddm.reading.tokens import Tokens

READER = "reader"  # in place of one of the paper's head finders


def role_triples(
    tokens: Tokens, frames: pa.Table, heads: str, prepositions: bool
) -> tuple[pa.Table, Origins, dict[str, int]]:
    """A row for each head found, where it was, and how many spans were read, kept and dropped."""
    spans, roles, frame = frame_spans(tokens, frames)
    sentence = tokens.sentence_of(frames)[frame]
    kept = ~roles.among("V", "C-V")
    tallies = {"spans read": int(kept.sum())}
    faults = {
        "no such sentence": sentence < 0,
        "predicate is not a main verb": ~tokens.predicate[spans.predicates],
    }
    if heads in ("malt", "malt+span"):
        faults["no tree"] = ~np.append(tokens.parsed, False)[sentence]
    for reason, faulty in faults.items():
        tallies[f"spans dropped: {reason}"] = int((kept & faulty).sum())
        kept &= ~faulty

    spans = spans.take(kept)
    if heads == READER:
        events = read_events(tokens, frames)
        verb, head, links = events.nouns.verb, events.nouns.head, events.links
        origins, marker = Origins(verb, events.phrase, head), events.nouns.preposition
        nouns, verbs = verb << 32 | head, spans.predicates.astype(np.int64) << 32
        filled = nouns.searchsorted(verbs | spans.starts) < nouns.searchsorted(verbs | spans.ends)
    else:
        spans = with_objects(tokens, spans)
        span, head = find_heads(tokens, spans, heads)
        verb, links = spans.predicates[span], roles.at(np.flatnonzero(kept)[span])
        origins, filled = Origins(frame[kept][span], span, head), np.bincount(span)
        marker = _prepositions(tokens, spans.take(span), head)
    tallies["spans kept"] = int(np.count_nonzero(filled))
    tallies["spans dropped: no head found"] = len(spans.starts) - tallies["spans kept"]

    if prepositions:
        # `ARGM-MNR:with` for the noun of a prepositional phrase. A passive's agent stays `ARG0`.
        agent = flags(pc.equal(links, "ARG0")) & tokens.lemmas.among("by")[marker]
        marked = pc.binary_join_element_wise(links, tokens.lemmas.at(marker), ":")
        links = pc.if_else(tokens.preposition[marker] & ~agent, marked, links)
        if heads == READER:  # the knife of "used a knife to cut it"
            used = (events.nouns.label == "instrument") & (marker < 0)
            links = pc.if_else(used, pc.binary_join_element_wise(links, "use", ":"), links)
    triples = {
        "filler": tokens.words.at(head),
        "link": links,
        "governor": tokens.words.at(verb),
        "pattern": np.zeros(len(head), np.int32),
        "filler_at": head,
        "governor_at": verb,
    }
    return pa.table(triples), origins, tallies


def _prepositions(tokens: Tokens, spans: Spans, head: np.ndarray) -> np.ndarray:
    """For each noun, where its span's preposition would stand; -1 for other heads."""
    case = tokens.first_dependent(tokens.preposition & (tokens.places < tokens.governor))
    after_adverb = tokens.tagged(("RB",))[spans.starts] & (spans.starts + 1 < head)
    first = np.where(spans.ends - spans.starts == 1, case[head], spans.starts + after_adverb)
    # In "lived in Rome, built by slaves", the preposition belongs to the verb above.
    modified = tokens.governor[spans.predicates] == head
    return np.where(tokens.nominal[head] & ~modified, first, -1)
