"""Prepositional phrases, whose roles must not turn on how likely their nouns are."""

from dataclasses import replace

import numpy as np

from sddm.lexicon.kinds import FAMILY_OF, is_animate, kind_of
from sddm.lexicon.roles import BY_PREPOSITION
from sddm.reading.clauses import Clauses
from sddm.reading.phrases import Phrases, phrases_of
from sddm.reading.trees import CONJUNCTS, Tree, only


def with_obliques(tree: Tree, clauses: Clauses, labelled: Phrases) -> Phrases:
    """A phrase with no role, straight after an object or a conjoined verb, takes its
    preposition's.

    A thing that something is done with is an instrument, and no manner or company.
    """
    tokens, head, direct = tree.tokens, tree.head, clauses.objects[1]
    # "The poem" and "foil" are things, and the nouns of "with care" and "in fact" are not.
    concrete = tokens.lemmas.passing(lambda noun: FAMILY_OF.get(kind_of(noun) or "") == "thing")
    determined = tree.has(tokens.tagged(("DT", "WDT", "PRP$")))
    plain = tokens.nominal & (concrete | determined)

    verbs = np.where(tokens.predicate[head], head, head[head])
    marks = tokens.lemmas.among("with", "in", "at", "on")[tree.preposition]
    before = only(tree.preposition >= 0, tree.preposition - 1)
    loose = determined & tokens.predicate[verbs] & (direct[verbs] > verbs)
    loose &= (before == direct[verbs]) & ((verbs == head) | marks)
    # In "add it and season with salt", the phrase may hang on the first verb.
    adjacent = marks & (head >= 0) & (head <= before) & tokens.predicate[before]
    adjacent &= tree.hangs_by(*CONJUNCTS)[before]
    loose = (loose | adjacent) & plain & ~tree.hangs_by(*CONJUNCTS)
    verbs = np.where(adjacent, before, verbs)
    nouns = np.flatnonzero(loose)
    words = (tokens.lemmas.at(places).to_pylist() for places in (tree.preposition[nouns], nouns))
    roles = np.array(list(map(_role, *words)), str)
    found = labelled.joined(phrases_of(tree, clauses, verbs[nouns], nouns, roles))
    tool = tokens.lemmas.among("with")[found.preposition] & plain[found.head]
    company = (tokens.lemmas.passing(is_animate) | ~tokens.tagged(("NN", "NNS")))[found.head]
    tool &= (found.label == "ARGM-MNR") | ((found.label == "ARGM-COM") & ~company)
    label = np.where(tool, "instrument", found.label)
    return replace(found, label=label).take(label != "")


def _role(preposition: str, noun: str) -> str:
    role = BY_PREPOSITION.get(preposition, "")
    if role == "location" and kind_of(noun) == "time":
        return "time"
    return "ARGM-COM" if role == "instrument" and is_animate(noun) else role
