"""Where a map's words are drawn: as near their places as they can be without touching."""

from functools import cache
from typing import NamedTuple

from sddm.lexicon.words import bare
from sddm.study.filler_map import MappedFiller

SHADES = 5
_GAP, _STEP = 3, 6
_NARROW, _WIDE = "fijlrt -'", "mw"


class Label(NamedTuple):
    filler: MappedFiller
    shade: int  # from 0 for the worst fit of the map
    size: float  # of the font
    x: float  # of its middle, as is y
    y: float
    width: float
    height: float

    def touches(self, other: "Label") -> bool:
        return (
            2 * (abs(self.x - other.x) - _GAP) < self.width + other.width
            and 2 * (abs(self.y - other.y) - _GAP) < self.height + other.height
        )


def labels(fillers: list[MappedFiller], width: int, height: int) -> list[Label]:
    """The best fillers are placed first. One that finds no room is left out."""
    fits, xs, ys = (_shares([getattr(one, name) for one in fillers]) for name in ("fit", "x", "y"))
    placed: list[Label] = []
    for filler, fit, x, y in zip(fillers, fits, xs, ys, strict=True):
        size = round(13.5 + 5.5 * fit, 1)
        ems = sum(0.38 if c in _NARROW else 0.92 if c in _WIDE else 0.61 for c in bare(filler.noun))
        across, down = round(size * (ems + 1.1)), round(size * 1.7)
        room = width - across, height - down
        for right, below in _nearest_first(max(width, height)):
            left, top = round(x * room[0]) + right, round(y * room[1]) + below
            if 0 <= left <= room[0] and 0 <= top <= room[1]:
                middle = left + across / 2, top + down / 2
                shade = min(int(SHADES * fit), SHADES - 1)
                label = Label(filler, shade, size, *middle, across, down)
                if not any(map(label.touches, placed)):
                    placed.append(label)
                    break
    return placed


def _shares(values: list[float]) -> list[float]:
    low, high = min(values, default=0), max(values, default=0)
    return [(value - low) / (high - low) if high > low else 0.5 for value in values]


@cache
def _nearest_first(reach: int) -> list[tuple[int, int]]:
    steps = range(-(reach // _STEP) * _STEP, reach, _STEP)
    return sorted(
        ((x, y) for x in steps for y in steps), key=lambda at: at[0] ** 2 + 2 * at[1] ** 2
    )
