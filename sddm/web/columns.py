"""From what a person marked on the preview to the keywords of the calls."""

from collections.abc import Mapping
from typing import Any

from sddm.api import SddmError, option
from sddm.api.showing import Column, Use
from sddm.web.wording import USES, use_label

_SEVERAL = Use.CONDITION, Use.SENTENCE, Use.VERSION, Use.GIVEN
_OF_SENTENCES = Use.SENTENCE, Use.TARGET, Use.POSITION, Use.CONTEXT
_OF_EVENTS = Use.VERB, Use.NOUN, Use.ROLE, Use.GIVEN


class Marks:
    def __init__(self, columns: list[Column], uses: list[Use | None]) -> None:
        self._pairs = list(zip(columns, uses, strict=True))
        self._check()

    def of(self, use: Use) -> list[Column]:
        return [column for column, own in self._pairs if own is use]

    def names(self, use: Use) -> list[str]:
        return [column.name for column in self.of(use)]

    @property
    def design(self) -> dict[str, Any]:
        conditions = self.names(Use.VERSION) or self.names(Use.CONDITION)
        return {"item": self.names(Use.ITEM)[0], "condition": _one_or_all(conditions)}

    def stimuli(self, role: str) -> dict[str, Any]:
        """`role` is the one that was chosen for every noun, if any was."""
        keywords = self._keywords(*_OF_SENTENCES, Use.VERB, Use.NOUN, Use.ROLE)
        if self.of(Use.GIVEN):
            nouns = self.of(Use.NOUN) or self.of(Use.VERSION)
            if not (target := role or nouns[0].role):
                raise SddmError(f"choose the {option('role')}, under the table")
            return keywords | {"target": target}
        if self.of(Use.VERB):
            return keywords | {"rates" if self.of(Use.ROLE) else "role": role}
        return keywords

    def judging(self, form: Mapping[str, str]) -> dict[str, Any]:
        least = form.get("min_difference", "").strip()
        try:
            number = float(least.replace(",", ".")) if least else None
        except ValueError:
            raise SddmError(f'{option("min_difference")} is a number, not "{least}"') from None
        lists = {
            name: _one_or_all(
                [part.strip() for part in form.get(name, "").split(";") if part.strip()]
            )
            for name in ("expect", "missing")
        }
        return self._keywords(Use.RATING, Use.PARTICIPANT) | lists | {"min_difference": number}

    def after_revising(self, columns: list[Column]) -> "Marks":
        """Versions become two last columns, of conditions and of stimuli."""
        uses: list[Use | None] = [use for _, use in self._pairs if use is not Use.VERSION]
        if self.of(Use.VERSION):
            uses += [Use.CONDITION, Use.NOUN if self.of(Use.VERB) else Use.SENTENCE]
        return Marks(columns, uses)

    def _keywords(self, *uses: Use) -> dict[str, Any]:
        return {USES[use][1]: _one_or_all(self.names(use)) for use in uses}

    def _check(self) -> None:
        for use in Use:
            if use not in _SEVERAL and len(self.of(use)) > 1:
                raise SddmError(f"{self._listed(use)} are each marked {use_label(use)}; keep one")
        item, condition, version = map(use_label, (Use.ITEM, Use.CONDITION, Use.VERSION))
        sentence, verb, noun = map(use_label, (Use.SENTENCE, Use.VERB, Use.NOUN))
        versions, events = self.of(Use.VERSION), any(map(self.of, _OF_EVENTS))
        has_nouns = self.of(Use.VERB) and (self.of(Use.NOUN) or versions)
        faults = {
            f"mark one column as {item}: the number or name that an item's versions share": (
                not self.of(Use.ITEM)
            ),
            f"mark a column as {condition}. Or, if each row has all of an item's versions, mark "
            f"each of their columns as {version}": not (self.of(Use.CONDITION) or versions[1:]),
            f"with a row for each item, mark two or more columns as {version}, and none as "
            f"{sentence} or {noun}": versions
            and (not versions[1:] or self.of(Use.SENTENCE) or self.of(Use.NOUN)),
            f"the stimuli are either sentences or verbs with nouns; beside {sentence}, a column "
            f"of nouns is the {use_label(Use.TARGET)}": events and any(map(self.of, _OF_SENTENCES)),
            f"mark the stimuli: a column as {sentence}, or one as {verb} and one as {noun}": not (
                has_nouns if events else self.of(Use.SENTENCE) or versions
            ),
        }
        for message in filter(faults.get, faults):
            raise SddmError(message)
        unmarked = [c for c, use in self._pairs if use is None and c.guess is Use.GIVEN]
        if (given := self.of(Use.GIVEN)) and (
            unmarked or self.of(Use.ROLE) or not all(column.role for column in given)
        ):
            raise SddmError(
                f"{use_label(Use.GIVEN)} is for columns that are headed by a role, such as agent, "
                f"in a table with no {use_label(Use.ROLE)} column; mark all of those or none"
            )

    def _listed(self, use: Use) -> str:
        return "the columns " + " and ".join(f'"{name}"' for name in self.names(use))


def _one_or_all(names: list[str]) -> str | list[str]:
    return names[0] if len(names) == 1 else names
