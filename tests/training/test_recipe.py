"""These need the `train` extra, and the last downloads a small encoder."""

import gzip
import importlib
from dataclasses import replace
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from scripts.train.labeller.accuracy import measure
from scripts.train.labeller.examples import Inventory, read_treebank
from sddm.core.errors import SddmError
from sddm.label.builtin import WEIGHTS, Annotator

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


def test_threads_share_the_batches_and_each_is_taken_once(tmp_path):
    network, taken = torch.nn.Linear(1, 1), []

    def loss(batch):
        taken.append(batch)
        return network(torch.ones(1)).sum()

    before, optimiser = network.bias.item(), torch.optim.SGD(network.parameters(), 0.1)
    loop.descend(network, [optimiser], loss, 7, loop.Course(tmp_path / "steps.pt", 1, threads=2))
    assert sorted(taken) == list(range(7))
    assert network.bias.item() < before


def test_padding_does_not_reach_the_teachers_roles():
    from scripts.train.labeller.layers import PaddedBiLSTM

    lstm, inputs = PaddedBiLSTM(3, 2), torch.randn(1, 7, 3)
    padded = lstm(inputs, torch.arange(7)[None] < 4)[:, :4]
    assert torch.allclose(padded, lstm(inputs[:, :4], torch.ones(1, 4, dtype=bool)), atol=1e-6)


def test_a_student_starts_as_the_labeller_that_it_goes_on_from(tmp_path, shared):
    from scripts.train.labeller.export import export
    from scripts.train.labeller.start import read_start, student_from

    start = read_start(WEIGHTS)
    inventory = Inventory(start.tags, start.labels, start.roles)
    rows = torch.arange(len(start.words))
    student = student_from(start, inventory, torch.ones(len(rows), 2), rows, 1 + 0 * rows[:, None])
    replace(start, graphs=export(student)).write(again := tmp_path / "again.zip")
    gold = read_treebank(shared / "data/propbank/ewt-dev.conllu.gz")[:600]
    assert measure(Annotator(again), gold) == pytest.approx(measure(Annotator(), gold), abs=1.5)

    replace(start, graphs={"graph": b""}, format_version=1).write(again)
    with pytest.raises(SddmError, match="another network"):
        read_start(again)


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
