"""A reader's belief in each role at each word: the preference of syntax, times that of the fits."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from sddm.core.events import Event
from sddm.core.notes import Note, Notes
from sddm.label.prefixes import CANDIDATES, NONE
from sddm.scoring.unfolding.preference import Pair, Preference
from sddm.scoring.unfolding.support import Support


class Belief(NamedTuple):
    pairs: list[Pair]
    probabilities: np.ndarray  # by pair and candidate
    revision: float
    conflict: float
    notes: Notes  # those that are new at this word

    def __str__(self) -> str:
        """`shot(patient=deer, agent=hunter); fell(patient=deer)`"""
        best = zip(self.pairs, self.probabilities.argmax(1), strict=True)
        filled = [(pair, CANDIDATES[role]) for pair, role in best if CANDIDATES[role] != NONE]
        return "; ".join(
            f"{verb}({', '.join(f'{role}={pair.noun}' for pair, role in own)})"
            for (_, verb), own in groupby(filled, lambda one: (one[0].verb_place, one[0].verb))
        )


def beliefs(sentence: Sequence[Preference], supports: Mapping[Event, Support]) -> Iterator[Belief]:
    """Both measures are in bits, and are summed over the pairs.

    revision = Σ P(role) · log2(P(role) / P(role at the word before)), for the pairs that were there
    conflict = log2(syntax's P(its best role) / P(that role)), where the fits have lowered it

    At *engine* in *checked the car engine*, the phrase keeps its role and only its head is new. So
    the belief in *car* is compared with that in *engine*, if that is nearer than its own.
    """
    before: dict[Pair, np.ndarray] = {}
    told: set[Note] = set()
    for pairs, by_syntax, events, heads in sentence:
        joined = by_syntax.copy()
        for cell, event in events.items():
            joined[cell] *= np.exp(supports[event].value)
        joined /= joined.sum(1, keepdims=True)
        now = dict(zip(pairs, joined, strict=True))
        revision = 0.0
        for pair, earlier in before.items():
            heirs = [heads[pair]] if pair in heads and heads[pair] not in before else []
            revision += min(now[one] @ np.log2(now[one] / earlier) for one in (pair, *heirs))
        best = np.arange(len(pairs)), by_syntax.argmax(1)
        conflict = np.log2(by_syntax[best] / joined[best]).clip(0).sum()
        notes = [note for e in events.values() for note in supports[e].notes if note not in told]
        yield Belief(pairs, joined, max(0.0, float(revision)), float(conflict), tuple(notes))
        before = now
        told.update(notes)
