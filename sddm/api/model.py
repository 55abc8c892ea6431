"""A model as notebooks, scripts and the commands ask it. Nothing here starts a JVM."""

import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal

from sddm.api.files import File
from sddm.api.tables import TableMethods, Tell, Want
from sddm.core.errors import SddmError
from sddm.core.events import Event, Fit, Stimulus, as_given, as_text
from sddm.core.notes import Kind, Notes, joined, of_kind
from sddm.models.load import load as open_model
from sddm.models.model import FitModel
from sddm.models.tensor.vectors import labelled_matrix
from sddm.scoring import uses
from sddm.scoring.explain import Explanation, explain
from sddm.scoring.fillers import Ranking, list_fillers
from sddm.scoring.sketch import Sketch, sketch
from sddm.scoring.stimuli import StimulusFit, score_events, score_stimuli

if TYPE_CHECKING:
    from sddm.api.results import Alternatives, FillerMap, Matches, Matrix

__all__ = ["Explanation", "Fit", "Model", "Ranking", "Sketch", "StimulusFit", "load"]

GivenNouns = Mapping[str, object] | Iterable[tuple[str, object]] | None


class Model(TableMethods):
    """A stored model. `sddm.load` opens one.

    A table is a file's path, a pandas, Polars or Arrow table, a dict of columns, or a list of dicts
    or of (verb, role, noun). `layout` has the keywords that say how to read it: role, target,
    given, rates, sheet, encoding, and verb_column, noun_column and their like.
    """

    def __repr__(self) -> str:
        return f"sddm.load({self._model.name!r})"

    def fit(
        self,
        verb: str,
        role: str,
        noun: str,
        *,
        given: GivenNouns = None,
        scorer: str | None = None,
        percentile: bool | None = None,
    ) -> Fit:
        """The noun's fit. Its `value` is None, with a `reason`, if the model lacks a word.

        `given` holds the event's other nouns by role, such as `{"agent": "mechanic"}`.
        """
        event = self._event(verb, role, noun, given)
        (fit,) = score_events(self._model.using(scorer), [event], percentile)
        self._warn_if_alone(fit.notes)
        return fit

    def rank(
        self,
        verb: str,
        role: str,
        nouns: Iterable[str],
        *,
        given: GivenNouns = None,
        scorer: str | None = None,
        percentile: bool | None = None,
    ) -> list[tuple[str, Fit]]:
        """Each of the nouns with its fit, best first."""
        nouns, context = [nouns] if isinstance(nouns, str) else list(nouns), as_given(given)
        events = [self._event(verb, role, noun, context) for noun in nouns]
        fits = score_events(self._model.using(scorer), events, percentile)
        self._warn_if_alone(tuple(note for fit in fits for note in fit.notes))
        return uses.best_first(nouns, fits)

    def read(
        self,
        sentence: str,
        *,
        word: str | None = None,
        context: str | None = None,
        scorer: str | None = None,
        percentile: bool | None = None,
    ) -> StimulusFit:
        """The fit of the sentence, or of one `word` or phrase in it, and those of its arguments.

        `context` is the text before the sentence.
        """
        target = None if word is None else as_text(word)
        stimulus = Stimulus(text=as_text(sentence), target=target, context=as_text(context))
        (found,) = score_stimuli(self._model.using(scorer), [stimulus], percentile)
        self._warn_if_alone(found.fit.notes)
        return found

    def explain(
        self,
        verb: str,
        role: str,
        noun: str,
        n: int = 10,
        *,
        given: GivenNouns = None,
        scorer: str | None = None,
        examples: int = 0,
    ) -> Explanation:
        """The triple's count and examples, the prototype's fillers, and the n top contexts."""
        if examples < 0:
            raise SddmError(f"examples must be at least 0, not {examples}")
        model = self._tensor("explaining a fit", scorer, n)
        why = explain(model, self._event(verb, role, noun, given), n, examples)
        self._warn_if_alone(why.fit.notes)
        return why

    def match(
        self,
        verb: str,
        role: str,
        noun: str,
        n: int = 5,
        *,
        want: Want = "poor",
        like: str | None = None,
        zipf_within: float | None = None,
        length_within: int | None = None,
        given: GivenNouns = None,
        scorer: str | None = None,
    ) -> "Matches":
        """Up to n nouns of the same kind, as common and as long, that fit as `want` says."""
        from sddm.study.match import Criteria, match

        model = self._tensor("matching fillers", scorer, n)
        criteria = Criteria(want, like, zipf_within, length_within)
        return match(model, self._event(verb, role, noun, given), n, criteria)

    def alternatives(
        self,
        sentence: str,
        noun: str,
        n: int = 5,
        *,
        occurrence: int = 1,
        scorer: str | None = None,
    ) -> "Alternatives":
        """Up to n nouns of the same kind that make the sentence better, and n worse."""
        from sddm.study.alternatives import alternatives

        model = self._tensor("finding other nouns", scorer, n)
        return alternatives(model, as_text(sentence), as_text(noun), n, occurrence)

    def verbs(
        self,
        noun: str,
        role: str,
        n: int = 20,
        *,
        given: GivenNouns = None,
        scorer: str | None = None,
    ) -> Ranking:
        """The n verbs whose role the noun fits best, each with that fit."""
        model = self._tensor("listing verbs", scorer, n)
        found = uses.list_verbs(model, as_text(noun), as_text(role), n, as_given(given))
        self._warn_if_alone(found.notes)
        return found

    def roles(
        self,
        verb: str,
        noun: str,
        *,
        given: GivenNouns = None,
        scorer: str | None = None,
        percentile: bool | None = None,
    ) -> dict[str, Fit]:
        """The noun's fit in each named role of the verb, best first."""
        asked = as_text(verb), as_text(noun), as_given(given)
        fits = uses.fits_by_role(self._model.using(scorer), *asked, percentile)
        self._warn_if_alone(next(iter(fits.values())).notes)
        return fits

    def fillers(
        self,
        verb: str,
        role: str,
        n: int = 20,
        *,
        given: GivenNouns = None,
        by: Literal["lmi", "fit"] | None = None,
        scorer: str | None = None,
    ) -> Ranking:
        """The n nouns of highest fit or LMI in the role.

        It is fit with `given` or `scorer`, and for a model of `method = "best"`.
        """
        model, context = self._tensor("listing fillers", scorer, n), as_given(given)
        if by not in (None, "lmi", "fit"):
            raise SddmError(f'fillers are ranked by lmi or by fit, not by "{by}"')
        if by == "lmi" and (context or scorer):
            raise SddmError("LMI takes no context and no scorer; rank by fit")
        order = "fit" if context or scorer else by
        found = list_fillers(model, as_text(verb), as_text(role), n, context, order)
        self._warn_if_alone(found.notes)
        return found

    def filler_map(
        self,
        verb: str,
        role: str,
        n: int = 40,
        *,
        given: GivenNouns = None,
        scorer: str | None = None,
    ) -> "FillerMap":
        """The n nouns of highest fit, each with a place that is near those like it."""
        from sddm.study.filler_map import filler_map

        model = self._tensor("a map of fillers", scorer, n)
        return filler_map(model, as_text(verb), as_text(role), n, as_given(given))

    def neighbours(self, word: str, n: int = 10) -> list[tuple[str, float]]:
        """The n nearest words of the same class, each with its cosine. A bare word is a noun."""
        return uses.neighbours(self._tensor("listing neighbours", n=n), as_text(word), n)

    def sketch(
        self, word: str, n: int = 5, *, against: "Model | File | None" = None, min_count: int = 1
    ) -> Sketch:
        """A verb's top n fillers in each role, or a noun's verbs, or those that tell two apart."""
        other = against if against is None or isinstance(against, Model) else load(against)
        theirs = other._tensor("a sketch").tensor if other else None
        return sketch(self._tensor("a sketch", n=n).tensor, as_text(word), n, min_count, theirs)

    def matrix(self, words: Iterable[str] | None = None) -> "Matrix":
        """The vectors of all the words, or of those given. A bare word is a noun."""
        from sddm.api.results import Matrix, several

        model = self._tensor("a matrix")
        names = None if words is None else {model.word(as_text(word)) for word in several(words)}
        return Matrix(*labelled_matrix(model.tensor.store, names))

    def _event(self, verb: object, role: object, noun: object, given: GivenNouns) -> Event:
        event = Event(as_text(verb), as_text(role), as_text(noun), given=as_given(given))
        for name in filter(None, event.roles):
            self._model.check_role(name)
        return event

    def _warn_if_alone(self, notes: Notes) -> None:
        if not self._tell and (alone := joined(*of_kind(notes, Kind.NO_CONTEXT))):
            warnings.warn(alone, stacklevel=3)


def load(model: File = "english") -> Model:
    """Open a packaged model, "english" or "english-large", or a model's folder or URI."""
    return Model(open_model(model), location=model)


def announced(location: File, tell: Tell) -> FitModel:
    """People must say which version of a model they used, so a face names it."""
    model = open_model(location)
    tell([f"model: {model.title}"] * (model.title != model.name))
    return model
