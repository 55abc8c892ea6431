"""Fits worked out when a model was built, kept as a product of two tables of small integers.

    _factors/_settings.json   version, scale, count_weight, listed_weight, parts
    _factors/nouns.parquet    name ("knife-n"), bias, vector
    _factors/slots.parquet    name ("cut-v instrument"), bias, vector, fillers, listed (how many)
    _factors/counts.parquet   noun (its row), count: the fillers of one slot after another
    _factors/listed.parquet   likewise, the fillers that were listed as typical

fit = bias(slot) + bias(noun) + scale · vector(slot) · vector(noun)
      + count_weight · ln(1 + count) + listed_weight · ln(1 + listed)

Version 1 has no `listed` and no `parts`.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pyarrow as pa

from sddm.lexicon.words import is_verb
from sddm.models.parts import reading
from sddm.store.folder import Folder
from sddm.store.read import numbers

FOLDER = "_factors"
VERSION = 2


@dataclass(frozen=True)
class Side:
    rows: dict[str, int]
    biases: np.ndarray
    vectors: np.ndarray  # int8

    def numbers(self, names: Sequence[str]) -> np.ndarray:
        return np.array([self.rows[name] for name in names], np.intp)

    def extended(self, like: Mapping[str, str], roles: Collection[str]) -> "Side":
        """A name is a noun, or a verb and one of the roles."""
        rows, endings = dict(self.rows), [f" {role}" for role in roles]
        for word, other in like.items():
            for end in endings if is_verb(word) else [""]:
                if other + end in self.rows:
                    rows[word + end] = self.rows[other + end]
        return replace(self, rows=rows)


@dataclass(frozen=True)
class SparseCounts:
    """A sparse table of slots by nouns, laid out as SciPy's CSR is."""

    starts: np.ndarray
    nouns: np.ndarray
    counts: np.ndarray

    def add_to(
        self, table: np.ndarray, rows: np.ndarray, column_of: np.ndarray, weight: float
    ) -> None:
        """weight · ln(1 + count). `column_of` is each noun's column in the table, or -1."""
        starts, sizes = self.starts[rows], self.starts[rows + 1] - self.starts[rows]
        places = np.arange(sizes.sum()) + np.repeat(starts - sizes.cumsum() + sizes, sizes)
        cells = np.repeat(np.arange(len(rows)), sizes), column_of[self.nouns[places]]
        asked = cells[1] >= 0
        table[cells[0][asked], cells[1][asked]] += weight * np.log1p(self.counts[places[asked]])

    def of(self, row: int) -> dict[int, int]:
        own = slice(self.starts[row], self.starts[row + 1])
        return dict(zip(self.nouns[own].tolist(), self.counts[own].tolist(), strict=True))


@dataclass(frozen=True)
class Factors:
    slots: Side
    nouns: Side
    scale: float
    seen: SparseCounts | None = None
    count_weight: float = 0
    listed: SparseCounts | None = None
    listed_weight: float = 0
    # How many of the vectors' dimensions each source of evidence has, in order.
    parts: dict[str, int] = field(default_factory=dict)

    def table(self, slots: Sequence[str], nouns: Sequence[str]) -> np.ndarray:
        rows, columns = self.slots.numbers(slots), self.nouns.numbers(nouns)
        columns, order = np.unique(columns, return_inverse=True)  # two nouns may share a row
        left, right = self.slots.vectors[rows], self.nouns.vectors[columns]
        product = left.astype(np.float32) @ right.astype(np.float32).T
        table = np.multiply(product, self.scale, dtype=float)
        table += self.slots.biases[rows, None].astype(float)
        table += self.nouns.biases[columns].astype(float)

        column_of = self._column_of(columns)
        for counts, weight in ((self.seen, self.count_weight), (self.listed, self.listed_weight)):
            if counts:
                counts.add_to(table, rows, column_of, weight)
        return table.take(order, axis=1)

    def log_counts(self, slots: Sequence[str], nouns: Sequence[str]) -> np.ndarray:
        """ln(1 + count)."""
        columns, order = np.unique(self.nouns.numbers(nouns), return_inverse=True)
        table = np.zeros((len(slots), len(columns)))
        if self.seen:
            self.seen.add_to(table, self.slots.numbers(slots), self._column_of(columns), 1)
        return table[:, order]

    def _column_of(self, columns: np.ndarray) -> np.ndarray:
        column_of = np.full(len(self.nouns.rows), -1)
        column_of[columns] = np.arange(len(columns))
        return column_of

    def with_stand_ins(self, like: Mapping[str, str], roles: Collection[str] = ()) -> Self:
        """Each of these words, new or not, gets the rows of the one that it is like."""
        if not like:
            return self
        return replace(
            self, slots=self.slots.extended(like, roles), nouns=self.nouns.extended(like, ())
        )

    def terms(self, slot: str, noun: str) -> dict[str, float]:
        """One cell of `table`, as the terms that sum to it."""
        row, column = self.slots.rows[slot], self.nouns.rows[noun]
        terms = {"biases": float(self.slots.biases[row]) + float(self.nouns.biases[column])}
        products = self.scale * self.slots.vectors[row].astype(float) * self.nouns.vectors[column]
        start = 0
        for name, width in (self.parts or {"vectors": len(products)}).items():
            terms[name] = float(products[start : start + width].sum())
            start += width
        sparse = ("seen", self.seen, self.count_weight), ("listed", self.listed, self.listed_weight)
        for name, counts, weight in sparse:
            if counts:
                terms[name] = weight * float(np.log1p(counts.of(row).get(column, 0)))
        return terms

    @classmethod
    def read(cls, folder: Folder, part: str = FOLDER) -> Self:
        with reading(folder, part, VERSION) as settings:
            slots, nouns = (_read(folder, f"{part}/{name}") for name in ("slots", "nouns"))

            def counts(column: str, name: str) -> SparseCounts | None:
                if column not in slots:
                    return None
                cells = _read(folder, f"{part}/{name}")
                starts = np.concatenate([[0], numbers(slots[column]).cumsum()])
                return SparseCounts(starts, numbers(cells["noun"]), numbers(cells["count"]))

            return cls(
                *(_side(slots), _side(nouns), settings["scale"]),
                *(counts("fillers", "counts"), settings["count_weight"]),
                *(counts("listed", "listed"), settings.get("listed_weight", 0)),
                settings.get("parts", {}),
            )


def _read(folder: Folder, name: str) -> dict[str, pa.Array]:
    table = folder.read(f"{name}.parquet").combine_chunks()
    return {name: table[name].chunk(0) for name in table.column_names}


def _side(columns: dict[str, pa.Array]) -> Side:
    names = columns["name"].to_pylist()
    rows = dict(zip(names, range(len(names)), strict=True))
    return Side(rows, numbers(columns["bias"]), byte_rows(columns["vector"]))


def byte_rows(column: pa.Array) -> np.ndarray:
    """A column of binary values of one length, as a table of signed bytes."""
    size = len(column) * column.type.byte_width
    return np.frombuffer(column.buffers()[1], np.int8, size).reshape(len(column), -1)
