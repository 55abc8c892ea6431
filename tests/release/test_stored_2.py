"""What users stored with 0.2.0 opens whole, and gives the answers that it gave."""

import json
from pathlib import Path

import pandas as pd
import pytest

import sddm
from tests.release.study import CONFIG, EVENTS, MECHANIC_BRAKES
from tests.release.user import (
    FIXTURES_2,
    answer,
    assert_same_fits,
    command,
    labels,
    matrix_weights,
    near,
    read,
    run,
    tokens,
    weights,
)

pytestmark = pytest.mark.usefixtures("stored_2")

FITS = read(FIXTURES_2 / "fits.csv")
ASKED = sorted({(row["model"], row["scorer"]) for row in FITS})
WORKDIR = Path("project/workdir")


@pytest.mark.parametrize(("name", "scorer"), ASKED)
def test_a_model_gives_the_fits_that_it_gave(name, scorer):
    assert_same_fits(name, scorer, FITS)


@pytest.mark.parametrize("name", sorted({name for name, _ in ASKED}))
def test_every_weight_of_a_tensor_is_read(name):
    assert matrix_weights(name) == near(weights(FIXTURES_2 / name))


def test_a_labellers_weights_give_the_labels_that_they_gave():
    done = command("label", "sentences.txt", "--weights", "project/labeller.zip")
    assert tokens(done.stdout) == tokens(Path("sentences.conllu").read_text())


def test_a_moved_workdir_runs_again_with_no_labelling():
    before, was = labels("project"), json.loads((WORKDIR / "summary.json").read_text())
    summary = run(CONFIG)
    assert summary["shards_labelled"] == 0
    assert all(summary[key] == was[key] for key in ("files", "tokens", "tokens_repeated"))
    assert summary["sentences"].items() >= was["sentences"].items()
    # The default method may change, so only the models that name theirs are compared.
    for model in (EVENTS, WORKDIR / "models/ppmi"):
        assert weights(model) == near(weights(FIXTURES_2 / model))
    for part in ("_pairs", "_events"):
        now, then = (pd.read_parquet(Path(top, EVENTS, part)) for top in (".", FIXTURES_2))
        assert len(then) > 100
        pd.testing.assert_frame_equal(now[then.columns], then)
    fit = sddm.load(EVENTS).fit("check", "patient", "brakes", given={"agent": "mechanic"})
    assert fit.value == near(MECHANIC_BRAKES)
    assert answer("run", CONFIG)["status"] == "up to date"
    command("clean", CONFIG)
    assert labels("project") == before


def test_the_papers_method_gives_what_was_the_default():
    with Path(CONFIG).open("a") as config:
        config.write('method = "paper"\n')
    assert run(CONFIG, "--until", "weigh")["shards_labelled"] == 0
    assert weights(WORKDIR / "models/default") == weights(FIXTURES_2 / WORKDIR / "models/default")


def test_cleaning_a_workdir_before_its_first_rerun_keeps_its_labels_and_models():
    before = labels("project")
    command("clean", CONFIG)
    assert len({file.parent for file in before}) == 3 and labels("project") == before
    assert weights(EVENTS) == weights(FIXTURES_2 / EVENTS)
