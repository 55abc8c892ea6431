"""Weights and curves, fitted to development ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares
from sklearn.isotonic import IsotonicRegression

from sddm.models.factors.context import ContextEffect
from sddm.models.factors.scale import Curve

Features = Mapping[str, np.ndarray]
Weights = dict[str, float]

KNOTS, LOW_END = 15, 0.02
NO_RISE_BELOW, FULL_RISE_ABOVE = 1.0, 3.5  # see ContextEffect
# The rest of it is fitted. Each has a first guess, a least and a most.
_FITTED = {
    "neutral": (1, -np.inf, np.inf),
    "fall": (0.6, 0, 1),
    "rise": (0.6, 0, 1),
    "slope": (0.05, 0, 1),
    "no_reversal_below": (0.1, 0, 1),  # so an event that is as good either way is not lowered
    "full_reversal_above": (2, 1.1, 6),
    "reversal_penalty": (0.6, 0, 1),
}


class Points(NamedTuple):
    """What a curve is fitted to."""

    fits: np.ndarray
    ratings: np.ndarray
    shares: np.ndarray


def regress(
    features: Features,
    values: np.ndarray,
    controls: Sequence[np.ndarray] = (),
    shares: np.ndarray | None = None,
    towards: Weights | None = None,
    ridge: float = 0,
) -> Weights:
    """Least-squares weights, with a constant. The controls take their share, and are left out.

    The weights are drawn `towards` others, or 0, as if by `ridge` more items.
    """
    names = ["constant", *features]
    design = np.column_stack([np.ones(len(values)), *features.values(), *controls])
    usual = np.array([(towards or {}).get(name, 0) for name in names] + [0] * len(controls))
    means = np.append(0, design[:, 1:].mean(axis=0))
    spread = np.append(1.0 * bool(towards), design[:, 1:].std(axis=0))
    roots = np.sqrt(np.ones(len(values)) if shares is None else shares)
    rows = np.vstack([(design - means) * roots[:, None], np.diag(spread * ridge**0.5)])
    wanted = np.append((values - design @ usual) * roots, np.zeros(len(usual)))
    steps = np.linalg.lstsq(rows, wanted)[0]
    steps[0] -= steps @ means
    return dict(zip(names, (usual + steps).tolist(), strict=False))


def weighted(features: Features, weights: Weights) -> np.ndarray:
    terms = (weights[name] * values for name, values in features.items() if name in weights)
    return weights["constant"] + np.sum(list(terms), axis=0)


def fit_effect(
    fits: np.ndarray,
    gains: np.ndarray,
    features: Features,
    values: np.ndarray,
    ridge: float = 20,
    rising: tuple[float, float] = (NO_RISE_BELOW, FULL_RISE_ABOVE),
) -> tuple[ContextEffect, Weights]:
    """The weights of an association, none below 0, and the effect that best gives the values."""
    table = np.column_stack(list(features.values()))
    spreads = table.std(axis=0).clip(1e-9)
    start, lows, highs = np.transpose([*_FITTED.values(), *[(0.1, 0, np.inf)] * len(features)])
    own = len(_FITTED)

    def effect(x: np.ndarray) -> ContextEffect:
        return ContextEffect(
            spread=1,
            no_rise_below=rising[0],
            full_rise_above=rising[1],
            **dict(zip(_FITTED, x.tolist(), strict=False)),
        )

    def errors(x: np.ndarray) -> np.ndarray:
        moved = effect(x)(fits, table / spreads @ x[own:], gains)
        return np.append(moved - values, ridge**0.5 * 3 * x[own:])

    best = least_squares(errors, start, bounds=(lows, highs)).x
    return effect(best), dict(zip(features, (best[own:] / spreads).tolist(), strict=True))


def fit_curve(
    fits: np.ndarray, ratings: np.ndarray, shares: np.ndarray, centre: np.ndarray | None = None
) -> Curve:
    """Near each of some fits: the rating by a local line, and the middle 80% of the ratings.

    Only the items marked `centre` place the line. Beyond them it goes on to the ends of the scale.
    """
    knots = np.linspace(np.quantile(fits, 0.002), np.quantile(fits, 0.998), KNOTS)
    lines = []
    for knot in knots:
        width = max(np.quantile(np.abs(fits - knot), 0.08), fits.std() / 4)
        near = shares * np.exp(-0.5 * ((fits - knot) / width) ** 2)
        own = near if centre is None else near * centre
        slope, rating = np.polyfit(fits - knot, ratings, 1, w=np.sqrt(own))
        moved = ratings - slope * (fits - knot)
        lines.append([rating, *np.quantile(moved, [0.1, 0.9], weights=near, method="inverted_cdf")])
    rising = IsotonicRegression(y_min=1, y_max=7)
    middle, lows, highs = (rising.fit_transform(knots, line) for line in np.transpose(lines))
    found = np.array([knots, middle, np.minimum(lows, middle), np.maximum(highs, middle)])
    return _rounded(_to_the_ends(found))


def _to_the_ends(lines: np.ndarray) -> np.ndarray:
    """At the mean slope, so that fits beyond the last knot do not all get one rating."""
    (first, last), (low, high) = lines[:2, [0, -1]]
    if high <= low:
        return lines
    along = np.array([[(last - first) / (high - low)], [1], [1], [1]])
    before, after = lines[:, :1] - (low - 1) * along, lines[:, -1:] + (7 - high) * along
    return np.hstack([*[before] * int(low > 1.01), lines, *[after] * int(high < 6.99)])


def _rounded(lines: np.ndarray) -> Curve:
    return Curve(*(line.round(3).tolist() for line in (lines[0], *lines[1:].clip(1, 7))))


def with_low_end(people: Points, model: Points) -> Points:
    """People rated few absurd items. Under their lowest fits, model-rated items carry the curve."""
    kept = model.fits < np.quantile(people.fits, LOW_END)
    return Points(*(np.append(own, more[kept]) for own, more in zip(people, model, strict=True)))


def widened(curve: Curve, fits: np.ndarray, ratings: np.ndarray) -> Curve | None:
    """With an interval that holds four fifths of these ratings, if its own does not."""
    lines = np.array(astuple(curve))
    middle, low, high = curve(fits)
    reach = np.where(ratings < middle, middle - low, high - middle).clip(0.01)
    times = np.quantile(np.abs(ratings - middle) / reach, 0.8, method="higher")
    lines[2:] = lines[1] + times * (lines[2:] - lines[1])
    return _rounded(lines) if times > 1 else None


def equal_shares(sets: np.ndarray) -> np.ndarray:
    """For each item, so that each source counts the same. They average 1."""
    _, source, sizes = np.unique([s.partition("-")[0] for s in sets], False, True, True)
    return len(sets) / len(sizes) / sizes[source]
