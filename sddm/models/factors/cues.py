"""What is known of a noun in an event, for the questions of `Gates`.

_context/nouns.parquet   for each noun of `_association`: `kinds`, a byte of percent for each of
                         KINDS, and whether it is a `reference` noun

Of the noun    fit: alone. seen: ln(1 + its count in the role). association: with the given nouns
               elsewhere: how much better it fits the best other role of the verb
               kind: ln of how far it is of the kinds of the role's best fillers
Of the role    breadth: the mean fit of the reference nouns
               expected: the association of the role's best fillers with the given nouns. Where
               that is high, as of *cow* with *farmer*, it explains the association of *barn*
               is_agent: 1 for the agent
Of the given   several: 1 for more than one. things: the share of them that are no beings
               given_fit: their mean fit alone, each in its own role
Of an agent and a patient
               swap_gain: their mean gain in fit from changing places
               worse: the lower of their fits. agent_as_patient: a fit
               by_thing: the agent is no being. on_being: the patient is one. thing_on_being: both
               abstract: the agent is a group, a time, an event, a feeling or an idea
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sddm.lexicon.roles import ROLES, event_role
from sddm.models.factors import context
from sddm.models.factors.scale import TOP
from sddm.models.factors.tables import Factors, byte_rows
from sddm.models.parts import reading
from sddm.models.slots import Slot, Table, factor_name
from sddm.store.folder import Folder

NOUNS = f"{context.FOLDER}/nouns.parquet"
_BEINGS, _ABSTRACT = ("person", "animal"), ("group", "time", "event", "feeling", "idea")
KINDS = (
    *(*_BEINGS, *_ABSTRACT, "message", "building", "place", "food", "drink", "plant", "clothing"),
    *("vehicle", "furniture", "container", "tool", "object", "substance", "body part"),
)
BEST_FILLERS = 50
_KIND_FLOOR = 0.02


class Filled(NamedTuple):
    """A role's best fillers among the reference nouns."""

    places: np.ndarray
    shares: np.ndarray
    kinds: np.ndarray  # in whole thousandths, so that no product depends on what else is asked
    breadth: float


