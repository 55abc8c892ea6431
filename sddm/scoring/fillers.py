"""The nouns that fill a role: those that the corpus had there, or those that fit it best."""

import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from sddm.core.errors import SddmError
from sddm.core.events import Given, read_as
from sddm.core.notes import Note, Notes
from sddm.lexicon.offensive import is_offensive
from sddm.lexicon.words import PERSONAL_PRONOUNS, bare
from sddm.models.slots import Question, Slot, no_fillers
from sddm.models.tensor.ranks import best_of
from sddm.models.tensor.weights import Tensor
from sddm.models.tensor_model import TensorModel


@dataclass(frozen=True)
class Filler:
    noun: str
    weight: float  # its LMI or, in a list by fit, its fit
    count: int | None  # None in an imported model, which has no counts


class Ranking(list[tuple[str, float]]):
    """Words with their weights, best first. `counts` has how often the corpus had each there."""

    def __init__(
        self, pairs: Iterable[tuple[str, float]], counts: list[int | None], by: str, notes: Notes
    ) -> None:
        super().__init__(pairs)
        self.counts, self.by, self.notes = counts, by, notes


def list_fillers(
    model: TensorModel, verb: str, role: str, n: int, given: Given = (), by: str | None = None
) -> Ranking:
    """The top n by "lmi" or by "fit". With None, by fit if the model was built with a scale of
    ratings for its own corpus, and else by LMI where the corpus has any."""
    tensor, notes = model.tensor, []
    by = by or ("fit" if tensor.store.has_nearby and model.scale else None)
    if not by and model.scorer.vocabulary.zipfs:
        # Such a model has verbs and roles that its corpus lacks, or has only as part of another.
        slot, _ = model.slot(verb, role)
        if not tensor.top_fillers([slot], 1)[slot]:
            by = "fit"
            notes.append(Note("the corpus has no fillers of this role, so these are by fit"))
    slot, guesses = (model if by == "fit" else model.using("centroid")).slot(verb, role, given)
    ranked = (
        _by_fit(model, slot, n) if by == "fit" else tensor.top_fillers([slot], sys.maxsize)[slot]
    )
    if not ranked:
        raise SddmError(no_fillers(slot))
    top = list(islice((pair for pair in ranked if not is_offensive(pair[0])), n))
    if top != ranked[:n]:
        notes.append(Note("slurs and obscenities are left out, unless you ask for one"))
    counts = [filler.count for filler in with_counts(top, slot_counts(tensor, slot))]
    read = Note(f"read as {read_as(slot.verb, slot.links, None, slot.given)}")
    return Ranking(top, counts, by or "lmi", (read, *guesses, *notes))


def _by_fit(model: TensorModel, slot: Slot, n: int) -> list[tuple[str, float]]:
    taken, common = {noun for _, noun in slot.given}, model.scorer.vocabulary.common_nouns
    nouns = [word for word in common if word not in taken and bare(word) not in PERSONAL_PRONOUNS]
    if not nouns or not slot.links:
        return []
    (fits,) = model.scorer.table([slot], nouns)
    best = best_of(model.scorer, [Question(slot, noun) for noun in nouns], fits, n)
    return [(question.noun, fit) for question, fit in best]


def slot_counts(tensor: Tensor, slot: Slot) -> Counter[str] | None:
    """How often each word filled the slot, over all its links."""
    if not tensor.store.has_counts:
        return None
    counts: Counter[str] = Counter()
    for row in tensor.store.counts([slot.verb]).to_pylist():
        if row["link"] in slot.links:
            counts[row["filler"]] += row["count"]
    return counts


def with_counts(top: list[tuple[str, float]], counts: Counter[str] | None) -> list[Filler]:
    return [Filler(noun, weight, None if counts is None else counts[noun]) for noun, weight in top]
