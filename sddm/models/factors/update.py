"""How a corpus's counts move the fits of the model that it is joined to.

    _base/                  that model, whole, so that an upgrade of it changes nothing here
    _update/_settings.json  version, and the fields of `Trust`
    _update/words.parquet   word, like, zipf, common: the corpus's words that the base lacks, each
                            with one that it has, and those that the corpus makes common
    _update/verbs.parquet   excess: for each of the corpus's verbs, the share of its uses that is
                            beyond its rate in the base's corpus

The base says how often to expect a noun in a role, E, and the corpus how often it was there, O:

    E = fillings of the role · p(noun),  where p(noun) ∝ uses · exp(steepness · base's fit)
    fit = base's fit + weight · ln((O + prior) / (E + prior / like))
    like = (O + prior) / (E + prior), of the commonest other nouns, each counted at
           exp(sharpness · (cosine − 1))

The base has read general text already, so the weight goes from `usual_weight` to `field_weight`
with the square of the verb's excess. An instrument has `instrument_share` of that weight, since
*with* also brings in a field's materials.

A noun's uses are in that role of any verb, with a part of its frequency for the rest. With little
text on the role, O and E are near 0, and the base's fit stands. With little on the noun, it moves
as those like it do. A move levels off towards `floor` or `ceiling`. A word that the base lacks is
drawn to the fit of the corpus alone, and is halfway there at `half_uses`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sddm.models.factors.combined import Combined, nearness
from sddm.models.parts import reading
from sddm.models.slots import Slot, Table
from sddm.models.tensor.counts import CorpusCounts
from sddm.models.tensor.evidence import Evidence
from sddm.models.tensor.weights import Tensor

FOLDER, VERSION = "_update", 1
WORDS, VERBS = f"{FOLDER}/words.parquet", f"{FOLDER}/verbs.parquet"
_COMMONEST = 2_000  # of the corpus's nouns. A role's fillings are shared out among these


@dataclass(frozen=True)
class Trust:
    usual_weight: float
    field_weight: float
    prior: float
    steepness: float
    sharpness: float
    by_frequency: float
    floor: float
    ceiling: float
    half_uses: float
    # In two nouns' association: their weight as nearby words, and ln(1 + their count as a pair).
    nearby_weight: float
    paired_weight: float
    instrument_share: float = 1


class NewWord(NamedTuple):
    like: str  # itself, if the base has it
    zipf: float
    common: bool


class Update:
    """One for a tensor with a base, through its `shared`."""

    def __init__(self, tensor: Tensor) -> None:
        self._tensor, folder = tensor, tensor.store.folder
        with reading(folder, FOLDER, VERSION) as settings:
            self.trust = Trust(**settings["trust"])
            rows = folder.read(WORDS).to_pylist()
            self.words = {row.pop("word"): NewWord(**row) for row in rows}
            excess = folder.read(VERBS)["excess"].to_pylist()
        self.stand_ins = {word: new.like for word, new in self.words.items() if new.like != word}
        self._corpus, self._evidence = tensor.shared(CorpusCounts), tensor.shared(Evidence)
        self.excess = dict(zip(self._corpus.verbs, excess, strict=True))
        self._commonest = np.argsort(-self._corpus.noun_counts, kind="stable")[:_COMMONEST]

    def __call__(self, base: Table, slots: Sequence[Slot], nouns: Sequence[str]) -> np.ndarray:
        """The base's table, moved, and drawn to the corpus's own where it has only a stand-in."""
        fits, frequency = self._moved(base, slots, nouns), self._corpus.frequency
        verbs = [slot.verb for slot in slots]
        shares = np.maximum.outer(*(list(map(self._own_share, words)) for words in (verbs, nouns)))
        shares[np.isnan(fits)] = 1
        shares *= np.outer([v in frequency for v in verbs], [n in frequency for n in nouns])
        rows, columns = (np.flatnonzero(shares.any(axis=axis)).tolist() for axis in (1, 0))
        if rows:
            asked = [slots[row]._replace(given=()) for row in rows], [nouns[c] for c in columns]
            own, cells = self._tensor.shared(Combined).table(*asked), np.ix_(rows, columns)
            drawn = np.nan_to_num(fits[cells]) * (1 - shares[cells]) + shares[cells] * own
            fits[cells] = np.where(np.isnan(own) | (shares[cells] == 0), fits[cells], drawn)
        return fits

    def _own_share(self, word: str) -> float:
        uses = self._corpus.frequency[word] if word in self.stand_ins else 0
        return uses / (uses + self.trust.half_uses)

    def _moved(self, base: Table, slots: Sequence[Slot], nouns: Sequence[str]) -> np.ndarray:
        fits, numbers, trust = base(slots, nouns), self._numbers(nouns), self.trust
        self._evidence.counts.fetch(slot.verb for slot in slots)
        seen = [self._evidence.fillers(slot) for slot in slots]
        rows = np.flatnonzero([len(tally.nouns) for tally in seen])
        columns = np.flatnonzero(numbers >= 0)
        if not (len(rows) and len(columns)):
            return fits
        cells, numbers, common = np.ix_(rows, columns), numbers[columns], self._commonest
        asked, own = [slots[int(row)] for row in rows], self._tensor.shared(Combined)
        of_common = base(asked, [self._corpus.nouns[n] for n in common])
        uses = [self._uses(own.uses(slot), np.append(common, numbers)) for slot in asked]
        odds = uses * np.exp(trust.steepness * np.hstack([of_common, fits[cells]]))
        odds, expected = np.nan_to_num(odds[:, : len(common)]), odds[:, len(common) :]
        counts = np.array([seen[row].at(common) for row in rows])
        rates = counts.sum(axis=1, keepdims=True) / odds.sum(axis=1, keepdims=True).clip(1e-9)
        like, vectors = np.empty(expected.shape), own.noun_vectors
        for part in np.array_split(np.arange(len(numbers)), 1 + len(numbers) // _COMMONEST):
            near = nearness(vectors[common], vectors[numbers[part]], trust.sharpness)
            near *= (common[:, None] != numbers[part]) / np.exp(trust.sharpness)
            like[:, part] = (counts @ near + trust.prior) / (rates * odds @ near + trust.prior)
        observed = np.array([seen[row].at(numbers) for row in rows])
        ratio = (observed + trust.prior) / (rates * expected + trust.prior / like)
        excess = np.square([[self.excess[slot.verb]] for slot in asked])
        shift = np.interp(excess, (0, 1), (trust.usual_weight, trust.field_weight)) * np.log(ratio)
        shift[[slot.role == "instrument" for slot in asked]] *= trust.instrument_share
        room = np.where(shift > 0, trust.ceiling - fits[cells], fits[cells] - trust.floor).clip(1)
        fits[cells] += room * np.tanh(shift / room)
        return fits

    def _uses(self, in_role: np.ndarray, nouns: np.ndarray) -> np.ndarray:
        by_chance = self._corpus.by_chance(in_role, nouns)
        return in_role[nouns] + self.trust.by_frequency * by_chance + self.trust.prior

    def association(self, slots: Sequence[Slot], nouns: Sequence[str]) -> np.ndarray:
        """What the corpus adds to the base's: the mean over each slot's given nouns."""
        evidence, numbers, trust = self._evidence, self._numbers(nouns), self.trust
        for words in (evidence.nearby, evidence.pairs):
            words.fetch(noun for slot in slots for _, noun in slot.given)
        table = np.zeros((len(slots), len(nouns)))
        for row, slot in zip(table, slots, strict=True):
            for role, noun in slot.given:
                nearby = trust.nearby_weight * evidence.nearby.tally(noun).at(numbers)
                paired = np.log1p(evidence.partners(slot, role, noun).at(numbers))
                row += (nearby + trust.paired_weight * paired) / len(slot.given)
        return table

    def log_counts(self, slots: Sequence[Slot], nouns: Sequence[str]) -> np.ndarray:
        """ln(1 + how often the corpus had the noun in the role)."""
        numbers = self._numbers(nouns)
        return np.log1p([self._evidence.fillers(slot).at(numbers) for slot in slots])

    def _numbers(self, nouns: Sequence[str]) -> np.ndarray:
        """-1 for a noun that the corpus lacks."""
        return np.array([self._corpus.noun_number.get(noun, -1) for noun in nouns], np.intp)
