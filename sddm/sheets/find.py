"""Finding the table in a file or in memory."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from sddm.core.errors import SddmError
from sddm.core.options import option
from sddm.lexicon.roles import ROLE_NAMES, ROLES, named_role, parse_role
from sddm.sheets.body import check_commas, same_text, survey_lines, table_under
from sddm.sheets.columns import SAMPLE_ROWS, Header, MissingColumn, fold
from sddm.sheets.content import without_header
from sddm.sheets.exports import as_answers
from sddm.sheets.files import HeldFile, read_grids
from sddm.sheets.frames import as_arrow
from sddm.sheets.grid import Cell, FrameRow, Grid, Row, filled, text_of, usual_width
from sddm.sheets.layout import Columns, Layout
from sddm.sheets.rating_columns import columns_of
from sddm.sheets.table import Table

HEADER_ROWS = 100  # how far down a header is looked for
_PROSE = {"the", "an", "was", "is", "his", "her", "this", "that", "each", "every"}
_FOR_EVENTS = ("verb_column", "noun_column", "role_column", "role", "target", "given", "rates")


def read_table(source: Any, layout: Layout, *, rated: bool, name: str | None = None) -> Table:
    """Read stimuli or, if `rated`, ratings, from a file's path or a table in memory."""
    layout = _checked(layout)
    if isinstance(source, str | os.PathLike | HeldFile):
        name = name or str(source)
        table = replace(
            _among(_grids(source, name, layout), name, layout, rated), path=_path(source)
        )
    else:
        table = _in_memory(source, layout)
        columns = columns_of(Header(table.header, table.rows, layout), rated)
        table = replace(table, columns=columns)
    if not table.has_sentences:
        return table
    for keyword in (keyword for keyword in _FOR_EVENTS if getattr(layout, keyword)):
        raise SddmError(
            f"{table.name} is read as sentences, to which {option(keyword)} does not apply; "
            f"name each one's critical word with {option('target_column')}"
        )
    regions = tuple(map(table.place, layout.later_regions))
    named = {what: layout.column(what) for what in ("position", "context")}
    more = {what: table.place(name) for what, name in named.items() if name}
    if {*more.values()} & {*table.columns.at.values(), *regions}:
        raise SddmError(f"{table.name}: the {' and '.join(more)} must have a column to itself")
    columns = replace(table.columns, at=table.columns.at | more, later_regions=regions)
    return check_commas(replace(table, columns=columns))


def read_headed(source: Any, layout: Layout, heads: Callable[[Header], object], what: str) -> Table:
    """A table of any columns, under the first row that `heads` takes for its header."""
    if not isinstance(source, str | os.PathLike | HeldFile):
        return _in_memory(source, layout)
    name = str(source)
    for grid in (grid for grid in _grids(source, name, layout) if grid.delimiter != " "):
        for place, (_, cells) in enumerate(grid.rows[:HEADER_ROWS]):
            if heads(Header(cells, [], layout)):
                rows, above = grid.rows[place + 1 :], grid.rows[:place]
                table = table_under(cells, rows, above, Columns({}), grid, name, layout)
                return replace(table, path=_path(source))
    raise MissingColumn(f"{name} has no header with {what}")


def _path(source: str | os.PathLike[str] | HeldFile) -> Path | None:
    return None if isinstance(source, HeldFile) else Path(source)


def _grids(source: str | os.PathLike[str] | HeldFile, name: str, layout: Layout) -> Iterator[Grid]:
    grids = read_grids(source, layout.sheet, layout.encoding)
    return (as_answers(grid, name, layout) for grid in grids)


def _checked(layout: Layout) -> Layout:
    def meaning(role: str) -> str:
        return named_role(parse_role(role) or role)

    if layout.rates and parse_role(layout.rates) not in ROLES:
        raise SddmError(f'{option("rates")} takes one of {ROLE_NAMES}, not "{layout.rates}"')
    if layout.target and (
        layout.role_column or meaning(layout.role or layout.target) != meaning(layout.target)
    ):
        raise SddmError(
            f"{option('target')} gives every row its role; "
            f"drop {option('role')} and {option('role_column')}"
        )
    if layout.target and any(meaning(role) == meaning(layout.target) for role, _ in layout.given):
        raise SddmError(f"the {layout.target} is what is scored, so it cannot be given too")
    if layout.position_column and not layout.target_column:
        raise SddmError(f"{option('position_column')} needs {option('target_column')}")
    if (layout.target_column or layout.context_column) and not layout.sentence_column:
        return replace(layout, sentence_column="sentence")
    return layout


