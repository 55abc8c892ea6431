"""Each verb's subject, objects and voice, wherever the sentence has put them."""

from functools import cached_property

import numpy as np

from sddm.lexicon.words import VERB_TAGS
from sddm.reading.trees import CONJUNCTS, Tree, either, last_of, only

_PASSIVE_SUBJECTS = ("nsubjpass", "nsubj:pass")
_SUBJECTS = ("sbj", "nsubj", "csubj", "expl", *_PASSIVE_SUBJECTS)
_OBJECTS = ("obj", "dobj", "iobj", "dative")
_AUXILIARIES = ("aux", "auxpass", "aux:pass", "cop")
_RELATIVES = ("acl:relcl", "advcl:relcl", "relcl", "rcmod")
_CONTROLLED = ("xcomp", "oprd", "obj", "vmod")
_ADVERBIAL = ("day", "night", "time", "moment", "year", "way", "reason")  # the day he left
# "Sang and ate the cake" shares no object.
_INTRANSITIVE = """come go arrive return leave enter run walk jump rise sit stand lie kneel bend
    turn stop pause wait stay sleep wake fall slip trip die try look listen smile grin laugh cry
    shout scream sigh nod shrug bow sing dance speak talk work agree hurry relax"""
_TOUGH = ("easy", "hard", "difficult", "tough", "impossible")  # the cake is easy to eat


