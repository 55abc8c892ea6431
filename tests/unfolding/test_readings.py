"""Which role a reader gives a noun at each word, and how that belief moves."""

import math
from collections import defaultdict
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import sddm
from scripts.tables.words import outcomes, read_items
from sddm.core.events import Event
from sddm.label.prefixes import CANDIDATES
from sddm.models.pado.joint import Smoothing
from sddm.models.pado.model import Plausibility
from sddm.scoring.unfolding.preference import Pair, Preference
from sddm.scoring.unfolding.readings import beliefs
from sddm.scoring.unfolding.support import Support
from tests.plausibility import samples
from tests.store.kitchen import store

DEER = "The deer shot by the hunter was used as a trophy."
HUNTER = "The hunter shot by the teenager was only 30 years old."
WORDS = """the The a deer hunter shot by was ran, While man hunted knew that answer. Mr. Smith it
    didn't well-known "Stop!" 3. woods? — p.m. glorped THE (up) fire engine"""


@cache
def english():
    return sddm.load("english")


def course(model, *sentences, **how):
    return model.words({"sentence": list(sentences)}, **how).to_pylist()


def roles(model, sentence, verb, noun):
    """The pair's probabilities, by the word's position."""
    found = defaultdict(dict)
    for row in course(model, sentence, readings=True):
        if (row["verb_position"], row["noun_position"]) == (verb, noun):
            found[row["position"]][row["role"]] = row["probability"]
    return found


def test_the_deer_leans_to_the_relative_clause_and_the_hunter_to_the_main_clause():
    deer, hunter = (course(english(), text) for text in (DEER, HUNTER))
    assert [own[2]["reading"] for own in (deer, hunter)] == [
        "shot(patient=deer)",
        "shot(agent=hunter)",
    ]
    assert deer[2]["conflict"] == pytest.approx(0.9, abs=0.05) and hunter[2]["conflict"] < 0.01
    assert sum(row["revision"] for row in hunter[3:7]) > 1 + sum(r["revision"] for r in deer[3:7])
    assert hunter[-1]["reading"] == "shot(patient=hunter, agent=teenager)"


def test_the_minimal_pairs():
    found = list(outcomes(english(), list(read_items("test"))))
    assert len(found) == 60
    assert np.mean([one.patient[0] > one.patient[1] for one in found]) >= 0.85
    assert np.mean([one.right for one in found]) >= 0.9


@pytest.mark.parametrize(
    ("sentence", "cue"),
    [
        ("While the man hunted{} the deer ran into the woods.", ","),
        ("The clerk confirmed{} the date was a mistake.", " that"),
        ("The cop{} arrested the thief called his wife.", " who"),
        ("The doctor{} examined in the clinic fell ill.", " who was"),
    ],
)
def test_a_cue_spares_the_revision(sentence, cue):
    without, cued = (course(english(), sentence.format(own)) for own in ("", cue))
    assert sum(row["revision"] for row in without) > 1 + sum(row["revision"] for row in cued)


@pytest.mark.parametrize(
    "sentence",
    [
        "The mechanic checked the car engine.",
        "The waiter served the chicken soup.",
        "She poured the orange juice.",
    ],
)
def test_a_compounds_head_takes_over_its_role_with_no_garden_path(sentence):
    *_, first, head = course(english(), sentence)
    assert f"patient={first['text']})" in first["reading"]
    assert f"patient={head['text'][:-1]})" in head["reading"]
    assert head["revision"] < 1  # a garden path has more


def test_a_compound_that_takes_another_role_is_a_revision():
    def rows(*beliefs):
        return np.array([[shares.get(role, 1e-12) for role in CANDIDATES] for shares in beliefs])

    dog, biscuits = Pair(1, 3, "gave", "dog"), Pair(1, 4, "gave", "biscuits")
    sentence = [
        Preference([dog], rows({"recipient": 0.75, "patient": 0.25}), {}),
        Preference([dog, biscuits], rows({"none": 1}, {"patient": 1}), {}, {dog: biscuits}),
    ]
    assert [one.revision for one in beliefs(sentence, {})] == approx([0, 2], abs=1e-6)


