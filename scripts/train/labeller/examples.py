"""Annotated sentences to learn from: CoNLL with roles, and the examples in PropBank's frames."""

import csv
import re
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

from sddm.core.errors import SddmError
from sddm.core.files import read_passages
from sddm.ingest import read_corpus
from sddm.label.builtin.features import plain

Span = tuple[str, int, int]  # role, first token, one past the last

MIN_ROLE_COUNT = 15


@dataclass(frozen=True)
class Example:
    """A sentence and its verbal frames. With no tags, other predicates may go unmarked."""

    forms: list[str]
    frames: dict[int, list[Span]]
    tags: list[str] | None = None
    lemmas: list[str] | None = None
    heads: list[int] | None = None
    labels: list[str] | None = None
    auxiliaries: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Inventory:
    """The classes of each output layer. Role r is begun by class 2r + 1 and continued by 2r + 2."""

    tags: list[str]
    labels: list[str]
    roles: list[str]

    @classmethod
    def of(cls, examples: list[Example]) -> "Inventory":
        roles = Counter(span[0] for e in examples for spans in e.frames.values() for span in spans)
        common = sorted(role for role, n in roles.items() if n >= MIN_ROLE_COUNT and role != "V")
        return cls(
            tags=sorted({tag for e in examples for tag in e.tags or ()}),
            labels=sorted({"root", "dep"}.union(*(e.labels or () for e in examples))),
            roles=["V", *common],
        )

    @cached_property
    def _numbers(self) -> list[dict[str, int]]:
        return [{name: n for n, name in enumerate(names)} for names in (self.tags, self.labels)]

    def classes(self, e: Example) -> list[tuple[int, int, int, int]]:
        """Each token's tag, governor (a root's is itself), label, and whether it is a predicate."""
        assert e.tags and e.heads and e.labels
        tags, labels = self._numbers
        other, layers = labels["dep"], zip(e.tags, e.heads, e.labels, strict=True)
        return [
            (tags.get(tag, 0), head - 1 if head else at, labels.get(label, other), at in e.frames)
            for at, (tag, head, label) in enumerate(layers)
        ]

    def bio(self, spans: list[Span], length: int) -> list[int]:
        classes = [0] * length
        for role, start, end in spans:
            if role in self.roles:
                begin = 2 * self.roles.index(role) + 1
                classes[start:end] = [begin] + [begin + 1] * (end - start - 1)
        return classes


def read_treebank(path: Path) -> list[Example]:
    """CoNLL with roles, tags and trees. Only predicates whose UPOS is VERB are kept."""
    with path.open("rb") as stream:
        shards = list(read_corpus(stream, str(path), "conll"))
        stream.seek(0)  # shards do not carry the UPOS column
        text = "".join(passage.text for passage in read_passages(stream, str(path), "utf-8"))
    universal = iter(re.findall(r"^\d+\t.*?\t.*?\t(.*?)\t", text, re.MULTILINE))
    examples = []
    for shard in shards:
        for reject in shard.rejects.to_pylist():
            raise SddmError("{file}, line {line}: {reason}: {detail}".format(**reject))
        trees = {tree["id"]: tree for tree in shard.dependencies.to_pylist()}
        frames: dict[int, dict[int, list[Span]]] = defaultdict(dict)
        for f in shard.frames.to_pylist():
            spans = zip(f["roles"], f["starts"], f["ends"], strict=True)
            frames[f["id"]][f["predicate"]] = list(spans)
        for row in shard.sentences.to_pylist():
            tree, upos = trees.get(row["id"]), list(islice(universal, len(row["forms"])))
            if not (tree and all(row["tags"] or [None])):
                raise SddmError(f"{path}, line {row['line']}: needs tags and a tree")
            verbal = {at: spans for at, spans in frames[row["id"]].items() if upos[at] == "VERB"}
            # UD gives no lemma to the later parts of a word that was typed apart.
            lemmas = [
                a or b for a, b in zip(row["lemmas"] or row["forms"], row["forms"], strict=True)
            ]
            layers = row["tags"], lemmas, tree["heads"], tree["labels"]
            auxiliaries = frozenset(at for at, tag in enumerate(upos) if tag == "AUX")
            examples.append(Example(row["forms"], verbal, *layers, auxiliaries))
    if not any(example.frames for example in examples):
        raise SddmError(f"{path} has no predicate with roles whose UPOS, in column 4, is VERB")
    return examples


def read_frame_examples(archive: Path) -> list[Example]:
    """The usable examples in a tar of PropBank's frame files."""
    frames: dict[tuple[str, ...], dict[int, list[Span]]] = defaultdict(dict)
    for element in (e for file in read_frame_files(archive) for e in file.iter("example")):
        forms = tuple(map(plain, element.findtext("text", "").split()))
        if frame := _frame(element, len(forms)):
            frames[forms][frame[0]] = frame[1]
    return [Example(list(forms), found) for forms, found in frames.items()]


def read_stimuli(path: Path) -> list[dict[str, str]]:
    """The rows of a CSV file of rated events or sentences."""
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


class HeldOut:
    def __init__(self, sentences: Iterable[list[str]]) -> None:
        self._banned = {piece for forms in sentences for piece in _shingles(forms)}

    def has(self, forms: list[str]) -> bool:
        """Whether it shares a run of six words with a held-out sentence, or equals one."""
        return not self._banned.isdisjoint(_shingles(forms))


def _shingles(forms: Iterable[str]) -> set[str]:
    """Runs of six words, or the whole of a shorter sentence, as letters and digits alone."""
    words = [w for form in forms if (w := "".join(filter(str.isalnum, form.lower())))]
    return {"".join(words[i : i + 6]) for i in range(max(1, len(words) - 5))} | {"".join(words)}


def read_frame_files(archive: Path) -> Iterator[ElementTree.Element]:
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.name.endswith(".xml") and (file := tar.extractfile(member)):
                try:
                    yield ElementTree.parse(file).getroot()
                except ElementTree.ParseError:
                    print(f"{member.name} is not well formed, and is left out")


def _frame(example: ElementTree.Element, length: int) -> tuple[int, list[Span]] | None:
    """None for an example of a noun or adjective, and for one whose offsets are unsound."""
    relation = example.find(".//rel")
    if relation is None or any(f"-{kind}:" in example.get("name", "") for kind in "njl"):
        return None
    try:
        first, *particles = map(int, relation.get("relloc", "").split())
        spans = [
            (arg.get("type", ""), int(arg.get("start", "")), int(arg.get("end", "")) + 1)
            for arg in example.iter("arg")
        ]
    except ValueError:
        return None
    if particles == [first + 1]:
        spans.append(("V", first, first + 2))
    else:
        spans += [("V", first, first + 1), *(("C-V", at, at + 1) for at in particles)]
    covered = [at for _, start, end in spans for at in range(start, end)]
    if len(set(covered)) < len(covered) or any(not 0 <= s < e <= length for _, s, e in spans):
        return None
    return first, spans
