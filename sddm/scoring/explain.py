"""Why an item has its fit: the prototype's fillers, the triple's count, and shared contexts."""

from dataclasses import asdict, dataclass, field, replace

import numpy as np

from sddm.core.display import display
from sddm.core.errors import SddmError
from sddm.core.events import Event, Fit
from sddm.models.slots import Slot
from sddm.models.tensor.vectors import Vectors
from sddm.models.tensor.weights import Tensor
from sddm.models.tensor_model import TensorModel
from sddm.scoring.examples import Example, find_examples
from sddm.scoring.fillers import Filler, slot_counts, with_counts
from sddm.scoring.stimuli import score_events


@dataclass(frozen=True)
class SharedContext:
    link: str
    word: str
    adds: float  # over all contexts, these sum to the cosine


@dataclass(frozen=True)
class Shift:
    role: str
    noun: str
    adds: float  # to the fit with nothing given, if this noun alone is given


@dataclass(frozen=True)
class Term:
    name: str
    adds: float
    source: str


_SOURCES = {
    "biases": "the base: what this role and this noun get with any other",
    "constant": "the base: what any noun gets in this role",
    "seen": "counted sentences: this noun in this role of this verb",
    "corpus": "counted sentences: its likeness to the nouns in this role, and in like verbs'",
    "role": "counted sentences: it seldom has this role, or is more often this verb's patient",
    "nearby": "counted sentences: those that have the verb too, and the company that both keep",
    "given": "counted sentences: how it goes with the given nouns",
    "pretrained": "a language model, word vectors, and its likeness to model-written examples",
    "listed": "it is one of the model-written examples of this role",
    "context": "the given nouns, by a language model, vectors and examples; and any role reversal",
    "yours": "your corpus: its count there, against what the base model expects",
    "asked": "the language model, asked about this item",
}


@dataclass(frozen=True, repr=False)
class Explanation:
    """`cosine` is the noun's with the prototype: the fit itself, under the centroid scorers."""

    fit: Fit
    scorer: str
    count: int | None  # how often the corpus had this noun in this role of this verb
    cosine: float | None
    fillers: list[Filler]
    contexts: list[SharedContext]
    alone: float | None = None  # the fit with nothing given, where something was
    given: list[Shift] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)  # these sum to the fit, where there are any
    rests_on: str | None = None  # said where counted sentences give little of the fit
    examples: list[Example] = field(default_factory=list)
    least_count: int = 1  # a triple that was seen less often is in no count

    def __repr__(self) -> str:
        return f"<Explanation of {self._summary}>"

    def _repr_html_(self) -> str:
        tables = self.terms, self.given, self.fillers, self.contexts
        return display(self._summary, *(map(asdict, rows) for rows in tables))

    @property
    def _summary(self) -> str:
        seen = "" if self.count is None else f", seen {self.count:,} times"
        return f"{self.fit.read_as}: fit {self.fit.value:.4f} by {self.scorer}{seen}"


def explain(model: TensorModel, event: Event, n: int = 10, examples: int = 0) -> Explanation:
    (fit,) = score_events(model, [event], percentiles=None)
    if fit.value is None or fit.verb is None or fit.noun is None:
        raise SddmError(f"there is no fit to explain: {fit.reason}")
    slot, tensor = Slot(fit.verb, fit.links), model.tensor
    top, counts = tensor.top_fillers([slot])[slot], slot_counts(tensor, slot)
    unit = bool(model.scorer.unit)
    cosine, contexts = _shared_contexts(tensor, [noun for noun, _ in top], fit.noun, unit, n)
    count = None if counts is None else counts.get(fit.noun, 0)
    ((question, _),) = model.questions([event])
    terms = model.scorer.terms(question) if question else {}
    return Explanation(
        *(fit, model.scorer_name, count, cosine, with_counts(top, counts), contexts),
        *_shifts(model, event, fit),
        [Term(name, terms[name], source) for name, source in _SOURCES.items() if name in terms],
        _rests_on(terms),
        find_examples(tensor, slot, fit.noun, examples) if examples else [],
        tensor.manifest.made_from.get("least count", 1),
    )


def _rests_on(terms: dict[str, float]) -> str | None:
    counted = sum(abs(terms.get(name, 0)) for name in ("seen", "corpus", "yours"))
    other = sum(abs(terms.get(name, 0)) for name in ("pretrained", "listed", "context", "asked"))
    if counted >= other:
        return None
    return "This fit rests more on a language model and other models than on counted sentences."


def _shifts(model: TensorModel, event: Event, fit: Fit) -> tuple[float | None, list[Shift]]:
    if not fit.given:
        return None, []
    events = [replace(event, given=given) for given in [(), *((pair,) for pair in fit.given)]]
    alone, *each = (found.value for found in model.fits(events))
    pairs = zip(fit.given, each, strict=True)
    return alone, [
        Shift(*pair, value - alone)
        for pair, value in pairs
        if value is not None and alone is not None
    ]


def _shared_contexts(
    tensor: Tensor, fillers: list[str], noun: str, unit: bool, n: int
) -> tuple[float | None, list[SharedContext]]:
    vectors = Vectors(tensor.store, [*fillers, noun])
    prototype = np.bincount(*vectors.entries(fillers, unit), minlength=vectors.width)
    if noun not in vectors.spans or not prototype.any():
        return None, []
    columns, values = vectors.entries([noun], unit=True)
    terms = values * prototype[columns] / np.linalg.norm(prototype)
    largest = [i for i in np.argsort(-terms, kind="stable")[:n] if terms[i] > 0]
    contexts = [SharedContext(*vectors.label(columns[i]), float(terms[i])) for i in largest]
    return min(float(terms.sum()), 1.0), contexts
