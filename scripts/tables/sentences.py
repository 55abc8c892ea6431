"""Print the figures of docs/rater.md, as Markdown.

    python scripts/tables/sentences.py english english-large --data DATA

DATA holds the files that docs/rebuilding.md names. Intervals are from resampling items, so the
versions of one item stay together.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from scripts.train.rater.calibration import MIDPOINT, read_pairs, rows_of
from sddm.core.events import RATING_FIELDS, Stimulus
from sddm.models.load import load
from sddm.models.model import FitModel
from sddm.scoring.stimuli import score_stimuli

PAIRS = Path(__file__).with_name("sentence_pairs.txt")
RESAMPLES = 1000


def figures_of(model: FitModel, sentences: Sequence[str]) -> np.ndarray:
    """Rows of the fits, their two parts, the ratings and their intervals' ends."""
    fits = [one.fit for one in score_stimuli(model, [Stimulus(text=text) for text in sentences])]
    names = "value", "rater_fit", "role_fit", *RATING_FIELDS
    return np.array([[getattr(fit, name) for fit in fits] for name in names], float)


def percent(measure: Callable[..., float], items: Sequence[str], *columns: np.ndarray) -> str:
    """A measure of the columns, times 100, with its 95% interval."""
    groups = [np.flatnonzero(np.equal(items, item)) for item in sorted(set(items))]
    draws = np.random.default_rng(0).integers(len(groups), size=(RESAMPLES, len(groups)))
    samples = (np.concatenate([groups[group] for group in draw]) for draw in draws)
    low, high = np.quantile(
        [measure(*(c[rows] for c in columns)) for rows in samples], [0.025, 0.975]
    )
    return f"{100 * measure(*columns):.1f} [{100 * low:.0f}, {100 * high:.0f}]"


def rho(fits: np.ndarray, ratings: np.ndarray) -> float:
    return spearmanr(fits[~np.isnan(fits)], ratings[~np.isnan(fits)]).statistic


def rated(model: FitModel, name: str, rows: list[dict], item: str, top: int) -> Iterator[tuple]:
    fits, by_rater, by_roles, _, lows, highs = figures_of(model, [row["sentence"] for row in rows])
    ratings = 1 + 6 * (np.array([float(row["rating"]) for row in rows]) - 1) / (top - 1)
    items = [row[item] for row in rows]
    yield f"{name}: ρ × 100", percent(rho, items, fits, ratings)
    yield "by the rater alone", f"{100 * rho(by_rater, ratings):.1f}"
    yield "by the role fit alone, where there is one", f"{100 * rho(by_roles, ratings):.1f}"
    yield "% in the interval", percent(np.mean, items, (lows <= ratings) & (ratings <= highs))
    yield "its mean width", f"{np.nanmean(highs - lows):.2f}"
    yield "sentences with a fit", f"{np.isfinite(fits).sum()} of {len(rows)}"


def conditions(model: FitModel, rows: list[dict]) -> Iterator[tuple]:
    for name, code, is_right in (("plausible", "1", np.greater), ("anomalous", "0", np.less)):
        own = [row for row in rows if row["plausible"] == code]
        right = is_right(figures_of(model, [row["sentence"] for row in own])[3], MIDPOINT)
        items = [row["set"] + row["item"] for row in own]
        yield f"Conditions: % of {name} on the right side of 4", percent(np.mean, items, right)


def kinds(model: FitModel, file: Path, show_faults: bool) -> Iterator[tuple]:
    for kind, pairs in groupby(read_pairs(file), attrgetter("kind")):
        right = []
        for pair in pairs:
            high, low = figures_of(model, [pair.better, pair.worse])[3]
            right.append(pair.is_right(high, low))
            if show_faults and not right[-1]:
                print(f"{high:.1f} {pair.better} {pair.sign} {low:.1f} {pair.worse}")
        yield f"Pairs that are right: {kind}", f"{sum(right)} of {len(right)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("models", nargs="+", metavar="MODEL")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--faults", action="store_true", help="list the pairs that are wrong")
    options = parser.parse_args()
    data, columns = options.data, []
    dtfit = [row for row in rows_of(data / "events/dtfit-patient.csv") if row["split"] == "test"]
    for model in map(load, options.models):
        own = [
            *rated(model, "Ito et al.", rows_of(data / "sentences/ito-test.csv"), "item", 5),
            *rated(model, "DTFit's patients", dtfit, "verb", 7),
            *rated(
                model,
                "Amouyal et al.",
                rows_of(data / "events/pretest-sentences.csv"),
                "sentence",
                7,
            ),
            *conditions(model, rows_of(data / "sentences/conditions.csv")),
            *kinds(model, PAIRS, options.faults),
        ]
        columns.append([figure for _, figure in own])
    lines = [["", *options.models], ["---", *["--:"] * len(columns)]]
    lines += [[name, *figures] for (name, _), *figures in zip(own, *columns, strict=True)]
    print("\n".join(f"| {' | '.join(line)} |" for line in lines))


if __name__ == "__main__":
    main()
