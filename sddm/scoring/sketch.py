"""A word's sketch: what goes with it in each role, alone or against another model."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from more_itertools import take

from sddm.core.errors import SddmError
from sddm.core.options import option
from sddm.lexicon.forms import tidy
from sddm.lexicon.offensive import is_offensive
from sddm.lexicon.words import NOUN, VERB, Word, is_verb
from sddm.models.tensor.scorer import Vocabulary
from sddm.models.tensor.vectors import Vectors
from sddm.models.tensor.weights import Tensor
from sddm.store.corpus_counts import counts_of, triples_among
from sddm.store.layout import INVERSE, opposite

LEAST_KEYNESS = 3.84  # G² at p = 0.05
LEAST_COUNT = 2  # against a far larger corpus, whatever was seen once would pass that
# Comparing with every word would read the whole tensor.
STRONGEST_CONTEXTS, CANDIDATES = 30, 40
_METHOD = ("heads", "links", "particles")
_UNKNOWN = (
    "* one model's vocabulary lacks the word, and the workdir that has its corpus's count is not "
    "above that model, so it is taken as unseen there"
)


@dataclass(frozen=True)
class Collocate:
    word: str
    count: int | None  # None in an imported model
    weight: float | None  # LMI; None where it is no commoner than chance
    # Against another model:
    other_count: int | None = None
    keyness: float | None = None  # G², negative where it is typical of the other
    in_both: bool | None = None  # whether both counts are known; one that is not is taken as 0


@dataclass(frozen=True)
class SketchRole:
    role: str
    count: int | None  # of all its words, listed or not
    other_count: int | None
    words: list[Collocate]


@dataclass(frozen=True)
class Sketch:
    word: str
    roles: list[SketchRole]
    neighbours: list[tuple[str, float]]
    notes: list[str]


class _Profile(NamedTuple):
    """By role, and then by the word at the other end."""

    counts: dict[str, Counter[str]]
    squares: dict[str, Counter[str]]  # of the weights, summed over the role's links


def sketch(
    tensor: Tensor, text: str, n: int, min_count: int = 1, other: Tensor | None = None
) -> Sketch:
    for one in filter(None, [tensor, other]):
        if (other or min_count > 1) and not one.store.has_counts:
            keyword = option("against" if other else "min_count")
            raise SddmError(f"{one.name} has weights alone, and {keyword} needs its counts")
    word, notes = _choose_word([tensor, other] if other else [tensor], text)
    own = _profile(tensor, word)
    if other:
        roles = _contrasted(tensor, other, word, own, min_count)
        notes += _caveats(tensor, other)
    else:
        roles = _ranked(own, tensor.store.has_counts, min_count)
    shown = []
    for role in sorted(roles, key=lambda r: (-(r.count or 0) - (r.other_count or 0), r.role)):
        words = _ends(role.words, n, lambda one: not is_offensive(one.word))
        if words != _ends(role.words, n, bool):
            notes.append("slurs and obscenities are left out")
        if any(one.in_both is False for one in words):
            notes.append(_UNKNOWN)
        shown += [SketchRole(role.role, role.count, role.other_count, words)] * bool(words)
    return Sketch(word, shown, _neighbours(tensor, word, n), list(dict.fromkeys(notes)))


def log_likelihood(count: int, size: int, other_count: int, other_size: int) -> float:
    """G² = 2 Σ O · ln(O / E) over the two corpora, where E is at the rate of both together."""
    rate = (count + other_count) / (size + other_size)
    cells = (count, size), (other_count, other_size)
    return 2 * sum(seen * math.log(seen / (rate * total)) for seen, total in cells if seen)


def _choose_word(tensors: list[Tensor], text: str) -> tuple[str, list[str]]:
    """A bare word is whichever of the verb and the noun has more weights."""
    typed = Word.of(tidy(text).lower().replace(" ", "_"))
    classes = [word_class for word_class in (VERB, NOUN) if typed.word_class in (None, word_class)]
    sizes, notes = Counter[str](), {}
    for tensor in tensors:
        sizes.update(tensor.store.sizes([str(Word(typed.lemma, c)) for c in classes]))
    for tensor, word_class in ((t, c) for t in tensors for c in classes if not +sizes):
        form, guesses = tensor.shared(Vocabulary).forms([text], word_class)[text]
        if form:
            notes[form] = [f"read as {form}", *map(str, guesses)]
    for tensor in tensors:
        sizes.update(tensor.store.sizes(notes))
    if not +sizes:
        names = " or ".join(tensor.name for tensor in tensors)
        raise SddmError(f'"{text}" is no verb or noun that was counted for {names}')
    word, *others = (word for word, _ in (+sizes).most_common())
    return word, notes.get(word, []) + [f"this is {word}; there is also {o}" for o in others]


def _profile(tensor: Tensor, word: str) -> _Profile:
    store, of_verb = tensor.store, is_verb(word)
    profile = _Profile(defaultdict(Counter), defaultdict(Counter))
    roles_of = lru_cache(1024)(tensor.links.roles_of)

    def add(sums: dict[str, Counter[str]], link: str, partner: str, value: int) -> None:
        if of_verb or is_verb(partner):
            for role in roles_of(link, word if of_verb else partner):
                sums[role][partner] += value

    _, *columns = store.weights([word]).to_pydict().values()
    for link, partner, weight in zip(*columns, strict=True):
        if link.endswith(INVERSE) == of_verb:
            add(profile.squares, link.removesuffix(INVERSE), partner, weight**2)
    if store.has_counts:
        _, *columns = (store.counts([word]) if of_verb else store.uses(word)).to_pydict().values()
        for link, partner, count in zip(*columns, strict=True):
            add(profile.counts, link, partner, count)
    return profile


def _ranked(own: _Profile, counted: bool, min_count: int) -> list[SketchRole]:
    roles = []
    for role in {*own.counts, *own.squares}:
        counts, squares = own.counts[role], own.squares[role]
        words = [w for w in {*counts, *squares} if min_count == 1 or counts[w] >= min_count]
        words.sort(key=lambda word: (-squares[word], -counts[word], word))
        rows = [Collocate(w, counts[w] if counted else None, _root(squares[w])) for w in words]
        roles.append(SketchRole(role, counts.total() if counted else None, None, rows))
    return roles


def _contrasted(
    tensor: Tensor, other: Tensor, word: str, own: _Profile, min_count: int
) -> list[SketchRole]:
    theirs, (size, other_size) = _profile(other, word), map(_tokens, (tensor, other))
    partners = {w for one in (own, theirs) for counts in one.counts.values() for w in counts}
    unknown = _complete(own, tensor, word, partners) | _complete(theirs, other, word, partners)
    roles = []
    for role in {*own.counts, *theirs.counts}:
        here, there, rows = own.counts[role], theirs.counts[role], []
        for partner in {*here, *there}:
            a, b = here[partner], there[partner]
            keyness = log_likelihood(a, size, b, other_size)
            if max(a, b) >= max(min_count, LEAST_COUNT) and keyness >= LEAST_KEYNESS:
                keyness = math.copysign(keyness, a * other_size - b * size)
                weight = _root(own.squares[role][partner])
                rows.append(Collocate(partner, a, weight, b, keyness, partner not in unknown))
        rows.sort(key=lambda row: (-(row.keyness or 0), row.word))
        roles.append(SketchRole(role, here.total(), there.total(), rows))
    return roles


def _complete(profile: _Profile, tensor: Tensor, word: str, partners: set[str]) -> set[str]:
    """Add the corpus's counts that the vocabulary left out. Returns the partners that stay out."""
    vocabulary = set(tensor.store.frequencies()["word"].to_pylist())
    lacking = partners - vocabulary if word in vocabulary else partners
    if not lacking or not (counts := counts_of(tensor.store.folder)):
        return lacking
    of_verb, by_pattern = is_verb(word), tensor.manifest.made_from.get("links") == "typedm"
    fillers, verbs = (lacking, {word}) if of_verb else ({word}, lacking)
    for filler, link, verb, count in triples_among(counts, fillers, verbs):
        for role in tensor.links.roles_of(link, verb):
            profile.counts[role][filler if of_verb else verb] += 1 if by_pattern else count
    return set()


