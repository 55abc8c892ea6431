"""The one path from stimuli to fits: read each into events, ask the model, and combine."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from sddm.core.errors import SddmError
from sddm.core.events import PARTS, RATING_FIELDS, Event, Fit, Stimulus
from sddm.core.notes import Kind, Note
from sddm.lexicon.phrases import is_passive
from sddm.lexicon.roles import is_function
from sddm.lexicon.typed import is_frame, without_marks
from sddm.models.model import FitModel
from sddm.scoring.mentions import Mention, Mentions
from sddm.scoring.surprisals import surprisal_asks

# The fit of several arguments is this share of the weakest one's, and the rest of their mean.
WEAKEST_SHARE = 0.5
_OF_WHOLE = (*RATING_FIELDS, "surprisal", *PARTS)
_FRAME = "this is a frame: it has a blank, or stops before its last word"


@dataclass(frozen=True, slots=True)
class ArgumentFit:
    verb: str  # in a sentence its lemma, with any particle
    role: str  # a role's name where it has one, or else its PropBank label
    noun: str  # the head, as written
    text: str  # the whole phrase
    fit: Fit
    event: Event
    weighed: bool  # False for a pronoun, a name or a time, which is never the weakest

    def record(self) -> dict[str, object]:
        read = {"verb": self.verb, "role": self.role, "noun": self.noun, "text": self.text}
        return {**read, **self.fit.record()}

    def __str__(self) -> str:
        return f"{self.noun} ({self.role} of {self.verb})"


@dataclass(frozen=True, slots=True)
class StimulusFit:
    """`fit` is that of the target or, where there is none, of the whole."""

    sentence: str
    fit: Fit
    arguments: list[ArgumentFit]
    focus: ArgumentFit | None = None  # the weakest of those that make its role fit
    mentions: Mentions | None = field(
        default=None, repr=False, compare=False
    )  # `arguments`, as read

    @property
    def weakest(self) -> ArgumentFit | None:
        return _weakest([argument for argument in self.arguments if argument.weighed])

    def weakest_columns(self) -> dict[str, object]:
        weakest = self.weakest
        return {"weakest": weakest and weakest.noun, "weakest_role": weakest and weakest.role}

    def record(self) -> dict[str, object]:
        """The result under the names that JSON gives it."""
        return {
            "sentence": self.sentence,
            "fit": self.fit.value,
            "weakest": self.weakest and self.weakest.noun,
            "reason": self.fit.reason,
            "note": self.fit.note,
            "arguments": [argument.record() for argument in self.arguments],
            **{k: v for k, v in self.fit.record().items() if k in _OF_WHOLE},
        }


def score_stimuli(
    model: FitModel, stimuli: Sequence[Stimulus], percentiles: bool | None = False
) -> list[StimulusFit]:
    """A result for each, in order."""
    read = _read(model, stimuli)
    asked = [m.event for one in read for m in (*one.all, *one.focus) if not m.unasked]
    fits = _ask(model, asked, wants_percentiles(model, percentiles))
    passages = [one.passage for one in read if one.passage]
    opinions = model.rater.opinions(passages) if passages and model.rater else {}
    results = []
    for stimulus, one in zip(stimuli, read, strict=True):
        arguments = [_argument_fit(mention, fits) for mention in one.all]
        focus = arguments[:1] if stimulus.events else [_argument_fit(m, fits) for m in one.focus]
        fit = focus[0].fit if stimulus.events else _role_fit(model, one, focus)
        if one.passage and model.rater:
            counts = any(not mention.unweighed for mention in one.focus)
            fit = model.rater.mixed(fit, opinions[one.passage], one.unseen if counts else None)
        if fit.value is not None:
            fit = fit.noting(*one.notes)
        results.append(StimulusFit(stimulus.text, fit, arguments, _weakest(focus), one))
    return _with_surprisals(model, stimuli, read, results) if model.language_model else results


def score_events(
    model: FitModel, events: Iterable[Event], percentiles: bool | None = False
) -> list[Fit]:
    return [one.fit for one in score_stimuli(model, [*map(Stimulus.of, events)], percentiles)]


def wants_percentiles(model: FitModel, asked: bool | None) -> bool:
    """Unless the user says, they come where they are quick to find."""
    return model.quick_percentiles if asked is None else asked


def role_faults(check: Callable[[str], None], roles: Iterable[str]) -> dict[str, str]:
    """The roles that a model's `check_role` refuses, each with its message."""
    faults = {}
    for role in filter(None, roles):
        try:
            check(role)
        except SddmError as error:
            faults[role] = str(error)
    return faults


