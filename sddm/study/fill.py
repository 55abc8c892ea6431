"""Matches for a whole table, with no word used twice."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from operator import eq
from typing import Any

from sddm.core.errors import SddmError
from sddm.core.events import Stimulus
from sddm.core.options import option
from sddm.lexicon.typed import is_frame
from sddm.models.tensor_model import TensorModel
from sddm.scoring.stimuli import score_stimuli
from sddm.scoring.table import Scored, check_layout, score_table
from sddm.sheets.body import lines_in_words
from sddm.sheets.columns import Header
from sddm.sheets.extended import Extended
from sddm.sheets.find import read_table
from sddm.sheets.grid import Cell, Row, number_in, text_of, word_of
from sddm.sheets.layout import Layout
from sddm.sheets.table import Table
from sddm.sheets.write import unused_names
from sddm.study.choice import Found, Gap, Place, choose
from sddm.study.match import Criteria
from sddm.study.rewording import completed, in_place_of
from sddm.study.rows import critical_event, lemmas_in

MAX_MATCHES = 2000  # `english` has about 6,000 ordinary nouns that are not rare
_NO_ITEM = re.compile("fill|practi[cs]e|distract")
_DESIGN = re.compile(
    r"(item|list|set|block|group|version|session|exp|experiment|cond|condition|factor|voice|frame)"
    r"s? ?(id|no|nr|number|\d)?"
)
MEASURE = re.compile(
    r"\b(ratings?|score|response|answer|judge?ment|cloze|freq\w*|zipf|length|rt|surprisal|"
    r"used|weakest|reason|matched|match)\b"
)
_NUMERAL = re.compile(r"[<>~+−-]?[.,]?\d[\d.,/e+%-]*( ?\(.*\)| ?ms| ?%)?\Z")


@dataclass(frozen=True)
class Filled:
    extended: Extended
    notes: list[str]
    summary: str


def match_table(
    model: TensorModel,
    source: Any,
    layout: Layout,
    criteria: Criteria,
    item: str | None = None,
    fill: tuple[str, str] | None = None,
) -> Filled:
    """Find a match for every row or, given the column of items, for every empty noun.

    `fill` is a column and a condition: an item with no row in that condition gains one.
    """
    if fill and not item:
        raise SddmError(
            f"{option('fill')} needs {option('item')}, the column that says which rows are one item"
        )
    check_layout(model, layout)
    given = read_table(source, layout, rated=False)
    table, stimuli, open_rows = _without_blanks(given)
    scored = score_table(model, table, layout)
    notes, places = [*scored.notes, *scored.faults[:10]], _places(scored, stimuli, open_rows)
    frames = (row for row, one in stimuli.items() if is_frame(one.text, may_stop_early=True))
    if several := [table.rows[row][0] for row in frames]:
        notes.append(f"{table.name}: passed over {lines_in_words(several)}, with several blanks")
    copies: set[int] = set()
    if item and fill:
        table, origins, copies = _with_condition(table, item, *fill, notes)
        places = [places[origin] for origin in origins]
    gaps = _gaps(table, places, item, copies)
    if fill:
        levels = [level.casefold() for level in table.column(fill[0])]
        gaps = [
            own
            for gap in gaps
            if (own := {r: gap[r] for r in gap if levels[r] == fill[1].casefold()})
        ]
    elif item and any(len({one.stimulus for one in gap.values()}) < len(gap) for gap in gaps):
        notes.append(
            f"an item's rows that are alike got one word; {option('fill')} fills one condition"
        )
    if not gaps:
        raise SddmError(
            f"{table.name} has no empty noun to fill; leave a blank where a word is needed, add a "
            f"condition with {option('fill')}, or leave out {option('item')} to match every row"
        )
    if len(gaps) > MAX_MATCHES:
        raise SddmError(f"{table.name} needs {len(gaps):,} words; the limit is {MAX_MATCHES:,}")

    chosen = choose(model, gaps, criteria, lemmas_in(scored))
    table = _with_words(table, chosen, copies, table.place(item)) if item else given
    table, earlier = _earlier(table)
    found = [chosen.get(row, before) for row, before in enumerate(earlier)]
    words = sum(chosen[min(gap)].match is not None for gap in gaps)
    summary = f"found {words:,} of {len(gaps):,} {criteria.want} nouns"
    if copies:
        summary += f", for {len(copies):,} new rows"
    names = unused_names(Found._fields, table.header)
    if noted := sum(one.match_note is not None for one in chosen.values()):
        summary += f"; the column {names['match_note']} has a remark on {noted:,} of the rows"
    columns = dict(zip(names.values(), zip(*found, strict=True), strict=True))
    return Filled(
        Extended(table, columns, [names["match_fit"], names["match_zipf"]]), notes, summary
    )


def _places(
    scored: Scored, stimuli: dict[int, Stimulus], open_rows: Collection[int]
) -> list[Place]:
    again = score_stimuli(scored.model, [stimuli[row] for row in open_rows], False)
    results = dict(enumerate(scored.results)) | dict(zip(open_rows, again, strict=True))
    events = {row: critical_event(stimuli[row], result) for row, result in results.items()}
    return [
        Place(stimuli[r], one, None if r in open_rows else one.noun) for r, one in events.items()
    ]


def _noun_place(table: Table) -> int:
    place = table.columns.at.get("target" if table.has_sentences else "noun")
    if place is None:
        raise SddmError(f"name the column of the words to replace with {option('target_column')}")
    return place


def measure_columns(table: Table) -> set[int]:
    """The columns that may say something of a row's own word: any numbers but the design's."""
    read = {*table.columns.at.values(), *table.columns.given.values(), *table.columns.later_regions}
    header = Header(table.header, table.rows, table.layout)
    return {
        place
        for place, name in enumerate(header.names)
        if place not in read and not _DESIGN.fullmatch(name)
        if text_of(table.header[place]) not in Found._fields
        if MEASURE.search(name) or any(_NUMERAL.match(text_of(row[place])) for _, row in table.rows)
    }


def _with_condition(
    table: Table, item: str, column: str, condition: str, notes: list[str]
) -> tuple[Table, list[int], set[int]]:
    """Each item that lacks the condition gains a copy of its first condition's rows.

    Also gives the row that each row came from, and which are copies.
    """
    place, items = table.place(column), table.place(item)
    if place in (items, _noun_place(table)):
        raise SddmError(f"{option('fill')} needs the column of conditions, not of items or nouns")
    measures = measure_columns(table) - {place, items}
    if measures:
        names = ", ".join(f'"{text_of(table.header[at])}"' for at in sorted(measures))
        notes.append(f"{table.name}: left {names} empty in new rows, as measures of the old word")
    levels = [name.casefold() for name in table.column(column)]
    by_item, passed = defaultdict(list), []
    for row, (name, level) in enumerate(zip(table.column(item), levels, strict=True)):
        if level == condition.casefold() or (
            table.stimuli[row].target and name and level and not _NO_ITEM.match(level)
        ):
            by_item[name.casefold()].append(row)
        else:
            passed.append(table.rows[row][0])
    if passed:
        why = "fillers, practice, or with no item, condition or noun"
        notes.append(f"{table.name}: did not copy {lines_in_words(passed)}, {why}")
    after = {
        own[-1]: [row for row in own if levels[row] == levels[own[0]]]
        for name, own in by_item.items()
        if all(levels[row] != condition.casefold() for row in own)
    }
    rows: list[Row] = []
    origins, copies = [], set()
    for row, own in enumerate(table.rows):
        rows.append(own)
        origins.append(row)
        for origin in after.get(row, ()):
            line, cells = table.rows[origin]
            copy: list[Cell] = [None if at in measures else cell for at, cell in enumerate(cells)]
            copy[place] = condition
            copies.add(len(rows))
            rows.append((line, copy))
            origins.append(origin)
    return replace(table, rows=rows, frame=None), origins, copies


def _without_blanks(table: Table) -> tuple[Table, dict[int, Stimulus], set[int]]:
    """Frames get their rows' words. Gives too the stimuli, and which have a stand-in for a word."""
    rows, stimuli, open_rows = list(table.rows), dict(enumerate(table.stimuli)), set()
    for row, stimulus in enumerate(table.stimuli):
        if whole := completed(stimulus.text, stimulus.target):
            stimuli[row] = replace(stimulus, text=whole[0], target=whole[1])
            if stimulus.target:
                rows[row] = rows[row][0], _in_frame(table, rows[row][1], stimulus.target)
            else:
                open_rows.add(row)
    return (
        (table if rows == table.rows else replace(table, rows=rows, frame=None)),
        stimuli,
        open_rows,
    )


