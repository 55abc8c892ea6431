"""What a study needs of us with no model."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa

from sddm.api.files import File, check_output
from sddm.api.results import several
from sddm.api.tables import Tell
from sddm.sheets.extended import Extended
from sddm.sheets.layout import Layout
from sddm.sheets.table import Table
from sddm.study.lists import make_lists
from sddm.study.revise import Change
from sddm.study.revise import revise as revise_table


def lists(
    table: Any,
    item: str,
    condition: str | Iterable[str],
    *,
    fillers: Any = None,
    seed: int = 1,
    output: File | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    tell: Tell | None = None,
) -> pa.Table:
    """Latin-square lists of the table's rows, unless they are written to `output`."""
    check_output(output, table, fillers)
    layout = Layout(sheet=sheet, encoding=encoding)
    made, notes, summary = make_lists(table, layout, item, several(condition), fillers, seed)
    return _deliver(made, output, notes, summary, tell)


def revise(
    table: Any,
    item: str,
    condition: str | Iterable[str],
    replace: Iterable[Change] = (),
    *,
    wide: bool = False,
    output: File | None = None,
    tell: Tell | None = None,
    **layout: Any,
) -> pa.Table:
    """The table with each (item, old, new) noun replaced, unless it is written to `output`.

    A `wide` table is given a row for each item in each condition.
    """
    check_output(output, table)
    made, notes = revise_table(table, Layout.of(layout), item, several(condition), replace, wide)
    return _deliver(made, output, notes, f"{len(made.rows):,} rows", tell)


def _deliver(
    made: Table, output: File | None, notes: list[str], summary: str, tell: Tell | None
) -> pa.Table:
    if output is not None:
        Extended(made, {}, ()).write(Path(output))
    if tell:
        tell([*notes, f"wrote {output}: " * (str(output) != "-") + summary])
    for note in () if tell else notes:
        warnings.warn(note, stacklevel=3)
    return made.to_arrow() if output is None else None
