"""The teacher with 8-bit products, which label a third faster on a processor without bfloat16.

A few of an encoder's channels are far larger than the rest, and would take up all the bits. Part of
their size is moved into the weights (SmoothQuant, Xiao et al. 2023).
"""

import warnings
from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

from scripts.train.labeller.teacher import Teacher

MOVED = 0.6  # the power of a channel's size by which it is divided


class _Evened(nn.Module):
    def __init__(self, layer: nn.Linear, sizes: Tensor) -> None:
        super().__init__()
        self.scales = sizes.clamp(min=sizes.median()) ** -MOVED
        layer.weight /= self.scales
        self.layer = layer

    def forward(self, inputs: Tensor) -> Tensor:
        return self.layer(inputs * self.scales)


@torch.no_grad()
def in_eight_bits(teacher: Teacher, sample: list[list[str]]) -> Teacher:
    quick = deepcopy(teacher)
    encoder = quick.encoder.encoder
    layers = {name: one for name, one in encoder.named_modules() if isinstance(one, nn.Linear)}
    sizes: dict[nn.Module, Tensor] = {}

    def measure(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        sizes[layer] = inputs[0].flatten(0, 1).abs().amax(0)

    hooks = [layer.register_forward_pre_hook(measure) for layer in layers.values()]
    quick(sample)
    for hook, (name, layer) in zip(hooks, layers.items(), strict=True):
        hook.remove()
        encoder.set_submodule(name, _Evened(layer, sizes[layer]))
    with warnings.catch_warnings(action="ignore"):  # PyTorch has deprecated this for torchao
        quantize_dynamic(encoder, {nn.Linear: per_channel_dynamic_qconfig}, inplace=True)
    return quick
