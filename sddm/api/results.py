"""What the methods of a Model return."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa

from sddm.core.display import display
from sddm.evaluate.agreement import Agreement, Figures
from sddm.evaluate.records import item_table
from sddm.models.model import FitModel
from sddm.sheets.write import check_page, write_file
from sddm.study.alternatives import Alternatives
from sddm.study.cite import Citation
from sddm.study.filler_map import FillerMap
from sddm.study.findings import Findings
from sddm.study.match import Matches

if TYPE_CHECKING:
    from scipy.sparse import csr_array

__all__ = ["Alternatives", "Check", "Citation", "Evaluation", "FillerMap", "Matches", "Matrix"]


class Matrix(NamedTuple):
    """Weights with a row for each word and a column for each (link, word) pair, both sorted."""

    weights: "csr_array"
    rows: list[str]
    columns: list[tuple[str, str]]


@dataclass(frozen=True, repr=False)
class Evaluation(Figures):
    """Spearman's ρ over the covered items, with its p-value and 95% interval (`low`, `high`)."""

    _agreement: Agreement = field(kw_only=True, repr=False)
    _model: FitModel = field(kw_only=True, repr=False, compare=False)

    def __repr__(self) -> str:
        rho = f"no ρ: {self.reason}" if self.rho is None else f"ρ = {self.rho:.3f}"
        interval = "" if self.low is None else f" [{self.low:.2f}, {self.high:.2f}]"
        return f"<Evaluation: {rho}{interval}, on {self.covered:,} of {self.items:,} items>"

    def _repr_html_(self) -> str:
        figures = {name: getattr(self, name) for name in (one.name for one in fields(Figures))}
        return display(f"{self._agreement.ratings.name}, by {self._model.title}", [figures])

    def by(self, what: str) -> dict[str, Figures]:
        """The same figures within each "role", each "verb", or each value of any column."""
        return self._agreement.by(what)

    def table(self) -> pa.Table:
        """Each item with its rating, its fit, and the table's other columns."""
        return item_table(self._agreement)

    def report(self, file: str | os.PathLike[str], by: Iterable[str] = ()) -> None:
        """Write the figures, plots and largest disagreements as one HTML page."""
        from sddm.report.files import lone_page

        check_page(Path(file), filter(None, [self._agreement.ratings.table.path]))
        write_file(Path(file), lone_page(self._model, [self._agreement], several(by)))


class Check(Findings):
    """What `sddm check` finds."""

    def __repr__(self) -> str:
        return f"<Check of {self.table}: {self.verdict}>"

    def _repr_html_(self) -> str:
        flagged = [
            {"item": one.item, "why": "; ".join(one.reasons), "replacements": "; ".join(one.advice)}
            for one in self.flagged
        ]
        return display(
            f"{self.verdict} {self.basis}.",
            *([vars(one) | {"levels": None} for one in self.conditions], map(vars, self.contrasts)),
            *(flagged, [{"confound": one.reason} for one in self.confounds]),
            (vars(one) for one in self.raters if one.flagged),
        )

    def report(self, file: str | os.PathLike[str]) -> None:
        """Write the findings and their plots as one HTML page."""
        from sddm.report.check import findings_page

        check_page(Path(file), [])
        write_file(Path(file), findings_page(self))


def several(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