def _ends(rows: list[Collocate], n: int, wanted: Callable[[Collocate], bool]) -> list[Collocate]:
    """The n most typical of this model, and then of the other, each side's best first."""
    theirs = [row for row in rows if (row.keyness or 0) < 0]
    ours = rows[: len(rows) - len(theirs)]
    theirs.sort(key=lambda row: row.keyness or 0)
    return [row for side in (ours, theirs) for row in take(n, filter(wanted, side))]


def _root(square: float) -> float | None:
    return math.sqrt(square) or None


def _tokens(tensor: Tensor) -> int:
    if not (tokens := tensor.manifest.tallies.get("tokens")):
        raise SddmError(f"{tensor.name} does not record its corpus's size; build it with a run")
    return tokens


def _caveats(tensor: Tensor, other: Tensor) -> list[str]:
    ours, theirs = tensor.manifest.made_from, other.manifest.made_from
    keys = [key for key in _METHOD if (ours.get(key) or None) != (theirs.get(key) or None)]
    differ = f"the models differ in {', '.join(keys)}, so not every difference is their corpora's"
    return [differ] * bool(keys)


def _neighbours(tensor: Tensor, word: str, n: int) -> list[tuple[str, float]]:
    """The nearest by cosine, of the words that are most like it in its strongest contexts."""
    if not (own := Vectors(tensor.store, [word])).width:
        return []
    strongest = np.argsort(-own.values, kind="stable")[:STRONGEST_CONTEXTS]
    labels = [own.label(column) for column in own.columns[strongest]]
    # A context's own row has every word that occurs in it.
    rows = tensor.store.rows({context for _, context in labels})
    links, names = rows.link_names.to_pylist(), rows.context_names.to_pylist()
    table = np.zeros((len(labels), len(names)))
    for weights, (link, context) in zip(table, labels, strict=True):
        if (span := rows.spans.get(context)) and opposite(link) in links:
            found = rows.links[span] == links.index(opposite(link))
            weights[rows.contexts[span][found]] = rows.weights[span][found]
    # Weighted Jaccard. A dot product would favour the commonest words.
    table, mine = np.log1p(table), np.log1p(own.values[strongest])[:, None]
    overlaps = np.minimum(table, mine).sum(axis=0) / np.maximum(table, mine).sum(axis=0)
    ranked = (names[i] for i in np.argsort(-overlaps, kind="stable")[: np.count_nonzero(overlaps)])
    alike = (w for w in ranked if w != word and w[-2:] == word[-2:] and not is_offensive(w))
    candidates = take(max(CANDIDATES, 2 * n), alike)
    vectors = Vectors(tensor.store, [word, *candidates])
    unit = np.bincount(*vectors.entries([word], unit=True), minlength=vectors.width)
    entries = ((near, *vectors.entries([near], unit=True)) for near in candidates)
    cosines = [(near, min(float(unit[columns] @ values), 1.0)) for near, columns, values in entries]
    return sorted(cosines, key=lambda pair: (-pair[1], pair[0]))[:n]
