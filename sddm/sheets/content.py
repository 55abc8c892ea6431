"""Which column holds what, in a file that has no header with the usual names."""

import re
from collections.abc import Callable
from dataclasses import replace

from sddm.core.errors import SddmError
from sddm.core.options import option
from sddm.lexicon.roles import parse_role
from sddm.lexicon.words import is_verb
from sddm.sheets.body import table_under
from sddm.sheets.columns import SAMPLE_ROWS, Header, fold
from sddm.sheets.grid import MISSING, Cell, Grid, Row, filled, number_in, text_of, usual_width
from sddm.sheets.layout import Columns, Layout
from sddm.sheets.rating_columns import columns_of
from sddm.sheets.table import Table

_PROSE = re.compile(r"(?i)\b(the|an?) \w|[a-z][.?!]\W?\Z|\A([^\d\s]+ ){3}\D+\Z")
_DELIMITER = re.compile(r"\t|[,;](?![ \"”’]|\d{3}\b|$)|\d,|\"[,;]\"")


def without_header(grids: list[Grid], name: str, layout: Layout, rated: bool) -> Table:
    for grid in grids:
        if not (grid.delimiter or rated or layout.verb_column) and _lists_sentences(grid, layout):
            return _table(grid, Columns({"sentence": 0}), name, layout, rated)
    if not layout.verb_column:
        grids = [grid for grid in grids if grid.delimiter != " " or not _is_prose(grid)]
    if layout.sentence_column:
        split = [grid for grid in grids if _parts_sentences(grid)]
    else:  # two words on a line are not enough to call it a table
        split = [g for g in grids if g.delimiter != " " and usual_width(g.rows) > 2] or grids
    for grid in split:
        if columns := _by_content(grid.rows, layout, rated):
            return _table(grid, columns, name, layout, rated)
    for grid in split:
        if (width := usual_width(grid.rows)) > 1 or layout.sentence_column or _is_prose(grid):
            grid.check_whole(name)
            place = next(i for i, (_, cells) in enumerate(grid.rows) if len(cells) >= width)
            return _headed_at(grid, place, name, layout, rated)
    for grid in grids[:1]:
        grid.check_whole(name)
    raise SddmError(
        f"{name} holds no table with verbs and nouns; "
        f"if it holds sentences, say so with {option('sentence_column', 1)}"
    )


def _by_content(rows: list[Row], layout: Layout, rated: bool) -> Columns | None:
    """The columns that the options number, and the rest by what they hold, verb before noun."""
    width = usual_width(rows)
    table = [list(map(text_of, cells)) for _, cells in rows[:SAMPLE_ROWS] if len(cells) == width]
    needed = ["sentence"] if layout.sentence_column else ["verb", "noun"]
    at: dict[str, int] = {}
    for what in (*needed, "role", "target", *["rating", "participant"] * rated):
        if layout.column(what):
            number = layout.number(what)
            if number is None or not 0 <= number < width or number in at.values():
                return None
            at[what] = number

    def mostly(test: Callable[[str], object]) -> list[int]:
        return [
            place
            for place in range(width)
            if place not in at.values()
            and 2 * sum(bool(test(row[place])) for row in table) > len(table)
        ]

    numbers = mostly(lambda text: number_in(text) is not None)
    if len(numbers) > 1 and numbers[0] == 0:
        del numbers[0]  # row numbers
    if rated and "rating" not in at:
        if len(numbers) != 1:
            return None
        at["rating"] = numbers[0]
    if "verb" in needed and (roles := mostly(parse_role)):
        at.setdefault("role", roles[-1])
    words = mostly(lambda text: text and number_in(text) is None)
    unplaced = [what for what in needed if what not in at]
    if unplaced and len(words) != len(unplaced):
        return None
    if len(words) == 2 and words[1] in mostly(is_verb):
        words.reverse()
    return Columns(at | dict(zip(unplaced, words, strict=False)))


def _table(grid: Grid, columns: Columns, name: str, layout: Layout, rated: bool) -> Table:
    last, least = max(columns.at.values()), min(2, len(columns.at))
    full = (i for i, (_, c) in enumerate(grid.rows) if len(c) > last and filled(c) >= least)
    start = next(full, 0)
    rows, title = grid.rows[start:], grid.rows[:start]
    if _is_header(rows[0][1], rows[1:2], columns):
        if layout.verb_column and layout.noun_column and "role" in columns.at:
            layout = replace(layout, role_column=str(columns.at["role"] + 1))
        return _headed_at(grid, start, name, layout, rated)
    names = {place: what for what, place in columns.at.items()}
    # In the results of Ibex, which has comments, each kind of trial has its own width.
    width = max(len(cells) for _, cells in rows) if grid.comments else usual_width(rows)
    header = [names.get(place, "") for place in range(width)]
    try:
        Header(header, rows, layout).check_words(columns)
    except SddmError as error:
        raise error.at(name) from None
    return replace(table_under(header, rows, title, columns, grid, name, layout), headed=False)


def _headed_at(grid: Grid, place: int, name: str, layout: Layout, rated: bool) -> Table:
    """The table under a header that lacks the usual names, so options must number them."""
    (line, cells), rows = grid.rows[place], grid.rows[place + 1 :]
    try:
        columns = columns_of(Header(cells, rows, layout), rated)
    except SddmError as error:
        raise error.at(f"{name}, line {line}") from None
    return table_under(cells, rows, grid.rows[:place], columns, grid, name, layout)


def _is_prose(grid: Grid) -> bool:
    """Most lines have an article, a stop or four words, as "cut instrument knife" has not."""
    lines = [" ".join(map(text_of, cells)) for _, cells in grid.rows[:SAMPLE_ROWS]]
    return 2 * sum(bool(_PROSE.search(line)) for line in lines) >= len(lines)


def _lists_sentences(grid: Grid, layout: Layout) -> bool:
    """It is one column of prose, in which a space follows each comma, and it has no name."""
    texts = [text_of(cells[0]) for _, cells in grid.rows[:SAMPLE_ROWS]]
    is_alone = all(filled(cells) == 1 for _, cells in grid.rows)
    is_split = 2 * sum(bool(_DELIMITER.search(text)) for text in texts) > len(texts)
    is_headed = layout.sentence_column or all(
        map(_is_name, ([part] for part in texts[0].split(",")))
    )
    return is_alone and _is_prose(grid) and not (is_split or is_headed)


def _parts_sentences(grid: Grid) -> bool:
    """With no header to go by, commas part columns only in even rows, beside a number."""
    if grid.delimiter in (None, "\t"):
        return True
    even = grid.comments or len({len(cells) for _, cells in grid.rows}) == 1
    numbered = any(number_in(cell) is not None for cell in grid.rows[-1][1])
    return grid.delimiter != " " and bool(even) and (numbered or _is_name(grid.rows[0][1]))


def _is_name(cells: list[Cell]) -> bool:
    return all(re.fullmatch(r"(\w+( \w+)?)?", text_of(cell)) for cell in cells)


def _is_header(first: list[Cell], following: list[Row], columns: Columns) -> bool:
    """Whether the first row has a name where rows have a sentence, a role or a number."""
    at = columns.at
    if "sentence" in at:
        return _is_name([first[at["sentence"]]])
    if "role" in at:
        has_role = parse_role(text_of(first[at["role"]]))
        return not has_role and all(number_in(cell) is None for cell in first)
    return fold(first[at["noun"]]) == "noun" or any(
        text_of(top).lower() not in MISSING
        and number_in(top) is None
        and number_in(below) is not None
        for _, cells in following
        for top, below in zip(first, cells, strict=False)
    )
