"""The corpus's own vectors of `english`'s words, with estimates for those that it lacks."""

from typing import NamedTuple

import numpy as np

from scripts.train.english.spaces import Space, impute
from sddm.models.factors.combined import Combined
from sddm.models.tensor.scorers.dense import unit

TELLING_WORDS = 6_000  # the commonest, from which the estimates are learnt


class Company(NamedTuple):
    """Unit vectors, by the roles that a word is in and by the words that share its sentences."""

    by_roles: np.ndarray
    by_topic: np.ndarray

    @property
    def by_both(self) -> np.ndarray:
        return unit(np.hstack(self))


def company(model: Combined, nouns: Space, verbs: Space) -> tuple[Company, Company]:
    """The nouns' and the verbs'."""
    corpus = model.corpus
    return (
        _of(nouns, dict(zip(corpus.nouns, model.noun_vectors, strict=True))),
        _of(verbs, dict(zip(corpus.verbs, model.verb_vectors, strict=True))),
    )


def _of(space: Space, counted: dict[str, np.ndarray]) -> Company:
    none = np.zeros_like(next(iter(counted.values())))
    vectors = np.array([counted.get(word, none) for word in space.words], np.float32)
    return Company(*(_filled(unit(half), space) for half in np.hsplit(vectors, 2)))


def _filled(vectors: np.ndarray, space: Space) -> np.ndarray:
    has = np.count_nonzero(vectors, axis=1) > 0
    telling = has & (has.cumsum() <= TELLING_WORDS)
    return np.where(has[:, None], vectors, unit(impute(vectors[telling], telling, space.vectors)))
