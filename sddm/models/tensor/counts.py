"""A model's counts as the scorers read them: which nouns filled a slot, and how often."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sddm.lexicon.roles import ROLES, named_role
from sddm.lexicon.words import is_noun, is_verb
from sddm.models.slots import Slot
from sddm.models.tensor.scorer import Scorer, Vocabulary
from sddm.models.tensor.weights import Tensor
from sddm.store.read import numbers

_INSTRUMENTS = ("ARG2:with", "ARG3:with", "ARGM-MNR:with")


class Fillings(NamedTuple):
    """Side by side: a slot's place among those asked for, a noun's number, and a count.

    A slot and a noun come once for each link that joins them.
    """

    slots: np.ndarray
    nouns: np.ndarray
    counts: np.ndarray


class CorpusCounts:
    """The vocabulary, numbered in alphabetical order within nouns and within verbs."""

    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor
        table = tensor.store.frequencies().combine_chunks()
        counts = numbers(table["count"].chunk(0)).tolist()
        self.frequency: dict[str, int] = dict(zip(table["word"].to_pylist(), counts, strict=True))
        self.nouns = sorted(filter(is_noun, self.frequency))
        self.noun_number = {noun: number for number, noun in enumerate(self.nouns)}
        self._links = set(tensor.store.links)

    @cached_property
    def verbs(self) -> list[str]:
        return sorted(filter(is_verb, self.frequency))

    @cached_property
    def noun_counts(self) -> np.ndarray:
        return np.array([self.frequency[noun] for noun in self.nouns], np.int64)

    def by_chance(self, uses: np.ndarray, nouns: np.ndarray) -> np.ndarray:
        """What `nouns` would have of all nouns' `uses`, if those went by frequency alone."""
        return self.noun_counts[nouns] * (uses.sum() / self.noun_counts.sum())

    def numbers(self, nouns: Sequence[str]) -> np.ndarray:
        return np.array([self.noun_number[noun] for noun in nouns], np.intp)

    def widened(self, slot: Slot) -> Slot:
        """The slot with all that the model has on its role, syntactic links included.

        Where roles keep their prepositions, only a *with* phrase is an instrument: the rest of
        ARGM-MNR is mostly manner.
        """
        role, links = named_role(slot.role, slot.verb), slot.links
        if role == "instrument" and not self._links.isdisjoint(_INSTRUMENTS):
            links = _INSTRUMENTS
        links = (*links, *(ROLES[role].syntactic if role in ROLES else ()))
        return Slot(slot.verb, tuple(sorted(self._links.intersection(links))), role)

    def fillings(self, slots: Sequence[Slot]) -> Fillings:
        rows = self.tensor.store.count_rows({slot.verb for slot in slots})
        names = rows.context_names.to_pylist()
        nouns = np.array([self.noun_number.get(name, -1) for name in names], np.intp)[rows.contexts]
        link_names = rows.link_names.to_pylist()
        wanted = {
            links: np.array([name in links for name in link_names], bool)
            for links in {slot.links for slot in slots}
        }
        found = []
        for slot in slots:
            span = rows.spans.get(slot.verb, slice(0, 0))
            found.append(span.start + wanted[slot.links][rows.links[span]].nonzero()[0])
        places = np.concatenate(found)
        owners = np.repeat(np.arange(len(slots)), [len(part) for part in found])
        kept = nouns[places] >= 0
        return Fillings(owners[kept], nouns[places[kept]], rows.weights[places[kept]])

    def counts(self, slots: Sequence[Slot], nouns: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The counts of slots by nouns, and whether each slot has any filler at all."""
        found = self.fillings(slots)
        column = np.full(len(self.nouns) + 1, -1)  # the last is for nouns that the corpus lacks
        column[[self.noun_number.get(noun, -1) for noun in nouns]] = np.arange(len(nouns))
        asked = column[found.nouns] >= 0
        cells = found.slots[asked] * len(nouns) + column[found.nouns[asked]]
        counts = np.bincount(cells, found.counts[asked], len(slots) * len(nouns))
        filled = np.bincount(found.slots, minlength=len(slots)) > 0
        return counts.reshape(len(slots), len(nouns)).astype(float, copy=False), filled


class CountedWords(Vocabulary):
    """The corpus's whole vocabulary, whether or not a word has weights."""

    def __init__(self, tensor: Tensor) -> None:
        super().__init__(tensor)
        self.nouns = tensor.shared(CorpusCounts).nouns

    def known(self, words: Collection[str]) -> dict[str, int]:
        frequency = self.tensor.shared(CorpusCounts).frequency
        return {w: frequency[w] for w in words if w in frequency and (is_noun(w) or is_verb(w))}


class CountScorer(Scorer):
    """A scorer that works from counts."""

    quick_percentiles = True

    def __init__(self, tensor: Tensor) -> None:
        super().__init__(tensor)
        self.corpus, self.vocabulary = tensor.shared(CorpusCounts), tensor.shared(CountedWords)
