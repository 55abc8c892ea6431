"""The parts that english has beside its factors, read from a small model that is never rebuilt."""

import math
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import sddm
from sddm.core.errors import SddmError
from sddm.core.events import Event
from sddm.models.factors.context import ContextEffect, both_ways
from sddm.models.factors.tables import Factors
from sddm.models.language import source, templates
from sddm.models.language.reader import Ask
from sddm.models.language.scorer import Answers
from sddm.models.language.surprisal import LanguageModel
from sddm.models.load import load
from sddm.models.slots import Slot
from sddm.store.folder import open_folder

STORED = Path(__file__).parent / "english-2"
BRAKE = 5 + 0.5 * math.log(4)
PULL = 0.25


@pytest.fixture
def model():
    return sddm.load(STORED)


@pytest.fixture
def large(monkeypatch):
    """Its language model gives a word −1 for each letter, and 4 more after *mechanic*."""

    def nats(asks):
        return {ask: 4 * ("mechanic" in ask.before) - len(ask.words.strip()) for ask in asks}

    opened = load(STORED).using("large")
    opened.tensor.shared(Answers).ask = nats
    monkeypatch.setattr(
        LanguageModel,
        "surprisals",
        lambda _, asks: {ask: -value / math.log(2) for ask, value in nats(asks).items()},
    )
    return sddm.Model(opened)


def test_a_fit_alone_is_that_of_the_factors(model):
    assert model.fit("check", "patient", "brakes").value == approx(BRAKE)
    assert model.fit("check", "agent", "editor").value == approx(5 + math.log(3))
    assert model.fit("check", "time", "brake").value == 1


def test_a_given_noun_draws_a_fit_up_or_down(model):
    def given(agent):
        return model.fit("check", "patient", "brake", given={"agent": agent})

    assert given("mechanic").value == approx(BRAKE + PULL * (10 - BRAKE))
    assert given("editor").value == approx(BRAKE - PULL * BRAKE)
    assert model.fit("check", "agent", "mechanic", given={"patient": "brake"}).value > 5
    pronoun = given("he")
    assert (pronoun.value, pronoun.given) == (approx(BRAKE), ())
    assert "left out" in pronoun.note
    assert pronoun.predicted_rating == model.fit("check", "patient", "brake").predicted_rating


def test_what_does_not_fit_the_verb_is_not_drawn_up(model):
    assert model.fit("check", "time", "brake", given={"agent": "mechanic"}).value == 1


def test_nouns_that_would_gain_by_a_swap_lose_their_rise_and_sink():
    pull = ContextEffect(0, 1, 0.5, 0.5, 1, 3, 0, 1, 3, reversal_penalty=0.5)
    gains = np.array([np.nan, 1, 2, 3, 9])
    assert pull(np.full(5, 4.0), np.ones(5), gains) == approx([5.5, 5.5, 0.75 * 4.75, 2, 2])


def test_a_swaps_gain_is_the_mean_of_both_nouns_and_needs_both_roles(model):
    def fit(role, noun):
        return model.fit("check", role, noun).value

    gain = fit("agent", "editor") - fit("patient", "editor")
    gain += fit("patient", "brake") - fit("agent", "brake")
    slots = [
        Slot("check-v", (), role, ((other, "brake-n"),))
        for role, other in [("patient", "agent"), ("agent", "patient"), ("patient", "time")]
    ]
    found = both_ways(Factors.read(open_folder(STORED)), slots, ["editor-n"]).gain
    assert gain > 0
    assert found[:, 0] == approx([gain / 2, -gain / 2, np.nan], nan_ok=True)


def test_a_scored_table_has_the_new_columns_last(model):
    scored = model.score([("check", "patient", "spelling"), ("check", "patient", "zzyzxq")])
    new = ["predicted_rating", "predicted_low", "predicted_high", "zipf", "model"]
    assert scored.column_names[-5:] == new
    known, unknown = ([row[name] for name in new] for row in scored.to_pylist())
    assert known == [4, 3, 4.5, approx(4, abs=0.3), f"{STORED} (version 2)"]
    assert unknown[:4] == [None] * 4


@pytest.mark.parametrize(("word", "why"), [("machinists", "in meaning"), ("mechanik", "spelt")])
def test_an_estimate_is_marked_and_has_its_own_frequency(model, word, why):
    fit, like = (model.fit("check", "agent", noun) for noun in (word, "mechanic"))
    assert (fit.value, fit.noun) == (like.value, "mechanic-n")
    assert "estimate" in fit.note and why in fit.note
    assert fit.zipf < like.zipf