def _in_frame(table: Table, cells: list[Cell], noun: str) -> list[Cell]:
    """Of a sentence in regions, the blank is in one, or else the last is unfinished."""
    cells, regions = list(cells), (table.columns.at["sentence"], *table.columns.later_regions)
    blank = (p for p in regions if is_frame(text_of(cells[p]), may_stop_early=True))
    place = next(blank, next(p for p in reversed(regions) if text_of(cells[p])))
    cells[place] = (completed(text_of(cells[place]), noun) or [cells[place]])[0]
    return cells


def _gaps(table: Table, places: list[Place], column: str | None, copies: set[int]) -> list[Gap]:
    """Rows that ask the same get the same word, as do those of an item that replace the same.

    An empty noun is matched to that of the likest row of its item.
    """
    gaps: dict[object, Gap] = defaultdict(dict)
    if column is None:
        for row, place in enumerate(places):
            gaps[place.event, place.partner][row] = place
        return list(gaps.values())
    names, filled = [name.casefold() for name in table.column(column)], defaultdict(list)
    for row, name in enumerate(names):
        if name and places[row].partner and row not in copies:
            filled[name].append(row)
    for row, (name, place, (_, cells)) in enumerate(zip(names, places, table.rows, strict=True)):
        if row not in copies:
            if place.partner or (table.has_sentences and place.partner is not None):
                continue
            alike = {other: sum(map(eq, cells, table.rows[other][1])) for other in filled[name]}
            if alike:
                place = place._replace(partner=places[max(alike, key=alike.__getitem__)].partner)
        gaps[name or row, (place.partner or "").casefold()][row] = place
    return list(gaps.values())


