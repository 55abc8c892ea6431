"""A training's settings, and the sentences that they name, each read when first needed."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import pyarrow as pa

from scripts.train.labeller.examples import (
    Example,
    read_frame_examples,
    read_stimuli,
    read_treebank,
)
from scripts.train.labeller.rated import Rated
from scripts.train.labeller.text import read_text


@dataclass(frozen=True)
class Recipe:
    treebanks: tuple[Path, ...]
    held_out: tuple[Path, ...]
    stimuli: tuple[Path, ...]
    frames: Path | None
    start: Path | None
    text: tuple[Path, ...]
    text_format: str
    prose: tuple[Path, ...]
    text_tokens: int
    encoder: str
    encoder_layers: int
    teacher_epochs: int
    epochs: int
    seed: int


class Sources:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe

    @cached_property
    def treebank(self) -> list[Example]:
        return [example for path in self.recipe.treebanks for example in read_treebank(path)]

    @cached_property
    def stimuli(self) -> list[dict[str, str]]:
        return [row for path in self.recipe.stimuli for row in read_stimuli(path)]

    def held_out(self) -> list[list[str]]:
        rated = [row["sentence"].split() for row in self.stimuli if "sentence" in row]
        return rated + [forms for path in self.recipe.held_out for forms in _sentences(path)]

    def framed(self) -> list[Example]:
        return read_frame_examples(self.recipe.frames) if self.recipe.frames else []

    @cached_property
    def text(self) -> pa.Table:
        corpus = read_text(self.recipe.text, self.recipe.text_format)
        return pa.concat_tables(chain(corpus, read_text(self.recipe.prose, "text")))

    @cached_property
    def rated(self) -> Rated:
        return Rated(self.stimuli)


def _sentences(treebank: Path) -> list[list[str]]:
    if ".tar" in treebank.suffixes:
        from scripts.benchmarks.gold_triples import read_masc

        return [gold.forms for gold in read_masc(treebank)]
    return [example.forms for example in read_treebank(treebank)]
