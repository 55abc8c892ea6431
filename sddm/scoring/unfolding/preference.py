"""What syntax prefers at each word of a sentence, and what the model must be asked about it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sddm.core.events import Event
from sddm.label.prefixes import CANDIDATES, NONE, Guess, Part, PrefixLabeller
from sddm.lexicon.lemmas import lemma_of, listed_lemmas
from sddm.lexicon.roles import ROLES
from sddm.lexicon.typed import NAMES
from sddm.lexicon.words import PERSONAL_PRONOUNS, PRONOUNS_OF_NO_ONE
from sddm.scoring.unfolding.segments import tokens_of

LISTED = 0.25  # a word is a verb, or a noun, from when it has had this probability of being one
WEIGHED = 0.002  # a role that syntax gives less is not put to the model
FLOOR = 1e-4  # of any role, so that no revision is much over 13 bits
_AGENT, _NONE = CANDIDATES.index("agent"), CANDIDATES.index(NONE)


class Pair(NamedTuple):
    """A verb and a noun, with the places of their words in the sentence."""

    verb_place: int
    noun_place: int
    verb: str
    noun: str


class Preference(NamedTuple):
    pairs: list[Pair]
    probabilities: np.ndarray  # by pair and candidate
    events: dict[tuple[int, int], Event]  # by the same
    heads: Mapping[Pair, Pair] = {}  # a pair whose noun is a compound's first part, and its head's


def preferences(words: Sequence[str], labeller: PrefixLabeller) -> Iterator[Preference]:
    """One for each word, from that word and those before it."""
    own = [tokens_of(word) for word in words]
    tokens = [token for some in own for token in some]
    places = [place for place, some in enumerate(own) for _ in some]
    verbs: dict[int, int] = {}  # a word's token
    nouns: dict[int, int] = {}
    for end in accumulate(map(len, own)):
        if not end:
            yield Preference([], np.zeros((0, len(CANDIDATES))), {})
            continue
        guess = labeller.guess(tokens[:end])
        for listed, chances in (
            (verbs, guess.parts[:, Part.VERB]),
            (nouns, guess.parts[:, Part.NOUN]),
        ):
            for token in np.argsort(-chances)[: (chances >= LISTED).sum()].tolist():
                if any(map(str.isalpha, tokens[token])):
                    listed.setdefault(places[token], token)
        found = [(verbs[v], nouns[n]) for v in sorted(verbs) for n in sorted(nouns) if v != n]
        pairs = [Pair(places[v], places[n], tokens[v], tokens[n]) for v, n in found]
        probabilities = _probabilities(guess, found)
        prefix, named = _Prefix(tokens, guess, labeller), dict(zip(found, pairs, strict=True))
        heads = {
            pair: named[verb, noun + 1]
            for (verb, noun), pair in named.items()
            if (verb, noun + 1) in named and prefix.modifies_next(noun)
        }
        yield Preference(pairs, probabilities, prefix.events(found, probabilities), heads)


def _probabilities(guess: Guess, pairs: list[tuple[int, int]]) -> np.ndarray:
    """A pair has no role unless its words are a verb and a noun."""
    verbs, nouns = np.array(pairs, int).reshape(-1, 2).T
    real = guess.parts[verbs, Part.VERB] * guess.parts[nouns, Part.NOUN]
    found = guess.roles[verbs, nouns] * real[:, None]
    found[:, _NONE] += 1 - real
    return (found + FLOOR) / (found + FLOOR).sum(1, keepdims=True)


class _Prefix:
    """Its verbs and nouns as a model is asked about them."""

    def __init__(self, tokens: list[str], guess: Guess, labeller: PrefixLabeller) -> None:
        self.tokens, self.parts, self.lexicon = (
            tokens,
            guess.parts.argmax(1).tolist(),
            labeller.lexicon,
        )

    def events(
        self, pairs: list[tuple[int, int]], probabilities: np.ndarray
    ) -> dict[tuple[int, int], Event]:
        """Each is given the agent that syntax prefers."""
        nouns = {noun: self.noun(noun) for noun in {noun for _, noun in pairs}}
        verbs = {verb: self.verb(verb) for verb in {verb for verb, _ in pairs}}
        agents = dict(pairs[row] for row in np.flatnonzero(probabilities[:, _AGENT] > 0.5))
        events = {}
        for row, column in np.argwhere(probabilities[:, : len(ROLES)] >= WEIGHED).tolist():
            verb, noun = pairs[row]
            agent = agents.get(verb, noun)
            given = [("agent", nouns[agent])] * (agent != noun and column != _AGENT)
            if word := nouns[noun]:
                known = tuple((role, other) for role, other in given if other)
                events[row, column] = Event(verbs[verb], CANDIDATES[column], word, given=known)
        return events

    def modifies_next(self, place: int) -> bool:
        """As *car* does in *car engine*, and *orange*, an adjective now, in *orange juice*."""
        own, following = self.parts[place : place + 2]
        return own in (Part.MODIFIER, Part.NEITHER) and following in (Part.NOUN, Part.MODIFIER)

    def verb(self, place: int) -> str:
        form, share = self.tokens[place].lower(), self.lexicon.share
        tag = "VB" if share(form, "VB") > share(form, "VBD") + share(form, "VBN") else "VBD"
        lemma = lemma_of(form, tag, form) if "VERB" in listed_lemmas(form) else form
        has_particle = self.parts[place + 1 : place + 2] == [Part.PARTICLE]
        return f"{lemma} {self.tokens[place + 1].lower()}" if has_particle else lemma

    def noun(self, place: int) -> str | None:
        """With any compound's first part. A model knows nothing of a name or a pronoun."""
        token = self.tokens[place]
        form = token.lower()
        is_name = token.istitle() and (form in NAMES or self.lexicon.share(form, "NNP") > 0.7)
        is_closed = self.lexicon.share(form, "closed") > 0.5
        if is_name or is_closed or form in PERSONAL_PRONOUNS or form in PRONOUNS_OF_NO_ONE:
            return None
        is_compound = place and self.parts[place - 1] == Part.MODIFIER
        return f"{self.tokens[place - 1].lower()} {form}" if is_compound else form