def _read(model: FitModel, stimuli: Sequence[Stimulus]) -> list[Mentions]:
    written = dict.fromkeys(stimulus for stimulus in stimuli if not stimulus.events)
    # Nothing after a target is needed for its fit.
    frames = (one for one in written if is_frame(one.text, may_stop_early=_has_target(one)))
    read = dict.fromkeys(frames, Mentions([], [], reason=_FRAME))
    if texts := [stimulus for stimulus in written if stimulus not in read]:
        from sddm.scoring.sentences import read_texts  # loads the labeller

        read |= zip(texts, read_texts(texts, model), strict=True)
    given = ([Mention(e, e.noun, e.noun) for e in one.events] for one in stimuli)
    pairs = zip(stimuli, given, strict=True)
    return [Mentions(own, own[:1]) if own else read[one] for one, own in pairs]


def _has_target(stimulus: Stimulus) -> bool:
    target, text = (without_marks(part or "").lower() for part in (stimulus.target, stimulus.text))
    return bool(target) and target in text


def _ask(model: FitModel, events: list[Event], percentiles: bool = False) -> dict[Event, Fit]:
    """An empty word or an unclear role costs only its own event."""
    events = list(dict.fromkeys(events))
    faults = role_faults(model.check_role, {role for event in events for role in event.roles})
    fits = {}
    for event in events:
        if empty := [part for part in ("verb", "role", "noun") if not getattr(event, part)]:
            fits[event] = Fit.none(f"the row has no {' or '.join(empty)}")
        elif any(map(is_function, event.roles)) and is_passive(event.verb):
            fits[event] = Fit.none(
                f'"{event.verb}" is passive, so its subject is not its agent; '
                "name the nouns' roles as agent and patient, or give the sentence"
            )
        elif faults and (refused := [faults[role] for role in event.roles if role in faults]):
            fits[event] = Fit.none(*refused)
    whole = [event for event in events if event not in fits] if fits else events
    return fits | dict(zip(whole, model.fits(whole, percentiles), strict=True))


def _with_surprisals(
    model: FitModel, stimuli: Sequence[Stimulus], read: list[Mentions], results: list[StimulusFit]
) -> list[StimulusFit]:
    assert model.language_model
    fits = [[*(argument.fit for argument in one.arguments), one.fit] for one in results]
    asks = list(map(surprisal_asks, stimuli, read, (own[:-1] for own in fits)))
    bits = model.language_model.surprisals(ask for own in asks for ask in own if ask)
    found = []
    for result, own, asked in zip(results, fits, asks, strict=True):
        pairs = zip(own, asked, strict=True)
        *each, whole = (replace(fit, surprisal=bits[ask]) if ask else fit for fit, ask in pairs)
        arguments = [replace(a, fit=fit) for a, fit in zip(result.arguments, each, strict=True)]
        found.append(replace(result, fit=whole, arguments=arguments))
    return found


def _argument_fit(mention: Mention, fits: dict[Event, Fit]) -> ArgumentFit:
    event = mention.event
    fit = Fit.none(mention.unasked) if mention.unasked else fits[event]
    if mention.is_lemma and fit.notes:
        fit = replace(fit, notes=tuple(n for n in fit.notes if n.kind is not Kind.OTHER_VERB))
    if fit.value is not None:
        fit = fit.noting(*mention.notes)
    named = event.verb, event.stands_for or event.role, mention.head, mention.phrase
    return ArgumentFit(*named, fit, event, not mention.unweighed)


def _weakest(found: Sequence[ArgumentFit]) -> ArgumentFit | None:
    scored = [argument for argument in found if argument.fit.value is not None]
    return min(scored, key=lambda one: (not one.weighed, one.fit.value or 0), default=None)


def _role_fit(model: FitModel, read: Mentions, found: list[ArgumentFit]) -> Fit:
    """That of the target noun, or of several arguments, with notes on any that has no part."""
    if found and not read.together:
        one = _weakest(found) or found[0]
        text = f'"{one.noun}" has {len(found)} roles here, and the role fit is that of {one}'
        fit = one.fit.noting(*[Note(text, Kind.GUESS, one.noun)] * (len(found) > 1))
        return fit.noting(*_left_out(one, fit.reason)) if read.passage and fit.reason else fit
    values, notes = [], list[Note]()
    for mention, one in zip(read.focus, found, strict=True):
        if one.weighed and one.fit.value is not None:
            values.append(one.fit.value)
            notes += one.fit.notes
        elif one.weighed or not read.passage:
            notes += _left_out(one, one.fit.reason or mention.unweighed)
    if not values:
        reasons = (why for one in found for why in one.fit.reasons if one.weighed)
        why = tuple(reasons) or tuple(notes) or (Note(str(read.reason)),)
        return Fit(None, reasons=why, notes=tuple(notes) if read.passage else ())
    fit = Fit(WEAKEST_SHARE * min(values) + (1 - WEAKEST_SHARE) * fmean(values), notes=tuple(notes))
    if not model.scale:
        return fit
    rating = model.scale["sentence"](min(values)).tolist()
    return replace(fit, **dict(zip(RATING_FIELDS, rating, strict=True)))


def _left_out(argument: ArgumentFit, why: str | None) -> list[Note]:
    return [Note(f"{argument} was left out of the role fit: {why}", Kind.LEFT_OUT, argument.noun)]