def test_words_that_the_corpus_lacks_are_scored_and_listed(model):
    fit = model.fit("laid off", "patient", "fire engines")
    assert (fit.value, fit.verb, fit.noun, fit.zipf) == (1, "lay_off-v", "fire_engine-n", None)
    assert [note.kind for note in fit.notes] == ["no_zipf"]
    assert model.fillers("lay off", "patient", 1) == [("editor-n", 4)]


def test_explain_gives_terms_that_sum_to_the_fit(model, large):
    for one in (model, large):
        why = one.explain("check", "patient", "brake", given={"agent": "editor"})
        assert sum(term.adds for term in why.terms) == approx(why.fit.value)
        assert "language model" in why.rests_on
    assert why.terms[-1].name == "asked"
    assert model.explain("check", "patient", "brake").rests_on is None


@pytest.mark.parametrize(
    "part", ["_context", "_association", "_words", "_ratings", "_large", "_large_ratings"]
)
def test_a_newer_part_is_refused(tmp_path, part):
    folder = shutil.copytree(STORED, tmp_path / "copy")
    (folder / part / "_settings.json").write_text('{"version": 9}')
    with pytest.raises(SddmError, match=f"{part} has version 9"):
        load(folder).using("large" if "large" in part else None).fits(
            [Event("check", "patient", "brake", given=(("agent", "editor"),))]
        )


def test_large_weighs_english_and_the_language_model(model, large):
    given = {"agent": "mechanic"}
    small, fit = (one.fit("check", "patient", "brakes", given=given) for one in (model, large))
    assert fit.value == approx(2 + 0.5 * small.value + 0.25 * (4 - 5) + 0.125 * 5)
    assert fit.surprisal == approx((len("brakes") - 4) / math.log(2))
    assert small.surprisal is None
    assert large.fit("check", "patient", "brakes", given=given, scorer="best") == small


def test_large_ranks_a_shortlist_by_its_own_fits(large):
    listed = large.fillers("check", "patient", 3, by="fit")
    assert listed == [(noun, large.fit("check", "patient", noun).value) for noun, _ in listed]
    assert listed == sorted(listed, key=lambda pair: -pair[1])
    assert large.verbs("brake", "patient") == [("check-v", listed[0][1])]


def test_with_no_rater_a_sentence_is_half_its_weakest_argument_and_half_their_mean(model):
    read = model.read("The mechanic checked the brakes.")
    low, high = sorted(argument.fit.value for argument in read.arguments)
    assert (read.fit.value, read.fit.rater_fit) == (approx(0.75 * low + 0.25 * high), None)


def test_a_sentences_rating_goes_by_its_weakest_argument(model):
    text = "The mechanic checked the brakes."
    read = model.read(text)
    rating = approx(1 + 0.4 * read.weakest.fit.value, abs=0.01)
    assert read.fit.predicted_rating == rating
    of_verb = model.score({"sentence": [text], "word": ["checked"]}, target_column="word")
    assert of_verb["predicted_rating"].to_pylist() == [rating]


def test_in_a_sentence_the_surprisal_is_after_the_users_words(large):
    agent, patient = large.read("The brakes were checked by the mechanic.").arguments[::-1]
    active = large.read("The mechanic checked the brakes.").arguments
    assert [a.fit for a in active] == [
        agent.fit,
        replace(patient.fit, surprisal=approx(patient.fit.surprisal - 4 / math.log(2))),
    ]


@pytest.mark.parametrize(
    ("role", "given", "text"),
    [
        ("patient", {"agent": "chef", "instrument": "knife"}, "With the knife, the chef cut the"),
        ("agent", {"patient": "bread"}, "The bread was cut by the"),
        ("instrument", {}, "They cut it with the"),
        ("time", {"agent": "chef", "patient": "bread"}, "The chef cut the bread during the"),
    ],
)
def test_the_target_comes_last_in_its_sentence(role, given, text):
    slot = Slot("cut-v", (), role, tuple((name, f"{noun}-n") for name, noun in given.items()))
    assert templates.for_surprisal(slot, "x y") == Ask(text, " x y")


def test_without_the_extra_or_the_files_it_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setattr(source, "find_spec", lambda name: name != "torch")
    with pytest.raises(SddmError, match=r"needs torch; .*pip install '.\[large\]'"):
        source.model_folder()
    monkeypatch.setattr(source, "find_spec", bool)
    monkeypatch.setenv(source.OWN_COPY, str(tmp_path))
    with pytest.raises(SddmError, match=r"lacks config\.json"):
        source.model_folder()