def _with_words(table: Table, chosen: dict[int, Found], copies: set[int], items: int) -> Table:
    """A copied row has its new word wherever it had the old one, and a frame in its blank."""
    at, rows = table.columns.at, list(table.rows)
    kept = {items, at.get("verb"), *table.columns.given.values()}
    for row, found in chosen.items():
        line, cells = rows[row]
        if row in copies and found.matched_to:
            old = found.matched_to
            cells = [
                c if p in kept else in_place_of(c, old, found.match) for p, c in enumerate(cells)
            ]
        elif table.has_sentences and found.match:
            cells = _in_frame(table, cells, found.match)
        word = at.get("target" if table.has_sentences else "noun")
        rows[row] = line, [found.match if p == word else cell for p, cell in enumerate(cells)]
    return replace(table, rows=rows, frame=None)


def _earlier(table: Table) -> tuple[Table, list[Found]]:
    """A table that was matched before keeps one set of our columns."""
    names = list(map(text_of, table.header))
    if not {*Found._fields} <= {*names}:
        return table, [Found()] * len(table.rows)
    places = list(map(names.index, Found._fields))
    reads: list[Any] = [word_of, number_in, number_in, word_of, word_of, word_of]
    found = [
        Found(*(read(text_of(cells[p])) or None for read, p in zip(reads, places, strict=True)))
        for _, cells in table.rows
    ]
    return table.without(places), found
