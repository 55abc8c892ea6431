"""Calling the API. A result and the lines that repeat it are made from the same arguments."""

import shlex
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

from flask import current_app, request

from sddm.api import SddmError
from sddm.api import study as without_model
from sddm.api.showing import HeldFile, KeptModel

_COMMANDS = {"check", "cite", "explain", "lists", "read", "score", "sketch", "verbs"}
_FLAGS = {"n": "top"}
# A model fills its caches as it is asked, and all models share one labeller.
_in_turn = threading.Lock()


class Models(dict[str, KeptModel]):
    """By the names that addresses have. No request can add one."""

    def __init__(self, locations: Sequence[str]) -> None:
        names = {location: PurePath(location).name for location in locations}
        for location, name in names.items():
            name = name if name and [*names.values()].count(name) == 1 else location
            self[name] = KeptModel(location, name)

    def warm_up(self) -> None:
        """Load the networks while the person is still typing."""
        model, sentence = next(iter(self.values())), "The cook cut the bread."
        for method, argument in (("read", sentence), ("words", [sentence])):
            with suppress(SddmError):  # it is told when they ask
                Call(model, method, argument).run()


def open_models() -> Models:
    return current_app.extensions["models"]


def chosen_model(parameter: str = "model") -> KeptModel:
    models = open_models()
    name = request.values.get(parameter) or next(iter(models))
    if name not in models:
        raise SddmError(
            f'This address is for the model "{name}", and sddm was started with '
            f"{', '.join(models)}. Choose a screen above, or start sddm with that model"
        )
    return models[name]


def own_form(model: KeptModel, word: str) -> str | None:
    with _in_turn:
        return model.form_of(word)


@dataclass(frozen=True)
class Written:
    """A file that a call writes, by the name that the user gets it under."""

    name: str


@dataclass
class Answer:
    call: "Call"
    value: Any = None  # or the HeldFile that it wrote
    fault: str | None = None
    notes: list[str] = field(default_factory=list)


class Call:
    """Of a model's method or, with no model, of a function of sddm. Empty keywords are dropped."""

    def __init__(self, model: KeptModel | None, method: str, *arguments: Any, **keywords: Any):
        self.model, self.method, self.arguments = model, method, arguments
        self.keywords = {k: v for k, v in keywords.items() if v not in (None, "", [], {})}

    def run(self) -> Answer:
        written = [(k, v.name) for k, v in self.keywords.items() if isinstance(v, Written)]
        if not written:
            return self._run({})
        ((keyword, name),) = written
        with TemporaryDirectory(prefix="sddm-") as folder:
            path = Path(folder, f"download{PurePath(name).suffix}")
            answer = self._run({keyword: path})
            answer.value = HeldFile(name, path.read_bytes())
        answer.notes = [note.replace(str(path), name) for note in answer.notes]
        return answer

    def attempt(self) -> Answer:
        """For one part of a screen, whose fault leaves the others standing."""
        try:
            return self.run()
        except SddmError as error:
            fault = str(error)
            if self.model:
                fault = fault.replace(self.model.location, self.model.name)
            return Answer(self, fault=fault)

    def _run(self, paths: dict[str, Path]) -> Answer:
        notes: list[str] = []
        with _in_turn:
            keywords = self.keywords | paths
            for keyword, value in keywords.items():
                if isinstance(value, KeptModel):
                    keywords[keyword] = value.current(notes.extend)
            owner = self.model.current(notes.extend) if self.model else without_model
            keywords |= {} if self.model else {"tell": notes.extend}
            value = getattr(owner, self.method)(*self.arguments, **keywords)
        return Answer(self, value, notes=notes)

    @property
    def python(self) -> str:
        given = [repr(_named(value)) for value in self.arguments]
        given += (f"{keyword}={_named(value)!r}" for keyword, value in self.keywords.items())
        owner = f"sddm.load({self.model.location!r})" if self.model else "sddm"
        return f"import sddm\n{owner}.{self.method}({', '.join(given)})"

    @property
    def command(self) -> str | None:
        """For a POSIX shell."""
        if self.method not in _COMMANDS:
            return None
        words = [_named(value) for value in filter(None, [self.model])]
        words += map(_named, self.arguments)
        flags = [word for pair in self.keywords.items() for word in _flags(*pair)]
        is_unclear = any(word.startswith("-") for word in words)
        rest = [*flags, "--", *words] if is_unclear else [*words, *flags]
        return shlex.join(["sddm", self.method, *rest])


def _named(value: Any) -> Any:
    if isinstance(value, KeptModel):
        return value.location
    return value.name if isinstance(value, HeldFile | Written) else value


def _flags(keyword: str, value: Any) -> Iterator[str]:
    flag = "--" + _FLAGS.get(keyword, keyword).replace("_", "-")
    if isinstance(value, dict):
        value = [f"{role}={noun}" for role, noun in value.items()]
    for one in value if isinstance(value, list) else [value]:
        yield from (flag, str(_named(one)))
