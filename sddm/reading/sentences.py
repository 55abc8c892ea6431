"""From users' sentences to events, by the tokeniser, labeller and reader of a corpus."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa

from sddm.core.tables import MAX_SENTENCE_TOKENS, SENTENCES, Shard
from sddm.ingest.prose import read_documents
from sddm.label.builtin import Annotator
from sddm.lexicon.lemmas import listed_lemmas
from sddm.lexicon.roles import BY_PREPOSITION, ROLES, event_role
from sddm.lexicon.typed import NAMES, plain_sentence, with_capital_and_stop
from sddm.lexicon.words import PRONOUNS_OF_NO_ONE
from sddm.reading.events import Events, read_events
from sddm.reading.tokens import Tokens
from sddm.reading.trees import last_of

MAX_CHARACTERS = 20_000
_BATCH_TEXTS = 5000
_NO_SENTENCE = "there is no sentence"
_IN_PHRASE = ("det", "amod", "compound", "nummod", "nmod:poss", "flat")


@dataclass(frozen=True)
class Argument:
    label: str  # PropBank's, as a corpus's is counted
    preposition: str | None
    role: str | None  # agent, patient, instrument, location, recipient or time
    form: str
    lemma: str
    place: int
    text: str  # the phrase, without the clauses and phrases that hang on it
    compound: str | None  # "fire engine", for the head "engines"
    kind: str  # noun, name or pronoun


@dataclass(frozen=True)
class Clause:
    form: str
    lemma: str
    particle: str | None
    place: int
    passive: bool
    arguments: tuple[Argument, ...]  # one for each conjunct, in order


@dataclass(frozen=True)
class Reading:
    """What one text says. Places count its `tokens` from 0. With no clauses there is a reason."""

    tokens: tuple[str, ...] = ()
    clauses: tuple[Clause, ...] = ()
    reason: str | None = None
    heads: tuple[int, ...] = ()  # the place of each token's governor; -1 for a root
    relations: tuple[str, ...] = ()  # Universal Dependencies'
    starts: tuple[int, ...] = ()  # the place at which each sentence begins


def read_sentences(texts: Sequence[object], annotator: Annotator | None = None) -> list[Reading]:
    """A reading of each text, which depends on that text alone. A text may be several sentences."""
    strings = [text if isinstance(text, str) else "" for text in texts]
    distinct = [text for text in dict.fromkeys(strings) if 0 < len(text) <= MAX_CHARACTERS]
    readings = {"": Reading(reason=_NO_SENTENCE)}  # most stimuli have no context
    for start in range(0, len(distinct), _BATCH_TEXTS):
        batch = distinct[start : start + _BATCH_TEXTS]
        readings.update(zip(batch, _read(batch, annotator or _packaged()), strict=True))
    too_long = Reading(reason=f"the text has over {MAX_CHARACTERS:,} characters")
    return [readings.get(text, too_long) for text in strings]


@cache
def _packaged() -> Annotator:
    return Annotator()


def _read(texts: list[str], annotator: Annotator) -> Iterator[Reading]:
    block = read_documents(
        [*map(plain_sentence, texts)], range(len(texts)), sentence_per_line=False
    )
    too_long = set(block.lines[block.lengths > MAX_SENTENCE_TOKENS].tolist())
    usable = ~np.isin(block.lines, list(too_long))
    split = pa.ListArray.from_arrays(block.offsets, block.forms).filter(usable).to_pylist()
    sentences = list(map(with_capital_and_stop, split))
    rows = [{"id": number, "forms": forms} for number, forms in enumerate(sentences)]
    shard = annotator.label(Shard(pa.Table.from_pylist(rows, SENTENCES)))
    tokens = Tokens(shard, particles=True, lexicon=True)
    words = _Words(read_events(tokens, shard.frames), [f for forms in sentences for f in forms])
    firsts = block.lines[usable].searchsorted(np.arange(len(texts) + 1))
    edges = np.append(tokens.starts, tokens.size)[firsts].tolist()
    refused = Reading(reason=f"a sentence has over {MAX_SENTENCE_TOKENS:,} tokens")
    for number in range(len(texts)):
        yield refused if number in too_long else words.reading(*edges[number : number + 2])


class _Words:
    """A batch's events, with what they need of its words."""

    def __init__(self, events: Events, forms: list[str]) -> None:
        tree, tokens = events.tree, events.tree.tokens
        self.events, self.tokens, self.forms = events, tokens, forms
        self.lemmas: list[Any] = [*tokens.lemmas.at(tokens.places[:-1]).to_pylist(), None]
        self.tags, self.links = tokens.tags.at(tokens.places).to_pylist(), events.links.to_pylist()
        self.relations = tokens.labels.at(tokens.places).to_pylist()
        self.openers = set(tokens.starts.tolist())
        inner = tree.hangs_by(*_IN_PHRASE)
        self.start = last_of(tree.first(inner & (tokens.places < tree.head)))
        self.end = np.maximum(tokens.places, tree.last(inner)) + 1
        self.determined = tree.has(tree.hangs_by("det", "nmod:poss"))
        self.compounds = (
            tree.hangs_by("compound") & ~tokens.tagged(("VB",))
        ) | tokens.lemmas.among("-")
        self.compounds |= tree.hangs_by("amod") & tokens.tagged(("NN",))
        self.compounds[tokens.compound_start] = True

    def reading(self, start: int, end: int) -> Reading:
        verbs, clauses = self.events.nouns.verb, []
        for verb, rows in groupby(range(*verbs.searchsorted([start, end])), verbs.item):
            arguments = tuple(self._argument(row, start) for row in rows)
            names = self.forms[verb], self.lemmas[verb], self.lemmas[self.tokens.particle[verb]]
            passive = bool(self.events.clauses.passive[verb])
            clauses.append(Clause(*names, verb - start, passive, arguments))
        reason = None if clauses else self._why_none(start, end)
        heads = np.maximum(self.tokens.governor[start:end] - start, -1).tolist()
        starts = self.tokens.starts[slice(*self.tokens.starts.searchsorted([start, end]))] - start
        tree = tuple(heads), tuple(self.relations[start:end]), tuple(starts.tolist())
        return Reading(tuple(self.forms[start:end]), tuple(clauses), reason, *tree)

    def _argument(self, row: int, offset: int) -> Argument:
        verb, noun, marker, label = (c.item(row) for c in vars(self.events.nouns).values())
        role = label if label in ROLES else self._role(verb, noun, self.lemmas[marker], label)
        form, lemma, kind = self.forms[noun], self.lemmas[noun], self._kind(noun)
        first = noun
        start = self.start[noun] - (0 <= marker == self.start[noun] - 1)
        text = re.sub(r" (-) | (?=['’,])", r"\1", " ".join(self.forms[start : self.end[noun]]))
        while first > start and self.compounds[first - 1]:
            first -= 1
        modifiers = [word.lower() for word in self.forms[first:noun] if word != "-"]
        compound = " ".join([*modifiers, lemma]) if modifiers and kind == "noun" else None
        marked = self.links[row], self.lemmas[marker], role
        return Argument(*marked, form, lemma, noun - offset, text, compound, kind)

    def _role(self, verb: int, noun: int, preposition: str | None, label: str) -> str | None:
        """The name of a label. The ARG2 of "put it in the oven" is a location."""
        role, clauses = event_role(label, self.lemmas[verb]), self.events.clauses
        if role in ("agent", "patient", "location", "time"):
            return role
        place = label == "ARGM-GOL" and self.tags[noun] == "NNP" and self.lemmas[noun] not in NAMES
        if role == "recipient" and preposition in (None, "to", "for") and not place:
            return role
        acts = clauses.passive[verb] or clauses.objects[1][verb] >= 0
        if preposition == "to" and not (acts and self.determined[noun]):
            return None  # went to the shop, flew it to Paris
        return BY_PREPOSITION.get(preposition or "") if label[3:].isdigit() else None

    def _kind(self, noun: int) -> str:
        tag, word = self.tags[noun], self.forms[noun].lower()
        if tag == "PRP" or self.lemmas[noun] in {*PRONOUNS_OF_NO_ONE, "one", "none"}:
            return "pronoun"
        if not self.forms[noun][0].isupper() or self.determined[noun]:
            return "noun"
        opens = noun in self.openers and self.end[noun] == noun + 1
        common = opens and "NOUN" in listed_lemmas(word)
        return "name" if word in NAMES or (tag.startswith("NNP") and not common) else "noun"

    def _why_none(self, start: int, end: int) -> str:
        if not any(map(str.isalpha, "".join(self.forms[start:end]))):
            return _NO_SENTENCE
        if len(verbs := np.flatnonzero(self.tokens.predicate[start:end])):
            return f'no noun was found as an argument of "{self.forms[start + verbs[0]]}"'
        if "be" in self.lemmas[start:end]:
            return 'the only verb is "be", which describes no event'
        return "no verb was found"
