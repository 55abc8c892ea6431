"""Patches for the roles that a labeller gets wrong. They can go once it has been taught the cases.

A labeller leans to the likely event, and unlikely ones are what people test. So in a simple clause
the roles follow from word order, voice and prepositions, and a noun's kind only chooses between
two roles. In other clauses the tree is less sure than the labeller, whose labels stand.
"""

from dataclasses import replace

import numpy as np

from sddm.lexicon.kinds import FAMILY_OF, is_animate, kind_of
from sddm.lexicon.roles import BY_PREPOSITION, ROLES, propbank_label
from sddm.reading.clauses import Clauses
from sddm.reading.phrases import Phrases, phrases_of
from sddm.reading.trees import CONJUNCTS, Tree, last_of, only

# The most tokens in a simple clause's sentence: if it is told of someone else, and if not. Past
# these, the rules did more harm than good on EWT's development split.
LONGEST_TOLD, LONGEST_SAID = 25, 10
_STATES = "have become remain cost weigh last equal resemble include comprise mean fit look happen"
# Whoever only reads, signs or moves is an agent, whatever the label. Not so with these.
_BEFALLS = """die fall drown faint collapse slip trip starve freeze melt burn grow age disappear get
    vanish appear seem stay arrive come sink suffer hatch break open close"""
_PATHS = "to into onto from off out toward towards through across along around past over up down"
_NAMING = "call name elect appoint consider declare crown"


def repaired(tree: Tree, clauses: Clauses, labelled: Phrases) -> Phrases:
    """With the phrases that the tree gives each verb, under the roles that they must have."""
    tokens, head = tree.tokens, tree.head
    verbs = tokens.predicate & ~tree.hangs_by("amod", "compound", "case", "mark", "aux", "fixed")
    # "The poem", "Mary" and "foil" are plain nouns, and those of "with care" and "in fact" are not.
    common, unmarked = tokens.tagged(("NN", "NNS")), tree.preposition < 0
    concrete = tokens.lemmas.passing(lambda noun: FAMILY_OF.get(kind_of(noun) or "") == "thing")
    plain = (common & concrete) | (tokens.tagged(("NNS", "NNP", "PRP")) & unmarked)
    plain |= tokens.tagged(("NN", "NNS", "NNP", "JJ", "VBN")) & tree.has(
        tokens.tagged(("DT", "PRP$"))
    )

    marked = plain & ~unmarked & ~tree.hangs_by(*CONJUNCTS)
    # "The bread with a knife" may hang on the verb or on the noun, and a fit must not turn on that.
    movable = tokens.lemmas.among("with", "in", "at", "on", "to", "by", "during")[tree.preposition]
    owner = head[last_of(only(marked & movable & plain[head] & ~tokens.verb[head], head))]
    obliques = np.flatnonzero(marked & verbs[owner] & ((owner == head) | (owner < head)))
    own, functions = np.flatnonzero(verbs), (clauses.subject, *clauses.objects, clauses.moved)
    found = labelled.joined(
        *(phrases_of(tree, clauses, own, heads[own]) for heads in functions),
        phrases_of(tree, clauses, owner[obliques], obliques),
    )

    told = (clauses.subject >= 0) & ~tokens.lemmas.among("i", "we", "you", "it")[clauses.subject]
    lengths = np.append(np.repeat(tokens.lengths, tokens.lengths), 0)
    verbs &= lengths <= np.where(told, LONGEST_TOLD, LONGEST_SAID)
    verbs &= ~tokens.lemmas.among(*_STATES.split()) & ~clauses.takes_clause
    simple = verbs[found.verb] & ~found.beside(
        tokens.nominal[found.head] & ~plain[found.head] & (found.label != "ARGM-TMP")
    )
    # In any clause, a tool or a place straight after the object is kept, however unlikely its noun.
    after_object = found.preposition == clauses.objects[1][found.verb] + 1
    simple |= after_object & (found.label == "") & tree.has(tokens.tagged(("DT",)))[found.head]
    label = np.where(simple, _by_rule(tree, clauses, found, plain[found.head]), found.label)
    # Anywhere, a thing that something is done with is an instrument.
    with_thing = tokens.lemmas.among("with")[found.preposition] & plain[found.head]
    label[with_thing & (label == "ARGM-MNR")] = "instrument"
    # In "the cake that he tried to eat", the cake is not tried.
    passed_down = clauses.takes_clause[found.verb] & (found.head == clauses.antecedent[found.verb])
    passed_down &= (found.head != clauses.subject[found.verb]) & (clauses.moved[found.verb] < 0)
    return replace(found, label=label).take((label != "") & ~(passed_down & (label == "ARG1")))


def _by_rule(tree: Tree, clauses: Clauses, found: Phrases, plain: np.ndarray) -> np.ndarray:
    tokens, verb, head, label = tree.tokens, found.verb, found.head, found.label
    verbs, nouns, prepositions = (tokens.lemmas.take(p) for p in (verb, head, found.preposition))

    def marks(role: str) -> np.ndarray:
        return plain & prepositions.passing(lambda word: BY_PREPOSITION.get(word) == role)

    subject, indirect, direct = (head == own[verb] for own in (clauses.subject, *clauses.objects))
    time = nouns.passing(lambda noun: kind_of(noun) == "time") & (label != "ARGM-LOC")
    direct &= ~(time & (label == "ARGM-TMP"))
    passive, transitive = clauses.passive[verb], found.beside(direct)
    gives = verbs.passing(lambda one: propbank_label("recipient", one) != ROLES["recipient"].label)
    naming = verbs.among(*_NAMING.split()) & (passive | found.beside(indirect))
    someone = tokens.tagged(("NNP", "PRP"))[head] & ~nouns.among("it", "itself")
    animate = nouns.passing(is_animate) | someone
    acts = animate & ~nouns.among("i", "we", "you") & ~verbs.among(*_BEFALLS.split())
    unsure = np.isin(label, ("", "ARGM-MNR", "ARGM-DIR")) | (
        (label == "ARG1") & (transitive | passive)
    )
    rules = [
        (subject & ~passive & (transitive | acts), "ARG0"),
        ((subject & passive & gives | indirect) & transitive & ~naming, "recipient"),
        ((subject & passive) | indirect | (direct & ~naming), "ARG1"),
        (prepositions.among("by") & passive & ~time, "ARG0"),
        (marks("time") | (marks("location") & time & unsure), "time"),
        (marks("location") & unsure, "location"),
        (marks("instrument") & animate & (label == ""), "ARGM-COM"),
        (marks("instrument") & (unsure | (label == "ARGM-COM") & ~animate), "instrument"),
        (marks("recipient") & (transitive | passive) & (unsure | gives), "recipient"),
        ((label == "") & plain & prepositions.among(*_PATHS.split()), "ARGM-DIR"),
    ]
    return np.select([when for when, _ in rules], [role for _, role in rules], label)
