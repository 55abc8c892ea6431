"""Tables too large to hold, as sums of products, and those as two tables of bytes."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.utils.extmath import randomized_svd

from sddm.models.factors.tables import Side

SAMPLED_COLUMNS = 3_000
_COLUMNS_AT_ONCE = 1_024


class Product(NamedTuple):
    """`left @ right.T`, in a table's rows from `start` on. Its other rows are 0."""

    left: np.ndarray
    right: np.ndarray
    start: int = 0

    @property
    def rows(self) -> slice:
        return slice(self.start, self.start + len(self.left))

    def scaled(self, weights: np.ndarray) -> "Product":
        """By a weight for each row of the table."""
        return self._replace(left=self.left * weights[self.rows, None].astype(np.float32))


Table = Sequence[Product]  # their sum


def cells(table: Table, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    values = np.zeros(len(rows))
    for left, right, start in table:
        own = (rows >= start) & (rows < start + len(left))
        values[own] += np.einsum("ij,ij->i", left[rows[own] - start], right[columns[own]])
    return values


def factorise(
    columns: Callable[[np.ndarray], np.ndarray], chances: np.ndarray, dimensions: int
) -> Product:
    """A table that is given some columns at a time. Its rows' vectors come from a sample."""

    def blocks(numbers: np.ndarray) -> list[np.ndarray]:
        return np.array_split(numbers, -(-len(numbers) // _COLUMNS_AT_ONCE))

    size = min(SAMPLED_COLUMNS, len(chances))
    drawn = np.random.default_rng(0).choice(len(chances), size, False, chances / chances.sum())
    sample = np.hstack([columns(block) for block in blocks(drawn)])
    basis = randomized_svd(sample, dimensions, n_iter=1, random_state=0)[0]
    return Product(
        basis, np.vstack([columns(b).T @ basis for b in blocks(np.arange(len(chances)))])
    )


class Reduced(NamedTuple):
    row_biases: np.ndarray
    column_biases: np.ndarray
    left: np.ndarray
    right: np.ndarray


def reduce(table: Table, rows: np.ndarray, columns: np.ndarray, dimensions: int) -> Reduced:
    """By a randomised SVD. `rows` and `columns` say how much each one matters."""
    rows, columns = ((care / care.mean()).astype(np.float32)[:, None] for care in (rows, columns))
    parts = _merged(table)

    def times(matrix: np.ndarray) -> np.ndarray:
        result = np.zeros((len(rows), matrix.shape[1]), np.float32)
        for part in parts:
            result[part.rows] += part.left @ (part.right.T @ matrix)
        return result

    def transposed_times(matrix: np.ndarray) -> np.ndarray:
        return np.asarray(sum(part.right @ (part.left.T @ matrix[part.rows]) for part in parts))

    row_biases = times(columns**2 / (columns**2).sum())
    parts.append(Product(-row_biases, np.ones_like(columns)))
    column_biases = transposed_times(rows**2 / (rows**2).sum())
    parts.append(Product(np.ones_like(rows), -column_biases))

    right = np.random.default_rng(0).standard_normal(
        (len(columns), dimensions * 5 // 4), np.float32
    )
    for _ in range(2):
        basis = _orthonormal(rows * times(columns * _orthonormal(right)))
        right = columns * transposed_times(rows * basis)
    turn = np.linalg.eigh(right.T @ right)[1][:, ::-1][:, :dimensions]
    left, right = basis @ turn / rows, right @ turn / columns
    # Rounding costs least where both sides spread alike.
    balance = np.sqrt(right.std(axis=0).clip(1e-12) / left.std(axis=0).clip(1e-12))
    return Reduced(row_biases.ravel(), column_biases.ravel(), left * balance, right / balance)


def _merged(table: Table) -> list[Product]:
    """Products of the same rows and the same right side cost no more than one."""
    sums: dict[tuple[int, int, int], Product] = {}
    for part in table:
        key = id(part.right), part.start, len(part.left)
        sums[key] = part._replace(left=sums[key].left + part.left) if key in sums else part
    return list(sums.values())


def _orthonormal(matrix: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(np.float64(matrix.T @ matrix))
    kept = values > 1e-6 * values[-1]
    return matrix @ np.float32(vectors[:, kept] / np.sqrt(values[kept]))


def in_bytes(
    parts: Mapping[str, Reduced], rows: Sequence[str], columns: Sequence[str], least_step: float = 0
) -> tuple[Side, Side, float]:
    """Their sum's two sides, and its scale.

    With one step for all dimensions, the late ones take few values, and the file compresses. A
    coarse step loses less than the dimensions that it makes room for would.
    """
    left, right = (np.hstack([part[side] for part in parts.values()]) for side in (2, 3))
    step = max(float(max(np.abs(left).max(), np.abs(right).max())) / 127, least_step)

    def side(names: Sequence[str], number: int, vectors: np.ndarray) -> Side:
        biases = np.sum([part[number] for part in parts.values()], axis=0)
        places = {name: place for place, name in enumerate(names)}
        return Side(places, biases, np.rint(vectors / step).astype(np.int8))

    return side(rows, 0, left), side(columns, 1, right), step**2
