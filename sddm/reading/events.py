"""The reader: from a tree and frames to events, for a corpus and for a stimulus alike."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from sddm.lexicon.roles import has_recipient, propbank_label
from sddm.reading.arguments import frame_spans, with_objects
from sddm.reading.clauses import Clauses
from sddm.reading.nouns import nouns_of
from sddm.reading.obliques import with_obliques
from sddm.reading.phrases import LABEL, Phrases, phrases_of, span_heads
from sddm.reading.tokens import Coded, Tokens, each_distinct
from sddm.reading.trees import Tree, only


@dataclass(frozen=True)
class Events:
    """A row for each noun of each verb, in the sentences' order."""

    tree: Tree
    clauses: Clauses
    nouns: Phrases
    phrase: np.ndarray  # a number that the conjuncts of one phrase share
    links: pa.Array  # PropBank's labels


def read_events(tokens: Tokens, frames: pa.Table) -> Events:
    tree = Tree(tokens)
    clauses = Clauses(tree)
    spans, roles, _ = frame_spans(tokens, frames)
    is_verb = (tokens.predicate & tokens.content)[spans.predicates]
    verbs = np.unique(spans.predicates[is_verb])
    kept = np.flatnonzero(is_verb & ~roles.passing(lambda role: role.startswith(("V", "C-"))))
    spans = with_objects(tokens, spans.take(kept))
    span, heads = span_heads(tree, spans)
    labels = np.array([*map(_plain_label, roles.names.to_pylist())], LABEL)[roles.codes[kept]]
    phrases = phrases_of(tree, clauses, spans.predicates[span], heads, labels[span]).joined()
    phrases = _with_understood(tree, clauses, with_obliques(tree, clauses, phrases), verbs)
    phrases = _with_recipients(tree, clauses, _with_own_objects(tree, clauses, phrases))

    phrase, heads = nouns_of(tree, phrases.verb, phrases.head)
    _, first = np.unique(phrases.verb[phrase] << 32 | heads, return_index=True)
    nouns = replace(phrases.take(phrase), head=heads).take(first)
    labels = Coded.of(pa.array(nouns.label, pa.string()))
    links = each_distinct(propbank_label, labels, tokens.lemmas.take(nouns.verb))
    return Events(tree, clauses, nouns, phrase[first], links)


def _plain_label(label: str) -> str:
    """A relative pronoun's role is its noun's, and a light verb's noun is its patient."""
    return "ARG1" if label == "ARGM-PRR" else label.removeprefix("R-")


def _with_own_objects(tree: Tree, clauses: Clauses, phrases: Phrases) -> Phrases:
    """Less those of another verb."""
    verb, head, patient = phrases.verb, phrases.head, phrases.label == "ARG1"
    # In "the cake that he tried to eat" the cake is not tried, nor sung in "sang and ate the cake".
    lower = np.isin(verb << 32 | head, (tree.head[verb] << 32 | head)[patient])
    passed = clauses.takes_clause[verb] & (head == clauses.antecedent[verb])
    passed &= (head != clauses.subject[verb]) & (lower | (clauses.moved[verb] < 0))
    unshared = lower & clauses.intransitive[verb] & (head > verb + 2) & ~clauses.takes_clause[verb]
    return phrases.take(~(patient & (passed | unshared)))


def _with_recipients(tree: Tree, clauses: Clauses, phrases: Phrases) -> Phrases:
    """An indirect object has its verb's label for a recipient."""
    gives = tree.tokens.lemmas.passing(has_recipient)[phrases.verb] & (phrases.label == "ARG2")
    indirect = phrases.head == clauses.objects[0][phrases.verb]
    return replace(phrases, label=np.where(gives & indirect, "recipient", phrases.label))


def _with_understood(tree: Tree, clauses: Clauses, phrases: Phrases, verbs: np.ndarray) -> Phrases:
    """Add the objects, subjects and tools whose roles the frames leave unfilled."""
    direct = only((clauses.objects[1] > tree.tokens.places) | clauses.tough, clauses.objects[1])
    subject = only(~clauses.takes_clause & (clauses.subject != tree.head), clauses.subject)
    for heads, label in (
        (direct, "ARG1"),
        (only(clauses.passive, subject), "ARG1"),
        (only(~clauses.passive, subject), "ARG0"),
        (clauses.tool, "instrument"),
    ):
        lacking = np.setdiff1d(verbs, phrases.verb[phrases.label == label])
        phrases = phrases.joined(phrases_of(tree, clauses, lacking, heads[lacking], label))
    return phrases
