"""A study's table before anything is said of it, with guesses for a person to confirm."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum, auto

from sddm.core.errors import SddmError
from sddm.sheets.body import table_under
from sddm.sheets.columns import Header, fold, role_in
from sddm.sheets.files import HeldFile, read_grids
from sddm.sheets.find import HEADER_ROWS, read_table
from sddm.sheets.grid import Grid, filled, number_in, text_of
from sddm.sheets.layout import Columns, Layout
from sddm.sheets.table import Table
from sddm.study.conditions import MAX_CONDITIONS

_NUMBERED = "( ?(id|no|nr|num|number))?"
_ITEM = [re.compile(f"{name}s?{_NUMBERED}") for name in ("item", "(set|frame|pair|stim(ulus)?)")]
_CONDITION = re.compile(r"cond(ition)?s?( \w+)?|plausibility|typicality|congruency|congruity")
_OF_TRIALS = re.compile(f"(list|group|block|order|trial|participant|position){_NUMBERED}|.*answer")
_TARGET = re.compile(r"(target|critical|crit)( ?(word|noun))?|word|noun|cw")
_CONTEXT = re.compile(r"context( sentence)?|preamble")
_REGION = re.compile(r"(r|reg|region|seg|segment|w|word) ?\d+")
_ASIDE = re.compile(r".*\b(question|comment|note|remark)s?\b.*")


class Use(StrEnum):
    ITEM = auto()
    CONDITION = auto()
    SENTENCE = auto()  # or one of its regions
    TARGET = auto()
    POSITION = auto()
    CONTEXT = auto()
    VERSION = auto()  # one condition's stimuli, in a table with a row for each item
    VERB = auto()
    NOUN = auto()
    ROLE = auto()
    GIVEN = auto()
    RATING = auto()
    PARTICIPANT = auto()


@dataclass(frozen=True)
class Column:
    header: str
    name: str  # by which a call asks for it: its header or, if that is not its own, its number
    cells: list[str]
    guess: Use | None
    role: str | None  # that its header names


@dataclass(frozen=True)
class Preview:
    columns: list[Column]
    rows: int
    sheet: str | None  # of a workbook that has several
    sheets: list[str]
    is_workbook: bool
    notes: list[str]


def preview(file: HeldFile, sheet: str | None = None, encoding: str | None = None) -> Preview:
    grids = [grid for grid in read_grids(file, None, encoding) if grid.rows]
    sheets = [grid.sheet for grid in grids if grid.sheet]
    layout = Layout(sheet=sheet, encoding=encoding)
    try:
        table = read_table(file, layout, rated=False)
    except SddmError:  # its columns lack the usual names
        table = _any_table([g for g in grids if sheet in (None, g.sheet)], file.name, layout)
    if not table.headed:
        raise _no_header(file.name, table.rows[0][0])
    header = Header(table.header, table.rows, layout)
    uses = _guess(table, header)
    columns = [
        Column(
            text_of(cell),
            text_of(cell) if _is_own(name, header.names) else str(place + 1),
            [text_of(cells[place]) for _, cells in table.rows],
            uses.get(place),
            header.role_of(place),
        )
        for place, (cell, name) in enumerate(zip(table.header, header.names, strict=True))
    ]
    chosen = table.grid.sheet if len(sheets) > 1 else None
    return Preview(columns, len(table.rows), chosen, sheets, bool(sheets), [*table.notes])


def _is_own(name: str, names: list[str]) -> bool:
    return names.count(name) == 1 and bool(name) and not name.isdecimal()


def _no_header(name: str, line: int) -> SddmError:
    return SddmError(
        f"{name}, line {line}: this seems to be a stimulus and not a header; add a first row that "
        "names the columns, such as item, condition and sentence"
    )


def _any_table(grids: list[Grid], name: str, layout: Layout) -> Table:
    """Under the first row that is nearly as full as most."""
    for least in (3, 2):
        for grid in (grid for grid in grids if grid.delimiter != " "):
            ((width, _),) = Counter(filled(cells) for _, cells in grid.rows).most_common(1)
            full = (filled(c) >= max(least, 0.7 * width) for _, c in grid.rows[:HEADER_ROWS])
            place = next((place for place, is_full in enumerate(full) if is_full), None)
            if width < least or place is None:
                continue
            line, cells = grid.rows[place]
            if number_in(cells[0]) is not None:
                raise _no_header(name, line)
            rows, above = grid.rows[place + 1 :], grid.rows[:place]
            return table_under(cells, rows, above, Columns({}), grid, name, layout)
    for grid in grids[:1]:
        grid.check_whole(name)
    raise SddmError(f"{name} holds no table; it needs columns of items, conditions and stimuli")


def _guess(table: Table, header: Header) -> dict[int, Use]:
    uses = {place: Use(what) for what, place in table.columns.at.items()}
    values = [[fold(c[place]) for _, c in header.rows] for place in range(len(header.names))]

    def free(test: re.Pattern[str] | None = None) -> list[int]:
        places = header.where(test.fullmatch if test else lambda _: True)
        return [p for p in places if p not in uses and any(values[p])]

    items = [place for pattern in _ITEM for place in free(pattern)]
    items += [p for p in free()[:1] if header.holds_numbers(p) or header.names[p] == "id"]
    uses |= dict.fromkeys(items[:1], Use.ITEM)
    has_versions = not items or len(set(values[items[0]])) < len(header.rows)
    uses |= dict.fromkeys(free(_CONTEXT)[:1] * (Use.VERB not in uses.values()), Use.CONTEXT)
    if not table.columns.at:
        uses |= _stimuli(header, free(), free(_REGION), has_versions, values)
    if Use.VERB in uses.values():
        others = (p for p in free() if role_in(header.names[p]) and header.holds_words(p))
        uses |= dict.fromkeys(others if Use.ROLE not in uses.values() else (), Use.GIVEN)
    if sentences := [place for place, use in uses.items() if use is Use.SENTENCE]:
        texts = [f" {' '.join(row)} " for row in zip(*(values[p] for p in sentences), strict=True)]
        for place in free(_TARGET):
            inside = sum(f" {w}" in text for w, text in zip(values[place], texts, strict=True) if w)
            if Use.TARGET not in uses.values() and 2 * inside > len(texts):
                uses[place] = Use.TARGET
    if Use.VERSION not in uses.values():
        named = [place for place in free(_CONDITION) if len(set(values[place])) <= MAX_CONDITIONS]
        others = (p for p in free() if p not in named + free(_OF_TRIALS) + free(_ASIDE))
        fewest = sorted(others, key=lambda place: len(set(values[place])))
        factors = _factors(values, items[:1], named, fewest) if has_versions else named[:1]
        uses |= dict.fromkeys(factors, Use.CONDITION)
    return uses


def _stimuli(
    header: Header, free: list[int], regions: list[int], has_versions: bool, values: list[list[str]]
) -> dict[int, Use]:
    """Where they are, in a table whose headers do not say so plainly."""
    texts = [p for p in free if not _ASIDE.fullmatch(header.names[p])]
    prose = [place for place in texts if header.mostly(place, lambda text: len(text.split()) > 2)]
    verbs = [place for place in header.named("verb")[:1] if place in free]
    if len(regions) > 1:
        return dict.fromkeys(regions, Use.SENTENCE)
    if prose and not verbs:
        is_wide = len(prose) > 1 and not has_versions
        return dict.fromkeys(prose, Use.VERSION) if is_wide else {prose[0]: Use.SENTENCE}
    if not verbs:
        return {}
    uses = {verbs[0]: Use.VERB} | dict.fromkeys(header.named("role")[:1], Use.ROLE)
    nouns = [place for place in texts if place not in {*uses, *prose} and header.holds_words(place)]
    if not has_versions:
        versions = [place for place in nouns if not role_in(header.names[place])]
        return uses | dict.fromkeys(versions, Use.VERSION)
    nouns.sort(key=lambda place: -len(set(values[place])))
    return uses | dict.fromkeys(nouns[:1], Use.NOUN)


def _factors(
    values: list[list[str]], items: list[int], named: list[int], others: list[int]
) -> list[int]:
    """Columns of few levels, for as long as each tells more of an item's rows apart."""

    def cells(places: list[int]) -> int:
        return len(set(zip(*(values[place] for place in places), strict=True)))

    factors = named[:1]
    for place in named[1:] + others:
        is_few = place in named or len(set(values[place])) <= min(8, len(values[place]) / 2)
        if is_few and cells([*items, *factors, place]) > 1.2 * cells([*items, *factors]):
            factors.append(place)
    return factors if items else factors[:1]
