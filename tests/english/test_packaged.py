"""The packaged model, as a user meets it."""

import json
import math
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import pytest
from click.testing import CliRunner

import sddm
from sddm.cli import main
from sddm.data import DATA
from sddm.models.registry import SCORERS

LINES = Path(__file__).with_name("everyday.txt").read_text("utf-8").splitlines()[1:]
EVERYDAY = [line.split(", ") for line in LINES]


@pytest.fixture(scope="module")
def english():
    return sddm.load("english")


def test_a_knife_cuts_best_and_asking_loads_nothing_heavy():
    question = ["fit", "english", "cut", "instrument", "clouds", "spoon", "knife"]
    command = [sys.executable, "-X", "importtime", "-m", "sddm", *question]
    done = subprocess.run(command, capture_output=True, text=True, check=True, env={"PATH": ""})
    assert [line.split()[0] for line in done.stdout.splitlines()[-3:]] == question[:-4:-1]
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert imported.isdisjoint({"pyspark", "torch", "sklearn", "pandas", "lemminflect"})


@pytest.mark.parametrize(
    ("verb", "role", "good", "poor"),
    [
        ("bark", "agent", "dog", "spoon"),
        ("drink", "patient", "milk", "opinion"),
        ("dig", "instrument", "spade", "poem"),
        ("swim", "location", "lake", "pencil"),
        ("give", "ARG2", "friend", "thunder"),
    ],
)
def test_a_good_filler_has_a_high_percentile(english, verb, role, good, poor):
    high, low = (english.fit(verb, role, noun) for noun in (good, poor))
    assert high.percentile > 90
    assert high.value > low.value + 1


def test_a_roles_many_links_are_shown_in_short(english):
    rows = [("cut", role, "knife") for role in ("patient", "instrument")]
    assert english.score(rows)["role_used"].to_pylist() == ["ARG1", "*:with+*:use"]


def test_matched_fillers_are_poor_and_alike(english):
    found = english.match("cut", "instrument", "knife")
    assert len(found.matches) == 5
    for poor in found.matches:
        assert poor.fit < 2.5 and abs(poor.length - 5) <= 1
        assert abs(poor.zipf - found.given.zipf) <= 0.5


@pytest.mark.parametrize("scorer", sorted(SCORERS.keys() - {"best", "frequency"}))
def test_the_other_scorers_work_on_it(english, scorer):
    rows = [("drink", "patient", noun) for noun in ("wine", "opinion")]
    wine, opinion = english.score(rows, scorer=scorer)["fit"].to_pylist()
    assert wine > opinion


def test_explain_shows_what_was_seen():
    result = CliRunner().invoke(main, ["explain", "english", "drink", "patient", "wine", "--json"])
    found = json.loads(result.stdout)
    assert found["count"] > 50 and found["least_count"] == 2
    assert "wine-n" in [filler["noun"] for filler in found["fillers"]]


@pytest.mark.parametrize(
    "item", ["cut instrument knife", "swim location sea", "drink patient wine"]
)
def test_the_count_that_is_shown_is_the_one_in_the_fit(english, item):
    why, other = english.explain(*item.split()), english.explain("bark", "agent", "dog")
    weights = [
        {term.name: term.adds for term in one.terms}["seen"] / math.log1p(one.count)
        for one in (why, other)
    ]
    assert weights[0] == pytest.approx(weights[1], rel=0.01)


def test_it_is_small_and_agrees_with_the_development_ratings(english, shared):
    files = (file for file in (DATA / "english").rglob("*.*") if file.parent.name != "_rater")
    assert sum(file.stat().st_size for file in files) <= 46_000_000
    found = english.evaluate(shared / "data/ratings/dobj_annotation.txt", role="patient")
    assert found.rho > 0.65
    assert found.covered > 0.95 * found.items


def test_context_changes_a_fit_and_the_fillers(english):
    def fit(agent, noun):
        return english.fit("check", "patient", noun, given={"agent": agent}).value

    assert fit("mechanic", "brakes") > fit("journalist", "brakes") + 2
    assert fit("journalist", "spelling") > fit("mechanic", "spelling") + 1.5
    listed = dict(english.fillers("check", "patient", 10, given={"agent": "mechanic"}))
    assert {"engine-n", "brake-n", "tire-n"} <= listed.keys()


def test_a_passive_is_its_active_and_a_swap_is_worse(english):
    texts = (
        "The chef cooked the meal.",
        "The meal was cooked by the chef.",
        "The meal cooked the chef.",
    )
    active, passive, swapped = (english.read(text).fit for text in texts)
    assert active.role_fit == passive.role_fit and abs(active.value - passive.value) < 0.5
    assert swapped.predicted_rating < active.predicted_rating - 1.5


def test_it_has_todays_words_and_phrases(english):
    rows = [("texted", "agent", "barista"), ("laid off", "patient", "police officers")]
    scored = english.score([*rows, ("download", "patient", "podcast")]).to_pydict()
    assert scored["verb_used"] == ["text-v", "lay_off-v", "download-v"]
    assert scored["noun_used"] == ["barista-n", "police_officer-n", "podcast-n"]
    assert scored["model"] == ["english (version 3)"] * 3


@pytest.mark.parametrize(
    ("form", "verb"), [("livestreamed", "livestream"), ("sautéed", "saute"), ("vaped", "vape")]
)
def test_a_sentences_new_verb_gets_the_lemma_that_the_model_has(english, form, verb):
    read = english.read(f"The student {form} the dinner.")
    assert {(one.verb, one.fit.verb) for one in read.arguments} == {(verb, f"{verb}-v")}
    assert read.fit.note is None


@pytest.mark.parametrize(
    ("verb", "role", "good", "poor"),
    [
        ("arrest", "agent", "cop", "suspect"),
        ("sweep", "agent", "janitor", "senator"),
        ("eat", "instrument", "fork", "butter"),
        ("eat", "patient", "kumquat", "chair"),
        ("park", "patient", "van", "mountain"),
    ],
)
def test_predicted_ratings_part_good_from_poor(english, verb, role, good, poor):
    high, low = (english.fit(verb, role, noun).predicted_rating for noun in (good, poor))
    assert high > 4.5 and low < 4


def test_everyday_events_are_rated_far_lower_with_their_roles_reversed(english):
    def rating(verb, agent, patient):
        return english.fit(verb, "patient", patient, given={"agent": agent}).predicted_rating

    assert fmean(rating(verb, agent, patient) for verb, agent, patient, *_ in EVERYDAY) > 5
    assert fmean(rating(verb, patient, agent) for verb, agent, patient, *_ in EVERYDAY) < 3
    assert min(rating("kiss", "girl", "boy"), rating("kiss", "boy", "girl")) > 5


def test_everyday_stimuli_are_scored(english):
    roles = "agent", "patient", "instrument", "location"
    rows = [
        (verb, role, noun)
        for verb, *nouns in EVERYDAY
        for role, noun in zip(roles, nouns, strict=True)
    ]
    assert english.score(rows)["fit"].null_count <= 0.01 * len(rows)


def test_british_and_american_spellings_fit_alike(english):
    british, american = (
        english.fit(verb, "patient", noun, given={"agent": agent})
        for verb, noun, agent in [
            ("recognise", "neighbour", "labourer"),
            ("recognize", "neighbor", "laborer"),
        ]
    )
    assert british.value == american.value
    assert british.noun == "neighbour-n" and british.zipf != american.zipf
    metre, meter = (english.fit("read", "patient", noun).value for noun in ("metre", "meter"))
    assert meter > metre
