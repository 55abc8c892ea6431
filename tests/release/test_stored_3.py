"""What users stored with 0.3.0 opens whole, and gives the answers that it gave."""

import shutil

import pytest

import sddm
from tests.release.user import (
    FIXTURES_2,
    FIXTURES_3,
    assert_same_fits,
    labels,
    matrix_weights,
    near,
    read,
    run,
    weights,
)

DEFAULT = "project/workdir/models/default"


@pytest.fixture(autouse=True)
def stored_3(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES_3, tmp_path / "moved here"))


@pytest.mark.parametrize("name", [DEFAULT, "joined"])
def test_a_model_has_the_weights_and_fits_that_it_had(name):
    assert matrix_weights(name) == near(weights(name))
    assert_same_fits(name, "", read("fits.csv"))


def test_a_joined_model_rates_sentences_by_its_own_copy_of_the_rater():
    sentences = [f"The {agent} checked the brakes." for agent in ("mechanic", "editor")]
    assert sddm.load("joined").score(sentences)["fit"].to_pylist() == near([9.158777, 1.171880])


def test_shared_examples_need_no_workdir():
    shutil.move(DEFAULT, "alone")
    shutil.rmtree("project")
    examples = sddm.load("alone").explain("cut", "instrument", "knife", examples=10).examples
    found = {(one.file, one.line, one.text) for one in examples}
    assert ("corpus/trades.txt", 15, "The woman [cut] the cake with a [knife] .") in found


def test_a_moved_workdir_runs_again_with_no_labelling():
    shutil.copy(FIXTURES_2 / "project/labeller.zip", "project")
    before = labels("project")
    assert run("project/run.toml", "--until", "label")["shards_labelled"] == 0
    assert before and labels("project") == before
