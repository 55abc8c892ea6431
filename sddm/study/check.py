"""Do a study's stimuli differ in fit as intended, and in nothing else?"""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

import numpy as np

from sddm.core.errors import SddmError
from sddm.core.options import option
from sddm.models.model import FitModel
from sddm.scoring.table import Scored, doubt_notes, score_table
from sddm.sheets.columns import fold
from sddm.sheets.extended import Extended
from sddm.sheets.grid import text_of
from sddm.sheets.layout import Layout
from sddm.sheets.rating_columns import RATING
from sddm.sheets.table import Table
from sddm.study import faults
from sddm.study.conditions import Design, read_design, some
from sddm.study.confounds import find_confounds, measure, uncounted
from sddm.study.contrasts import (
    Estimate,
    difference,
    equivalence_p,
    estimate,
    simple_pairs,
)
from sddm.study.figures import condition_means, contrasts, item_figures
from sddm.study.findings import Findings, Flagged, Intended, Kept
from sddm.study.intentions import Intention, intend
from sddm.study.keep import choose_items, kept_table
from sddm.study.norms import Norms, read_norms
from sddm.study.replacements import MAX_MENDED, with_replacements
from sddm.study.rows import guesses
from sddm.study.stimuli import read_long, read_wide


@dataclass(frozen=True)
class Plan:
    """What the user says of the study. If `wide`, each condition is a column of stimuli."""

    item: str
    conditions: Sequence[str]
    expect: Sequence[str] = ()
    min_difference: float | None = None
    wide: bool = False
    ratings: Sequence[Any] = ()  # tables of people's answers
    dropped: Collection[str] = ()  # raters
    keep: int | None = None

    def __post_init__(self) -> None:
        if self.min_difference is not None and not 0 <= self.min_difference < math.inf:
            raise SddmError(f"the least difference must be 0 or more, not {self.min_difference}")


def check(
    model: FitModel, source: Any, layout: Layout, plan: Plan
) -> tuple[Findings, Extended | None]:
    """The findings, and the rows of any items that were to be kept."""
    table, conditions, norms, notes = _read(source, layout, plan)
    scored = score_table(model, table, layout)
    design = read_design(table, plan.item, conditions)
    notes = [*scored.notes, *notes, *design.notes]
    fits = _fits(scored, design, notes)
    predicted = design.means([fit.predicted_rating for fit in scored.fits])
    values = norms.means(design) if norms else fits
    if np.isnan(values).all():
        lack = "a rating" if norms else f"a fit: {scored.fits[0].reason}"
        raise SddmError(f"no row of {table.name} has {lack}")
    unread = set() if norms else _unread(design, fits, notes)

    direction, intentions, doubts = intend(design, values, plan.expect)
    found = [*faults.missing(design)]
    found += (
        faults.unrated(design, values) if norms else faults.without_fit(scored, design, intentions)
    )
    intended, limits = [], {}
    for intention in intentions:
        least = faults.least_difference(values, intention, bool(norms))
        least = least if plan.min_difference is None else plan.min_difference
        own = list(faults.in_fit(design, values, intention, least, bool(norms)))
        intended.append(_intended(design, values, intention, least, len(own), plan, unread))
        limits[intention[:2]] = faults.least_difference(fits, intention) if norms else least
        # A bar on the people's scale says nothing of the model's fits.
        found += (
            [one._replace(mend=tuple(m._replace(bar=None) for m in one.mend)) for one in own]
            if norms
            else own
        )
    flagged = _flagged(scored, design, found, limits)
    if len(flagged) > MAX_MENDED:
        notes.append(f"only the first {MAX_MENDED} flagged items have replacements")

    pairs = {frozenset(intention[:2]) for intention in intentions}
    about_fit = sorted({f for a, b, f in simple_pairs(design) if frozenset((a, b)) in pairs})
    measures = list(measure(scored, design, about_fit))
    kept, rows = None, None
    if plan.keep is not None:
        chosen = choose_items(
            plan.keep, design, values, intentions, measures, {one.item for one in flagged}
        )
        balance = [one.among(design, chosen) for one in measures]
        kept = Kept(
            [design.items[n] for n in chosen],
            condition_means(design, values[chosen], predicted[chosen]),
            balance,
        )
        rows = kept_table(table, design, chosen, norms)
    findings = Findings(
        conditions=condition_means(design, values, predicted),
        contrasts=list(contrasts(design, values, unread)),
        flagged=flagged,
        confounds=find_confounds(scored, design, measures),
        intended=intended,
        direction=direction,
        balance=[one.balance for one in measures],
        items=item_figures(scored, design, fits, predicted, norms),
        model=model.title,
        scorer=model.scorer_name,
        notes=[*notes, *doubts],
        table=PurePath(table.name).name,
        reading=table.reading() + f"; and likewise from {some(plan.conditions[1:])}" * plan.wide,
        norms=norms.survey if norms else None,
        raters=norms.raters if norms else [],
        kept=kept,
    )
    return findings, rows


