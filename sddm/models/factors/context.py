"""How an event's other nouns move a fit, from a table worked out when the model was built.

    _context/_settings.json   version, and the `Gates`; in version 1, a `ContextEffect`
    _association/             factors of nouns by nouns: how well the second goes with the first

Names and pronouns are not in that table. They move no fit, and theirs is not moved.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sddm.lexicon.roles import event_role
from sddm.models.factors.gates import Gates
from sddm.models.factors.scale import TOP
from sddm.models.factors.tables import Factors
from sddm.models.parts import reading
from sddm.models.slots import Slot, Table, factor_name
from sddm.store.folder import Folder

FOLDER, ASSOCIATION = "_context", "_association"
VERSION = 2
# Of two nouns, the one whose role comes earlier is the row of the association table.
_ORDER = {"agent": 0, "patient": 1}
# The keys of the fields of a ContextEffect, in their order.
STORED_KEYS = "neutral spread fall rise shut ajar expected upright swapped sink".split()  # noqa: SIM905
RIVALS = {"agent": "patient", "patient": "agent"}


class BothWays(NamedTuple):
    """The fits of an agent and a patient, as they stand and in each other's places."""

    noun: np.ndarray
    noun_swapped: np.ndarray
    other: np.ndarray  # the given one
    other_swapped: np.ndarray

    @property
    def gain(self) -> np.ndarray:
        return ((self.noun_swapped - self.noun) + (self.other_swapped - self.other)) / 2


def both_ways(
    factors: Factors, slots: Sequence[Slot], nouns: Sequence[str], fits: Table | None = None
) -> BothWays:
    """NaN unless the slot is one of the two and the other is given.

    `fits` may stand in for the factors' table.
    """
    asked = []
    for place, slot in enumerate(slots):
        rival = RIVALS.get(event_role(slot.role, slot.verb), "")
        other = dict(slot.given).get(rival)
        if other not in factors.nouns.rows:
            continue
        both = [Slot(slot.verb, (), role) for role in (RIVALS[rival], rival)]
        if all(factor_name(one) in factors.slots.rows for one in both):
            asked.append((place, *both, other))
    fits = fits or (lambda some, words: factors.table(list(map(factor_name, some)), words))
    of_nouns, of_others = (np.full((2, len(slots), size), np.nan) for size in (len(nouns), 1))
    if asked:
        places, own, rivals, others = zip(*asked, strict=True)
        every = {noun: place for place, noun in enumerate(dict.fromkeys([*nouns, *others]))}
        tables = np.array([fits(some, list(every)) for some in (own, rivals)])
        of_nouns[:, places] = tables[:, :, [every[noun] for noun in nouns]]
        of_others[::-1, places, 0] = tables[:, range(len(others)), [every[n] for n in others]]
    return BothWays(*of_nouns, *of_others)


def leads(given_role: str, role: str) -> bool:
    return _ORDER.get(given_role, 2) <= _ORDER.get(role, 2)


@dataclass(frozen=True)
class ContextEffect:
    """Association draws a fit towards one end of the scale.

    pull = x / (1 + |x|), where x = (association − neutral − slope · fit) / spread
    below 0:  fit + fall · pull · fit
    above 0:  fit + rise · pull · (TOP − fit) · share
    `share` goes from 0 to 1 as the fit goes from `no_rise_below` to `full_rise_above`: a wrench
    goes with a mechanic, but that does not make it something to eat.

    A meal goes with a chef, but not as the one who cooks. So as the gain from a reversal goes from
    `no_reversal_below` to `full_reversal_above`, the rise is lost, and then the share
    `reversal_penalty` of what is left.
    """

    neutral: float
    spread: float
    fall: float
    rise: float
    no_rise_below: float
    full_rise_above: float
    slope: float
    no_reversal_below: float
    full_reversal_above: float
    reversal_penalty: float

    def __call__(self, fits: np.ndarray, association: np.ndarray, gains: np.ndarray) -> np.ndarray:
        """Where the association is NaN, the fit stays as it is. Gains may be NaN too."""
        within = fits.clip(0, TOP)
        excess = np.nan_to_num((association - self.neutral - self.slope * within) / self.spread)
        pull = excess / (1 + np.abs(excess))
        reversal = np.interp(gains, (self.no_reversal_below, self.full_reversal_above), (0, 1))
        reversal[np.isnan(reversal + association)] = 0
        low, high = self.no_rise_below, self.full_rise_above
        share = ((within - low) / (high - low)).clip(0, 1) * (1 - reversal)
        room = np.where(pull < 0, self.fall * within, self.rise * (TOP - within) * share)
        pulled = fits + pull * room
        return pulled - self.reversal_penalty * reversal * pulled.clip(0, TOP)


@dataclass(frozen=True)
class ContextPart:
    pairs: Factors
    effect: Gates | ContextEffect

    @classmethod
    def read(cls, folder: Folder) -> "ContextPart":
        with reading(folder, FOLDER, VERSION) as settings:
            effect = (
                ContextEffect(*(float(settings["pull"][key]) for key in STORED_KEYS))
                if settings["version"] == 1
                else Gates(settings["weights"], settings["usual"])
            )
        return cls(Factors.read(folder, ASSOCIATION), effect)

    def association(self, slots: Sequence[Slot], nouns: Sequence[str]) -> np.ndarray:
        """The mean over each slot's given nouns; NaN where none of them says anything."""
        known = self.pairs.nouns.rows
        columns = [place for place, noun in enumerate(nouns) if noun in known]
        targets = [nouns[place] for place in columns]
        column_of = {noun: column for column, noun in enumerate(targets)}
        asked = [
            (place, noun, leads(role, event_role(slot.role, slot.verb)))
            for place, slot in enumerate(slots)
            for role, noun in slot.given
            if noun in known
        ]
        rows: dict[tuple[str, bool], np.ndarray] = {}
        for is_row in (True, False):
            given = sorted({noun for _, noun, first in asked if first == is_row})
            if given:
                both = self.pairs.table(*((given, targets) if is_row else (targets, given)))
                keys = ((noun, is_row) for noun in given)
                rows |= dict(zip(keys, both if is_row else both.T, strict=True))

        sums, sizes = np.zeros((2, len(slots), len(targets)))
        for place, noun, is_row in asked:
            # That a noun goes with itself says nothing of the event.
            counts = np.arange(len(targets)) != column_of.get(noun, -1)
            sums[place] += rows[noun, is_row] * counts
            sizes[place] += counts
        table = np.full((len(slots), len(nouns)), np.nan)
        table[:, columns] = sums / np.where(sizes > 0, sizes, np.nan)
        return table
