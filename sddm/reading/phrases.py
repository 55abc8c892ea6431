"""The phrases that belong to each verb, by its frame and by the tree."""

from dataclasses import dataclass

import numpy as np

from sddm.reading.clauses import Clauses
from sddm.reading.heads import Spans
from sddm.reading.tokens import firsts
from sddm.reading.trees import Tree, either, only

LABEL = "U16"  # the type of a column of labels
_MODIFIERS = ("compound", "nn", "amod", "det", "nummod", "advmod", "nmod:poss")


@dataclass(frozen=True)
class Phrases:
    """A row for each verb and phrase. The first three columns are places, and -1 is none."""

    verb: np.ndarray
    head: np.ndarray
    preposition: np.ndarray
    label: np.ndarray  # PropBank's, a role's name, or "" for none

    def take(self, which: np.ndarray) -> "Phrases":
        return Phrases(*(column[which] for column in vars(self).values()))

    def joined(self, *others: "Phrases") -> "Phrases":
        """In the sentences' order. Of two rows for one verb and head, the earlier stays."""
        columns = zip(*(vars(part).values() for part in (self, *others)), strict=True)
        every = Phrases(*map(np.concatenate, columns))
        return every.take(np.unique(every.verb << 32 | every.head, return_index=True)[1])


def phrases_of(
    tree: Tree,
    clauses: Clauses,
    verbs: np.ndarray,
    heads: np.ndarray,
    labels: np.ndarray | str = "",
) -> Phrases:
    """A relative pronoun stands for its noun, whose own preposition belongs to another clause."""
    labels = np.broadcast_to(np.asarray(labels, LABEL), heads.shape)
    heads = clauses.meant[heads]
    moved = (heads == clauses.moved[verbs]) | (heads == clauses.antecedent[verbs])
    own = only((heads != tree.head[verbs]) & ~moved, tree.preposition[heads])
    fronted = only(tree.head[heads] == verbs, tree.preposition[heads])
    preposition = np.where(moved, either(clauses.stranded[verbs], fronted), own)
    preposition[heads == clauses.subject[verbs]] = -1
    return Phrases(verbs, heads, preposition, labels).take(heads >= 0)


def span_heads(tree: Tree, spans: Spans) -> tuple[np.ndarray, np.ndarray]:
    """The number of each span that has a head, and its place: the word that hangs outside it.

    Where the tree and the span disagree, several do. The verb's own nouns are then all heads.
    Failing those, the first is, and a mere modifier is the last choice.
    """
    tokens = tree.tokens
    place, span = spans.members
    head, verb = tree.head[place], spans.predicates[span]
    outer = ((head < spans.starts[span]) | (head >= spans.ends[span])) & (place != verb)
    outer &= (tokens.content | tokens.tagged(("CD", "DT", "WDT", "WP")))[place]
    own = (tokens.nominal & tree.hangs_by("obj", "dobj"))[place] & (head == verb)
    place, span, own = place[outer], span[outer], own[outer]
    order = np.lexsort((~tokens.nominal[place], tree.hangs_by(*_MODIFIERS)[place], span))
    own[order[firsts(span[order])]] = True
    return span[own], place[own]
