"""The only ratings that the weights and curves of `english` are fitted to.

No rating here is from a reported set, and no model-rated item has the verb and noun of one there.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from more_itertools import flatten

from scripts.train.english import examples
from scripts.train.rater import lessons
from sddm.core.events import Event
from sddm.evaluate.published import SETS, split_of
from sddm.evaluate.sets import read_set
from sddm.lexicon.words import bare
from sddm.models.factors.scale import TOP
from sddm.models.tensor_model import TensorModel

SP10K = "sp10k-objects", "sp10k-subjects"
DTFIT = tuple(f"dtfit-{r}" for r in ("patient", "instrument", "location", "recipient", "time"))
_BARE_EVENT = re.compile(r"(?:The|An?) ([a-z]+) ([a-z]+) (?:the|an?|his|her) ([a-z]+)\.")


@dataclass(frozen=True)
class Rated:
    items: list[Any]  # events or, in a set of sentences, stimuli
    values: np.ndarray  # on the scale of fits
    sets: np.ndarray  # each item's

    @classmethod
    def of(cls, rows: Sequence[tuple[Any, float, str]]) -> "Rated":
        items, values, sets = zip(*rows, strict=True)
        return cls(list(items), np.array(values), np.array(sets))

    def __add__(self, other: "Rated") -> "Rated":
        values, sets = np.append(self.values, other.values), np.append(self.sets, other.sets)
        return Rated(self.items + other.items, values, sets)

    def where(self, kept: Sequence[bool] | np.ndarray) -> "Rated":
        places = np.flatnonzero(kept)
        return Rated([self.items[p] for p in places], self.values[places], self.sets[places])

    @property
    def ratings(self) -> np.ndarray:
        """From 1 to 7."""
        return 1 + 6 * self.values / TOP


def alone() -> Rated:
    """SP-10K, and model-rated items."""
    rows = [(item, _as_fit(r), "model-rated") for item, r in examples.ratings("ratings.txt")]
    for name in SP10K:
        own = read_set(name)
        rows += [(item, value, name) for item, value in zip(own.events, own.values, strict=True)]
    return Rated.of(rows)


def in_context() -> Rated:
    """DTFit's development rows, and model-rated events."""
    rows = [(item, _as_fit(r), "model-rated") for item, r in examples.ratings("events.txt")]
    for name in DTFIT:
        own = read_set(name)
        pairs = zip(own.events, own.values, strict=True)
        rows += [(i, _as_fit(r), name) for i, r in pairs if split_of(i.verb) == "development"]
    return Rated.of(rows)


def contrasts(model: TensorModel) -> Rated:
    """More model-rated events, and the rater's lessons that are a subject, a verb and an object."""
    rows = [(item, _as_fit(r), "model-rated") for item, r in examples.ratings("contrasts.txt")]
    rows += [(item, _as_fit(r), "unrelated") for item, r in examples.ratings("unrelated.txt")]
    frames = lessons.read_frames(sorted(lessons.FOLDER.glob("*.txt")))
    taught = [
        (Event(found[2], "patient", found[3], given=(("agent", found[1]),)), _as_fit(one.rating))
        for one in flatten(frames)
        if (found := _BARE_EVENT.fullmatch(one.text))
    ]
    barred, asked = reported_pairs(), model.questions([item for item, _ in taught])
    for (item, value), (question, _) in zip(taught, asked, strict=True):
        if question and (bare(question.slot.verb), bare(question.noun)) not in barred:
            rows.append((item, value, "lessons"))
    return Rated.of(rows)


def reported_pairs() -> set[tuple[str, str]]:
    """The verb and noun of each item that is reported on."""
    return {
        (item.verb.removesuffix("-v"), item.noun.removesuffix("-n"))
        for name in SETS.keys() - set(SP10K)
        for item in read_set(name).events
        if name not in DTFIT or split_of(item.verb) == "test"
    }


def sentences(file: Path) -> Rated:
    own = read_set(file)
    rows = zip(own.stimuli, own.values, strict=True)
    return Rated.of([(stimulus, _as_fit(rating), file.name) for stimulus, rating in rows])


def _as_fit(rating: float) -> float:
    return (rating - 1) / 6 * TOP