def _read(
    source: Any, layout: Layout, plan: Plan
) -> tuple[Table, Sequence[str], Norms | None, list[str]]:
    if plan.wide:
        table, *conditions = read_wide(source, layout, plan.conditions)
    else:
        table, conditions = (
            read_long(source, layout, plan.item, plan.conditions),
            [*plan.conditions],
        )
    if plan.ratings or layout.rating_column or layout.participant_column or plan.dropped:
        if plan.wide and not plan.ratings:
            raise SddmError(
                f"a row of several stimuli has no one rating; give a file with {option('ratings')}"
            )
        norms = read_norms(table, [plan.item, *conditions], plan.ratings, plan.dropped)
        return norms.table, conditions, norms, norms.notes
    design = set(map(table.place, [plan.item, *conditions]))
    names = (
        text_of(c)
        for p, c in enumerate(table.header)
        if p not in design and RATING.fullmatch(fold(c))
    )
    advice = (
        f"the model judged the items; {option('rating_column', name)} lets that column judge"
        for name in names
    )
    return table, conditions, None, list(advice)[:1]


def _fits(scored: Scored, design: Design, notes: list[str]) -> np.ndarray:
    values, where = [fit.value for fit in scored.fits], "the scored table has a note on each"
    notes += [*doubt_notes(scored.table.name, scored.fits, "rows", where), *guesses(scored)]
    notes += uncounted(scored, design)
    if scored.model.gives_probabilities:
        values = [math.log10(value) if value else None for value in values]
        notes.append("a plausibility model's fits are taken as log10, and it offers no words")
    return design.means(values)


def _unread(design: Design, fits: np.ndarray, notes: list[str]) -> set[int]:
    """The factors whose levels have the very same fit in every item."""
    gaps: dict[int, list[float]] = defaultdict(list)
    for a, b, factor in simple_pairs(design):
        gaps[factor] += [gap for gap in np.abs(fits[:, a] - fits[:, b]) if not np.isnan(gap)]
    unread = {factor for factor, own in gaps.items() if own and max(own) < 1e-12}
    notes += [
        f'"{design.factors[factor]}" changes nothing that the model reads, so the model cannot '
        "tell whether its levels differ for people"
        for factor in sorted(unread)
    ]
    return unread


def _intended(
    design: Design,
    values: np.ndarray,
    intention: Intention,
    least: float,
    failed: int,
    plan: Plan,
    unread: set[int],
) -> Intended:
    high, low, equal = intention
    gap = estimate(design, values, difference(design, high, low))
    levels = enumerate(zip(design.conditions[high], design.conditions[low], strict=True))
    if {factor for factor, (x, y) in levels if x != y} <= unread:
        gap = Estimate(None, gap.items)
    passed = int(np.isfinite(values[:, high] - values[:, low]).sum()) - failed
    names = design.label(high), design.label(low)
    one = Intended(*names, equal, least, passed, gap.value, gap.items, gap.low, gap.high, gap.p)
    if not equal or gap.value is None:
        return one
    bound = faults.spread(values[:, [high, low]]) / 2
    bound = bound if plan.min_difference is None else plan.min_difference
    p = equivalence_p(gap, bound)
    return replace(one, bound=bound, equivalence_p=p, equivalent=p is not None and p < 0.05)


def _flagged(
    scored: Scored, design: Design, found: list[faults.Fault], limits: dict[tuple[int, int], float]
) -> list[Flagged]:
    by_item, offered = defaultdict(list), with_replacements(scored, design, found, limits)
    for fault in sorted(found, key=lambda fault: fault.item):
        by_item[fault.item].append(fault)
    return [
        Flagged(
            design.items[item],
            list(dict.fromkeys(str(fault.kind) for fault in own)),
            list(dict.fromkeys(fault.reason for fault in own)),
            offered.get(item, []),
        )
        for item, own in by_item.items()
    ]
