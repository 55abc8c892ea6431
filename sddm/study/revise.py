"""A study's table with other nouns in some items, and with a row for each version of an item."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from sddm.core.errors import SddmError
from sddm.sheets.columns import fold
from sddm.sheets.grid import Cell, number_in, text_of, word_of
from sddm.sheets.layout import Layout
from sddm.sheets.table import Table
from sddm.sheets.write import unused_names
from sddm.study.conditions import lines_of
from sddm.study.fill import MEASURE, measure_columns
from sddm.study.rewording import in_place_of
from sddm.study.stimuli import read_long, read_wide

Change = tuple[object, str, str]  # an item, its noun, and the noun to put in its place
_BETWEEN_REGIONS = "\x1f"  # white space, so an article in the region before is made to suit
_EMPTIED = "left {} empty in the rows that changed, as measures of the old word"
_KEPT = "kept the numbers under {} in the rows that changed; mend any that describe the old word"


def revise(
    source: Any,
    layout: Layout,
    item: str,
    conditions: Sequence[str],
    changes: Iterable[Change],
    wide: bool,
) -> tuple[Table, list[str]]:
    """The table, which is only for writing, and notes. The changes are made in turn."""
    if wide:
        table, _ = read_wide(source, layout, conditions)
        factors = [len(table.header) - 1]
    else:
        table = read_long(source, layout, item, conditions)
        factors = list(map(table.place, conditions))
    design, notes = {table.place(item), *factors}, [*table.notes]
    numeric, stale = measure_columns(table) - design, set[int]()
    names = [_name(word_of(cells[table.place(item)])) for _, cells in table.rows]
    rows, kept = list(table.rows), design | {table.columns.at.get(k) for k in ("verb", "role")}
    if wide:  # another version's stimulus is not this row's
        at = table.columns.at["sentence" if table.has_sentences else "noun"]
        others = set(map(table.place, conditions)) - {at}
        kept, numeric = kept | others, numeric - others
    measures = {place for place in numeric if _is_measure(table, place)}
    for name, old, new in changes:
        changed = False
        for row in (row for row, own in enumerate(names) if own == _name(text_of(name))):
            line, before = rows[row]
            after, doubled = _with_noun(table, before, old, new, kept)
            if doubled:
                where = lines_of(table, [row])
                notes.append(f'{table.name}, {where}: a cell has "{old}" twice, and was left')
            if table.stimulus(after) != table.stimulus(before):
                changed = True
                stale |= {place for place in numeric if text_of(after[place])}
                after = [None if place in measures else c for place, c in enumerate(after)]
            rows[row] = line, after
        if not changed:
            raise SddmError(f'{table.name}: no stimulus of item {name} has "{old}" to replace')
    for places, told in ((stale & measures, _EMPTIED), (stale - measures, _KEPT)):
        if headers := [f'"{text}"' for p in sorted(places) if (text := text_of(table.header[p]))]:
            notes.append(told.format(", ".join(headers)))
    table = replace(table, rows=rows, frame=None)
    if wide:
        (name,) = unused_names(
            ["sentence" if table.has_sentences else "noun"], table.header
        ).values()
        table = table.with_column(name, [cells[at] for _, cells in rows]).without({at, *others})
    return table, notes


def _is_measure(table: Table, place: int) -> bool:
    """Whole numbers under another name may be a trial's number or its trigger."""
    header = fold(table.header[place])
    fractions = ((number_in(cells[place]) or 0) % 1 for _, cells in table.rows)
    return bool(header and (MEASURE.search(header) or any(fractions)))


def _name(text: str) -> str:
    return " ".join(text.casefold().split())


def _with_noun(
    table: Table, cells: list[Cell], old: str, new: str, kept: set[int | None]
) -> tuple[list[Cell], bool]:
    """The noun is replaced in any text of the row. Also gives whether a cell had to be left."""
    found = [c if place in kept else in_place_of(c, old, new) for place, c in enumerate(cells)]
    if later := table.columns.later_regions:
        regions = [p for p in (table.columns.at["sentence"], *later) if isinstance(cells[p], str)]
        whole = in_place_of(_BETWEEN_REGIONS.join(cells[p] for p in regions), old, new)
        parts = whole.split(_BETWEEN_REGIONS) if whole else [None] * len(regions)
        for place, part in zip(regions, parts, strict=True):
            found[place] = part
    left = [was if cell is None else cell for was, cell in zip(cells, found, strict=True)]
    return left, left != found
