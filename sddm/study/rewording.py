"""A stimulus with another noun."""

import re
from dataclasses import replace

from sddm.core.events import Stimulus
from sddm.lexicon.typed import in_blank
from sddm.sheets.grid import Cell

# Where the first letter misleads: an heir, a unicorn.
_TAKES_AN = re.compile(r"hour|heir|hono|(?!eu|ewe|one|uni[^dmn]|u[bkrst][aeiou])[aeiou]")
_STAND_INS = ("thing", "object", "item", "article")
_PLURAL = re.compile(
    r"\b(two|three|four|five|many|several|these|those|few|both) \0|\0 (are|were|have)\b", re.I
)


def in_place_of(cell: Cell, old: str, new: str | None) -> Cell:
    """The text with one noun for another, and its article to suit.

    It is nothing if there is no new noun, or if the old one is there twice.
    """
    pattern = re.compile(rf"(?:\b(an?)(\s+))?(?<!\w)({re.escape(old)})(?!\w)", re.IGNORECASE)
    if not (isinstance(cell, str) and pattern.search(cell)):
        return cell
    if new is None:
        return None

    def put(found: re.Match[str]) -> str:
        article, space, was = found.groups()
        word = new.capitalize() if was[0].isupper() else new
        return article[0] + "n" * bool(_TAKES_AN.match(new)) + space + word if article else word

    # A verb may be spelled like its noun, as in "The cook will cook".
    found = list(pattern.finditer(cell))
    nouns = [m for m in found if m[1] or cell[: m.start()].lower().endswith("the ")]
    one, *others = nouns or found
    return None if others else cell[: one.start()] + put(one) + cell[one.end() :]


def in_span(text: str, start: int, end: int, new: str) -> str:
    """The text with a noun in place of those characters, and its article to suit."""
    found = in_place_of(f"{text[:start]}\0", "\0", new) or text[:start] + new
    shown = new.capitalize() if text[start].isupper() else new
    return found.removesuffix(new) + shown + text[end:]


def with_noun(stimulus: Stimulus, old: str, new: str) -> Stimulus | None:
    if stimulus.events:
        return Stimulus.of(replace(stimulus.event, noun=new))
    text = in_place_of(stimulus.text, old, new)
    target = stimulus.target and in_place_of(stimulus.target, old, new)
    return (
        replace(stimulus, text=text, target=target) if text not in (None, stimulus.text) else None
    )


def completed(frame: str, noun: str | None = None) -> tuple[str, str] | None:
    """A frame with the noun in its blank, and that noun. Without one, any noun stands in."""
    if (marked := in_blank(frame, "\0")) is None:
        return None
    if not noun:
        noun = next((word for word in _STAND_INS if word not in frame.lower()), "matter")
        noun += "s" * bool(_PLURAL.search(marked))
    return in_place_of(marked, "\0", noun), noun
