"""Each condition's course through its sentences, as one HTML page with no script."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from statistics import fmean, stdev
from typing import Any, NamedTuple

from sddm.core.errors import SddmError
from sddm.core.options import option
from sddm.report.check import Axis
from sddm.report.templates import COLOURS, fill
from sddm.scoring.unfolding.segments import Region
from sddm.scoring.unfolding.table import MEASURES, Followed, measures
from sddm.sheets.columns import fold
from sddm.sheets.table import Table
from sddm.study.conditions import MAX_CONDITIONS

MAX_REGIONS = 40
# A measure's title, and how a region's value is made of its words'.
_PANELS: dict[str, tuple[str, str, Callable[[list[float]], float]]] = {
    "revision": ("Revision, in bits", "the sum over its words", math.fsum),
    "conflict": ("Conflict, in bits", "the greatest at any of its words", max),
    "predicted_rating": ("Predicted rating", "that at its last word", lambda values: values[-1]),
    "surprisal": ("Surprisal, in bits", "the sum over its words", math.fsum),
}


class Mean(NamedTuple):
    """Over sentences, with its 95% interval if there are several."""

    value: float
    low: float | None
    high: float | None
    sentences: int


class Panel(NamedTuple):
    title: str
    how: str
    means: dict[str, dict[Region, Mean]]  # by condition
    axis: Axis


def conditions_of(table: Table, factors: Sequence[str]) -> list[str]:
    """Each row's, by the named columns or else by one that is headed condition."""
    factors = factors or ["condition"] * ("condition" in map(fold, table.header))
    levels = zip(*map(table.column, factors), strict=True)
    found = ["/".join(level.strip() or "(none)" for level in own) for own in levels]
    if len(set(found)) > MAX_CONDITIONS:
        raise SddmError(
            f"{table.name} has {len(set(found)):,} conditions, and a report plots at most "
            f"{MAX_CONDITIONS}; name their column with {option('condition')}"
        )
    return found or ["all sentences"] * len(table.rows)


def courses_page(followed: Followed, conditions: list[str]) -> bytes:
    """By region or, where no sentence has any, by position."""
    by_region = "region" in followed.keys
    values: dict[tuple[str, str, Region], list[float]] = defaultdict(list)
    examples: dict[str, dict[Region, str]] = {}
    for condition, row in zip(conditions, followed.rows, strict=True):
        places = [s.region if by_region else Region(n) for n, (s, _) in enumerate(row, 1)]
        texts = {}
        for region, group in groupby(zip(places, row, strict=True), lambda one: one[0]):
            if region:
                segments, steps = zip(*(word for _, word in group), strict=True)
                texts[region] = " ".join(segment.text for segment in segments)
                for name, *own in zip(
                    MEASURES, *(measures(s).values() for s in steps), strict=True
                ):
                    if present := [value for value in own if value is not None]:
                        values[name, condition, region].append(_PANELS[name][2](present))
        examples[condition] = examples.get(condition) or texts
    every = sorted({region for _, _, region in values})
    regions, panels = every[:MAX_REGIONS], []
    for name, (title, how, _) in _PANELS.items():
        means = {
            condition: {r: _mean(own) for r in regions if (own := values[name, condition, r])}
            for condition in examples
        }
        ends = [x for own in means.values() for m in own.values() for x in m[:3] if x is not None]
        if ends:
            # An interval over few sentences would flatten the lines, so it may be cut.
            top = min(max(ends), 2 * max(m.value for own in means.values() for m in own.values()))
            bounds = [1.0, 7.0] if name == "predicted_rating" else [0, top]
            panels.append(Panel(title, how, means, Axis.over(bounds)))
    model, has_none = followed.model, (not (row and row[0][0].region) for row in followed.rows)
    return fill(
        "courses.html",
        table=followed.table.name,
        model=model.title,
        language_model=model.language_model and model.language_model.title,
        unit="region" if by_region else "word",
        regions=regions,
        unshown=len(every) - len(regions),
        unmarked=sum(has_none) * by_region,
        counts=Counter(conditions),
        examples=examples,
        styles={c: divmod(place, len(COLOURS)) for place, c in enumerate(examples)},
        panels=panels,
    )


def word_panels(rows: Sequence[Mapping[str, Any]]) -> tuple[list[Region], list[Panel]]:
    """One text's words, from its rows in the table of words, and a panel for each scale."""
    words, panels = [Region(row["position"], row["text"]) for row in rows], []
    for title, names, ticks in (
        ("Rating so far", ["predicted_rating"], [1.0, 3, 5, 7]),
        ("Revision and conflict, in bits", ["revision", "conflict"], []),
        ("Surprisal, in bits", ["surprisal"], []),
    ):
        lines = {
            name.replace("_", " "): {
                word: _mean([row[name]])
                for word, row in zip(words, rows, strict=True)
                if row.get(name) is not None
            }
            for name in names
        }
        if values := [mean.value for line in lines.values() for mean in line.values()]:
            axis = Axis(ticks) if ticks else Axis.over([0, 2, *values], steps=3)
            panels.append(Panel(title, "", lines, axis))
    return words, panels


def _mean(values: list[float]) -> Mean:
    mean, count = fmean(values), len(values)
    if count == 1:
        return Mean(mean, None, None, count)
    from scipy.special import stdtrit

    half = float(stdtrit(count - 1, 0.975)) * stdev(values) / math.sqrt(count)
    return Mean(mean, mean - half, mean + half, count)
