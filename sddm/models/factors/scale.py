"""From a fit to the mean rating that people would give, from 1 to 7, with an 80% interval.

_ratings/_settings.json   version, and a `Curve` for each of alone, in_context and sentence.
                          A role may have its own, such as instrument_in_context
"""

from dataclasses import dataclass

import numpy as np

from sddm.lexicon.roles import ROLES
from sddm.models.parts import reading
from sddm.store.folder import Folder

FOLDER = "_ratings"
VERSION = 1
KINDS = "alone", "in_context", "sentence"
TOP = 10  # of the scale of fits


@dataclass(frozen=True)
class Curve:
    """The rating and the ends of its interval at each of some fits, with straight lines between."""

    fits: list[float]
    ratings: list[float]
    lows: list[float]
    highs: list[float]

    def __call__(self, fits: np.ndarray | float) -> np.ndarray:
        """A row for each of the three."""
        lines = self.ratings, self.lows, self.highs
        return np.array([np.interp(fits, self.fits, line) for line in lines]).round(2)


def read_curves(folder: Folder, part: str = FOLDER) -> dict[str, Curve]:
    with reading(folder, part, VERSION) as settings:
        of_roles = [kind for role in ROLES if (kind := kind_in_context(role)) in settings]
        return {kind: Curve(**settings[kind]) for kind in [*KINDS, *of_roles]}


def kind_in_context(role: str) -> str:
    return f"{role}_in_context"
