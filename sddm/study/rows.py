"""The rows of a scored table as events."""

from collections import defaultdict

from sddm.core.events import Event, Stimulus
from sddm.core.notes import Kind, of_kind
from sddm.lexicon.forms import tidy
from sddm.lexicon.typed import without_marks
from sddm.lexicon.words import bare
from sddm.scoring.stimuli import StimulusFit
from sddm.scoring.table import Scored
from sddm.sheets.body import lines_in_words

_GUESSES = 10
_TOLD_ELSEWHERE = Kind.NO_CONTEXT, Kind.NO_ZIPF, Kind.LEFT_OUT, Kind.UNKNOWN_GIVEN


def nouns_of(stimulus: Stimulus, result: StimulusFit) -> list[Event]:
    """The common nouns that may be a row's critical word, weakest first, each given the others."""
    if stimulus.events:
        return [stimulus.event]
    named = tidy(without_marks(stimulus.target or "")).split()
    found = [a for a in result.arguments if a.weighed and (tidy(a.noun) in named or not named)]
    found.sort(key=lambda a: (a.fit.value is None, a.fit.value))
    return [
        Event(
            a.verb,
            a.role,
            a.event.noun if a.event.noun in stimulus.text else a.noun,
            given=a.fit.given,
        )
        for a in found
    ]


def critical_event(stimulus: Stimulus, result: StimulusFit) -> Event:
    """That of the row's target, or else of its weakest argument. Failing both, it has no verb."""
    return next(iter(nouns_of(stimulus, result)), Event("", "", stimulus.target or ""))


def lemmas_in(scored: Scored) -> set[str]:
    """Every noun and verb of the table, as written and as the model read it."""
    read = [argument for result in scored.results for argument in result.arguments]
    words = {w for a in read for w in (a.noun, a.fit.noun, a.fit.verb, *dict(a.fit.given).values())}
    for event in (stimulus.event for stimulus in scored.table.stimuli):
        words |= {event.noun, *dict(event.given).values()}
    return {bare(tidy(word)) for word in words if word}


def reading_of(result: StimulusFit) -> str:
    """In short: `peel: agent chef, patient potato`."""
    verbs = defaultdict(list)
    for argument in result.arguments:
        verbs[argument.verb].append(f"{argument.role} {argument.noun}")
        if not result.sentence:
            verbs[argument.verb] += map(" ".join, argument.event.given)
    return "; ".join(f"{verb}: {', '.join(nouns)}" for verb, nouns in verbs.items())


def unscored(scored: Scored, row: int) -> list[str]:
    """The row's words that the model could not score, even if the row has a fit without them."""
    stimulus, result = scored.table.stimuli[row], scored.results[row]
    asked = [a for a in result.arguments if a.fit.verb or a.fit.noun]
    words = [a.verb if a.fit.noun else a.noun for a in asked if a.fit.value is None]
    if result.fit.value is None and not words:
        words = [stimulus.target or stimulus.text or "(empty)"]
    unknown = {note.word for note in of_kind(result.fit.notes, Kind.UNKNOWN_GIVEN)}
    return list(dict.fromkeys([*words, *(w for _, w in stimulus.event.given if w in unknown)]))


def guesses(scored: Scored) -> list[str]:
    """What was guessed of the rows' words, each with its lines."""
    lines = defaultdict(set)
    for (line, _), fit in zip(scored.table.rows, scored.fits, strict=True):
        for note in (note for note in fit.notes if note.kind not in _TOLD_ELSEWHERE):
            lines[note.text].add(line)
    told = [f"{lines_in_words(sorted(own))}: {text}" for text, own in lines.items()]
    more = f"the scored table has {len(told) - _GUESSES} more guesses, in its column note"
    return told[:_GUESSES] + [more] * (len(told) > _GUESSES)