class Clauses:
    """Arrays by the place of a verb. Most hold the place of a word, or -1."""

    def __init__(self, tree: Tree) -> None:
        tokens = self._tokens = tree.tokens
        self._tree, self._head, self._is = tree, tree.head, tokens.lemmas.among
        self._later, self._verbal = tokens.places > tree.head, tokens.tagged(VERB_TAGS)
        self._conjoined = self._verbal & tree.hangs_by(*CONJUNCTS)
        self._controlled = self._verbal & tree.hangs_by(*_CONTROLLED) & ~tokens.nominal[tree.head]
        self.takes_clause = tree.has(self._controlled | tree.hangs_by("ccomp", "xcomp"))
        self._own_subject = tree.last(tree.hangs_by(*_SUBJECTS))
        self.intransitive = self._is(*_INTRANSITIVE.split())
        self.tough = self._is(*_TOUGH)[tree.head] & self._later
        self._objects = tree.hangs_by(*_OBJECTS) & ~self._verbal & (tree.preposition < 0)
        self._relative = self._is("who", "whom", "which", "that") & self._verbal[tree.head]
        self._relative &= ~(self._later | tree.serves | tree.hangs_by("mark", "det", "complm"))

    @cached_property
    def antecedent(self) -> np.ndarray:
        """The noun that the verb's relative clause or cleft describes."""
        tree, head, nominal = self._tree, self._head, self._tokens.nominal
        pronoun = tree.first(self._relative)
        relative = (tree.hangs_by(*_RELATIVES) & ~self._verbal[head]) | (
            nominal[head] & (pronoun >= 0)
        )
        # A pronoun straight after an object stands for it: the man that fed the cat that ran.
        nearest = only(np.roll(self._objects & nominal, 1)[pronoun] & (pronoun > head), pronoun - 1)
        described = only(relative & self._later & ~self._conjoined, either(nearest, head))
        shared = self._conjoined & ((self._own_subject < 0) | self._relative[self._own_subject])
        return described[last_of(only(shared | self._controlled | tree.hangs_by("ccomp"), head))]

    @cached_property
    def meant(self) -> np.ndarray:
        """For each word: itself, a relative pronoun's noun, or the pie of "what he ate was pie"."""
        tree, head = self._tree, self._head
        what = self._is("what") & tree.has(tree.hangs_by(*_RELATIVES))
        copula = tree.has(tree.hangs_by("cop"))
        identified = np.where(copula, self._own_subject, only(copula[head] & ~self._later, head))
        found = either(only(self._relative, self.antecedent[head]), only(what, identified))
        return either(found, np.append(self._tokens.places[:-1], -1))

    @cached_property
    def _in_place(self) -> tuple[np.ndarray, np.ndarray]:
        """The first and last objects after the verb. Those of "washed and dried it" are both's."""
        first, last = (f(self._objects & self._later) for f in (self._tree.first, self._tree.last))
        tokens, head = self._tokens, self._head
        later = self._tree.last(self._conjoined & (last >= 0))
        apart = np.cumsum(~(self._verbal | tokens.tagged(("CC", ",", "RB"))))
        lender = only((apart == apart[later]) & ~self.takes_clause, later)
        lender = either(lender, only(self._conjoined, either(lender[head], head)))
        shares = (last < 0) & (last[lender] > tokens.places) & ~self.intransitive
        return np.where(shares, first[lender], first), np.where(shares, last[lender], last)

    @cached_property
    def moved(self) -> np.ndarray:
        """What a question, a relative clause or a cleft has put before the subject."""
        tree, head, subject = self._tree, self._head, self._own_subject
        bereft = tree.hangs_by("obl") & (tree.preposition < 0) & (self.stranded[head] >= 0)
        early = tree.first(self._objects | self._relative | tree.hangs_by("nsubj") | bereft)
        fronted = only((early != subject) & (early < self._tokens.places), early)
        bare = (subject > self.antecedent) & ~self._relative[subject] & ~self.takes_clause
        bare &= (self.antecedent == head) & ~self._is(*_ADVERBIAL)[head]
        tough = self.tough & ~self._is("it")[subject[head]]
        return self.meant[either(fronted, only(bare, head), only(tough, subject[head]))]

    @cached_property
    def stranded(self) -> np.ndarray:
        """The preposition, or *where* or *when*, that goes with what was moved."""
        tree, tokens = self._tree, self._tokens
        alone = tokens.preposition & self._later & ~tree.serves & ~tree.has(tokens.content)
        cleft = self._is("it")[self._own_subject[self.antecedent]]
        return either(
            tree.preposition[tree.first(self._relative)],
            tree.last(alone & tree.hangs_by("obl", "case", "prep", "adv")),
            only(self.antecedent >= 0, tree.first(self._is("where", "when"))),
            only(cleft, tree.preposition[self.antecedent]),
        )

    @cached_property
    def objects(self) -> tuple[np.ndarray, np.ndarray]:
        """The indirect and the direct."""
        first, last = self._in_place
        has_room = (last < 0) | self._tree.hangs_by("iobj", "dative")[last]
        direct = either(only(has_room & (self.stranded < 0), self.moved), last)
        return only(first != direct, first), direct

    @cached_property
    def _participle(self) -> np.ndarray:
        """The verb of "the man driving" or "the deer shot"."""
        tokens = self._tokens
        modifies = tokens.nominal[self._head] & self._later & (self._own_subject < 0)
        modifies &= ~self._tree.has(tokens.preposition & ~self._later) & ~self._conjoined
        return (
            modifies
            & tokens.tagged(("VBG", "VBN", "VBD"))
            & ~self._tree.has(self._tree.hangs_by("cop"))[self._head]
        )

    @cached_property
    def subject(self) -> np.ndarray:
        """Its own, or the one that it shares or that controls it: "tried to eat", "told him to"."""
        head, places = self._head, self._tokens.places
        controller = self._in_place[0][head]
        by_object = self._controlled & (controller < places) & ~self._is("promise", "use")[head]
        own = either(self._own_subject, only(self._participle, head), only(by_object, controller))
        shares = (own < 0) & (self._conjoined | self._controlled) & ~self._is(*_TOUGH)[head]
        subject = self.meant[own[last_of(only(shares, head))]]
        return only(~self._tree.hangs_by("expl")[subject], subject)

    @cached_property
    def passive(self) -> np.ndarray:
        tree, tokens, own = self._tree, self._tokens, self._own_subject
        auxiliary = tree.last(self._verbal & (tree.serves | tree.hangs_by(*_AUXILIARIES)))
        past, by = tokens.tagged(("VBN", "VBD")), tree.has(self._is("by")[tree.preposition])
        has_object = tree.has(self._objects & self._later)
        marked = tree.hangs_by(*_PASSIVE_SUBJECTS)[own] & ~has_object
        reduced = np.where(own >= 0, marked, tokens.tagged(("VBN",)) | self._participle | by)
        passive = past & np.where(auxiliary >= 0, self._is("be", "get")[auxiliary], reduced)
        like_first = self._conjoined & past & (auxiliary < 0) & (own < 0)
        first = last_of(only(like_first & past[self._head] & ~by, self._head))
        return passive[first] & ~(like_first & has_object)

    @cached_property
    def tool(self) -> np.ndarray:
        """The knife of "used a knife to cut it" and of "cut it using a knife"."""
        tree, tokens = self._tree, self._tokens
        used = np.where(self.passive, self.subject, self.objects[1])
        purpose = self._is("use")[self._head] & self._later & tree.has(tokens.tagged(("TO",)))
        using = tree.first(tokens.forms.among("using") & ~self._controlled & ~self._conjoined)
        return np.where(purpose, used[self._head], used[using])
