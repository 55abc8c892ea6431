"""How the given nouns move english's fits."""

import numpy as np
import pytest
from pytest import approx

import sddm
from scripts.tables.english import events_by_kind
from scripts.train.english import context, weights
from sddm.core.events import Event
from sddm.models.factors.gates import Gates
from sddm.models.load import load

EVENTS = events_by_kind()


@pytest.fixture(scope="module")
def english():
    return load("english")


@pytest.mark.parametrize(
    ("kind", "is_plausible"),
    [
        ("related", False),
        ("reversed", False),
        ("sound", True),
        ("thing", True),
        ("unrelated", True),
    ],
)
def test_most_events_of_each_kind_are_on_their_side_of_the_midpoint(english, kind, is_plausible):
    ratings = np.array([fit.predicted_rating for fit in english.fits(EVENTS[kind])])
    assert ((ratings > 4) == is_plausible).mean() >= 0.75


def test_a_noun_of_the_scene_is_not_lifted_into_a_role_that_it_cannot_have():
    model = sddm.load("english")
    barn = model.fit("milk", "patient", "barn", given={"agent": "farmer"})
    assert barn.value < model.fit("milk", "patient", "barn").value
    assert model.fit("eat", "patient", "wrench", given={"agent": "mechanic"}).value < 2


def test_poor_events_do_not_share_one_rating(english):
    ratings = [fit.predicted_rating for fit in english.fits(EVENTS["reversed"] + EVENTS["related"])]
    assert min(ratings) < 1.3
    assert len(set(ratings)) > len(ratings) / 2


def test_every_curve_rises_all_the_way(english):
    for curve in (english.scale["alone"], english.scale["in_context"], english.rater.curve):
        ratings = curve(np.linspace(0, 10, 21))[0]
        assert ratings[0] < 2 and (np.diff(ratings) > 0).all()


def test_an_instrument_in_context_has_a_wider_interval(english):
    given = ("agent", "chef"), ("patient", "bread")
    (fit,) = english.fits([Event("cut", "instrument", "spoon", given=given)])
    rating, low, high = english.scale["in_context"](fit.value)
    assert fit.predicted_rating == rating
    assert fit.predicted_low < low and high < fit.predicted_high


def test_a_fit_in_context_depends_on_no_other_row(english):
    events = EVENTS["thing"] + EVENTS["related"]
    events.append(Event("put", "ARG2", "shelf", given=(("patient", "book"), ("agent", "he"))))
    events.append(Event("cut", "agent", "chef"))
    alone = [load("english").fits([event])[0].value for event in events[::23]]
    assert [fit.value for fit in english.fits(events)][::23] == approx(alone, abs=1e-12)


def test_a_given_pronoun_changes_nothing(english):
    given = (("instrument", "knife"),)
    asked = [Event("cut", "patient", "bread", given=g) for g in (given, (("agent", "he"), *given))]
    without, with_it = english.fits(asked)
    assert without.value == with_it.value


def test_the_gates_by_hand():
    even = {question: {"constant": 0} for question in context.QUESTIONS}
    gates = Gates(even | {"belongs": {"constant": 0, "association": np.log(3)}}, {"association": 1})
    fits = np.array([5, 5, 5, 1, 1, 11])
    cues = {
        "fit": fits.clip(0, 10),
        "association": np.array([1, 2, 1, 1, 1, np.nan]),
        "swap_gain": np.array([np.nan, np.nan, 0, np.nan, np.nan, 0]),
        "thing_on_being": np.array([0, 0, 0, 0, 1, 0]),
    }
    usual, high = 1 - 0.5 * 0.575, 1 - 0.25 * 0.575
    expected = [7.5 * usual, 7.5 * high, 7.5 * usual / 2, usual, 5.5 * usual, 11]
    assert gates(fits, cues) == approx(expected)


def test_gates_are_recovered_from_what_they_gave():
    draw, asked = np.random.default_rng(0), context.QUESTIONS
    names = sorted({name for own, *_ in asked.values() for name in own})
    cues = {name: draw.normal(size=1500) for name in names}
    cues |= {"fit": draw.uniform(0, 10, 1500), "thing_on_being": draw.uniform(0, 1, 1500)}
    true = {q: {"constant": 0.5, own[0]: 0.4, own[-1]: -0.7} for q, (own, *_) in asked.items()}
    values = Gates(true, dict.fromkeys(names, 0))(cues["fit"], cues)
    found = context.fit_gates(cues, values, np.ones(1500), ridge=0)
    assert found(cues["fit"], cues) == approx(values, abs=0.01)


def test_an_interval_is_widened_until_it_holds_four_fifths():
    draw = np.random.default_rng(0)
    fits, noise = draw.uniform(0, 10, 2000), draw.uniform(-1, 1, 2000)
    curve = weights.fit_curve(fits, 3 + fits / 5 + noise / 2, np.ones(2000))
    _, low, high = weights.widened(curve, fits, wide := 3 + fits / 5 + noise)(fits)
    assert ((low <= wide) & (wide <= high)).mean() == approx(0.8, abs=0.02)
    assert weights.widened(curve, fits, 3 + fits / 5 + noise / 4) is None
