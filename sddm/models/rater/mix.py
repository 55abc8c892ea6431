"""A text's fit: the rater's opinion of it, mixed with its role fit.

_rater/_settings.json      version, the `Mix`, and a `Curve` from the mixed fit to a rating
_rater/network.onnx.gz     from a passage's tokens to the log-odds of its rating
_rater/tokenizer.json.gz
"""

import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sddm.core.events import RATING_FIELDS, Fit
from sddm.core.notes import Kind, Note
from sddm.core.progress import with_progress
from sddm.models.factors.scale import TOP, Curve
from sddm.models.parts import reading
from sddm.models.rater.network import GRAPH, MAX_TOKENS, TOKENIZER, Network, Opinion, Passage
from sddm.models.tensor.weights import Tensor

FOLDER = "_rater"
VERSION = 1
_CUT = Note(f"the rater read only the last {MAX_TOKENS} tokens of this text", Kind.LEFT_OUT)


@dataclass(frozen=True)
class Mix:
    """The role fit moves the rater's log-odds, and does so less the less of the text it covers."""

    weight: float  # of a role fit that covers every content word
    neutral: float  # the role fit that moves nothing
    fading: float  # what is left of the weight for each content word that it does not cover
    reach: float  # the most that it moves them, since a role fit can be far wrong

    def __call__(self, log_odds: float, role_fit: float | None, unseen: int | None) -> float:
        if role_fit is not None and unseen is not None:
            pull = self.weight * (role_fit - self.neutral)
            log_odds += self.fading**unseen * self.reach * math.tanh(pull / self.reach)
        return TOP / (1 + math.exp(-log_odds))


class Rater:
    def __init__(self, tensor: Tensor) -> None:
        self._folder = tensor.fitted
        with reading(self._folder, FOLDER, VERSION) as settings:
            self.mix, self.curve = Mix(**settings["mix"]), Curve(**settings["curve"])

    @cached_property
    def _network(self) -> Network:
        with reading(self._folder, FOLDER, VERSION):
            return Network(*(self._unpacked(name) for name in (GRAPH, TOKENIZER)))

    def _unpacked(self, name: str) -> bytes:
        with self._folder.open(f"{FOLDER}/{name}") as file:
            try:
                return zlib.decompress(file.read(), wbits=31)
            except zlib.error as error:
                raise ValueError(f"{name}: {error}") from error

    def opinions(self, passages: Iterable[Passage]) -> dict[Passage, Opinion]:
        bar = with_progress(dict.fromkeys(passages), "rating", "text")
        return {passage: self._network.opinion(passage) for passage in bar}

    def mixed(self, by_roles: Fit, opinion: Opinion, unseen: int | None) -> Fit:
        """`unseen` counts the content words that the role fit misses, or is None if it is none."""
        value = self.mix(opinion.log_odds, by_roles.value, unseen)
        figures: dict[str, Any] = dict(zip(RATING_FIELDS, self.curve(value).tolist(), strict=True))
        figures |= {"role_fit": by_roles.value, "rater_fit": self.mix(opinion.log_odds, None, None)}
        return replace(by_roles, value=value, reasons=(), **figures).noting(*[_CUT] * opinion.cut)
