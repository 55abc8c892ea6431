"""For a noun of a sentence, others of its kind that make the sentence better or worse."""

from dataclasses import dataclass

import numpy as np

from sddm.core.errors import SddmError
from sddm.core.events import Fit, Stimulus
from sddm.lexicon.frequency import zipf
from sddm.models.tensor_model import TensorModel
from sddm.scoring.marking import Piece, marked
from sddm.scoring.stimuli import score_stimuli
from sddm.study.match import WANTS, Criteria, Matcher
from sddm.study.rewording import in_span

_COMPARED = 300  # nouns whose role fit is looked at; reading a sentence costs far more
_ANY_ZIPF, _ANY_LENGTH = 9, 99  # the nearest in both still come first


@dataclass(frozen=True)
class Alternative:
    noun: str
    sentence: str
    fit: Fit  # of that sentence
    zipf: float | None


@dataclass(frozen=True)
class Alternatives:
    given: Alternative
    kind: str | None
    better: list[Alternative]  # best first
    worse: list[Alternative]  # worst first
    related: list[Alternative]  # better still and of other kinds, where the noun does not fit well


def alternatives(
    model: TensorModel, sentence: str, noun: str, n: int, occurrence: int
) -> Alternatives:
    """Each is better or worse both in the noun's role and by the whole sentence's fit."""
    (result,) = score_stimuli(model, [Stimulus(text=sentence)])
    piece, matcher = _find(marked(result), noun, occurrence), Matcher(model)
    target = matcher.target([a.event for a in piece.arguments if a.fit.value is not None])
    limits = None if zipf(target.written) is None else _ANY_ZIPF, _ANY_LENGTH
    of_any_kind = matcher.offers(target, Criteria("good", None, *limits))
    kind = of_any_kind.kind

    def among(places: np.ndarray, sign: int) -> list[Alternative]:
        compared = places[:_COMPARED].tolist()
        given, *others = matcher.candidates(target, compared, target.slots[0], percentiles=False)
        tried = [one for one in others if sign * (one.fit - given.fit) > 0][: 2 * n]
        span = piece.start, piece.start + len(piece.text)
        stimuli = [Stimulus(text=in_span(sentence, *span, one.noun)) for one in tried]
        found = [
            Alternative(one.noun, new.sentence, new.fit, one.zipf)
            for one, new in zip(tried, score_stimuli(model, stimuli), strict=True)
            if sign * _gain(result.fit, new.fit) > 0
        ]
        return sorted(found, key=lambda one: -sign * (one.fit.value or 0))[:n]

    better, worse = (
        among(matcher.offers(target, Criteria(want, kind and target.noun, *limits)).places, sign)
        for want, sign in (("good", 1), ("poor", -1))
    )
    is_good = of_any_kind.standing >= WANTS["good"][0]
    is_own = matcher.nouns.kinds[of_any_kind.places] == kind
    related = among(of_any_kind.places[~is_own], 1) if kind and not is_good else []
    related = [one for one in related if not better or _gain(better[0].fit, one.fit) > 0]
    given = Alternative(piece.text, sentence, result.fit, zipf(target.written))
    return Alternatives(given, kind, better, worse, related)


def _gain(old: Fit, new: Fit) -> float:
    """Ratings that are the same to one decimal do not differ."""
    if old.predicted_rating is not None and new.predicted_rating is not None:
        return round(new.predicted_rating, 1) - round(old.predicted_rating, 1)
    return 0 if old.value is None or new.value is None else new.value - old.value


def _find(pieces: list[Piece], noun: str, occurrence: int) -> Piece:
    nouns = [piece for piece in pieces if piece.is_replaceable]
    for piece in nouns:
        names = {name.casefold() for name in (piece.text, piece.arguments[0].noun)}
        if noun.casefold() in names and piece.occurrence == occurrence:
            return piece
    named = f'"{noun}"' if occurrence == 1 else f'occurrence {occurrence} of "{noun}"'
    present = ", ".join(piece.text for piece in nouns) or "none"
    raise SddmError(f"{named} is no common noun with a fit in this sentence, which has {present}")
