"""A tensor as scorers read it: its store, its links, and each slot's top fillers."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from sddm.lexicon.words import is_noun
from sddm.models.slots import Links, Slot
from sddm.store.folder import Folder
from sddm.store.layout import INVERSE
from sddm.store.read import Rows, StoredTensor

PROTOTYPE_FILLERS = 20
BASE = "_base"

Made = TypeVar("Made")


class Tensor:
    def __init__(self, folder: Folder) -> None:
        self.name, self.manifest = folder.name, folder.manifest
        self.store = StoredTensor(folder)
        is_best = self.store.has_nearby or self.manifest.made_from.get("method") == "best"
        self.links = Links(self.store.links, by_preposition=is_best)
        self._shared: dict[Any, Any] = {}

    @cached_property
    def base(self) -> "Tensor | None":
        """The model that this one is joined to, of which it holds a copy."""
        folder = self.store.folder
        return Tensor(folder.within(BASE)) if self.manifest.contents.get("has_base") else None

    @property
    def fitted(self) -> Folder:
        """Where its factors, words and ratings are."""
        return (self.base or self).store.folder

    def shared(self, make: Callable[..., Made], *more: Hashable) -> Made:
        """What `make` works out from this tensor, such as a scorer's space. It is made once."""
        if (key := (make, *more)) not in self._shared:
            self._shared[key] = make(self, *more)
        return self._shared[key]

    def top_fillers(
        self, slots: Iterable[Slot], n: int = PROTOTYPE_FILLERS
    ) -> dict[Slot, list[tuple[str, float]]]:
        """Each slot's n nouns of highest weight, with ties in alphabetical order.

        Over several links, a noun's weight is the L2 norm of its weights on them.
        """
        by_verb = defaultdict(set)
        for slot in slots:
            by_verb[slot.verb].add(slot)
        top = {}
        for verbs in self.store.batches(by_verb):
            rows = self.store.rows(verbs)
            names = rows.context_names.to_pylist()
            nominal = np.array(list(map(is_noun, names)), bool)
            link_ids = {name: index for index, name in enumerate(rows.link_names.to_pylist())}
            for slot in (slot for verb in verbs for slot in by_verb[verb]):
                links = [link_ids[k + INVERSE] for k in slot.links if k + INVERSE in link_ids]
                nouns, weights = _highest(rows, slot.verb, links, nominal, n)
                pairs = zip((names[i] for i in nouns.tolist()), weights.tolist(), strict=True)
                top[slot] = sorted(pairs, key=lambda pair: (-pair[1], pair[0]))[:n]
        return top


def _highest(
    rows: Rows, verb: str, links: list[int], nominal: np.ndarray, n: int
) -> tuple[np.ndarray, np.ndarray]:
    """The n nouns of highest weight, with any that tie with the last, and their weights."""
    span = rows.spans.get(verb, slice(0))
    wanted = np.zeros(len(rows.link_names), bool)
    wanted[links] = True
    keep = wanted[rows.links[span]] & nominal[rows.contexts[span]]
    nouns, weights = rows.contexts[span][keep], rows.weights[span][keep]
    if len(links) > 1:
        nouns, of_row = np.unique(nouns, return_inverse=True)
        weights = np.sqrt(np.bincount(of_row, weights**2))
    if len(nouns) > n:
        high = weights >= np.partition(weights, -n)[-n]
        nouns, weights = nouns[high], weights[high]
    return nouns, weights
