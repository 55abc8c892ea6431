"""Words as users type them, asked of `english`."""

import math

import pandas as pd
import pytest

import sddm
from tests.store.kitchen import KITCHEN


@pytest.fixture(scope="module")
def english():
    return sddm.load("english")


@pytest.mark.parametrize(
    ("verb", "other"),
    [("found", "find"), ("saw", "see"), ("wound", "wind"), ("Fell", "fall"), ("bore", "bear")],
)
def test_a_verb_as_written_wins_and_its_other_reading_is_named(english, verb, other):
    fit = english.fit(verb, "patient", "tree")
    assert fit.verb == f"{verb.lower()}-v"
    assert f'the past of "{other}"' in fit.note


@pytest.mark.parametrize("verb", ["cut", "ate", "found-v", "undergo", "feed", "has eaten"])
def test_a_verb_with_one_reading_has_no_note(english, verb):
    assert english.fit(verb, "patient", "the tree").note is None


@pytest.mark.parametrize(
    ("used", "spellings"),
    [
        ("he-n", ["he", "him", "Him"]),
        ("she-n", ["she", "her"]),
        ("i-n", ["I", "me"]),
        ("we-n", ["we", "us"]),
        ("us-n", ["US"]),
        ("they-n", ["they", "them", "with them"]),
        ("window-n", ["windows"]),
        ("well-n", ["wells"]),
        ("wales-n", ["Wales"]),
        ("taxi-n", ["taxis"]),
        ("handcuff-n", ["handcuffs"]),
        ("barracks-n", ["barracks"]),
        ("lecture-n", ["lectures"]),
        ("milkman-n", ["milkmen"]),
        ("egg-n", ["egg", "eggs"]),
        ("eggs-n", ["eggs-n"]),
        ("man-n", ["man", "men"]),
        ("physics-n", ["physics"]),
        ("news-n", ["news"]),
        ("swimming_pool-n", ["swimming pool", "swimming-pool", "swimming_pool", "Swimming  Pools"]),
        ("way-n", ["a way"]),
    ],
)
def test_spellings_of_one_noun_have_one_fit(english, used, spellings):
    fits = [english.fit("kiss", "patient", noun) for noun in spellings]
    assert {(fit.noun, fit.value) for fit in fits} == {
        (used, english.fit("kiss", "patient", used).value)
    }


@pytest.mark.parametrize("verb", ["tow down", "towed down", "tow-down", "tow_down"])
def test_a_dropped_particle_is_named(english, verb):
    fit = english.fit(verb, "patient", "offer")
    assert fit.verb == "tow-v"
    assert 'particle "down" was dropped' in fit.note


def test_a_phrase_read_as_its_head_says_so(english):
    assert english.fit("eat", "patient", "hot pie").note == '"hot pie" was read as its head, "pie"'
    assert english.fit("double-check", "patient", "sum").verb == "check-v"


@pytest.mark.parametrize("missing", [None, math.nan, pd.NA, pd.NaT, "", " "])
@pytest.mark.parametrize("place", range(3))
def test_a_missing_word_gives_no_score_and_the_reason(english, missing, place):
    item = ["cut", "instrument", "knife"]
    item[place] = missing
    fit = english.fit(*item)
    assert (fit.value, fit.reason) == (None, f"the row has no {('verb', 'role', 'noun')[place]}")


@pytest.mark.parametrize("scorer", ["centroid", "ppmi", "best", "count", "frequency"])
def test_a_word_of_the_wrong_class_gives_no_score_and_the_reason(scorer):
    model = sddm.load(KITCHEN)
    noun = model.fit("cut", "patient", "cut-v", scorer=scorer)
    verb = model.fit("knife-n", "patient", "knife", scorer=scorer)
    assert (noun.value, noun.reason) == (None, '"cut-v" ends in -v, so it is no noun')
    assert (verb.value, verb.reason) == (None, '"knife-n" ends in -n, so it is no verb')


def test_a_word_with_accents_is_found_without_them(english):
    found = [english.fit("visit", "patient", noun).noun for noun in ("café", "cafés", "fiancée")]
    assert found == ["cafe-n", "cafe-n", "fiancee-n"]
