"""A shard's sentences laid end to end, one array item a token."""

import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sddm.core.tables import Shard, flags, list_items, list_lengths
from sddm.lexicon.dictionary import compounds
from sddm.lexicon.lemmas import lemma_of
from sddm.lexicon.words import (
    CLASSES,
    NOMINAL_TAGS,
    PARTICLES,
    SUBJECT_FORMS,
    VERB_TAGS,
    with_class,
)

# Some taggers leave these forms as their own lemmas. They get those of Universal Dependencies.
_LEMMAS = {
    VERB_TAGS: {
        **dict.fromkeys(("am", "are", "is", "was", "were", "been", "being", "ai"), "be"),
        **dict.fromkeys(("'m", "'re", "'s", "’m", "’re", "’s", "’"), "be"),
        **dict.fromkeys(("has", "had", "having", "'ve", "'d", "’ve", "’d"), "have"),
        **dict.fromkeys(("does", "did", "done", "doing"), "do"),
    },
    ("PRP",): SUBJECT_FORMS,
    ("RB",): {"n't": "not", "n’t": "not"},
}
_AUXILIARY_LABELS = ("aux", "auxpass", "aux:pass", "cop")


@dataclass(frozen=True)
class Coded:
    """A column of strings as numbers, so that a test runs once for each distinct string."""

    codes: np.ndarray
    names: pa.Array

    @classmethod
    def of(cls, strings: pa.Array) -> "Coded":
        encoded = strings.fill_null("").dictionary_encode()
        return cls(encoded.indices.to_numpy(), encoded.dictionary)

    def lower(self) -> "Coded":
        """In lower case, and with one spelling of each accented letter."""
        names = pc.utf8_lower(self.names)
        accented = pc.invert(pc.string_is_ascii(names))
        composed = [unicodedata.normalize("NFC", n) for n in names.filter(accented).to_pylist()]
        merged = Coded.of(pc.replace_with_mask(names, accented, pa.array(composed, names.type)))
        return Coded(merged.codes[self.codes], merged.names)

    def replaced(self, places: np.ndarray, strings: pa.Array) -> "Coded":
        merged = Coded.of(pa.concat_arrays([self.names, strings]))
        codes = merged.codes[self.codes]
        codes[places] = merged.codes[len(self.names) :]
        return Coded(codes, merged.names)

    def among(self, *wanted: str) -> np.ndarray:
        return flags(pc.is_in(self.names, pa.array(wanted, pa.string())))[self.codes]

    def passing(self, test: Callable[[str], bool]) -> np.ndarray:
        codes, inverse = np.unique(self.codes, return_inverse=True)
        return np.fromiter(map(test, self.names.take(codes).to_pylist()), bool)[inverse]

    def tally(self, wanted: np.ndarray) -> pa.Table:
        codes, counts = np.unique(self.codes[wanted], return_counts=True)
        return pa.table({"word": self.names.take(codes), "count": counts})

    def take(self, places: np.ndarray) -> "Coded":
        return Coded(self.codes[places], self.names)

    def at(self, places: np.ndarray) -> pa.Array:
        return self.names.take(self.codes[places])


