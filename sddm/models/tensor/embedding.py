"""Vectors of a model's nouns and verbs, made in memory that does not grow with its corpus.

A vector has two halves of length one, each the SVD of the words' strongest contexts: by the roles
that a word is in, and by the words that share its sentences.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import coo_array, csr_array

from sddm.models.tensor.counts import CorpusCounts
from sddm.models.tensor.scorers.dense import centred
from sddm.models.tensor.scorers.ppmi import unit_rows
from sddm.store import layout

DIMENSIONS = 128  # of each half
MOST_WEIGHTS = 10_000_000  # in a half. Each word has an equal share
MOST_CONTEXTS = 150_000  # those that the most words have
_ROUNDS, _SPARE_DIMENSIONS = 3, 16


def embed(corpus: CorpusCounts) -> np.ndarray:
    """A row for each noun and then each verb. A half is zero if the word has no contexts there."""
    words, halves = [*corpus.nouns, *corpus.verbs], []
    for part, scaled in (("", _by_rarity), (layout.NEARBY, unit_rows)):
        vectors = _reduced(scaled(strongest_contexts(corpus, part, words)))
        halves.append(np.vstack([centred(one) for one in np.split(vectors, [len(corpus.nouns)])]))
    return np.hstack(halves)


def strongest_contexts(corpus: CorpusCounts, part: str, words: Sequence[str]) -> csr_array:
    """The weights of words by contexts, read a file at a time."""
    store, share = corpus.tensor.store, max(1, MOST_WEIGHTS // max(len(words), 1))
    links = [*store.links, *(link + layout.INVERSE for link in store.links), layout.NEAR]
    link_number, word_number = _numbering(links), _numbering(sorted(corpus.frequency))
    row_of = {word: row for row, word in enumerate(words)}
    found = [(np.zeros(0, np.int32), np.zeros(0, np.int64), np.zeros(0, np.float32))]
    for some in layout.words_by_bucket(words, store.buckets).values():
        rows = store.part_rows(part, set(some))
        keys = link_number(rows.link_names.to_pylist())[rows.links] * len(corpus.frequency)
        keys += word_number(rows.context_names.to_pylist())[rows.contexts]
        for word, span in rows.spans.items():
            top = span.start + np.argsort(-rows.weights[span], kind="stable")[:share]
            owner = np.full(len(top), row_of[word], np.int32)
            found.append((owner, keys[top], rows.weights[top].astype(np.float32)))
    owners, keys, weights = map(np.concatenate, zip(*found, strict=True))
    del found
    contexts, uses = np.unique(keys, return_counts=True)
    contexts = np.sort(contexts[np.argsort(-uses, kind="stable")[:MOST_CONTEXTS]])
    columns = contexts.searchsorted(keys).astype(np.int32)
    kept = np.append(contexts, -1)[columns] == keys
    shape = len(words), max(len(contexts), 1)
    return coo_array((weights[kept], (owners[kept], columns[kept])), shape).tocsr()


def _numbering(names: Sequence[str]) -> Callable[[Sequence[str]], np.ndarray]:
    number = {name: place for place, name in enumerate(names)}
    return lambda some: np.array([number[name] for name in some], np.int64)


def _by_rarity(lmi: csr_array) -> csr_array:
    """ln(1 + LMI), times the context's inverse frequency among the words."""
    damped = lmi.log1p()
    words = np.bincount(lmi.indices, minlength=lmi.shape[1])
    damped.data *= np.log1p(lmi.shape[0] / words.clip(1)).astype(np.float32)[lmi.indices]
    return unit_rows(damped)


def _reduced(matrix: csr_array) -> np.ndarray:
    """U · √S, by subspace iteration. Importing scikit-learn's takes longer than a small build."""
    matrix = matrix.astype(np.float32)
    shape = matrix.shape[0], min(DIMENSIONS + _SPARE_DIMENSIONS, matrix.shape[0])
    basis = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(_ROUNDS):
        basis = np.linalg.qr(matrix @ (matrix.T @ basis))[0]
    squares, turn = np.linalg.eigh((basis.T @ (matrix @ (matrix.T @ basis))).astype(float))
    squares[squares < 1e-5 * squares.max(initial=0)] = 0  # rounding
    vectors = (basis @ (turn * squares**0.25).astype(np.float32))[:, ::-1][:, :DIMENSIONS]
    vectors[np.diff(matrix.indptr) == 0] = 0
    return vectors