def test_the_measures_by_hand():
    def row(**shares):
        return [shares.get(role, 1e-12) for role in CANDIDATES]

    first, new = Pair(2, 1, "shot", "deer"), Pair(2, 4, "shot", "hunter")
    event = Event("shoot", "patient", "deer")
    asked = {(0, CANDIDATES.index("patient")): event}
    sentence = [
        Preference([first], np.array([row(agent=0.75, patient=0.25)]), asked),
        Preference([first, new], np.array([row(patient=1), row(agent=1)]), asked),
    ]
    torn, settled = beliefs(sentence, {event: Support(math.log(9), ())})
    assert torn.probabilities[0, :2] == approx([0.25, 0.75])
    assert (torn.revision, torn.conflict) == approx((0, math.log2(3)))
    assert (settled.revision, settled.conflict) == approx((math.log2(4 / 3), 0), abs=1e-6)
    assert str(settled) == "shot(patient=deer, agent=hunter)"


def test_revision_follows_from_the_readings_which_sum_to_one():
    text = "The mother-in-law knew the well-known cook cross-examined him. He left the room."
    found = defaultdict(lambda: defaultdict(list))
    for row in course(english(), text, readings=True):
        found[row["position"]][row["verb_position"], row["noun_position"]].append(
            row["probability"]
        )
    assert (10, 12) in found[12] and (3, 2) in found[8]
    for row in course(english(), text):
        now, before = found[row["position"]], found[row["position"] - 1]
        assert all(len(own) == 8 and sum(own) == approx(1) for own in now.values())
        bits = [np.dot(now[k], np.log2(np.divide(now[k], before[k]))) for k in now if k in before]
        assert row["revision"] == approx(sum(bits), abs=1e-3)


def check_that_nothing_later_counts(model, start, whole):
    for readings in (False, True):
        alone = course(model, start, readings=readings)
        among = course(model, "The hunter shot.", whole, readings=readings)
        early = [r for r in among if r["sentence"] == whole and r["position"] <= len(start.split())]
        assert [row | {"sentence": start} for row in early] == alone


some_words = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=5).map(" ".join)
starts = st.builds("{} {}".format, st.sampled_from(["The deer shot", "As he ate the"]), some_words)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(starts, some_words)
def test_no_reading_depends_on_a_later_word_or_on_another_row(start, rest):
    model = sddm.Model(Plausibility("own", samples.events(), Smoothing(), None))
    check_that_nothing_later_counts(model, start, f"{start} {rest}")


@settings(max_examples=4, deadline=None, derandomize=True)
@given(starts, some_words)
def test_nor_does_a_rating_or_a_fit_in_context(start, rest):
    check_that_nothing_later_counts(english(), start, f"{start} {rest}")


@pytest.fixture(params=["corpus", "plausibility"])
def own_model(request, tmp_path):
    """One in whose corpus hunters shoot deer, or the other way round."""

    def made(agent, patient):
        clauses = [(agent, "shoot.02", patient)] * 9 + samples.CLAUSES[3:]
        if request.param == "plausibility":
            return sddm.Model(Plausibility("own", samples.events(clauses), Smoothing(), None))
        weights = {
            (f"{noun}-n", role, f"{sense[:-3]}-v"): clauses.count((one, sense, other))
            for one, sense, other in clauses
            for role, noun in (("ARG0", one), ("ARG1", other))
        }
        return sddm.load(store(tmp_path / agent, [(*key, n) for key, n in weights.items()]))

    return made


def test_a_users_own_model_decides_the_leaning_and_syntax_the_end(own_model):
    usual, reverse = (
        roles(own_model(*nouns), DEER, 3, 2) for nouns in (("hunter", "deer"), ("deer", "hunter"))
    )
    assert usual[3]["patient"] > 2 * reverse[3]["patient"]
    assert min(usual[11]["patient"], reverse[11]["patient"]) > 0.5


def test_a_word_that_the_model_lacks_is_told_once_and_syntax_decides(own_model):
    rows = course(own_model("hunter", "deer"), "The tailor mended the coat.")
    assert rows[-1]["reading"] == "mended(agent=tailor, patient=coat)"
    assert ["mend" in (row["note"] or "") for row in rows] == [False, False, True, False, False]
    assert {row["conflict"] for row in rows} == {0} and "predicted_rating" not in rows[0]
