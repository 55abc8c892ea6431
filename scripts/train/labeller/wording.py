"""The words of made-up events, likely and unlikely alike, and their forms."""

import random
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from scripts.train.labeller.phrases import Phrase, mark
from scripts.train.labeller.rated import inflected
from sddm.lexicon.kinds import FAMILIES, FAMILY_OF, known_nouns
from sddm.lexicon.roles import propbank_label


def _split(lists: dict[str, Any]) -> dict[str, Any]:
    return {name: v.split() if isinstance(v, str) else _split(v) for name, v in lists.items()}


WORDS = _split(tomllib.loads(Path(__file__).with_name("everyday.toml").read_text("utf-8")))
PRONOUNS = {"he": "him", "she": "her", "they": "them", "we": "us", "I": "me"}
UNLISTED = 0.35  # of nouns come from all those of their kind, and not from our lists
_KINDS = {
    "people": ("person",),
    "animals": ("animal",),
    "things": FAMILIES["thing"],
    "tools": ("tool", "object", "container"),
    "places": FAMILIES["place"],
    "no one": tuple(kind for kind in FAMILY_OF if kind not in ("person", "group", "time")),
}


@cache
def nouns_of(kind: str) -> list[str]:
    nouns = known_nouns().items()
    return [word for word, n in nouns if n.ordinary and n.kind in _KINDS[kind] and word.isalpha()]


class Wording:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)

    def happens(self, share: float) -> bool:
        return self.chance.random() < share

    def weighted(self, weights: dict[str, int]) -> str:
        return self.chance.choices(list(weights), list(weights.values()))[0]

    def noun(self, kind: str, listed: list[str] | None = None, plural: float = 0.15) -> Phrase:
        """With its article. `listed` stands in for our list of the kind."""
        pick, listed = self.chance.choice, listed or WORDS.get(kind, [])
        unlisted = kind in _KINDS and (not listed or self.happens(UNLISTED))
        lemma = pick(nouns_of(kind) if unlisted else listed)
        many = self.happens(plural) or (lemma.endswith("s") and not lemma.endswith(("ss", "us")))
        form = inflected(lemma, "NNS") if many and not lemma.endswith("s") else lemma
        phrase = Phrase(form, "NNS" if many else "NN", lemma=lemma)
        if self.happens(0.15):
            adjectives = WORDS["adjectives"].get(kind, WORDS["adjectives"]["things"])
            phrase.before = [Phrase(pick(adjectives), "JJ", "amod")]
        elif unlisted and self.happens(0.12):
            phrase.before = [Phrase(pick(WORDS["things"]), "NN", "compound")]
        article = self.weighted({"the": 14, "a": 5, "his": 1, "her": 1})
        if article == "a" and many:
            return phrase
        if article == "a" and next(phrase.words()).form[0] in "aeiou":
            article = "an"
        kinds = ("PRP$", "nmod:poss") if article[0] == "h" else ("DT", "det")
        phrase.before.insert(0, Phrase(article, *kinds))
        return phrase

    def nouns(self, kind: str, joined: float = 0.05) -> Phrase:
        """One noun or, at times, two or three with *and*."""
        first = self.noun(kind)
        if self.happens(joined):
            first.after = [self.noun(kind).labelled("conj") for _ in range(1 + self.happens(0.3))]
            first.after[-1].before.insert(0, Phrase("and", "CC", "cc"))
            for middle in first.after[:-1]:
                middle.before.insert(0, mark(","))
        return first

    def person(self, *, subject: bool = False, plain: bool = False) -> Phrase:
        if not plain and self.happens(0.12):
            pronoun = self.chance.choice(list(PRONOUNS))
            return Phrase(pronoun if subject else PRONOUNS[pronoun], "PRP")
        if self.happens(0.08):
            return Phrase(self.chance.choice(WORDS["names"]), "NNP")
        return self.noun("people")

    def adjunct(self, verb: str, kind: str) -> tuple[str, Phrase]:
        pick = self.chance.choice
        if kind == "instrument":
            tool = self.nouns(self.weighted({"tools": 6, "things": 2, "no one": 2}))
            return propbank_label("instrument", verb), tool.led_by("with")
        if kind == "recipient":
            taker = self.person() if self.happens(0.8) else self.noun("no one")
            label = propbank_label("recipient", verb)
            if label == "ARGM-GOL" and verb in WORDS["giving"]:
                label = "ARG2"
            return label, taker.led_by("to")
        if kind == "location":
            preposition = self.weighted({"in": 6, "at": 3, "on": 2})
            place = self.noun("places", WORDS["places"][preposition], plural=0.03)
            if self.happens(0.15):
                place = self.noun("things", plural=0.03)
            if self.happens(0.08):
                preposition = pick(["near", "behind", "inside", "outside", "under", "beside"])
            return "ARGM-LOC", place.led_by(preposition)
        if kind == "company":
            return "ARGM-COM", self.person().led_by("with")
        if kind == "manner" and self.happens(0.5):
            return "ARGM-MNR", Phrase(pick(WORDS["adverbs"]), "RB", "advmod")
        if kind == "manner":
            return "ARGM-MNR", Phrase(pick(WORDS["manners"]), "NN").led_by("with")
        if kind == "duration" and self.happens(0.5):
            state = Phrase(pick(WORDS["adjectives"]["states"]), "JJ", "advcl")
            state.before = [Phrase("until", "IN", "mark")]
            return "ARGM-TMP", state
        if kind == "duration":
            units = Phrase(pick(["seconds", "minutes", "hours", "days"]), "NNS", "obl:unmarked")
            units.before = [Phrase(str(self.chance.randint(2, 40)), "CD", "nummod")]
            return "ARGM-TMP", units.led_by("for") if self.happens(0.7) else units
        if self.happens(0.65):
            preposition = self.weighted({"during": 2, "before": 1, "after": 1})
            return "ARGM-TMP", self.noun("occasions", plural=0.03).led_by(preposition)
        preposition = pick(list(WORDS["times"]))
        time = Phrase(pick(WORDS["times"][preposition]), "NNP" if preposition == "on" else "NN")
        time.before = [Phrase("the", "DT", "det")] if preposition == "in" else []
        return "ARGM-TMP", time.led_by(preposition)

    def adjuncts(self, verb: str, count: int, **weights: int) -> list[tuple[str, Phrase]]:
        """Up to `count`. `weights` adds kinds, such as the instrument, to those of every verb."""
        weights |= {"manner": 2, "company": 2, "location": 6, "time": 3}
        kinds = {self.weighted(weights) for _ in range(count)}
        return [self.adjunct(verb, kind) for kind in weights if kind in kinds]

    def tense(self) -> str:
        tenses = {"past": 60, "present": 14, "progressive": 7, "past progressive": 7, "perfect": 4}
        return self.weighted(tenses | {"past perfect": 3, "future": 5})


