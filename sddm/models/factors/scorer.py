"""Fits from a model's factors, moved by the given nouns where it has a part for context."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from sddm.core.events import Given
from sddm.lexicon.roles import ROLES, named_role, parse_role, propbank_label, role_of_link
from sddm.models.factors import context, scale, tables, words
from sddm.models.factors.combined import Combined
from sddm.models.factors.cues import CueFinder
from sddm.models.factors.gates import Cues, Gates
from sddm.models.factors.update import Update
from sddm.models.parts import has_part
from sddm.models.slots import Question, Slot, factor_name
from sddm.models.tensor.counts import CorpusCounts, CountScorer
from sddm.models.tensor.scorer import Scorer
from sddm.models.tensor.scorers.best import Best
from sddm.models.tensor.weights import Tensor


def best(tensor: Tensor) -> Scorer:
    """The best that a model allows: from its factors if it has them, and else from its counts."""
    if has_part(tensor.fitted, tables.FOLDER):
        return Factored(tensor)
    return tensor.shared(Combined) if tensor.store.has_nearby else Best(tensor)


def stored_factors(tensor: Tensor) -> tables.Factors | None:
    """For `tensor.shared`."""
    if not has_part(tensor.fitted, tables.FOLDER):
        return None
    roles = {*ROLES, *map(role_of_link, (tensor.base or tensor).store.links)}
    return tables.Factors.read(tensor.fitted).with_stand_ins(tensor.shared(_stand_ins), roles)


def _stand_ins(tensor: Tensor) -> dict[str, str]:
    """The words that have another's fits: rarer spellings, and a corpus's that its base lacks."""
    same = words.other_spellings(tensor.fitted)
    new = tensor.shared(Update).stand_ins if tensor.base else {}
    return same | {word: same.get(like, like) for word, like in new.items()}


class Factored(CountScorer):
    """A slot that has no factors is scored from the counts. With a base, both are the base's."""

    scale_part = scale.FOLDER

    def __init__(self, tensor: Tensor) -> None:
        super().__init__(tensor)
        folder = tensor.fitted
        self.factors = tensor.shared(stored_factors) or tables.Factors.read(folder)
        self.update = tensor.shared(Update) if tensor.base else None
        self.uses_context = has_part(folder, context.FOLDER)
        if has_part(folder, words.FOLDER):
            self.vocabulary = tensor.shared(words.Words)

    @cached_property
    def context(self) -> context.ContextPart:
        part = context.ContextPart.read(self.tensor.fitted)
        return replace(part, pairs=part.pairs.with_stand_ins(self.tensor.shared(_stand_ins)))

    def table(self, slots: Sequence[Slot], nouns: Sequence[str]) -> np.ndarray:
        table = self._alone(slots, nouns)
        if not any(slot.given for slot in slots):
            return table
        effect = self.context.effect
        if isinstance(effect, Gates):
            return effect(table, self.cues(slots, nouns, table))
        gains = context.both_ways(self.factors, slots, nouns, self._by_roles).gain
        return effect(table, self._association(slots, nouns), gains)

    def cues(self, slots: Sequence[Slot], nouns: Sequence[str], fits: np.ndarray) -> Cues:
        """`fits` are those with nothing given."""
        found = self._find_cues(slots, nouns, fits, self._by_roles)
        if self.update:
            found["seen"] = np.fmax(found["seen"], self.update.log_counts(slots, nouns))
        return found | {"association": self._association(slots, nouns)}

    @cached_property
    def _find_cues(self) -> CueFinder:
        return CueFinder(self.tensor.fitted, self.factors, self.context)

    def _association(self, slots: Sequence[Slot], nouns: Sequence[str]) -> np.ndarray:
        stored = self.context.association(slots, nouns)
        return stored + self.update.association(slots, nouns) if self.update else stored

    def _by_roles(self, slots: Sequence[Slot], nouns: Sequence[str]) -> np.ndarray:
        return self._alone([self.tensor.links.slot(s.verb, s.role) for s in slots], nouns)

    def _alone(self, slots: Sequence[Slot], nouns: Sequence[str]) -> np.ndarray:
        return (
            self.update(self._fitted, slots, nouns) if self.update else self._fitted(slots, nouns)
        )

    def _fitted(self, slots: Sequence[Slot], nouns: Sequence[str]) -> np.ndarray:
        stored = {place: name for place, slot in enumerate(slots) if (name := self._name(slot))}
        columns = [place for place, noun in enumerate(nouns) if noun in self.factors.nouns.rows]
        if stored and (len(stored), len(columns)) == (len(slots), len(nouns)):
            return self.factors.table(list(stored.values()), nouns)  # spares two copies
        table = np.full((len(slots), len(nouns)), np.nan)
        if stored:
            known = self.factors.table(list(stored.values()), [nouns[c] for c in columns])
            table[np.ix_(list(stored), columns)] = known
        if len(stored) == len(slots):
            return table
        source, like = self.tensor.base or self.tensor, self.tensor.shared(_stand_ins)
        counted = source.shared(CorpusCounts).frequency
        asked = {
            place: source.links.slot(verb, s.role) if self.update else s._replace(given=())
            for place, s in enumerate(slots)
            if place not in stored and (verb := like.get(s.verb, s.verb)) in counted
            if not self.update or parse_role(s.role)
        }
        if asked:
            found = {p: w for p, noun in enumerate(nouns) if (w := like.get(noun, noun)) in counted}
            known = source.shared(Best).table(list(asked.values()), list(found.values()))
            table[np.ix_(list(asked), list(found))] = known
        return table

    def unused_context(self, slots: Collection[Slot]) -> dict[Slot, Given]:
        rows = self.context.pairs.nouns.rows if slots else {}
        return {slot: tuple(pair for pair in slot.given if pair[1] not in rows) for slot in slots}

    def terms(self, question: Question) -> dict[str, float]:
        slot, noun = question
        if not (self.factors.parts and (name := self._name(slot))):
            return {}
        terms = self.factors.terms(name, noun)
        if self.update:
            terms["yours"] = float(self._alone([slot], [noun])[0, 0]) - sum(terms.values())
        if slot.given:
            terms["context"] = float(self.table([slot], [noun])[0, 0]) - sum(terms.values())
        return terms

    def _name(self, slot: Slot) -> str | None:
        """Its name in the factors, if any. Version 1 has recipients and times by their labels."""
        if (name := factor_name(slot)) not in self.factors.slots.rows:
            by_label = slot.role in ("recipient", "time")
            role = propbank_label(slot.role, slot.verb) if by_label else slot.role
            name = f"{slot.verb} {named_role(role, slot.verb)}"
        return name if name in self.factors.slots.rows else None
