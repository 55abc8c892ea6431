"""These need the `train` extra, and the second downloads a small encoder."""

import gzip
import importlib
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from scripts.train.labeller.accuracy import measure
from scripts.train.labeller.examples import read_treebank
from sddm.label.builtin import Annotator

torch = pytest.importorskip("torch")
loop = importlib.import_module("scripts.train.labeller.loop")


def test_an_interrupted_descent_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)

    def train(checkpoint, stop=None):
        torch.manual_seed(0)
        network = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(8, 1))
        steps = []

        def loss(step):
            if step == stop:
                raise KeyboardInterrupt
            steps.append(step)
            return (network(torch.ones(4, 8)) - step).square().mean()

        optimiser = torch.optim.Adam(network.parameters())
        loop.descend(network, [optimiser], loss, 9, loop.Course(checkpoint, 1))
        return steps, network[1].weight.tolist()

    _, whole = train(tmp_path / "whole.pt")
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "broken.pt", stop=6)
    assert train(tmp_path / "broken.pt") == ([6, 7, 8], whole)


def test_the_script_trains_weights_that_the_labeller_runs(tmp_path, shared, monkeypatch):
    from scripts.train_labeller import main

    monkeypatch.setattr("scripts.train.labeller.examples.MIN_ROLE_COUNT", 1)
    blocks = gzip.decompress((shared / "data/propbank/ewt-train.conllu.gz").read_bytes()).split(
        b"\n\n"
    )
    treebank, weights = tmp_path / "small.conllu", tmp_path / "mine.zip"
    treebank.write_bytes(b"\n\n".join([b for b in blocks if b.count(b"\n") == 10][:15]))
    options = [str(treebank), f"--treebank={treebank}", f"--checkpoints={tmp_path / 'steps'}"]
    options += ["--encoder=sentence-transformers/all-MiniLM-L6-v2", "--encoder-layers=1"]
    options += ["--text-tokens=120", f"--output={weights}"]
    command = [*options, "--teacher-epochs=8", "--epochs=100"]

    with monkeypatch.context() as patch:
        patch.setattr("scripts.train.labeller.recipe.export", Mock(side_effect=KeyboardInterrupt))
        assert CliRunner().invoke(main, command, catch_exceptions=False).exit_code == 1
    assert not weights.exists()
    monkeypatch.setattr("scripts.train.labeller.recipe.Teacher", None)  # its work is kept
    assert CliRunner().invoke(main, command, catch_exceptions=False).exit_code == 0
    figures = measure(Annotator(weights), read_treebank(treebank))
    assert min(figures["tags"], figures["unlabelled heads"], figures["span F1"]) > 60

    result = CliRunner().invoke(main, [*options, "--epochs=3"])
    assert result.exit_code == 1
    assert "checkpoints of other settings" in result.stderr
