"""The rater's mix with the role fits, and its curve. Both are fitted to development data alone."""

import csv
import re
from collections.abc import Mapping
from itertools import product
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import spearmanr

from scripts.train.english import examples
from scripts.train.english.weights import Points, equal_shares, fit_curve, with_low_end
from sddm.core.events import Stimulus
from sddm.lexicon.phrases import inflected
from sddm.models.factors.scale import TOP, Curve
from sddm.models.model import FitModel
from sddm.models.rater.mix import Mix
from sddm.scoring.sentences import read_texts
from sddm.scoring.stimuli import score_stimuli

ROLES = "patient", "instrument", "location", "recipient", "time"
PAIRS, PAIRS_WEIGHT = Path(__file__).with_name("pairs.txt"), 0.3
MODEL_RATED = "model-rated"
MIDPOINT, MARGIN = 4, 0.5
# Of plausible and of anomalous sentences, on their own sides of the midpoint. A false alarm costs
# an experimenter more.
WANTED_SIDES = 0.92, 0.85
GRID = (0.3, 0.5), (6, 7, 7.5, 8, 8.5, 9), (0.4, 0.6), (1, 1.5, 2, 3)


class Item(NamedTuple):
    source: str
    sentence: str
    rating: float


class Parts(NamedTuple):
    """The arguments of a Mix."""

    log_odds: float
    role_fit: float | None
    unseen: int | None


class Pair(NamedTuple):
    kind: str
    better: str
    sign: str
    worse: str

    def is_right(self, high: float, low: float) -> bool:
        return high >= low + MARGIN if self.sign == ">" else high > MIDPOINT > low


def read_pairs(file: Path) -> list[Pair]:
    blocks = re.findall(r"^\[(.+)\]\n([^[]+)", file.read_text("utf-8"), re.MULTILINE)
    return [
        Pair(kind, *re.split(" ([|>]) ", line)) for kind, own in blocks for line in own.splitlines()
    ]


def rows_of(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as opened:
        return list(csv.DictReader(opened))


def dtfit(data: Path, role: str, split: str) -> list[Item]:
    rows = (row for row in rows_of(data / f"events/dtfit-{role}.csv") if row["split"] == split)
    return [Item(f"dtfit-{role}", row["sentence"], float(row["rating"])) for row in rows]


def conditions(data: Path) -> list[Item]:
    return [
        Item("conditions", row["sentence"], 7 if row["plausible"] == "1" else 1)
        for row in rows_of(data / "sentences/conditions.csv")
    ]


def development(data: Path) -> list[Item]:
    rated = rows_of(data / "events/pretest-sentences.csv")
    return [
        *(item for role in ROLES for item in dtfit(data, role, "development")),
        *(Item("pretest", row["sentence"], float(row["rating"])) for row in rated),
        *conditions(data),
    ]


def model_rated() -> list[Item]:
    """Sentences of model-rated events, for the low end of the curve."""
    return [
        Item(MODEL_RATED, f"The {agent} {inflected(f'{e.verb}-v', 'VBD')} the {e.noun}.", rating)
        for e, rating in examples.ratings("events.txt")
        if e.role == "patient" and (agent := dict(e.given).get("agent"))
    ]


def parts_of(model: FitModel, items: list[Item]) -> dict[str, Parts]:
    """Those of the items' sentences, and of the pairs'."""
    paired = (text for pair in read_pairs(PAIRS) for text in (pair.better, pair.worse))
    stimuli = [Stimulus(text=text) for text in (*(item.sentence for item in items), *paired)]
    found = {}
    for read, result in zip(read_texts(stimuli, model), score_stimuli(model, stimuli), strict=True):
        own = result.fit.rater_fit or TOP / 2
        log_odds = float(np.log(own / (TOP - own)))
        found[result.sentence] = Parts(log_odds, result.fit.role_fit, read.unseen)
    return found


def calibrate(items: list[Item], parts: Mapping[str, Parts]) -> tuple[Mix, Curve]:
    """Of the mixes in GRID, that which best ranks the rated items and sorts the others."""
    ratings, sources = np.array([i.rating for i in items]), np.array([i.source for i in items])
    sorted_only, by_model = sources == "conditions", sources == MODEL_RATED
    rated, pairs = ~(sorted_only | by_model), read_pairs(PAIRS)

    def tried(mix: Mix) -> tuple[float, Mix, Curve]:
        fits = np.array([mix(*parts[item.sentence]) for item in items])
        people = Points(fits[rated], ratings[rated], equal_shares(sources[rated]))
        model = Points(fits[by_model], ratings[by_model], np.ones(by_model.sum()))
        curve = fit_curve(*with_low_end(people, model))
        rhos = {
            s: spearmanr(fits[sources == s], ratings[sources == s])[0] for s in {*sources[rated]}
        }
        is_high = curve(fits[sorted_only])[0] > MIDPOINT
        is_plausible = ratings[sorted_only] > MIDPOINT
        sides = is_high[is_plausible].mean(), (~is_high[~is_plausible]).mean()
        right = [
            p.is_right(*(curve(mix(*parts[s]))[0] for s in (p.better, p.worse))) for p in pairs
        ]
        merit = rhos["dtfit-patient"] + rhos["pretest"] / 2 + PAIRS_WEIGHT * np.mean(right)
        return merit + min(np.subtract(sides, WANTED_SIDES)), mix, curve

    return max((tried(Mix(*values)) for values in product(*GRID)), key=itemgetter(0))[1:]
