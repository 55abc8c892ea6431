"""`english` finds what was planted in a study, and next to nothing in the study without it."""

from functools import cache

import pytest

import sddm
from sddm.models.load import load
from tests.study.studies import READ_AS, STUDIES, study

pytestmark = [
    pytest.mark.filterwarnings("ignore::UserWarning"),
    pytest.mark.parametrize("role", STUDIES),
    pytest.mark.parametrize(
        ("kind", "voices"), [*((kind, False) for kind in READ_AS), ("critical words", True)]
    ),
]


@pytest.fixture(scope="module")
def english():
    """The studies share most of their sentences, so each is put to the rater once."""
    model = load("english")
    model.rater._network.opinion = cache(model.rater._network.opinion)
    return sddm.Model(model)


@pytest.fixture
def check(english, role, kind, voices):
    def checked(**faults):
        rows = study(role, kind, voices=voices, **faults)
        return english.check(rows, "item", ["fit", "voice"][: 1 + voices], **READ_AS[kind](role))

    return checked


def test_a_sound_study_passes(check):
    found = check()
    assert len(found.flagged) <= 1, found.flagged
    assert found.confounds == []
    assert found.contrasts[0].contrast == "A - B" and found.contrasts[0].low > 0


def test_swapped_items_are_found(check):
    flagged = {one.item: one for one in check(swapped={2, 5, 11}).flagged}
    assert {"2", "5", "11"} <= flagged.keys() and len(flagged) <= 4
    assert all("reversed" in flagged[item].kinds for item in ("2", "5", "11"))
    assert any(one.replacements for one in flagged.values())


def test_a_rarer_word_in_one_condition_is_found(check):
    (found,) = (one for one in check(rare=True).confounds if one.kind == "frequency")
    assert found.contrast == "A - B" and found.difference > 1
