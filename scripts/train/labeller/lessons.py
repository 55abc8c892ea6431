"""What the student learns from: sentences with a tree, and a head and a role for each argument."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import torch
from torch import Tensor

from scripts.train.labeller.examples import Example, Inventory
from scripts.train.labeller.loop import on_device
from sddm.label.builtin.features import FEATURES, features

STATE_WIDTH = 128  # principal components kept of the teacher's token states
STATE_SCALE = 24  # they are stored as int8
SURE = 0.8


@dataclass(frozen=True)
class Doubt:
    """Of one span: each role's chance, with that of no role first; and the trust in its edges."""

    roles: np.ndarray | None
    edges: float


@dataclass(frozen=True)
class Lesson:
    example: Example
    states: np.ndarray | None = None  # the teacher's, to imitate
    doubts: dict[tuple[int, int], Doubt] = field(default_factory=dict)  # by predicate and start

    def is_sure(self) -> bool:
        doubts = self.doubts.values()
        return all(d.roles is None or min(d.roles[1:].max(), d.edges) > SURE for d in doubts)


def span_head(example: Example, predicate: int, start: int, end: int) -> int:
    """Of the span's words whose governors are outside it, the one with most dependents in it."""
    assert example.heads and example.labels
    heads, labels = example.heads, example.labels
    inner = heads[start:end]
    tops = [at for at in range(start, end) if not start < heads[at] <= end] or [start]
    return max(
        tops,
        key=lambda at: (labels[at] != "punct", inner.count(at + 1), heads[at] == predicate + 1),
    )


def as_arrays(
    lessons: Iterable[Lesson], inventory: Inventory, words: dict[str, int]
) -> dict[str, Tensor]:
    """Rows of sentences, of their tokens and of their arguments, each in order."""
    cased = cache(lambda form: features(form, words) + features(form.lower(), words))
    roles = {name: number for number, name in enumerate(inventory.roles)}
    certain = np.eye(len(roles), dtype=np.float32)
    sentences, ids, tokens, states, arguments, chances, trust = ([] for _ in range(7))  # type: ignore[var-annotated]
    for lesson in lessons:
        e, before = lesson.example, len(arguments)
        ids += map(cased, e.forms)
        tokens += inventory.classes(e)
        for predicate, spans in e.frames.items():
            for role, start, end in spans:
                if role == "V":  # a particle next to its verb is found as any other
                    role, start = "C-V", predicate + 1
                if role in roles and start < end and not start <= predicate < end:
                    doubt = lesson.doubts.get((predicate, start), Doubt(None, 1.0))
                    arguments.append((predicate, span_head(e, predicate, start, end), start, end))
                    chances.append(certain[roles[role]] if doubt.roles is None else doubt.roles)
                    trust.append((doubt.edges, doubt.roles is None))
        sentences.append((len(e.forms), len(arguments) - before, lesson.states is not None))
        states += [] if lesson.states is None else [lesson.states.ravel()]
    arrays = {
        "sentences": np.array(sentences, np.int64).reshape(-1, 3),
        "ids": np.array(ids, np.uint16).reshape(-1, 2, FEATURES),
        "tokens": np.array(tokens, np.int16).reshape(-1, 4),
        "states": np.concatenate([np.zeros(0, np.int8), *states]),
        "arguments": np.array(arguments, np.int16).reshape(-1, 4),
        "chances": np.array(chances, np.float16).reshape(-1, len(roles)),
        "trust": np.array(trust, np.float16).reshape(-1, 2),
    }
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


@dataclass(frozen=True)
class Batch:
    """B sentences of T tokens, and the N arguments of their predicates."""

    ids: Tensor  # B, T, as written or lower-cased, features
    tokens: Tensor  # tag, head, label and whether a predicate; B, T
    taught: Tensor  # the sentences that have states
    states: Tensor  # times STATE_SCALE
    arguments: Tensor  # sentence, predicate, head, start and end; N
    chances: Tensor  # N, roles
    trust: Tensor  # in the edges, and whether the frame is known; N


class Lessons:
    """The arrays of several files of lessons, from which batches of one length are cut."""

    def __init__(self, parts: Sequence[dict[str, Tensor]]) -> None:
        self.arrays = {name: np.concatenate([p[name].numpy() for p in parts]) for name in parts[0]}
        self.states = self.arrays["states"].reshape(-1, STATE_WIDTH)
        self.lengths, self.counts, self.has_states = self.arrays["sentences"].T
        self.starts, self.first_arguments, self.first_states = (
            np.cumsum(sizes) - sizes
            for sizes in (self.lengths, self.counts, self.lengths * self.has_states)
        )
        edges = np.cumsum([len(part["sentences"]) for part in parts])
        self.parts = np.split(np.arange(edges[-1]), edges[:-1])

    def batch(self, rows: np.ndarray) -> Batch:
        places, counts = np.arange(self.lengths[rows[0]]), self.counts[rows]
        at, taught = self.starts[rows, None] + places, np.flatnonzero(self.has_states[rows])
        owners = np.repeat(np.arange(len(rows)), counts)
        own = (
            np.arange(len(owners))
            + (self.first_arguments[rows] - np.cumsum(counts) + counts)[owners]
        )
        arrays = (
            self.arrays["ids"][at].astype(np.int64),
            self.arrays["tokens"][at].astype(np.int64).transpose(2, 0, 1),
            taught,
            self.states[self.first_states[rows[taught], None] + places],
            np.vstack([owners, self.arrays["arguments"][own].T]),
            self.arrays["chances"][own],
            self.arrays["trust"][own].astype(np.float32).T,
        )
        return Batch(*map(on_device, arrays))
