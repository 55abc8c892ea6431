"""What the teacher hands on: its labels and states for sentences, and vectors for words."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from scripts.train.labeller.examples import Example, Inventory, Span
from scripts.train.labeller.lessons import STATE_SCALE, STATE_WIDTH, Doubt, Lesson, span_head
from scripts.train.labeller.loop import DEVICE, on_device
from scripts.train.labeller.teacher import Teacher
from sddm.label.builtin.spans import best_spans
from sddm.label.builtin.trees import best_trees

BATCH_PIECES = 16_000 if DEVICE.type == "cuda" else 900
EXAMPLE_EDGES = 0.5  # the frame files are less strict than the treebank about where a span ends
VECTOR_WIDTH = 320


@torch.inference_mode()
def state_projection(teacher: Teacher, sentences: list[list[str]]) -> Tensor:
    """An affine map, as a matrix with the offset in its last row, that half-whitens the states."""
    pieces = []
    for batch in teacher.batches(sentences, BATCH_PIECES):
        states, mask = teacher([sentences[i] for i in batch])
        pieces.append(states[mask].float())
    states = torch.cat(pieces)
    variances, axes = torch.linalg.eigh(states.double().T.cov())
    variances, axes = variances[-STATE_WIDTH:], axes[:, -STATE_WIDTH:]
    matrix = axes / variances**0.25 / variances.sqrt().mean().sqrt()
    return torch.cat([matrix, -states.double().mean(0, keepdim=True) @ matrix]).float().cpu()


@torch.inference_mode()
def taught(
    teacher: Teacher, sentences: list[list[str]], inventory: Inventory, projection: Tensor
) -> dict[int, Lesson]:
    """By their numbers, the sentences that are short enough, as the teacher labels them."""
    lessons, projection = {}, projection.to(DEVICE)
    for batch in teacher.batches(sentences, BATCH_PIECES):
        states, mask = teacher([sentences[number] for number in batch])
        out = teacher.output.sentence(states, mask)
        with torch.autocast("cpu", enabled=False):
            kept = (states.float() @ projection[:-1] + projection[-1]) * STATE_SCALE
        codes = kept.round().clamp(-127, 127).to(torch.int8).numpy(force=True)
        arcs, heads = out["heads"].softmax(-1).numpy(force=True), np.zeros(mask.shape, np.int64)
        lengths = mask.sum(1).numpy(force=True)
        for length in np.unique(lengths):
            heads[lengths == length, :length] = best_trees(
                arcs[lengths == length, :length, :length]
            )
        labels = teacher.output.labels(out, on_device(heads)).argmax(-1).tolist()
        tags = out["tags"].argmax(-1).tolist()
        governors = np.where(heads == np.arange(heads.shape[1]), 0, heads + 1).tolist()
        for row, (number, length) in enumerate(zip(batch, lengths, strict=True)):
            example = Example(
                sentences[number],
                {},
                tags=[inventory.tags[tag] for tag in tags[row][:length]],
                heads=governors[row][:length],
                labels=[inventory.labels[label] for label in labels[row][:length]],
            )
            lessons[number] = Lesson(example, codes[row, :length])
        if len(predicates := (out["is_predicate"].argmax(-1) * mask).nonzero()):
            rows, places = predicates.T
            scores = teacher.output.roles(out, mask, predicates).float()
            scores[..., 0] += 1e4 * ~mask[rows]  # padding is outside every span
            owners = [lessons[batch[row]] for row in rows.tolist()]
            logs = scores.log_softmax(-1).numpy(force=True)
            _add_frames(owners, places.numpy(force=True), logs, inventory)
    return lessons


def _add_frames(
    owners: list[Lesson], places: np.ndarray, scores: np.ndarray, inventory: Inventory
) -> None:
    """Unsure spans are kept too, with the teacher's doubts."""
    chances = np.exp(scores)
    roles = chances[..., 1::2] + chances[..., 2::2]
    roles[..., 0] += chances[..., 0]
    inside, ends = 1 - roles[..., 0], 1 - chances[..., 2::2].sum(-1)
    found = best_spans(scores.transpose(1, 0, 2), places, least=1e-6)
    for number, role, start, end in found.tolist():
        lesson, place = owners[number], int(places[number])
        lesson.example.frames.setdefault(place, []).append((inventory.roles[role], start, end))
        if role:
            head = span_head(lesson.example, place, start, end)
            edges = ends[number, start] * inside[number, end - 1] / (inside[number, head] + 1e-6)
            edges *= ends[number, end] if end < ends.shape[1] else 1
            lesson.doubts[place, start] = Doubt(roles[number, head], min(1.0, edges))


def with_own_frames(lesson: Lesson, frames: dict[int, list[Span]]) -> Lesson | None:
    """An annotated example's frames in place of the teacher's; None if none is a verb's.

    The frame files do not always say which examples are of nouns and adjectives, and some count an
    auxiliary into the predicate.
    """
    own = {}
    for spans in frames.values():
        pieces = [at for role, s, e in spans if role in ("V", "C-V") for at in range(s, e)]
        if verbs := [at for at in pieces if at in lesson.example.frames]:
            arguments = [span for span in spans if span[0] not in ("V", "C-V")]
            own[verbs[0]] = arguments + [("C-V", at, at + 1) for at in pieces if at > verbs[0]]
    doubts = {key: doubt for key, doubt in lesson.doubts.items() if key[0] not in own}
    doubts |= {(at, span[1]): Doubt(None, EXAMPLE_EDGES) for at in own for span in own[at]}
    example = replace(lesson.example, frames=lesson.example.frames | own)
    return Lesson(example, lesson.states, doubts) if own else None


@torch.inference_mode()
def word_vectors(teacher: Teacher, words: list[str]) -> Tensor:
    """Each word alone through the encoder's first layer, which joins its pieces; whitened."""
    layers = teacher.encoder.encoder.layer
    teacher.encoder.encoder.layer = layers[:1]
    vectors = torch.zeros(len(words), teacher.encoder.config.hidden_size)
    for batch in teacher.batches([[word] for word in words], BATCH_PIECES):
        vectors[batch] = teacher([[words[i]] for i in batch])[0][:, 0].float().cpu()
    teacher.encoder.encoder.layer = layers
    with torch.autocast("cpu", enabled=False):
        return _whitened((vectors - vectors.mean(0)) / vectors.std(0))


def _whitened(vectors: Tensor) -> Tensor:
    """Their main components, evened out: else a few directions grow until they saturate tanh."""
    variances, axes = torch.linalg.eigh(vectors.T.cov())
    scaled = vectors @ axes[:, -VECTOR_WIDTH:] / (variances[-VECTOR_WIDTH:].abs() + 0.1) ** 0.4
    return scaled / scaled.std()
