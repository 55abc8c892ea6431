"""A check as one HTML page, with no script and no other file."""

import math
import re
from itertools import cycle
from typing import NamedTuple

from sddm.report.templates import COLOURS, fill
from sddm.study.findings import Findings


class Axis(NamedTuple):
    ticks: list[float]

    @classmethod
    def over(cls, values: list[float], steps: int = 6) -> "Axis":
        low, high = min(values), max(values)
        rough = (high - low or 1) / steps
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * m for m in (1, 2, 5, 10) if power * m >= rough)
        first = math.floor(low / step)
        last = max(math.ceil(high / step), first + 1)
        return cls([round(step * n, 12) for n in range(first, last + 1)])

    def share(self, value: float) -> float:
        """How far along the axis, from 0 to 1."""
        return min(max((value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 0), 1)


class CheckView:
    """What the macros of findings.html draw from."""

    def __init__(self, result: Findings) -> None:
        self.result = result
        self.labels = [mean.condition for mean in result.conditions]
        self.measure = "rating" if result.norms else "fit"
        self.predicts = any(mean.predicted_rating is not None for mean in result.conditions)
        self.colours = dict(zip(self.labels, cycle(COLOURS)))
        self.flagged = {one.item: one for one in result.flagged}
        values = (x for item in result.items for x in item.values.values() if x is not None)
        self.axis = Axis.over(list(values))
        shortfalls = any(one.shortfall for one in result.intended)
        self.has_faults = bool(result.flagged or result.confounds or shortfalls)

    @staticmethod
    def around(text: str, word: str) -> tuple[str, str, str]:
        """The text before the word's last use, the word as it is there, and the rest."""
        found = list(re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE))
        start, end = found[-1].span() if word and found else (0, 0)
        return text[:start], text[start:end], text[end:]


def findings_page(result: Findings) -> bytes:
    return fill("check.html", view=CheckView(result), result=result)
