"""Muon (Jordan et al. 2024) for LSTMs.

PyTorch's own takes an LSTM's four gates for one matrix, and always computes in bfloat16, which
most processors do very slowly.
"""

from collections import defaultdict

import torch
from more_itertools import map_reduce
from torch import Tensor, nn

from scripts.train.labeller.loop import fast_arithmetic

MOMENTUM, DECAY = 0.95, 0.05
NEWTON_SCHULZ = 3.4445, -4.7750, 2.0315
ADAM_STEP = 0.2  # the size of AdamW's usual step; matching it lets the two share a rate


def optimisers(network: nn.Module, rate: float) -> list[torch.optim.Optimizer]:
    """Muon for the hidden matrices and AdamW for the rest; tables of words take longer steps."""
    kinds = defaultdict(list)
    for name, weight in network.named_parameters():
        layer = name.split(".")[-2]
        if "weight_" in name:
            kinds["inputs" if "weight_ih" in name else "recurrent"].append(weight)
        elif layer in ("candidate", "predicate") and weight.ndim == 2:
            kinds["hidden"].append(weight)
        else:
            kinds["tables" if layer in ("tuned", "affixes", "verbs") else "others"].append(weight)
    blocks = {"hidden": 1, "inputs": 4, "recurrent": 4}  # each kind can have a thread
    muons = [Muon([{"params": kinds[kind], "blocks": n}], rate) for kind, n in blocks.items()]
    rest = [{"params": kinds["tables"], "lr": 2 * rate}, {"params": kinds["others"]}]
    return [*muons, torch.optim.AdamW(rest, rate, betas=(0.9, 0.98), fused=True)]


class Muon(torch.optim.Optimizer):
    def __init__(self, groups: list[dict], lr: float) -> None:
        super().__init__(groups, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            used = (weight for weight in group["params"] if weight.grad is not None)
            for weights in map_reduce(used, Tensor.size).values():  # together, for a GPU's sake
                slopes = torch.stack([weight.grad for weight in weights])
                velocity = self.state[weights[0]].setdefault("velocity", torch.zeros_like(slopes))
                velocity.lerp_(slopes, 1 - MOMENTUM)
                blocks = slopes.lerp(velocity, MOMENTUM).unflatten(1, (group["blocks"], -1))
                size = group["lr"] * ADAM_STEP * max(blocks.shape[2:]) ** 0.5
                steps = _orthogonal(blocks.flatten(0, 1)).reshape_as(slopes)
                for weight, step in zip(weights, steps, strict=True):
                    weight.mul_(1 - group["lr"] * DECAY).sub_(step, alpha=size)


def _orthogonal(matrices: Tensor) -> Tensor:
    """The matrices with their singular values brought near one."""
    a, b, c = NEWTON_SCHULZ
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    with fast_arithmetic():
        for _ in range(5):
            gram = matrices @ matrices.mT
            polynomial = gram.baddbmm(gram, gram, beta=b, alpha=c)
            matrices = torch.baddbmm(matrices, polynomial, matrices, beta=a)
    return matrices