def _in_memory(data: Any, layout: Layout) -> Table:
    frame = as_arrow(data)
    cells = zip(*(column.to_pylist() for column in frame.columns), strict=True)
    rows = [(number, list(row)) for number, row in enumerate(cells, 1)]
    if hasattr(data, "iloc"):
        rows = [(FrameRow(n, label), row) for (n, row), label in zip(rows, data.index, strict=True)]
    return Table(
        "the table", frame.column_names, rows, Columns({}), layout, Grid(rows), frame=frame
    )


def _among(readings: Iterator[Grid], name: str, layout: Layout, rated: bool) -> Table:
    """A file has several readings. The first with a header for events, or else any, holds it."""
    grids: list[Grid] = []
    refusals: list[SddmError] = []
    tables: list[Table] = []
    for grid in readings:
        grids.append(grid)
        if grid.delimiter == " " and refusals:
            break
        if table := _under_header(grid, name, layout, rated, refusals):
            tables.append(table)
            if not grid.sheet:
                break
    table = min(tables, key=lambda table: table.has_sentences, default=None)
    if refusals and (table is None or table.has_sentences):
        raise refusals[0]
    table = table or without_header([grid for grid in grids if grid.rows], name, layout, rated)
    if not (table.grid.sheet and sum(bool(grid.rows) for grid in grids) > 1):
        return table
    note = f'{name}: read the sheet "{table.grid.sheet}"; choose another with {option("sheet")}'
    return replace(table, notes=(note, *table.notes))


def _under_header(
    grid: Grid, name: str, layout: Layout, rated: bool, refusals: list[SddmError]
) -> Table | None:
    for place, (line, cells) in enumerate(grid.rows[:HEADER_ROWS]):
        header = Header(cells, grid.rows[place + 1 : place + 1 + SAMPLE_ROWS], layout)
        if not _is_header(header, grid):
            continue
        rows, above = grid.rows[place + 1 :], grid.rows[:place]
        # A comma in every sentence also makes each row one cell too long.
        in_text = grid.delimiter in tuple("\t " if header.has_sentences else "\t ,;|")
        if in_text and _has_row_names(cells, rows):
            header = Header(["", *cells], rows, layout)
        try:
            columns = columns_of(header, rated)
        except SddmError as error:
            # Under rows as wide as itself, it is a header only if it names the nouns too.
            if header.is_named("noun") or all(filled(row) < filled(cells) for _, row in above):
                refusals.append(error.at(f"{name}, line {line}"))
            continue
        # A title such as "Ratings, verb, noun" is followed by the real header.
        under = Header(rows[0][1] if rows and not survey_lines(rows) else cells, [], layout)
        is_title = under.is_named("verb") and under.is_named("noun")
        if same_text(under.cells, cells) or not is_title:
            return table_under(header.cells, rows, above, columns, grid, name, layout)
    return None


def _is_header(header: Header, grid: Grid) -> bool:
    cells, rows = header.cells, header.rows
    is_uneven = rows and usual_width(rows) - len(cells) not in (0, 1)
    is_prose = _PROSE.intersection(header.names) or text_of(cells[-1]).endswith((".", "!"))
    if grid.delimiter == " " and (is_uneven or is_prose):
        return False  # a title such as "verb and noun ratings", or a sentence
    if not header.has_sentences:
        return header.has_verbs and filled(cells) > 1
    if not header.is_named("sentence") or (
        grid.delimiter and fold(cells[-1]) == "sentence" and is_prose
    ):
        return False
    if grid.delimiter == " ":  # only sentences in quotation marks survive that
        return any(" " in cell for _, row in rows for cell in row)
    # A file of one column is not split, whatever its sentences hold.
    return not grid.delimiter or len(cells) > 1


def _has_row_names(header: list[Cell], rows: list[Row]) -> bool:
    """R's write.table gives the row names a column, but no header."""
    if not rows or any(len(cells) != len(header) + 1 for _, cells in rows):
        return False
    names, last = [cells[0] for _, cells in rows], [cells[-1].strip() for _, cells in rows]
    # An unquoted decimal comma also makes each row one cell too long.
    is_decimal = all(map(str.isdecimal, last)) and not all(map(str.isdecimal, names))
    return any(last) and len(set(names)) == len(names) and not is_decimal
