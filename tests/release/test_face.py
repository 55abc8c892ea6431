"""Each command, flag, method, argument, field, key and column of 0.2.0 is still there."""

import dataclasses
import inspect
from importlib.metadata import entry_points
from pathlib import Path

import click

import sddm
from tests.release.user import command

RELEASED = Path(__file__).with_name("face-0.2.0.txt")
CONFIG = """
workdir = "work-0.2.0"

[[corpus]]
name = "web"
format = "jsonl"
paths = ["web.jsonl"]
text_field = "body"
deduplicate = true

[[model]]
name = "web"
particles = true
events = true
scorer = "sdm"
"""


def commands(name, own):
    yield name
    for parameter in own.params:
        if isinstance(parameter, click.Option):
            yield from (f"{name} {flag}" for flag in parameter.opts + parameter.secondary_opts)
    if isinstance(own, click.Group):
        context = click.Context(own)
        for inner in own.list_commands(context):
            yield from commands(f"{name} {inner}", own.get_command(context, inner))


def python():
    """An argument that can be given by its place has that place."""
    for name, method in inspect.getmembers(sddm.Model, inspect.isfunction):
        if not name.startswith("_"):
            yield f"Model.{name}"
            for place, one in list(enumerate(inspect.signature(method).parameters.values()))[1:]:
                yield f"Model.{name} {one.name}"
                if one.kind is one.POSITIONAL_OR_KEYWORD:
                    yield f"Model.{name} {one.name} {place}"
    for name in sddm.__all__:
        yield name
        if dataclasses.is_dataclass(kind := getattr(sddm, name)):
            fields = (field.name for field in dataclasses.fields(kind))
            yield from (f"{name}.{field}" for field in fields if not field.startswith("_"))


def columns():
    english, sentence = sddm.load("english"), {"sentence": ["The chef cut the bread."]}
    event = {"verb": ["cut"], "agent": ["chef"], "patient": ["bread"]}
    tables = {
        "triples": english.score([("cut", "patient", "bread")]),
        "events": english.score(event, target="patient"),
        "sentences": english.score(sentence),
        "targets": english.score(sentence | {"word": ["bread"]}, target_column="word"),
        "arguments": english.score(sentence, arguments=True),
    }
    for kind, table in tables.items():
        yield from (f"{kind} column {n} {name}" for n, name in enumerate(table.column_names, 1))


def face():
    [script] = set(entry_points(group="console_scripts", name="sddm"))
    return [*commands("sddm", script.load()), *python(), *columns()]


def test_nothing_is_gone_or_moved():
    assert set(RELEASED.read_text("utf-8").splitlines()) - set(face()) == set()


def test_the_configuration_keys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("web.jsonl").write_text('{"body": "The chef cut the bread."}\n', "utf-8")
    Path("web.toml").write_text(CONFIG, "utf-8")
    assert "web.jsonl" in command("run", "web.toml", "--dry-run").stdout