def is_plural(noun: Phrase) -> bool:
    joined = any(phrase.label == "conj" for phrase in noun.after)
    return joined or noun.tag == "NNS" or noun.form in ("they", "we", "I")


def conjugated(lemma: str, subject: Phrase | None, tense: str, *, passive: bool = False) -> Phrase:
    """The verb with its auxiliaries, in agreement with the subject."""
    many, first = bool(subject and is_plural(subject)), bool(subject and subject.form == "I")
    present = "VBP" if many else "VBZ"
    was = "were" if many and not first else "was"
    is_ = "am" if first else "are" if many else "is"
    has = ("have" if many else "has"), present
    auxiliaries, tag, before_passive = {
        "bare": ([], "VB", []),
        "past": ([], "VBD", [(was, "VBD")]),
        "asked": ([("did", "VBD")], "VB", [(was, "VBD")]),
        "present": ([], present, [(is_, present)]),
        "progressive": ([(is_, present)], "VBG", [(is_, present), ("being", "VBG")]),
        "past progressive": ([(was, "VBD")], "VBG", [(was, "VBD"), ("being", "VBG")]),
        "perfect": ([has], "VBN", [has, ("been", "VBN")]),
        "past perfect": ([("had", "VBD")], "VBN", [("had", "VBD"), ("been", "VBN")]),
        "future": ([("will", "MD")], "VB", [("will", "MD"), ("be", "VB")]),
    }[tense]
    if passive:
        auxiliaries, tag = before_passive, "VBN"
    form = lemma if tag in ("VB", "VBP") else inflected(lemma, tag)
    verb = Phrase(form, tag, before=[Phrase(*word, "aux") for word in auxiliaries], lemma=lemma)
    if passive and auxiliaries:
        verb.before[-1].label = "aux:pass"
    if tense == "future":
        verb.takes("ARGM-MOD", verb.before[0])
    return verb
