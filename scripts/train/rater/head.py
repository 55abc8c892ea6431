"""Fit english-large's head, which joins the language model's view of a text to the rater's.

    python -m scripts.train.rater.head sddm/data/english --data DATA

It takes about 15 minutes on one core. docs/rater.md describes the method.
"""

import argparse
import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression, Ridge

from scripts.train.english.parts import add_files
from scripts.train.english.weights import equal_shares
from scripts.train.rater import calibration, lessons
from scripts.train.rater.calibration import Item, Parts
from sddm.core.events import Stimulus
from sddm.models.language.rater import FOLDER, VERSION, Features, Head, features
from sddm.models.language.reader import shared_reader
from sddm.models.load import load
from sddm.models.parts import settings_file
from sddm.models.rater.network import Passage
from sddm.scoring.sentences import read_texts

FRAMES, PENALTY = 1200, 3000
SOURCES = "dtfit-patient", "pretest", "conditions"


def fit_head(
    taught: Sequence[tuple[Features, float]],
    items: Sequence[Item],
    parts: Mapping[str, Parts],
    read: Mapping[str, Features],
) -> Head:
    """Lessons weigh the states. Development data weigh that sum, the lifts and the rater."""
    states = np.array([own.states for own, _ in taught], float)
    spread = states.std(axis=0)
    weights = Ridge(PENALTY).fit(states / spread, [rating for _, rating in taught]).coef_ / spread
    rows = np.array(
        [(parts[s].log_odds, read[s].states @ weights, *read[s].lifts) for _, s, _ in items]
    )
    sources, ratings = np.array([i.source for i in items]), np.array([i.rating for i in items])
    inputs = rows.copy()
    for own in (sources == source for source in set(sources)):  # each has a scale of its own
        inputs[own] -= inputs[own].mean(axis=0)
        ratings[own] = (ratings[own] - ratings[own].mean()) / ratings[own].std()
    shares = LinearRegression(positive=True).fit(inputs, ratings, equal_shares(sources)).coef_
    shares *= rows[:, 0].std() / (rows @ shares).std()  # to the scale of the rater's log-odds
    constant = float(rows[:, 0].mean() - (rows @ shares).mean())
    return Head(
        constant, float(shares[0]), shares[2:].tolist(), (shares[1] * weights).round(4).tolist()
    )


def install(
    model: Path,
    head: Head,
    items: list[Item],
    parts: Mapping[str, Parts],
    read: Mapping[str, Features],
) -> None:
    joined = {
        s: own._replace(log_odds=head(own.log_odds, read[s]))
        for s, own in parts.items()
        if s in read
    }
    mix, curve = calibration.calibrate(items, joined)
    settings = {"mix": asdict(mix), "curve": asdict(curve), "head": asdict(head)}
    add_files(model, settings_file(FOLDER, VERSION, settings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", type=Path, help="a model's folder with a rater, which is changed")
    parser.add_argument("--data", type=Path, required=True, help="the development data's folder")
    options = parser.parse_args()
    model, chance = load(options.model), random.Random(0)
    items = [item for item in calibration.development(options.data) if item.source in SOURCES]
    absurd = calibration.model_rated()
    parts = calibration.parts_of(model, items + absurd)
    mentions = read_texts([Stimulus(text=text) for text in parts], model)
    passages = {text: one.passage for text, one in zip(parts, mentions, strict=True) if one.passage}
    frames = lessons.read_frames(sorted(lessons.FOLDER.glob("*.txt")))
    chance.shuffle(frames)
    rated = [
        (Passage(one.text[one.start :], one.text[: one.start].strip()), one.rating)
        for frame in frames[:FRAMES]
        for one in lessons.vary(frame, chance)
    ]
    found = features(shared_reader(), {*passages.values(), *dict(rated)})
    read = {text: found[passage] for text, passage in passages.items()}
    head = fit_head([(found[passage], rating) for passage, rating in rated], items, parts, read)
    install(options.model, head, items + absurd, parts, read)


if __name__ == "__main__":
    main()
