"""The output layers for tags and trees, those for roles by token, and their losses."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from scripts.train.labeller.examples import Example, Inventory
from scripts.train.labeller.loop import fast_arithmetic, on_device

REACH = 16  # distances past this many tokens share one embedding
IGNORE = -100


@dataclass(frozen=True)
class Targets:
    """Right answers for B sentences of T tokens, with P predicates among them."""

    tags: Tensor  # B, T
    heads: Tensor  # B, T: the governor's place; a root points at itself
    labels: Tensor  # B, T
    is_predicate: Tensor  # B, T
    predicates: Tensor  # P, 2: sentence and token
    roles: Tensor  # P, T

    @classmethod
    def of(cls, examples: list[Example], inventory: Inventory) -> "Targets":
        width = max(len(example.forms) for example in examples)
        tokens = np.full((4, len(examples), width), IGNORE)
        predicates, roles = [], []
        for row, e in enumerate(examples):
            length = len(e.forms)
            if e.tags:
                tokens[:, row, :length] = np.transpose(inventory.classes(e))
            for at, spans in e.frames.items():
                predicates.append((row, at))
                roles.append(inventory.bio(spans, length) + [IGNORE] * (width - length))
        frames = np.array(predicates, int).reshape(-1, 2), np.array(roles, int).reshape(-1, width)
        return cls(*map(on_device, (*tokens, *frames)))


def distances(states: Tensor) -> Tensor:
    """At [i, j], the embedding row for how far token j lies to the right of token i."""
    places = torch.arange(states.shape[1], device=states.device)
    return (places[None, :] - places[:, None]).clamp(-REACH, REACH) + REACH


class TreeLayers(nn.Module):
    """Tags, predicates, arcs and their labels; and `more` projections of each token, by name."""

    def __init__(self, width: int, inventory: Inventory, arc: int, **more: int) -> None:
        super().__init__()
        arcs = dict.fromkeys(["child", "governor", "label_child", "label_governor"], arc)
        self.parts = {"tags": len(inventory.tags), "is_predicate": 2, **arcs, **more}
        self.sizes = list(self.parts.values())
        self.project = nn.Linear(width, sum(self.sizes))
        self.arc_distance = nn.Parameter(torch.zeros(2 * REACH + 1))
        self.label = nn.Linear(arc, len(inventory.labels))
        self.scale = arc**-0.5

    def sentence(self, states: Tensor, mask: Tensor | None = None) -> dict[str, Tensor]:
        with fast_arithmetic():
            projected = self.project(states).float()
        out = dict(zip(self.parts, projected.split(self.sizes, -1), strict=True))
        arcs = (out["child"] @ out["governor"].transpose(1, 2)).float() * self.scale
        arcs = arcs + self.arc_distance[distances(states)]
        out["heads"] = arcs if mask is None else arcs.masked_fill(~mask[:, None, :], -1e4)
        return out

    def labels(self, out: dict[str, Tensor], heads: Tensor) -> Tensor:
        governors = out["label_governor"].take_along_dim(heads.clamp(min=0)[..., None], 1)
        return self.label((out["label_child"] + governors).relu())

    def token_loss(self, out: dict[str, Tensor], targets: Targets) -> Tensor:
        """Summed over tokens."""
        return (
            summed_loss(out["tags"], targets.tags)
            + summed_loss(out["is_predicate"], targets.is_predicate)
            + summed_loss(out["heads"], targets.heads)
            + 0.5 * summed_loss(self.labels(out, targets.heads), targets.labels)
        )


class PaddedBiLSTM(nn.Module):
    """Padding comes last in both directions. PyTorch's packed sequences are slow on a CPU."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.onward, self.back = (nn.LSTM(width, hidden, batch_first=True) for _ in range(2))

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        places = torch.arange(mask.shape[1], device=mask.device)
        mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - places, places)[..., None]
        back = self.back(inputs.take_along_dim(mirrored, 1))[0].take_along_dim(mirrored, 1)
        return torch.cat([self.onward(inputs)[0], back], -1)


class OutputLayers(TreeLayers):
    """The teacher's: a small BiLSTM over the whole sentence, once a predicate."""

    def __init__(self, width: int, inventory: Inventory, arc: int, role: int, lstm: int) -> None:
        super().__init__(width, inventory, arc, token=role, predicate=role)
        self.role_distance = nn.Embedding(2 * REACH + 1, role)
        nn.init.normal_(self.role_distance.weight, std=0.3)
        self.role_arcs = nn.Linear(4, role, bias=False)
        self.role_lstms = nn.ModuleList(PaddedBiLSTM(size, lstm) for size in (role, 2 * lstm))
        self.role = nn.Linear(2 * lstm, 2 * len(inventory.roles) + 1)

    def roles(self, out: dict[str, Tensor], mask: Tensor, predicates: Tensor) -> Tensor:
        rows, places = predicates.T
        with torch.autocast("cpu", enabled=False):
            arcs = out["heads"].detach().softmax(-1)
            twice = arcs @ arcs
        # The chance that a token is the predicate's child, grandchild, governor or its governor.
        kin = [
            arcs[rows, :, places],
            twice[rows, :, places],
            arcs[rows, places],
            twice[rows, places],
        ]
        inputs = (
            out["token"][rows]
            + out["predicate"][rows, places][:, None]
            + self.role_distance(distances(arcs)[places])
            + self.role_arcs(torch.stack(kin, -1).to(out["token"].dtype))
        )
        states = inputs.tanh()
        for lstm in self.role_lstms:
            states = lstm(states, mask[rows])
        return self.role(states)


def summed_loss(scores: Tensor, classes: Tensor) -> Tensor:
    return functional.cross_entropy(
        scores.flatten(0, 1).float(), classes.flatten(), reduction="sum"
    )
