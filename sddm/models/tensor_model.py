"""A tensor and its parts as something to ask: the user's words and roles in, fits out."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np

from sddm.core.errors import SddmError
from sddm.core.events import EXTRAS, RATING_FIELDS, Event, Fit, Given
from sddm.core.notes import Kind, Note, Notes, joined, of_kind
from sddm.lexicon.forms import Form, as_written, tidy
from sddm.lexicon.frequency import is_one_word, no_zipf, zipf
from sddm.lexicon.roles import event_role, parse_role
from sddm.lexicon.words import NOUN, VERB, bare, is_noun, is_verb
from sddm.models.factors.scale import Curve, kind_in_context, read_curves
from sddm.models.language.surprisal import LanguageModel
from sddm.models.model import FitModel, no_context
from sddm.models.parts import has_part
from sddm.models.rater.mix import FOLDER as RATER
from sddm.models.rater.mix import Rater
from sddm.models.registry import scorer_maker
from sddm.models.slots import Question, Slot, estimated, no_fillers
from sddm.models.tensor import ranks
from sddm.models.tensor.scorer import Scorer, Vocabulary
from sddm.models.tensor.weights import Tensor

Asked = tuple[Question | None, Fit]  # the question, if the model has its words, and how it was read


class TensorModel(FitModel):
    tensor: Tensor
    scorer_name: str

    def __init__(self, tensor: Tensor, scorer: str | None = None) -> None:
        self.name, self.manifest, self.tensor = tensor.name, tensor.manifest, tensor
        self.scorer_name = scorer or tensor.store.scorer

    def using(self, scorer: str | None) -> Self:
        return type(self)(self.tensor, scorer) if scorer else self

    @cached_property
    def scorer(self) -> Scorer:
        return self.tensor.shared(scorer_maker(self.scorer_name))

    @property
    def quick_percentiles(self) -> bool:
        return self.scorer.quick_percentiles

    @cached_property
    def scale(self) -> Mapping[str, Curve]:
        folder, part = self.tensor.fitted, self.scorer.scale_part
        return read_curves(folder, part) if part and has_part(folder, part) else {}

    @cached_property
    def rater(self) -> Rater | None:
        """It goes with the fits that are on a scale of ratings, and with no other scorer's."""
        has_one = self.scale and has_part(self.tensor.fitted, RATER)
        if has_one and self.scorer.language_model:
            from sddm.models.language import rater

            if has_part(self.tensor.fitted, rater.FOLDER):
                return self.tensor.shared(rater.LargeRater)
        return self.tensor.shared(Rater) if has_one else None

    @cached_property
    def language_model(self) -> LanguageModel | None:
        return LanguageModel() if self.scorer.language_model else None

    @property
    def extras(self) -> list[str]:
        parts = *[self.scale] * 3, self.scorer.vocabulary.zipfs, self.language_model
        return list(compress(EXTRAS, parts))

    def check_role(self, role: str) -> None:
        self.tensor.links.check(role)

    def known(self, words: Collection[str]) -> Mapping[str, int]:
        return self.scorer.vocabulary.known(words)

    def fits(self, events: Sequence[Event], percentiles: bool = False) -> list[Fit]:
        asked = self.questions(events)
        in_context = {question: bool(fit.given) for question, fit in asked if question}
        questions = list(in_context)
        if not questions:
            return [fit for _, fit in asked]
        scale, values = self.scale, self.scorer.fits(questions)
        figures = {"value": values}
        if percentiles:
            figures["percentile"] = ranks.percentiles(self.scorer, questions, values)
        if scale:
            kinds = np.array([self._curve_of(q.slot, given) for q, given in in_context.items()])
            ratings = np.empty((len(RATING_FIELDS), len(values)))
            for kind in set(kinds):
                ratings[:, kinds == kind] = scale[kind](values[kinds == kind])
            figures |= zip(RATING_FIELDS, ratings, strict=True)
        rows = np.transpose(list(figures.values())).tolist()
        answers = dict(zip(questions, rows, strict=True))
        fits = [
            self._answered(event, q, fit, dict(zip(figures, answers[q], strict=True))) if q else fit
            for event, (q, fit) in zip(events, asked, strict=True)
        ]
        if not self.scorer.language_model:
            return fits
        from sddm.models.language.scorer import with_notes

        return with_notes(fits, [question for question, _ in asked])

    def _curve_of(self, slot: Slot, in_context: bool) -> str:
        if not in_context:
            return "alone"
        own = kind_in_context(event_role(slot.role, slot.verb))
        return own if own in self.scale else "in_context"

    def questions(self, events: Sequence[Event]) -> list[Asked]:
        """Each event in the model's own terms, with a Fit that has no value yet."""
        for role in {role for event in events for role in event.roles}:
            self.check_role(role)
        forms = self.scorer.vocabulary.forms
        verbs = forms((event.verb for event in events), VERB)
        nouns = forms((noun for e in events for _, noun in (("", e.noun), *e.given)), NOUN)
        asked = [self._question(event, verbs[event.verb], nouns) for event in events]
        unused = self.scorer.unused_context({q.slot for q, _ in asked if q and q.slot.given})
        for place, (question, fit) in enumerate(asked):
            if question and (pairs := unused.get(question.slot)):
                used = tuple(pair for pair in fit.given if pair not in pairs)
                asked[place] = question, replace(fit, given=used).noting(*_unused(pairs))
        return asked

    def slot(self, verb: str, role: str, given: Given = ()) -> tuple[Slot, Notes]:
        """One verb's role as the user wrote it, and what was guessed."""
        for name in (role, *dict(given)):
            self.check_role(name)
        form, notes = self._one(self.scorer.vocabulary, verb, VERB)
        slot = self.tensor.links.slot(form, role)
        if not given:
            return slot, notes
        nouns = self.scorer.vocabulary.forms((noun for _, noun in given), NOUN)
        slot, more = self._in_context(slot, given, nouns)
        unused = self.scorer.unused_context([slot]).get(slot, ())
        return slot, (*notes, *more, *_unused(unused))

    def word(self, word: str) -> str:
        """The model's form of one word, which must have weights. A bare word is a noun."""
        word_class = VERB if is_verb(tidy(word)) else NOUN
        return self._one(self.tensor.shared(Vocabulary), word, word_class)[0]

    def _one(self, vocabulary: Vocabulary, word: str, word_class: str) -> tuple[str, Notes]:
        form, notes = vocabulary.forms([word], word_class)[word]
        if form is None:
            lacking = of_kind(notes, Kind.UNKNOWN_VERB, Kind.UNKNOWN_NOUN)
            raise SddmError(f"{joined(*notes)}{f' {self.name}' if lacking else ''}")
        return form, notes

    def _question(self, event: Event, verb: Form, nouns: Mapping[str, Form]) -> Asked:
        noun = nouns[event.noun]
        notes = (verb.notes if verb.word else ()) + (noun.notes if noun.word else ())
        reasons = () if verb.word else verb.notes
        links: tuple[str, ...] = ()
        if verb.word:
            slot = self.tensor.links.slot(verb.word, event.role, event.stands_for)
            if (links := slot.links) and noun.word:
                if event.given:
                    slot, more = self._in_context(slot, event.given, nouns)
                    notes += more
                fit = Fit(None, verb.word, links, noun.word, given=slot.given, notes=notes)
                return Question(slot, noun.word), fit
            reasons = () if links else (Note(no_fillers(slot)),)
        reasons += () if noun.word else noun.notes
        return None, Fit(None, verb.word, links, noun.word, reasons=reasons, notes=notes)

    def _in_context(
        self, slot: Slot, given: Given, nouns: Mapping[str, Form]
    ) -> tuple[Slot, Notes]:
        if not self.scorer.uses_context:
            advice = 'use english, a model of method "best", or ecu or sdm with `events = true`'
            return slot, (no_context(f"the {self.scorer_name} scorer of {self.name}", advice),)
        used, notes = set(), list[Note]()
        for role, noun in given:
            form, guesses = nouns[noun]
            if form and is_noun(form):
                used.add((event_role(parse_role(role) or role.strip().lower(), slot.verb), form))
                notes += guesses
            else:
                text = f'the given {role} "{noun}" is no noun of the model, and was left out'
                notes.append(Note(text, Kind.UNKNOWN_GIVEN, noun))
        return slot._replace(given=tuple(sorted(used))), tuple(notes)

    def _answered(self, event: Event, asked: Question, fit: Fit, figures: dict[str, Any]) -> Fit:
        zipfs = self.scorer.vocabulary.zipfs
        if math.isnan(figures["value"]):
            unseen = f", or its corpus lacks {asked.noun}" if zipfs else ""
            return replace(fit, reasons=(Note(no_fillers(asked.slot) + unseen),))
        if self.scorer.is_estimate(asked.slot):
            fit = fit.noting(estimated(asked.slot))
        stood_in = (n.word == event.noun for n in of_kind(fit.notes, Kind.ESTIMATE))
        if not zipfs or (is_one_word(bare(asked.noun)) and not (fit.notes and any(stood_in))):
            return replace(fit, **figures, zipf=zipfs.get(asked.noun))
        own = zipf(written := as_written(event.noun))
        return replace(fit, **figures, zipf=own).noting(*[no_zipf(written)] * (own is None))


def with_tensor(model: FitModel, purpose: str) -> TensorModel:
    """The model, for what needs its words and weights as well as its fits."""
    if not model.tensor:
        raise SddmError(f"{model.name} is a plausibility model, and {purpose} needs a tensor")
    return TensorModel(model.tensor, model.scorer_name)


def _unused(given: Given) -> Notes:
    why = "predicts no filler of this role in the model, and was left out"
    return tuple(
        Note(f"the given {role} {noun} {why}", Kind.LEFT_OUT, noun) for role, noun in given
    )
