"""A stimulus as it was read: its nouns, each in a role of a verb, and which of them are asked."""

from dataclasses import dataclass
from typing import NamedTuple

from sddm.core.events import Event
from sddm.core.notes import Notes
from sddm.models.rater.network import Passage


@dataclass(frozen=True, slots=True)
class Mention:
    event: Event
    head: str  # as written
    phrase: str
    unasked: str | None = None  # why the model is not asked about it
    unweighed: str | None = None  # why its fit is no evidence on its sentence
    notes: Notes = ()  # for its fit, if it gets one
    is_lemma: bool = False  # its verb is, and so it is no form of another
    places: range | None = None  # of its head among the tokens, with any compound's first part
    verb_place: int | None = None


class Mentions(NamedTuple):
    """The stimulus's role fit is that of the weakest in `focus` or, if `together`, of them all."""

    all: list[Mention]
    focus: list[Mention]
    together: bool = False
    reason: str | None = None  # why none is in focus
    notes: Notes = ()
    passage: Passage | None = None  # what the rater reads
    unseen: int = 0  # how many of its content words are outside the largest event of `focus`
    tokens: tuple[str, ...] = ()
    rated: range | None = None  # the places of the target, or else of the rated sentence