class CueFinder:
    """What it says of a role comes from the stored factors, and is NaN for a role that has none."""

    def __init__(self, folder: Folder, factors: Factors, part: context.ContextPart) -> None:
        self._factors, self._part, self._rows = factors, part, part.pairs.nouns.rows
        with reading(folder, context.FOLDER, context.VERSION):
            table = folder.read(NOUNS).combine_chunks()
            self._kinds = byte_rows(table["kinds"].chunk(0))
            named = zip(self._rows, table["reference"].to_pylist(), strict=False)
            self._reference = [noun for noun, is_reference in named if is_reference]
        self._reference_rows = part.pairs.nouns.numbers(self._reference)
        self._filled: dict[str, Filled] = {}

    def __call__(
        self, slots: Sequence[Slot], nouns: Sequence[str], fits: np.ndarray, by_roles: Table
    ) -> dict[str, np.ndarray]:
        """All but `association`. Each broadcasts to the shape of `fits`."""
        slots = [s._replace(given=tuple(p for p in s.given if p[1] in self._rows)) for s in slots]
        kinds, given = self._kinds_of(nouns), [[noun for _, noun in slot.given] for slot in slots]
        things = [1 - _share(self._kinds_of(own), _BEINGS).mean() if own else 0 for own in given]
        return {
            "fit": fits.clip(0, TOP),
            "several": np.array([[len(own) > 1] for own in given], float),
            "things": np.array(things)[:, None],
            "given_fit": self._given_fits(slots)[:, None],
            "elsewhere": self._best_elsewhere(slots, nouns) - fits,
            **self._of_roles(slots, nouns, kinds),
            **self._of_pairs(slots, nouns, kinds, by_roles),
        }

    def _kinds_of(self, nouns: Sequence[str]) -> np.ndarray:
        """NaN for a noun that has none."""
        rows = np.array([self._rows.get(noun, -1) for noun in nouns], np.intp)
        kinds = self._kinds[rows].astype(float)
        kinds[(rows < 0) | ~kinds.any(axis=1)] = np.nan
        return kinds

    def _given_fits(self, slots: Sequence[Slot]) -> np.ndarray:
        asked = [
            (place, name, noun)
            for place, slot in enumerate(slots)
            for role, noun in slot.given
            if (name := f"{slot.verb} {role}") in self._factors.slots.rows
        ]
        if not asked:
            return np.full(len(slots), np.nan)
        places, names, nouns = zip(*asked, strict=True)
        fits, sizes = (
            self._factors.table(names, nouns).diagonal(),
            np.bincount(places, None, len(slots)),
        )
        return np.bincount(places, fits, len(slots)) / np.where(sizes > 0, sizes, np.nan)

    def _best_elsewhere(self, slots: Sequence[Slot], nouns: Sequence[str]) -> np.ndarray:
        factors, best = self._factors, np.full((len(slots), len(nouns)), np.nan)
        columns = [place for place, noun in enumerate(nouns) if noun in factors.nouns.rows]
        for role in ROLES:
            names = {
                place: name
                for place, slot in enumerate(slots)
                if (name := f"{slot.verb} {role}") in factors.slots.rows
                if name != factor_name(slot)
            }
            if names:
                cells = np.ix_(list(names), columns)
                fits = factors.table(list(names.values()), [nouns[c] for c in columns])
                best[cells] = np.fmax(best[cells], fits)
        return best

    def _of_roles(
        self, slots: Sequence[Slot], nouns: Sequence[str], kinds: np.ndarray
    ) -> dict[str, np.ndarray]:
        factors, names = self._factors, list(map(factor_name, slots))
        breadth, expected = np.full((2, len(slots), 1), np.nan)
        kind, seen = np.full((2, len(slots), len(nouns)), np.nan)
        if rows := [row for row, name in enumerate(names) if name in factors.slots.rows]:
            stored = [names[row] for row in rows]
            places, shares, usual_kinds, breadth[rows, 0] = map(
                np.array, zip(*self._fillers(stored), strict=True)
            )
            distinct, of_place = np.unique(places, return_inverse=True)
            best = [self._reference[place] for place in distinct]
            near = self._part.association([slots[row] for row in rows], best)
            near = np.nan_to_num(np.take_along_axis(near, of_place.reshape(places.shape), 1))
            expected[rows, 0] = np.log((shares * np.exp(near)).sum(axis=1))
            kind[rows] = np.log(_KIND_FLOOR + usual_kinds @ kinds.T / 100_000)
            columns = [place for place, noun in enumerate(nouns) if noun in factors.nouns.rows]
            seen[np.ix_(rows, columns)] = factors.log_counts(stored, [nouns[c] for c in columns])
        return {"breadth": breadth, "expected": expected, "kind": kind, "seen": seen}

    def _fillers(self, names: Sequence[str]) -> list[Filled]:
        if new := sorted(set(names) - self._filled.keys()):
            size = min(BEST_FILLERS, len(self._reference))
            for name, fits in zip(new, self._factors.table(new, self._reference), strict=True):
                places = np.sort(np.argpartition(fits, -size)[-size:])
                odds = np.exp(fits[places])
                flatter = np.sqrt(odds) / np.sqrt(odds).sum()
                kinds = np.rint(10 * flatter @ self._kinds[self._reference_rows[places]])
                self._filled[name] = Filled(places, odds / odds.sum(), kinds, fits.mean())
        return [self._filled[name] for name in names]

    def _of_pairs(
        self, slots: Sequence[Slot], nouns: Sequence[str], kinds: np.ndarray, by_roles: Table
    ) -> dict[str, np.ndarray]:
        roles = [event_role(slot.role, slot.verb) for slot in slots]
        others = [
            dict(slot.given).get(context.RIVALS.get(role, ""), "")
            for slot, role in zip(slots, roles, strict=True)
        ]
        is_agent = np.array([[role == "agent"] for role in roles])
        other_kinds = self._kinds_of(others)

        def shares(of: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
            """The agent's and the patient's."""
            noun, other = _share(kinds, of), _share(other_kinds, of)[:, None]
            return np.where(is_agent, noun, other), np.where(is_agent, other, noun)

        agent, patient = shares(_BEINGS)
        ways = context.both_ways(self._factors, slots, nouns, by_roles)
        return {
            "swap_gain": ways.gain,
            "worse": np.minimum(ways.noun, ways.other),
            "agent_as_patient": np.where(is_agent, ways.noun_swapped, ways.other_swapped),
            "is_agent": is_agent * 1.0,
            "abstract": shares(_ABSTRACT)[0],
            "by_thing": np.nan_to_num(1 - agent),
            "on_being": patient,
            "thing_on_being": np.nan_to_num((1 - agent) * patient),
        }


def _share(kinds: np.ndarray, of: Sequence[str]) -> np.ndarray:
    return kinds[:, [KINDS.index(kind) for kind in of]].sum(axis=1) / 100
