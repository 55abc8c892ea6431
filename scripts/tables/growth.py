"""Plot ρ on the six sets against the size of the corpus, and print the same as Markdown.

    python scripts/tables/growth.py docs/growth.svg MODEL...

Each MODEL is a default model. The table also has the mean of its predicted ratings, less people's.
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from scripts.tables.english import TRIPLES, least_coverage, rho
from sddm.evaluate.agreement import Agreement, evaluate_sets
from sddm.evaluate.published import SETS
from sddm.models.load import load
from sddm.report import paper
from sddm.report.templates import COLOURS
from sddm.sheets.layout import Layout

BySize = dict[float, list[Agreement]]  # by millions of tokens, an agreement for each set
SYSTEMS = paper.TABLE_3 | paper.TABLE_4 | paper.TABLE_5 | paper.TABLE_7
PUBLISHED = np.max([v for k, v in SYSTEMS.items() if k not in (paper.BETWEEN, paper.JACCARD)], 0)


def plot(default: BySize, count: BySize) -> Figure:
    figure, sizes = Figure(figsize=(8, 4.8), layout="constrained"), list(default)
    for place, panel in enumerate(figure.subplots(2, 3, sharex=True, sharey=True).flat):
        ours, plain = ([sets[place].correlation for sets in s.values()] for s in (default, count))
        middle, low, high = 100 * np.array([(c.rho, c.low, c.high) for c in ours], float).T
        panel.fill_between(sizes, low, high, color=COLOURS[0], alpha=0.15, linewidth=0)
        panel.plot(sizes, middle, "o-", color=COLOURS[0], label="the default, with its interval")
        counted = 100 * np.array([c.rho for c in plain], float)
        panel.plot(sizes, counted, "s:", color=COLOURS[-1], markersize=4, label="the plain count")
        best = "the paper's best, on 2,000 million"
        panel.axhline(PUBLISHED[place], color=COLOURS[1], linestyle="--", label=best)
        panel.set(title=SETS[TRIPLES[place]].title, xscale="log")
        panel.set_xticks(sizes, [f"{size:.1f}" for size in sizes])
        panel.minorticks_off()
        panel.grid(alpha=0.25)
    figure.supxlabel("millions of tokens")
    figure.supylabel("ρ × 100")
    figure.legend(*panel.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def excess(sets: list[Agreement]) -> float:
    predicted = np.array([fit.predicted_rating for one in sets for fit in one.fits], float)
    return float(np.nanmean(predicted - np.concatenate([one.ratings.values for one in sets])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("plot", type=Path)
    parser.add_argument("models", nargs="+", metavar="MODEL")
    arguments = parser.parse_args()
    models = {m.manifest.tallies["tokens"] / 1e6: m for m in map(load, arguments.models)}
    default, count = (
        {n: evaluate_sets(models[n].using(scorer), TRIPLES, Layout()) for n in sorted(models)}
        for scorer in (None, "count")
    )
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "sddm"}):
        plot(default, count).savefig(arguments.plot, metadata={"Date": None})
    titles = [SETS[name].title for name in TRIPLES]
    lines = [["Million tokens", *titles, "Least coverage", "Predicted − given"], ["--:"] * 9]
    for size, sets in default.items():
        figures = [rho(one, interval=False) for one in sets]
        lines.append([f"{size:.1f}", *figures, least_coverage(sets), f"{excess(sets):+.2f}"])
    print("".join(f"| {' | '.join(line)} |\n" for line in lines))


if __name__ == "__main__":
    main()
