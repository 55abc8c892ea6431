"""Gradient descent that resumes from its last checkpoint."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

CHECKPOINT_SECONDS = 120
WARM_UP = 0.04
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
HAS_BFLOAT16 = DEVICE.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
torch.backends.cuda.matmul.allow_tf32 = True
torch.backends.cuda.enable_cudnn_sdp(False)  # it would make a plan for each shape of batch


@dataclass(frozen=True)
class Course:
    """One stretch of training."""

    checkpoint: Path
    seed: int
    threads: int = 1  # each takes one of a step's batches


def fast_arithmetic() -> torch.autocast:
    """bfloat16 where the processor has it: four times as fast there, and slower elsewhere."""
    return torch.autocast("cpu", enabled=HAS_BFLOAT16)


def on_device(array: np.ndarray) -> Tensor:
    return torch.from_numpy(array).to(DEVICE)


def equal_length_batches(
    rows: np.ndarray, lengths: np.ndarray, tokens: int, chance: np.random.Generator
) -> list[np.ndarray]:
    """The sentences numbered in `rows`, shuffled, about `tokens` tokens a batch."""
    rows, batches = chance.permutation(rows), []
    for length in np.unique(lengths[rows]):
        alike = rows[lengths[rows] == length]
        batches += np.array_split(alike, min(len(alike), -(-len(alike) * length // tokens)))
    return [batches[i] for i in chance.permutation(len(batches))]


def descend(
    network: nn.Module,
    optimisers: list[torch.optim.Optimizer],
    loss: Callable[[int], Tensor],
    batches: int,
    course: Course,
) -> None:
    """Take the steps that the checkpoint lacks; rates rise briefly, then fall linearly to zero."""
    checkpoint, steps = course.checkpoint, -(-batches // course.threads)
    rise, fall = WARM_UP * steps, (1 - WARM_UP) * steps
    peaks = [[group["lr"] for group in optimiser.param_groups] for optimiser in optimisers]
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE)
        network.load_state_dict(saved["network"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        done = saved["batches"] // course.threads
    network.train()

    def slope(batch: int) -> float:
        torch.set_flush_denormal(True)
        (value := loss(batch)).backward()
        return value.item()

    each = ThreadPoolExecutor(course.threads).map if course.threads > 1 else map
    saved_at, mean = time.monotonic(), 0.0
    bar = tqdm(range(done, steps), checkpoint.stem, steps, initial=done, mininterval=20)
    for step in bar:
        torch.manual_seed(course.seed << 32 | step)  # a resumed run draws the same masks
        value = sum(each(slope, range(batches)[step * course.threads :][: course.threads]))
        nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        share = min((step + 1) / rise, 1, (steps - step) / fall)
        for optimiser, rates in zip(optimisers, peaks, strict=True):
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * share
        list(each(lambda optimiser: optimiser.step(), optimisers))
        network.zero_grad()
        mean += (value - mean) / min(step - done + 1, 100)
        bar.set_postfix(loss=mean, refresh=False)
        if step + 1 == steps or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            states = [optimiser.state_dict() for optimiser in optimisers]
            partial = checkpoint.with_suffix(".partial")
            progress = {"optimisers": states, "batches": (step + 1) * course.threads}
            torch.save({"network": network.state_dict(), **progress}, partial)
            partial.replace(checkpoint)
            saved_at = time.monotonic()
    network.eval()