def ranges(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each number in each range [start, start + length), and which range it came from."""
    owner = np.repeat(np.arange(len(starts)), lengths)
    return np.arange(len(owner)) + (starts - np.cumsum(lengths) + lengths)[owner], owner


def firsts(keys: np.ndarray) -> np.ndarray:
    """Which items begin a stretch of equal keys."""
    return np.diff(keys, prepend=-1) != 0


def each_distinct(function: Callable[..., str], *columns: Coded) -> pa.Array:
    """The function of each row's strings, called once for each distinct row."""
    sizes = [max(1, len(column.names)) for column in columns]
    keys = np.ravel_multi_index([column.codes for column in columns], sizes)
    _, rows, inverse = np.unique(keys, return_index=True, return_inverse=True)
    values = map(function, *(column.at(rows).to_pylist() for column in columns))
    return pa.array(values, pa.string()).take(inverse)


class Tokens:
    """Tags, lemmas and trees by a token's place in the shard.

    One blank token follows the last. The place -1, which stands for "none", reads it, so
    `self.verb[self.governor]` is false at a root with no test for roots.
    """

    def __init__(self, shard: Shard, particles: bool = False, lexicon: bool = False) -> None:
        """With `lexicon`, lemmas and compounds are sddm's own, whichever tagger wrote the shard."""
        self._shard = shard
        self._particles = particles
        self._lexicon = lexicon
        self.lengths = list_lengths(shard.sentences["forms"])
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.size = int(self.lengths.sum())
        self.places = np.arange(self.size + 1)
        self.tags = Coded.of(self._layer(shard.sentences, "tags"))
        forms = self._layer(shard.sentences, "forms")
        self.lemmas = Coded.of(pc.coalesce(self._layer(shard.sentences, "lemmas"), forms)).lower()
        for tags, lemmas in _LEMMAS.items():
            places = np.flatnonzero(self.lemmas.among(*lemmas) & self.tagged(tags))
            found = pc.index_in(self.lemmas.at(places), pa.array(list(lemmas)))
            self.lemmas = self.lemmas.replaced(places, pa.array(lemmas.values()).take(found))
        if lexicon:
            inflecting = self.tagged(("NN", "NNS", "NNPS", *VERB_TAGS))
            places = np.flatnonzero(inflecting & ~self.lemmas.among("be", "have", "do"))
            columns = (layer.take(places) for layer in (self.forms, self.tags, self.lemmas))
            self.lemmas = self.lemmas.replaced(places, each_distinct(lemma_of, *columns))

    def sentence_of(self, table: pa.Table) -> np.ndarray:
        """For each row of `table`, the number of the sentence with its id, or -1."""
        ids = self._shard.sentences["id"].combine_chunks()
        return pc.index_in(table["id"], ids).fill_null(-1).to_numpy()

    def _layer(self, table: pa.Table, column: str) -> pa.Array:
        """A list column by place, null where a sentence lacks it."""
        items, lengths = list_items(table[column]), list_lengths(table[column])
        sentence = self.sentence_of(table)
        if len(items) == self.size and np.array_equal(sentence, np.arange(len(self.lengths))):
            return pa.concat_arrays([items, pa.nulls(1, items.type)])
        known = sentence >= 0
        source = np.full(self.size + 1, -1)
        places, _ = ranges(self.starts[sentence[known]], lengths[known])
        source[places] = np.flatnonzero(np.repeat(known, lengths))
        return items.take(pa.array(source, mask=source < 0))

    @cached_property
    def forms(self) -> Coded:
        """In lower case."""
        return Coded.of(self._layer(self._shard.sentences, "forms")).lower()

    def tagged(self, tags: Collection[str]) -> np.ndarray:
        return self.tags.among(*tags)

    @cached_property
    def governor(self) -> np.ndarray:
        """The place of each token's governor; -1 for a root, and where there is no tree."""
        heads = self._layer(self._shard.dependencies, "heads").fill_null(0).to_numpy()
        offsets = np.append(np.repeat(self.starts, self.lengths), 0)
        return np.where(heads > 0, offsets + heads - 1, -1)

    @cached_property
    def labels(self) -> Coded:
        return Coded.of(self._layer(self._shard.dependencies, "labels")).lower()

    @cached_property
    def parsed(self) -> np.ndarray:
        """Which sentences have a tree."""
        return np.isin(np.arange(len(self.lengths)), self.sentence_of(self._shard.dependencies))

    def first_dependent(self, wanted: np.ndarray) -> np.ndarray:
        """For each token, its first dependent among `wanted`, or -1."""
        dependents = np.flatnonzero(wanted & (self.governor >= 0))
        first = np.full(self.size + 1, self.size)
        np.minimum.at(first, self.governor[dependents], dependents)
        return np.where(first == self.size, -1, first)

    def governs(self, wanted: np.ndarray) -> np.ndarray:
        return self.first_dependent(wanted) >= 0

    @cached_property
    def nominal(self) -> np.ndarray:
        return self.tagged(NOMINAL_TAGS)

    @cached_property
    def preposition(self) -> np.ndarray:
        return self.tagged(("IN", "TO"))

    @cached_property
    def auxiliary(self) -> np.ndarray:
        """Be, have and do where the corpus says so or, if it cannot, where its tree does."""
        verbs = self.tagged(VERB_TAGS)
        stated = self._layer(self._shard.sentences, "auxiliaries")
        guessed = pa.array(self._serving(verbs)) if stated.null_count > 1 else False
        return flags(pc.coalesce(stated, guessed)) & verbs & self.lemmas.among("be", "have", "do")

    def _serving(self, verbs: np.ndarray) -> np.ndarray:
        """What serves a verb or predicate. In "has a dog and walks it", *has* only governs one."""
        sentence = np.append(np.repeat(np.arange(len(self.lengths)), self.lengths), -1)
        labelled = np.isin(sentence, sentence[~self.labels.among("", "_", "dep", "root")])
        chained = self.governs(verbs & (self.labels.among("vc") | ~labelled))
        copula = self.lemmas.among("be") & labelled & ~self.governs(self.tagged(("EX",)))
        return chained | copula | self.labels.among(*_AUXILIARY_LABELS)

    @cached_property
    def particle(self) -> np.ndarray:
        """For each verb, the place of its particle, as in "laid them off", or -1."""
        before_of = np.roll(self.lemmas.among("of"), -1)
        before_of[self.starts - 1] = False  # that one is the next sentence's
        marked = self.labels.among("prt", "compound:prt") | (self.tagged(("RP",)) & ~before_of)
        spelled = flags(pc.utf8_is_alpha(self.lemmas.names))[self.lemmas.codes]
        if self._lexicon:
            spelled = self.lemmas.among(*PARTICLES)
        found = self.first_dependent(marked & spelled & (self.places > self.governor))
        return np.where(self.predicate, found, -1)

    @cached_property
    def compound_start(self) -> np.ndarray:
        """For the *cream* of "ice cream" or "ice - cream", the place of *ice*; else -1."""
        before = np.maximum(self.places - 1 - np.roll(self.lemmas.among("-"), 1), -1)
        modifies = self.tagged(("NN", "NNS", "NNP", "JJ", "VBG"))[before]
        common = self.tagged(("NN", "NNS"))
        heads = np.flatnonzero(common & modifies & (self.governor[before] == self.places))
        listed = heads[flags(pc.is_in(self._joined(before[heads], heads), pa.array(compounds())))]
        starts = np.full_like(before, -1)
        starts[listed] = before[listed]
        return starts

    def _joined(self, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
        return pc.binary_join_element_wise(self.forms.at(starts), self.lemmas.at(ends), "_")

    @cached_property
    def verb(self) -> np.ndarray:
        return self.tagged(VERB_TAGS) & ~self.auxiliary

    @cached_property
    def predicate(self) -> np.ndarray:
        """The verbs whose arguments are counted."""
        return self.verb & ~self.lemmas.among("be")

    @cached_property
    def function(self) -> np.ndarray:
        return self.preposition | self.auxiliary | self.tagged(("MD",))

    @cached_property
    def content(self) -> np.ndarray:
        content = self.tagged(sum(CLASSES.values(), ())) & ~self.auxiliary
        if self._particles:
            content[self.particle] = False
        if self._lexicon:
            content[self.compound_start] = False
        return content

    @cached_property
    def words(self) -> Coded:
        """Each token as `lemma-class`. It means something for content words only."""
        word_class = np.zeros(self.size + 1, np.int64)
        for number, tags in enumerate(CLASSES.values()):
            word_class[self.tagged(tags)] = number
        lemmas = self.lemmas
        if self._particles:
            verbs = np.flatnonzero(self.particle >= 0)
            joined = lemmas.at(verbs), lemmas.at(self.particle[verbs])
            lemmas = lemmas.replaced(verbs, pc.binary_join_element_wise(*joined, "_"))
        if self._lexicon:
            heads = np.flatnonzero(self.compound_start >= 0)
            lemmas = lemmas.replaced(heads, self._joined(self.compound_start[heads], heads))
        spelled = [with_class(lemmas.names, c) for c in CLASSES]
        return Coded(word_class * len(lemmas.names) + lemmas.codes, pa.concat_arrays(spelled))
