"""What the API has for the page: marked words, other nouns, and a map."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sddm
from sddm.lexicon.kinds import known_nouns
from sddm.scoring.marking import marked
from sddm.study.filler_map import on_a_plane
from tests.store.kitchen import refusal

BITS = ["The cook", "cut", "a fire engine", "the ﬁsh", "with", "and", "Did she", "*Ann*", "’s"]
BITS += ["3.", "<b>", "/", "“", ".", "?", ",", "%20", " "]


@settings(max_examples=15)
@given(st.lists(st.sampled_from(BITS), max_size=12), st.sampled_from([" ", ""]))
def test_the_pieces_are_the_text_as_typed(kitchen, bits, space):
    result = sddm.load(kitchen).read("The cook ate " + space.join(bits))
    pieces = marked(result)
    assert "".join(piece.text + piece.closing for piece in pieces) == result.sentence


def test_only_the_rated_sentence_is_marked(english):
    pieces = marked(english.read("2. The dog slept. The dog bit the *postman*. Did it?"))
    assert [p.text.strip() for p in pieces if not p.is_rated] == ["2. The dog slept.", "Did it?"]
    heads = [(p.start, p.arguments[0].role) for p in pieces if p.arguments]
    assert heads == [(22, "agent"), (35, "patient")]


def test_other_nouns_are_of_its_kind_and_rate_as_they_are_said_to(english):
    sentence = "The duck watched as the farmer rode a duck."
    found = english.alternatives(sentence, "duck", 2, occurrence=2)
    fits = [one.fit.value for one in (*found.better, found.given, *reversed(found.worse))]
    assert found.kind == "animal" and found.better and fits == sorted(fits, reverse=True)
    for one in (*found.better, *found.worse):
        article = "an" if one.noun[0] in "aeiou" else "a"
        assert one.sentence == f"The duck watched as the farmer rode {article} {one.noun}."
        assert known_nouns()[one.noun].kind == "animal"
        assert one.fit.value == english.read(one.sentence).fit.value
    worse = english.alternatives("Cowboys ride horses.", "horses", 2).worse
    assert [one.sentence for one in worse] == [f"Cowboys ride {one.noun}." for one in worse] != []
    with pytest.raises(sddm.SddmError, match=r"no common noun .* which has bread"):
        english.alternatives("She cut the bread.", "She")


def test_a_map_puts_like_nouns_near(english):
    fillers = english.filler_map("drink", "patient", 60).fillers
    assert [(f.noun, f.fit) for f in fillers] == english.fillers("drink", "patient", 60, by="fit")
    at = {one.noun[:-2]: np.array([one.x, one.y]) for one in fillers}
    for a, b, far in (("tea", "coffee", "whiskey"), ("vodka", "whiskey", "milk")):
        assert np.linalg.norm(at[a] - at[b]) < np.linalg.norm(at[a] - at[far])


@given(st.integers(1, 8), st.integers(0, 3), st.integers(0, 99))
def test_any_cosines_give_places_in_the_unit_square(size, dimensions, seed):
    vectors = np.random.default_rng(seed).integers(0, 2, (size, dimensions)).astype(float)
    points = on_a_plane(vectors @ vectors.T)
    assert points.shape == (size, 2) and ((points >= 0) & (points <= 1)).all()


def test_english_says_that_it_has_no_sentences():
    question = "cut", "patient", "bread", "--examples", 1
    assert "built with no examples" in refusal("explain", "english", *question)
