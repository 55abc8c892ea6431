"""The teacher: a pretrained encoder, fine-tuned on annotated sentences. It is too slow to ship."""

import random
from collections.abc import Iterator
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from scripts.train.labeller.examples import Example, Inventory
from scripts.train.labeller.layers import OutputLayers, Targets, summed_loss
from scripts.train.labeller.loop import DEVICE, Course, descend, fast_arithmetic, on_device
from scripts.train.labeller.muon import Muon

BATCH_PIECES = 1300
MAX_PIECES = 500
ENCODER_RATE = 0.075  # divided by its width: a wider encoder needs smaller steps


class Teacher(nn.Module):
    def __init__(self, encoder: str, depth: int, inventory: Inventory) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(encoder, add_prefix_space=True)
        self.encoder = AutoModel.from_pretrained(
            encoder, add_pooling_layer=False, attention_probs_dropout_prob=0.0
        )
        self.encoder.encoder.layer = self.encoder.encoder.layer[:depth]
        frozen = 3 * depth // 8 if DEVICE.type == "cpu" else 0  # to save time
        for part in (self.encoder.embeddings, *self.encoder.encoder.layer[:frozen]):
            for layer in part.requires_grad_(False).modules():
                if isinstance(layer, nn.Dropout):
                    layer.p = 0
        width = self.encoder.config.hidden_size
        self.dropout = nn.Dropout(0.15)
        self.output = OutputLayers(width, inventory, 192, 384, 256)
        self.pieces = cache(self._pieces)

    def _pieces(self, form: str) -> list[int]:
        """At least one piece for every token, and at most four: its first three and its last."""
        found = self.tokenizer.encode(form, add_special_tokens=False)
        return found[:-1][:3] + found[-1:] or [self.tokenizer.unk_token_id]

    def size(self, forms: list[str]) -> int:
        return 2 + sum(len(self.pieces(form)) for form in forms)

    def forward(self, sentences: list[list[str]]) -> tuple[Tensor, Tensor]:
        """Each token's state, the mean of its first and last pieces; and which are not padding."""
        tokenizer, shape = self.tokenizer, (len(sentences), max(map(self.size, sentences)))
        ids = np.full(shape, tokenizer.pad_token_id)
        edges = np.zeros((len(sentences), max(map(len, sentences)), 2), np.int64)
        opening, closing = tokenizer.cls_token_id, tokenizer.sep_token_id
        for number, forms in enumerate(sentences):
            row, edge = [opening], []
            for form in forms:
                pieces = self.pieces(form)
                edge.append((len(row), len(row) + len(pieces) - 1))
                row += pieces
            ids[number, : len(row) + 1] = [*row, closing]
            edges[number, : len(forms)] = edge
        pieces, places = on_device(ids), on_device(edges)
        real = pieces != tokenizer.pad_token_id
        with torch.autocast("cuda", torch.bfloat16, pieces.is_cuda and not self.training):
            states = self.encoder(pieces, attention_mask=real).last_hidden_state
        mask = places[..., 0] > 0
        words = states[torch.arange(len(ids), device=mask.device)[:, None, None], places].mean(2)
        return self.dropout(words) * mask[..., None], mask

    def batches(self, sentences: list[list[str]], pieces: int) -> Iterator[list[int]]:
        """Indices of sentences of like size, about `pieces` word pieces a batch."""
        sizes = [self.size(forms) for forms in sentences]
        batch: list[int] = []
        for index in sorted(range(len(sizes)), key=sizes.__getitem__):
            if sizes[index] > MAX_PIECES:
                break
            if batch and (len(batch) + 1) * sizes[index] > pieces:
                yield batch
                batch = []
            batch.append(index)
        if batch:
            yield batch


def train_teacher(
    teacher: Teacher, epochs: list[list[Example]], inventory: Inventory, course: Course
) -> None:
    chance = random.Random(course.seed)
    plan = []
    for epoch in epochs:
        examples = chance.sample(epoch, len(epoch))
        batches = list(teacher.batches([e.forms for e in examples], BATCH_PIECES))
        plan += [[examples[i] for i in batch] for batch in chance.sample(batches, len(batches))]

    @fast_arithmetic()
    def loss(batch: int) -> Tensor:
        examples = plan[batch]
        targets = Targets.of(examples, inventory)
        states, mask = teacher([e.forms for e in examples])
        out = teacher.output.sentence(states, mask)
        total = teacher.output.token_loss(out, targets)
        if len(targets.predicates):
            roles = teacher.output.roles(out, mask, targets.predicates)
            total = total + summed_loss(roles, targets.roles)
        return total / BATCH_PIECES

    gates = [weight for name, weight in teacher.output.named_parameters() if "weight_" in name]
    others = [w for name, w in teacher.output.named_parameters() if "weight_" not in name]
    groups = [
        {
            "params": list(teacher.encoder.encoder.parameters()),
            "lr": ENCODER_RATE / teacher.encoder.config.hidden_size,
        },
        {"params": others, "lr": 1.5e-3},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    muon = Muon([{"params": gates, "blocks": 4}], 2e-3)
    descend(teacher, [optimiser, muon], loss, len(plan), course)
