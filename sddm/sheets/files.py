"""A file as rows of cells, before anything is known of its columns."""

import csv
import io
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sddm.core.errors import SddmError
from sddm.core.files import ZIP, kind_of
from sddm.core.options import option
from sddm.sheets import grid as limits
from sddm.sheets.grid import (
    FORMULA,
    Grid,
    Row,
    comment_lines,
    up_to_stray,
    usual_width,
    without_empty,
)

_UNSPLIT = "\0"  # no text holds it
# Spaces come last, since any table with sentences in it splits at them.
_DELIMITERS = f"\t;,|{_UNSPLIT} "
_RECORDS = re.compile(r"\s*\[\s*\{\s*\"")
_GUARDED = re.compile(r"'\s*[=+\-@]")
_QUOTED = re.compile(r'\s*"((?:[^"]|"")*)"\s*')


@dataclass(frozen=True)
class HeldFile:
    """A file's bytes in memory, such as an upload's. Its name is only for messages."""

    name: str
    data: bytes = field(repr=False)

    def __str__(self) -> str:
        return self.name


def read_grids(
    source: str | os.PathLike[str] | HeldFile, sheet: str | None = None, encoding: str | None = None
) -> Iterator[Grid]:
    """Each sheet of a workbook, or a text file unsplit and split at each delimiter it holds."""
    if isinstance(source, HeldFile):
        path, data = Path(source.name), source.data
    elif (path := Path(source)).is_dir() or not path.exists():
        raise SddmError(f"{path} is a folder" if path.is_dir() else f"{path}: no such file")
    else:
        with path.open("rb") as file:
            data = file.read(limits.MAX_BYTES + 1)
    if len(data) > limits.MAX_BYTES:
        raise SddmError(f"{path} is over the limit of {limits.MAX_BYTES // 10**6} MB; split it")
    if kind_of(data) == ZIP:
        from sddm.sheets.workbook import sheet_grids  # openpyxl is slow to import

        return sheet_grids(path, data, sheet)
    return _text_grids(path, data, encoding)


def read_grid(path: Path) -> Grid:
    """The first sheet, or the lines split at the first delimiter that most of them hold.

    For lists whose columns are not known beforehand. Lines are never split at spaces.
    """
    for grid in read_grids(path):
        split = sum(len(cells) > 1 for _, cells in grid.rows)
        if grid.delimiter is None or (grid.delimiter != " " and 2 * split > len(grid.rows)):
            break
    grid.check_whole(str(path))
    return grid


def _text_grids(path: Path, data: bytes, encoding: str | None) -> Iterator[Grid]:
    from ftfy import guess_bytes

    try:
        text, encoding = (data.decode(encoding), encoding) if encoding else guess_bytes(data)
    except (LookupError, UnicodeError) as error:
        raise SddmError(f"{path} cannot be read ({error}); check {option('encoding')}") from error
    if "\0" in text:
        raise SddmError(f"{path} is neither xlsx nor text; save it as xlsx or CSV UTF-8")
    bom = text.startswith("\ufeff") or not encoding.lower().startswith("utf-8")
    text = text.removeprefix("\ufeff")
    if not text.strip():
        raise SddmError(f"{path} is empty")
    if _RECORDS.match(text):
        yield _records(path, text)
        return
    lines = io.StringIO(text, newline="").readlines()
    if len(lines) > limits.MAX_ROWS:
        raise SddmError(f"{path} is over the limit of {limits.MAX_ROWS:,} rows; split it")
    for delimiter in (one for one in _DELIMITERS if one in text or one == _UNSPLIT):
        comments = _comments(lines, delimiter) if "#" in text else set()
        kept = ["\n" if line in comments else own for line, own in enumerate(lines, 1)]
        rows, fault = _split(kept, delimiter)
        rows, stray = up_to_stray(rows) if delimiter != " " else (rows, None)
        if _GUARDED.search(text):
            rows = [(line, list(map(_unguarded, cells))) for line, cells in rows]
        shown = delimiter.strip(_UNSPLIT) or None
        yield Grid(without_empty(rows), shown, bom, None, stray or fault, sorted(comments), lines)


def _records(path: Path, text: str) -> Grid:
    """A JSON list of objects, as jsPsych saves. A row's line is its object's number."""
    try:
        records = json.loads(text)
        names = list(dict.fromkeys(name for record in records for name in record))
        values = [[record.get(name) for name in names] for record in records]
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise SddmError(f"{path} is not a sound JSON list of objects ({error})") from error
    rows = ([json.dumps(x) if isinstance(x, dict | list) else x for x in own] for own in values)
    return Grid([(0, names), *enumerate(rows, 1)])


def _comments(lines: list[str], delimiter: str) -> set[int]:
    """They are found before the text is parsed, since their quotation marks need not be paired."""
    rows, in_quotes = [], False
    for line, text in enumerate(lines, 1):
        if not in_quotes:
            rows.append((line, text.strip().split(delimiter)))
        in_quotes ^= text.count('"') % 2 == 1 and (in_quotes or not text.startswith("#"))
    return comment_lines(rows)


def _unguarded(cell: str) -> str:
    """Without the apostrophe by which a text file tells a spreadsheet that this is no formula."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _split(lines: list[str], delimiter: str) -> tuple[list[Row], str | None]:
    """The rows, and why they stop early if they do."""
    if delimiter == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    ends = [0]  # each row's last line
    try:
        for cells in reader:
            rows.append((ends[-1] + 1, cells))
            ends.append(reader.line_num)
    except csv.Error:
        return _split_typed(lines, delimiter)
    # Two stray quotation marks make one cell of all that lies between them. They show where the
    # lines that they join would each be a whole row.
    width = usual_width([row for row in rows[:1] + rows if row[1]])
    for place, ((line, cells), end) in enumerate(zip(rows, ends[1:], strict=True)):
        joined = end > line or (delimiter == "\t" and len(cells) < width)
        if joined and min(lines[at - 1].count(delimiter) for at in (line, end)) + 1 >= width:
            if delimiter == "\t":
                return _split_typed(lines, delimiter)
            return rows[: place + 1], (
                f'line {line}: a quotation mark (") is closed only on line {end}, which makes one '
                "row of several; remove it, or save a cell of several lines as xlsx"
            )
    return rows, None


def _split_typed(lines: list[str], delimiter: str) -> tuple[list[Row], str | None]:
    """Split a file whose quotes break CSV's rules, a line a row, so no quote swallows a row."""
    rows: list[Row] = []
    for line, text in enumerate(lines, 1):
        if len(text) > csv.field_size_limit():
            return rows, f"line {line}: over the limit of {csv.field_size_limit():,} characters"
        if delimiter in ("\t", _UNSPLIT):
            rows.append((line, list(map(_unquoted, text.rstrip("\r\n").split(delimiter)))))
        elif text.count('"') % 2:
            return rows, f'line {line}: a quotation mark (") is not closed; close or remove it'
        else:
            rows.append(
                (line, next(csv.reader([text], delimiter=delimiter, skipinitialspace=True)))
            )
    return rows, None


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell
