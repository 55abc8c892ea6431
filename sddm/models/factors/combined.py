"""The best scorer of a corpus alone: its counts and its vectors together, from 0 to 10.

    _combined/_settings.json    version, the weights, and the `ContextEffect`
    _combined/vectors.parquet   for each noun and then each verb: vector (bytes), usual, and how
                                often it had each of the named roles, under any verb

fit = Σ weight · feature, with weights of their own for instruments and locations
    count     ln(1 + how often the noun filled the role)
    patient   by how much the same is higher for the noun as the verb's patient, if it is
    role      ln((O + 1) / (E + 1)) for the noun in this role of any verb, where that is below 0
    smoothed  ln of the role's nearness to the noun, over any role's. See `scorers/smoothed.py`
    dense     the noun's cosine with the role's fillers, in the half of the vectors from roles
    rival     the same with the agents, for a patient, and else with the patients
    nearby    the weight of the verb and the noun for sharing sentences
    topic     their cosine in the half of the vectors that comes from shared sentences

A given noun's association with the noun is likewise a sum of `nearby`, `topic`, and
    paired    ln(1 + how often the two had these roles under one verb)
"""

from collections.abc import Collection, Sequence

import numpy as np

from sddm.core.events import Given
from sddm.lexicon.roles import ROLES, named_role
from sddm.models.factors import scale
from sddm.models.factors.context import RIVALS, ContextEffect
from sddm.models.parts import reading
from sddm.models.slots import BY_PREPOSITION_ONLY, Question, Slot
from sddm.models.tensor.counts import CountScorer
from sddm.models.tensor.evidence import Evidence, Tally
from sddm.models.tensor.scorer import SLOTS_AT_ONCE, by_slot
from sddm.models.tensor.weights import Tensor
from sddm.store.read import numbers

FOLDER, VERSION = "_combined", 1
VECTORS = f"{FOLDER}/vectors.parquet"
UNIT = 127  # the length of half a vector. Products of bytes are exact, whatever else is asked
_RIVALS = RIVALS | dict.fromkeys(BY_PREPOSITION_ONLY, "patient")
_CELLS_AT_ONCE = 4_000_000

Features = dict[str, np.ndarray]


def nearness(left: np.ndarray, right: np.ndarray, sharpness: float) -> np.ndarray:
    products = left.astype(np.float32) @ right.astype(np.float32).T
    near = np.multiply(products, sharpness / (2 * UNIT**2), dtype=float)
    return np.exp(near, out=near)


class Combined(CountScorer):
    uses_context = True
    reference_size = 1_000
    scale_part = scale.FOLDER

    def __init__(self, tensor: Tensor) -> None:
        super().__init__(tensor)
        folder, self.evidence = tensor.store.folder, tensor.shared(Evidence)
        with reading(folder, FOLDER, VERSION) as settings:
            self.weights: dict[str, dict[str, float]] = settings["weights"]
            self.effect = ContextEffect(**settings["effect"])
            self.smoothing: dict[str, float] = settings["smoothing"]
            table = folder.read(VECTORS).combine_chunks()
            column = table["vector"].chunk(0)
            data = np.frombuffer(column.buffers()[1], np.int8, len(table) * column.type.byte_width)
            vectors = data.reshape(len(table), -1)
            self.usual = numbers(table["usual"].chunk(0))  # a noun's nearness to any filler
            self._uses = {r: numbers(table[r].chunk(0))[: len(self.corpus.nouns)] for r in ROLES}
        self.noun_vectors, verbs = np.split(vectors, [len(self.corpus.nouns)])
        self.verb_vectors = verbs.astype(np.float32)
        self._topic = slice(vectors.shape[1] // 2, None)
        self._verb_number = {verb: place for place, verb in enumerate(self.corpus.verbs)}
        self._nearest: dict[str, list[str]] = {}

    def fits(self, questions: Sequence[Question]) -> np.ndarray:
        """A slot at a time, as a table would hold every slot's fit with every other's nouns."""
        values = np.full(len(questions), np.nan)
        for batch in by_slot(questions, SLOTS_AT_ONCE):
            self._fetch(batch)
            for slot, places in batch.items():
                values[places] = self.table([slot], [questions[p].noun for p in places])[0]
        return values

    def table(self, slots: Sequence[Slot], nouns: Sequence[str]) -> np.ndarray:
        self._fetch(slots)
        columns = self.corpus.numbers(nouns)
        bare = {slot: row for row, slot in enumerate({s._replace(given=()): 0 for s in slots})}
        table = np.sum(list(self._terms(list(bare), columns).values()), axis=0)
        table = table[[bare[slot._replace(given=())] for slot in slots]]
        if not any(slot.given for slot in slots):
            return table
        found, weights = self.in_context(slots, columns), self.weights["context"]
        association = np.sum([weights[name] * found[name] for name in found], axis=0)
        return self.effect(table, association, np.full(table.shape, np.nan))

    def alone(self, slots: Sequence[Slot], nouns: np.ndarray) -> Features:
        verbs = self.verb_vectors[[self._verb_number[slot.verb] for slot in slots]]
        shares = [self._shares(slot) for slot in slots]
        counts, as_patient = (
            np.log1p([self.evidence.fillers(slot).at(nouns) for slot in some])
            for some in (slots, [self.tensor.links.slot(s.verb, "patient") for s in slots])
        )
        return {
            "count": counts,
            "patient": (as_patient - counts).clip(0),
            "role": np.array([self._aptness(slot, nouns) for slot in slots]),
            "smoothed": self._smoothed(shares, nouns),
            "dense": self._dense(shares, nouns),
            "rival": self._dense([self._rival_shares(slot) for slot in slots], nouns),
            "nearby": np.array([self.evidence.nearby.tally(s.verb).at(nouns) for s in slots]),
            "topic": self._cosines(verbs, nouns),
        }

    def in_context(self, slots: Sequence[Slot], nouns: np.ndarray) -> Features:
        """Means over the given nouns; NaN where none of them says anything."""
        sums, sizes = np.zeros((3, len(slots), len(nouns))), np.zeros((len(slots), len(nouns)))
        has_topic = self.noun_vectors[nouns, self._topic].any(axis=1)
        asked = [(row, *pair) for row, s in enumerate(slots) for pair in self._usable(s.given)]
        given = self.corpus.numbers([noun for _, _, noun in asked])
        topics = self._cosines(self.noun_vectors[given], nouns)
        for (row, role, noun), number, topic in zip(asked, given, topics, strict=True):
            counts = has_topic & (nouns != number)  # that a noun goes with itself says nothing
            paired = np.log1p(self.evidence.partners(slots[row], role, noun).at(nouns))
            sums[:, row] += counts * [topic, self.evidence.nearby.tally(noun).at(nouns), paired]
            sizes[row] += counts
        means = sums / np.where(sizes > 0, sizes, np.nan)
        return dict(zip(("topic", "nearby", "paired"), means, strict=True))

    def unused_context(self, slots: Collection[Slot]) -> dict[Slot, Given]:
        return {s: tuple(p for p in s.given if p not in self._usable(s.given)) for s in slots}

    def is_estimate(self, slot: Slot) -> bool:
        return not len(self.evidence.fillers(slot).nouns)

    def terms(self, question: Question) -> dict[str, float]:
        slot, noun = question
        found = self._terms([slot], self.corpus.numbers([noun]))
        own = {name: float(values[0, 0]) for name, values in found.items()}
        terms = {"constant": own["constant"], "seen": own["count"]}
        terms["corpus"] = own["smoothed"] + own["dense"] + own["rival"]
        terms["role"] = own["role"] + own["patient"]
        terms["nearby"] = own["nearby"] + own["topic"]
        if slot.given:
            terms["given"] = float(self.table([slot], [noun])[0, 0]) - sum(terms.values())
        return terms

    def _terms(self, slots: Sequence[Slot], nouns: np.ndarray) -> Features:
        found = {"constant": np.ones((len(slots), len(nouns))), **self.alone(slots, nouns)}
        kinds = [
            "circumstances" if s.role in BY_PREPOSITION_ONLY else "participants" for s in slots
        ]
        return {
            name: np.array([[self.weights[kind][name]] for kind in kinds]) * values
            for name, values in found.items()
        }

    def uses(self, slot: Slot) -> np.ndarray:
        """How often each noun had the slot's role under any verb. For a label, its frequency."""
        return self._uses.get(named_role(slot.role), self.corpus.noun_counts)

    def _aptness(self, slot: Slot, nouns: np.ndarray) -> np.ndarray:
        uses = self.uses(slot)
        return np.log((uses[nouns] + 1) / (self.corpus.by_chance(uses, nouns) + 1)).clip(max=0)

    def _dense(self, shares: Sequence[Tally], nouns: np.ndarray) -> np.ndarray:
        by_roles = self.noun_vectors[:, : self._topic.start]
        sums = np.array([share.values @ by_roles[share.nouns] for share in shares])
        lengths = UNIT * np.linalg.norm(sums, axis=1, keepdims=True)
        return sums @ by_roles[nouns].T.astype(float) / np.where(lengths > 0, lengths, 1)

    def _rival_shares(self, slot: Slot) -> Tally:
        if rival := _RIVALS.get(named_role(slot.role)):
            return self._shares(self.tensor.links.slot(slot.verb, rival))
        return Tally(np.zeros(0, np.intp), np.zeros(0))

    def _smoothed(self, shares: Sequence[Tally], nouns: np.ndarray) -> np.ndarray:
        fillers = np.unique(np.concatenate([share.nouns for share in shares]))
        mix = np.zeros((len(shares), len(fillers)))
        for row, share in zip(mix, shares, strict=True):
            row[fillers.searchsorted(share.nouns)] = share.values
        vectors, sharpness = self.noun_vectors[fillers], self.smoothing["sharpness"]
        parts = np.array_split(nouns, 1 + len(nouns) * len(fillers) // _CELLS_AT_ONCE)
        near = np.hstack([mix @ nearness(vectors, self.noun_vectors[p], sharpness) for p in parts])
        totals = mix.sum(axis=1, keepdims=True)
        # One more filler, which is as near as any, keeps a role of few fillers from extremes.
        return np.log((near / self.usual[nouns] + 1) / np.where(totals > 0, totals + 1, np.nan))

    def _shares(self, slot: Slot) -> Tally:
        """ln(1 + count) of its fillers, with equal parts from the same role of the nearest verbs.

        A numbered label means another thing for another verb, so it borrows only if it has fillers.
        Only the heaviest are kept, the rarer noun first, so a larger corpus is no slower to ask.
        """
        own, role = self.evidence.fillers(slot), named_role(slot.role)
        nouns, shares = [own.nouns], [np.log1p(own.values)]
        for verb in self._like(slot.verb) if len(own.nouns) or role in ROLES else ():
            by_name = role in ROLES and self.tensor.links.slot(verb, role)
            lent = self.evidence.fillers(by_name or slot._replace(verb=verb))
            damped = np.log1p(lent.values)
            nouns.append(lent.nouns)
            shares.append(damped * self.smoothing["borrowed_each"] / (damped.sum() or 1))
        distinct, of_row = np.unique(np.concatenate(nouns), return_inverse=True)
        summed = np.bincount(of_row, np.concatenate(shares), len(distinct))
        order = np.lexsort((self.corpus.noun_counts[distinct], -summed))
        kept = np.sort(order[: int(self.smoothing["most_fillers"])])
        return Tally(distinct[kept], summed[kept])

    def _like(self, verb: str) -> list[str]:
        if verb not in self._nearest:
            products = self.verb_vectors @ self.verb_vectors[self._verb_number[verb]]
            products[self._verb_number[verb]] = 0
            top = np.argsort(-products, kind="stable")[: int(self.smoothing["nearest_verbs"])]
            self._nearest[verb] = [self.corpus.verbs[i] for i in top if products[i] > 0]
        return self._nearest[verb]

    def _cosines(self, vectors: np.ndarray, nouns: np.ndarray) -> np.ndarray:
        left, right = vectors[:, self._topic], self.noun_vectors[nouns, self._topic]
        return (left.astype(np.float32) @ right.astype(np.float32).T).astype(float) / UNIT**2

    def _usable(self, given: Given) -> Given:
        number, vectors = self.corpus.noun_number, self.noun_vectors
        return tuple(pair for pair in given if vectors[number[pair[1]], self._topic].any())

    def _fetch(self, slots: Collection[Slot]) -> None:
        verbs = {slot.verb for slot in slots}
        given = {noun for slot in slots for _, noun in self._usable(slot.given)}
        self.evidence.counts.fetch(verbs.union(*map(self._like, verbs)))
        self.evidence.nearby.fetch(verbs | given)
        self.evidence.pairs.fetch(given)
