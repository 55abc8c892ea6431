"""Print the tables of docs/results.md on english, english-large and context, as Markdown.

    python scripts/tables/english.py english english-large WORKDIR/models/best:sdm

Each argument is a model, with a scorer after a colon if it is not the model's own.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from scripts.train.english.rated import DTFIT
from scripts.train.rater.calibration import MIDPOINT
from sddm.core.events import Event
from sddm.evaluate.agreement import Agreement, evaluate_sets
from sddm.evaluate.published import SETS
from sddm.models.load import load
from sddm.models.model import FitModel
from sddm.report.templates import hundredths
from sddm.sheets.layout import Layout

TRIPLES = (
    *("pado", "mcrae", "ferretti-locations", "ferretti-instruments"),
    *("greenberg-objects", "greenberg-fillers"),
)
KINDS = Path(__file__).with_name("event_kinds.txt")


def events_by_kind() -> dict[str, list[Event]]:
    found = defaultdict(list)
    for line in KINDS.read_text("utf-8").splitlines()[1:]:
        kind, _, events = line.partition(": ")
        for agent, verb, noun in map(str.split, events.split(", ")):
            found[kind].append(Event(verb, "patient", noun, given=(("agent", agent),)))
    return found


def rated_high(model: FitModel, events: list[Event]) -> int:
    return sum((fit.predicted_rating or 0) > MIDPOINT for fit in model.fits(events))


def rho(found: Agreement, interval: bool = True) -> str:
    figures = found.correlation
    if figures.rho is None or figures.low is None or figures.high is None:
        return "–"
    ends = f" [{hundredths(figures.low)}, {hundredths(figures.high)}]"
    return hundredths(figures.rho) + ends * interval


def inside(found: Agreement) -> str:
    """The share of the ratings that are in the predicted interval."""
    ends = np.array([[fit.predicted_low, fit.predicted_high] for fit in found.fits], float)
    ratings = np.array(found.ratings.values)
    held = ((ends[:, 0] <= ratings) & (ratings <= ends[:, 1]))[~np.isnan(ends[:, 0])]
    return f"{100 * held.mean():.0f}" if len(held) else "–"


def least_coverage(found: Iterable[Agreement]) -> str:
    return f"{min(one.covered / len(one.fits) for one in found):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("models", nargs="+", metavar="MODEL[:SCORER]")
    arguments = parser.parse_args()
    triples = [SETS[name].title for name in TRIPLES]
    roles = [name.partition("-")[2] for name in DTFIT]
    kinds = events_by_kind()
    tables = {
        "ρ × 100": [[*triples, "Least coverage"]],
        "ρ × 100, test rows": [[*roles, "Bicknell, % of pairs", "Least coverage"]],
        "ρ × 100, DTFit's patients": [["All rows", "Test rows"]],
        "% in the interval": [[*triples, *roles]],
        "Rated above 4": [[*kinds]],
    }
    names = []
    for text in arguments.models:
        location, _, scorer = text.partition(":")
        model = load(location)
        names.append(scorer or model.title)
        sets = [*TRIPLES, *DTFIT, "bicknell"]
        found = evaluate_sets(model.using(scorer), sets, Layout())
        alone, events, pairs = found[:6], found[6:11], found[11]
        tests = [one.parts("split")["test"] for one in events]
        right = f"{100 * (pairs.pairs[1] or 0):.0f}"
        rows = (
            [*map(rho, alone), least_coverage(alone)],
            [*map(rho, tests), right, least_coverage([*tests, pairs])],
            [rho(one, interval=False) for one in (events[0], tests[0])],
            [*map(inside, [*alone, *tests])],
            [f"{rated_high(model.using(scorer), own)} of {len(own)}" for own in kinds.values()],
        )
        for table, row in zip(tables.values(), rows, strict=True):
            table.append(row)
    for corner, (header, *body) in tables.items():
        lines = [[corner, *header], ["---", *["--:"] * len(header)]]
        lines += [[name, *row] for name, row in zip(names, body, strict=True)]
        print("".join(f"| {' | '.join(line)} |\n" for line in lines))


if __name__ == "__main__":
    main()
