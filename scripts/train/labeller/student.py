"""The student, which is what ships."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from scripts.train.labeller.arguments import ArgumentLayers
from scripts.train.labeller.encoder import EMBEDDING, Encoder
from scripts.train.labeller.examples import Inventory
from scripts.train.labeller.layers import summed_loss
from scripts.train.labeller.lessons import STATE_SCALE, STATE_WIDTH, Batch, Lessons
from scripts.train.labeller.loop import Course, descend, equal_length_batches, fast_arithmetic
from scripts.train.labeller.muon import optimisers
from sddm.label.builtin.features import UNKNOWN_WORD
from sddm.label.builtin.hints import VerbHint

ARC, VERB_WIDTH = 64, 64
LEAST_BATCH_TOKENS, EPOCH_STEPS = 1400, 800  # more lessons make a batch larger, not more steps
WORD_DROPOUT, LOWER_CASED, HINTED = 0.03, 0.06, 0.15
ROLE_WEIGHT, STATE_WEIGHT = 2.5, 0.8
TAUGHT_ROLES = 0.8  # how much a frame that the teacher labelled counts, against a known one
RATE = 2.2e-3


class Student(nn.Module):
    def __init__(
        self, inventory: Inventory, vectors: Tensor, nouns: Tensor, verb_rows: Tensor, bags: Tensor
    ) -> None:
        super().__init__()
        self.encoder = Encoder(torch.cat([vectors, 3 * nouns], 1))
        self.hints = nn.Embedding(3, EMBEDDING, padding_idx=VerbHint.NONE)
        self.verb_rows, self.bags = (nn.Buffer(t, persistent=False) for t in (verb_rows, bags))
        self.verbs = nn.EmbeddingBag(int(bags.max()) + 1, VERB_WIDTH, mode="sum", padding_idx=0)
        nn.init.zeros_(self.hints.weight)
        nn.init.normal_(self.verbs.weight, std=0.05)
        self.output = ArgumentLayers(self.encoder.width, EMBEDDING, VERB_WIDTH, inventory, ARC)
        self.imitation = nn.Linear(self.encoder.width, STATE_WIDTH)
        self.is_verb = nn.Buffer(torch.tensor([tag.startswith("VB") for tag in inventory.tags]))

    def verb_vectors(self, rows: Tensor) -> Tensor:
        bags = self.bags[rows]
        return (self.verbs(bags) / (bags > 0).sum(1, keepdim=True).clamp(min=1).sqrt()).tanh()


def _loss(student: Student, batch: Batch) -> Tensor:
    """Summed over tokens."""
    tags, heads, labels, is_predicate = batch.tokens

    def happens(share: float, shape: tuple[int, ...]) -> Tensor:
        return torch.rand(shape, device=tags.device) < share

    lower = happens(LOWER_CASED, (len(tags), 1, 1))
    ids = torch.where(lower, batch.ids[:, :, 1], batch.ids[:, :, 0])
    ids[..., 0].masked_fill_(happens(WORD_DROPOUT, tags.shape), UNKNOWN_WORD)
    hints = torch.where(student.is_verb[tags], int(VerbHint.VERB), int(VerbHint.OTHER))
    hints = student.hints(hints * happens(HINTED, (len(tags), 1)))
    with fast_arithmetic():  # only large products gain by it
        inputs, states = student.encoder(ids, hints)
        gap = student.imitation(states).index_select(0, batch.taught) - batch.states / STATE_SCALE
    out = student.output.sentence(states)
    total = (
        STATE_WEIGHT * gap.square().sum() / STATE_WIDTH
        + 0.7 * summed_loss(out["tags"], tags)
        + summed_loss(out["is_predicate"], is_predicate)
        + summed_loss(out["heads"], heads)
        + 0.5 * summed_loss(student.output.labels(out, heads), labels)
    )
    if is_predicate.any():
        levels = inputs, states.float()
        total = total + ROLE_WEIGHT * _role_loss(student, batch, out, *levels, ids[..., 0])
    return total


def _role_loss(
    student: Student,
    batch: Batch,
    out: dict[str, Tensor],
    inputs: Tensor,
    states: Tensor,
    words: Tensor,
) -> Tensor:
    is_predicate = batch.tokens[3]
    predicates = is_predicate.nonzero()
    sentences, places, heads, starts, ends = batch.arguments
    owners = (is_predicate.flatten().cumsum(0) - 1).view_as(is_predicate)[sentences, places]
    # Which argument each token heads; the row after the last stands for none.
    headed = heads.new_full((len(predicates), states.shape[1]), len(heads))
    headed[owners, heads] = torch.arange(len(heads), device=heads.device)
    chances = torch.cat(
        [batch.chances.float(), torch.eye(1, batch.chances.shape[1], device=heads.device)]
    )
    weights = chances.new_full((len(predicates),), TAUGHT_ROLES)
    weights[owners[batch.trust[1] > 0]] = 1
    wanted = 1 - chances[headed, 0]

    verbs = student.verb_vectors(student.verb_rows[words[*predicates.T]])
    scores = student.output(out, inputs, states, verbs, predicates, 100 * wanted)
    chosen = headed.gather(1, scores.heads)
    picks = functional.binary_cross_entropy_with_logits(scores.picks, wanted, reduction="none")
    roles = -(scores.roles.log_softmax(-1) * chances[chosen]).sum(-1)
    total = weights @ (0.5 * picks.sum(1) + roles.sum(1))
    real = chosen < len(heads)
    found = chosen[real]
    trust = weights[owners[found]] * batch.trust[0, found] * (1 - chances[found, 0])
    for edges, right in (scores.firsts, starts), (scores.lasts, ends - 1):
        total = total + trust @ functional.cross_entropy(
            edges[real], right[found], reduction="none"
        )
    return total


def train_student(
    student: Student, lessons: Lessons, epochs: Iterable[np.ndarray], course: Course
) -> None:
    chance = np.random.default_rng(course.seed)
    plan, tokens = [], 0
    for rows in epochs:
        tokens = max(LEAST_BATCH_TOKENS, int(lessons.lengths[rows].sum()) // EPOCH_STEPS)
        plan += equal_length_batches(rows, lessons.lengths, tokens // course.threads, chance)

    def loss(batch: int) -> Tensor:
        return _loss(student, lessons.batch(plan[batch])) / tokens

    descend(student, optimisers(student, RATE), loss, len(plan), course)
