"""Labelled sentences rewritten into kinds that treebanks lack, with their labels carried over."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from scripts.train.labeller.examples import Example
from scripts.train.labeller.rated import inflected
from scripts.train.labeller.wording import nouns_of
from sddm.label.builtin.lemmas import Rule, lemma

_FINITE = "VBD", "VBZ", "VBP"
_WITH_ONE = ["with", "a"], ["with", "the"]
_OPEN_TAGS = "NN", "VB", "JJ", "RB", "CD"


class Rewriter:
    def __init__(self, seed: int, lemma_rules: Mapping[str, Rule]) -> None:
        self.chance, self.rules = random.Random(seed), lemma_rules

    def happens(self, share: float) -> bool:
        return self.chance.random() < share

    def versions(self, e: Example) -> Iterator[Example]:
        """Each rewriting that applies, at its own rate: the rarer its sentences, the higher."""
        for share, rewrite in (
            (0.5, self.order),
            (0.07, self.headline),
            (0.25, self.senseless),
            (1.0, self.reduced),
            (0.4, self.run_on),
        ):
            if self.happens(share) and (version := rewrite(e)) and version.forms != e.forms:
                yield version

    def order(self, e: Example) -> Example | None:
        """ "She then peeled the onions" becomes "Peel the onions", or "Peel onions"."""
        assert e.tags and e.heads and e.labels
        root = e.heads.index(0)
        spans = e.frames.get(root, [])
        earlier = {role for role, start, _ in spans if start < root}
        later = {role for role, start, _ in spans if start > root}
        own = {e.labels[at] for at, head in enumerate(e.heads) if head == root + 1}
        if e.tags[root] not in (*_FINITE, "VB") or "ccomp" in own or e.forms[-1] != ".":
            return None
        if root and not ("ARG0" in earlier and later and "nsubj" in own):
            return None
        forms, tags = list(e.forms), list(e.tags)
        for at in e.frames:
            if at == root or (e.heads[at] == root + 1 and e.labels[at] == "conj"):
                has = {e.labels[n] for n, head in enumerate(e.heads) if head == at + 1}
                if at != root and any(label.startswith(("nsubj", "aux")) for label in has):
                    return None
                forms[at], tags[at] = lemma(forms[at], tags[at], self.rules), "VB"
        dropped = {*range(root), *(_articles(e) if not root or self.happens(0.65) else ())}
        return without(replace(e, forms=forms, tags=tags), dropped)

    def headline(self, e: Example) -> Example | None:
        stop = [len(e.forms) - 1] if e.forms[-1] == "." and self.happens(0.6) else []
        short = without(e, {*_articles(e), *stop})
        if short and self.happens(0.2):
            titled = [form.capitalize() if len(form) > 3 else form for form in short.forms]
            return replace(short, forms=titled)
        return short

    def senseless(self, e: Example) -> Example:
        """Other nouns where syntax alone gives the role: around a verb with agent and patient."""
        assert e.tags and e.heads and e.labels
        forms = list(e.forms)
        whole = {at for at, spans in e.frames.items() if {"ARG0", "ARG1"} <= {s[0] for s in spans}}
        for at, (tag, head, label) in enumerate(zip(e.tags, e.heads, e.labels, strict=True)):
            if tag in ("NN", "NNS") and head - 1 in whole and self.happens(0.6):
                roles = [role for role, start, end in e.frames[head - 1] if start <= at < end]
                is_core = label.startswith(("nsubj", "obj", "iobj", "obl:agent"))
                is_tool = roles == ["ARGM-MNR"] and e.forms[at - 2 : at] in _WITH_ONE
                if is_core or is_tool or roles in (["ARG2"], ["ARGM-LOC"]):
                    kind = self.chance.choice(["no one", "things", "things", "people", "animals"])
                    noun = self.chance.choice(nouns_of(kind))
                    noun = inflected(noun, tag) if tag == "NNS" else noun
                    forms[at] = noun if at else noun.capitalize()
        return replace(e, forms=forms)

    def reduced(self, e: Example) -> Example | None:
        """ "The deer that was shot" loses two words, and "the deer that he shot" one."""
        assert e.tags and e.heads and e.labels
        for at, label in enumerate(e.labels):
            verb = e.heads[at] - 1
            if e.tags[at] in ("WDT", "WP") and e.labels[verb] == "acl:relcl" and at < verb:
                if label == "nsubj:pass" and e.labels[at + 1] == "aux:pass":
                    labels = [*e.labels[:verb], "acl", *e.labels[verb + 1 :]]
                    return without(replace(e, labels=labels), {at, at + 1})
                if label == "obj" and e.heads[verb] == at:
                    return without(e, {at})
        return None

    def run_on(self, e: Example) -> Example | None:
        """Without the comma after an opening clause."""
        assert e.heads and e.labels
        root = e.heads.index(0)
        opens = any(e.labels[at] == "advcl" and e.heads[at] == root + 1 for at in range(root))
        commas = [at for at in range(root) if e.forms[at] == ","]
        return without(e, commas) if opens and len(commas) == 1 else None


def _articles(e: Example) -> list[int]:
    assert e.labels
    found = (at for at, form in enumerate(e.forms) if form.lower() in ("a", "an", "the"))
    return [at for at in found if e.labels[at] == "det"]


def without(e: Example, dropped: Collection[int]) -> Example | None:
    """None if a word that stays would lose its governor. A span that loses every word goes."""
    assert e.tags and e.heads and e.labels
    kept = [at for at in range(len(e.forms)) if at not in dropped]
    if len(kept) < 2 or any(e.heads[at] - 1 in dropped for at in kept):
        return None
    earlier = [0]
    for at in range(len(e.forms)):
        earlier.append(earlier[-1] + (at not in dropped))
    frames = {
        earlier[at]: [(r, earlier[s], earlier[t]) for r, s, t in spans if earlier[s] < earlier[t]]
        for at, spans in e.frames.items()
        if at not in dropped
    }
    forms, tags, labels = ([layer[at] for at in kept] for layer in (e.forms, e.tags, e.labels))
    if e.forms[0][:1].isupper():
        forms[0] = forms[0][:1].upper() + forms[0][1:]
    heads = [earlier[e.heads[at]] for at in kept]
    return Example(forms, frames, tags=tags, heads=heads, labels=labels)


def varied(treebank: list[Example], seed: int) -> list[list[str]]:
    """Its sentences with some words changed for others of their tag: more text of its kind."""
    chance, by_tag = random.Random(seed), defaultdict(list)

    def open_words(e: Example) -> Iterator[tuple[int, str]]:
        tags = enumerate(e.tags or ())
        return ((at, tag) for at, tag in tags if tag[:2] in _OPEN_TAGS and at not in e.auxiliaries)

    for e in treebank:
        for at, tag in open_words(e):
            by_tag[tag].append(e.forms[at])
    sentences = [list(e.forms) for e in treebank]
    for e, forms in zip(treebank, sentences, strict=True):
        for at, tag in open_words(e):
            if chance.random() < 0.25:
                forms[at] = chance.choice(by_tag[tag])
    return sentences
