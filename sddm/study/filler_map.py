"""A role's best fillers, laid out so that those that are alike are near."""

from dataclasses import dataclass

import numpy as np

from sddm.core.errors import SddmError
from sddm.core.events import Given
from sddm.models.tensor_model import TensorModel
from sddm.scoring.fillers import list_fillers
from sddm.study.nouns import similarities

MAX_FILLERS = 500
_ROUNDS = 100


@dataclass(frozen=True)
class MappedFiller:
    noun: str
    fit: float
    count: int | None
    x: float  # from 0 to 1, as is y. Only distances mean anything
    y: float


@dataclass(frozen=True)
class FillerMap:
    fillers: list[MappedFiller]  # best first
    read_as: str
    notes: list[str]


def filler_map(model: TensorModel, verb: str, role: str, n: int, given: Given) -> FillerMap:
    if n > MAX_FILLERS:
        raise SddmError(f"a map has at most {MAX_FILLERS} fillers, not {n:,}")
    ranked = list_fillers(model, verb, role, n, given, "fit")
    nouns = [noun for noun, _ in ranked]
    points = on_a_plane(similarities(model.tensor, nouns, nouns)).tolist()
    rows = zip(ranked, ranked.counts, points, strict=True)
    fillers = [MappedFiller(*pair, count, *point) for pair, count, point in rows]
    read_as, *notes = map(str, ranked.notes)
    return FillerMap(fillers, read_as, notes)


def on_a_plane(cosines: np.ndarray) -> np.ndarray:
    """Multidimensional scaling into the unit square: classical, and then by Guttman's transform.

    It keeps the ranks of the distances, since nearly all cosines of sparse vectors are alike.
    Importing scikit-learn's takes several times as long as the whole map.
    """
    if (size := len(cosines)) < 2:
        return np.full((size, 2), 0.5)
    apart = -np.round(cosines + cosines.T, 5)
    wanted = np.sqrt(np.searchsorted(np.sort(apart, axis=None), apart) / size**2)
    np.fill_diagonal(wanted, 0)
    centring = np.eye(size) - 1 / size
    values, vectors = np.linalg.eigh(-0.5 * centring @ wanted**2 @ centring)
    points = vectors[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(0))
    for _ in range(_ROUNDS):
        distances = np.linalg.norm(points[:, None] - points, axis=2)
        ratios = np.divide(wanted, distances, out=np.zeros_like(wanted), where=distances > 1e-9)
        points = (np.diag(ratios.sum(axis=1)) - ratios) @ points / size
    points *= np.where(points[0] > 0, -1, 1)  # an eigenvector's sign is arbitrary
    middle = (points.max(axis=0) + points.min(axis=0)) / 2
    return np.round(0.5 + (points - middle) / (np.ptp(points, axis=0).max() or 1), 4)
