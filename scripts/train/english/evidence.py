"""Every kind of evidence that goes into the fits of `english`, as a table of slots by nouns."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import block_diag, coo_array, csr_array, diags_array

from scripts.train.english import frames
from scripts.train.english.answers import Answers
from scripts.train.english.company import Company
from scripts.train.english.counts import LEAST_KEPT
from scripts.train.english.spaces import Resemblance, Space, as_shares, lenders
from scripts.train.english.tables import Product, Table, factorise
from sddm.lexicon.roles import ROLES, event_role
from sddm.models.slots import Slot
from sddm.models.tensor.counts import CorpusCounts
from sddm.models.tensor.scorers.dense import centred, unit

OTHER_ROLES = ("ARG2", "ARG3", "ARG4", "ARGM-DIR", "ARGM-MNR")
LEAST_FILLINGS = 20  # for one of those to get factors
COUNTED_NOUNS = 8_000  # rarer nouns add time, and little else, to a role's resemblance
SHARPNESS = 7
BORROWED_FILLINGS, BORROWED_EXAMPLES = 20, 0.6
COUNTED = "corpus", "company", "centroid", "topic", "aptness"  # the tables from the corpus
DIMENSIONS = 192  # of a table of resemblances
_RIVALS = {"agent": "patient", "patient": "agent", "instrument": "patient", "location": "patient"}


class Evidence:
    """Its rows are `slots`: each named role of every verb in turn, and then some other roles.

    corpus: the noun's resemblance to those that the corpus had in the slot, and in like verbs'
    company: the same in the corpus's own vectors
    centroid: its cosine with their mean, in the vectors by roles
    topic: its cosine with the verb, in the vectors by shared sentences
    aptness: how far it falls short of chance in this role of any verb
    examples: its resemblance to the model-written lists
    by use, by name: the cosine of the verb with the noun
    in a list, in a sentence: what the language model expects after the verb, in each kind of frame
    role: what it expects in this role of any verb, against the other roles
    verb: how much it expects the verb after the noun in this role
    rival, rival verb, rival examples: as those, for the patient or, of a patient, the agent
    """

    def __init__(
        self,
        events: CorpusCounts,
        company: tuple[Company, Company],
        nouns: Space,
        verbs: Space,
        answers: Answers,
        typical: Mapping[tuple[str, str], list[str]],
    ) -> None:
        self.nouns, self.verbs, self._answers = nouns, verbs, answers
        named = [(verb, role) for role in ROLES for verb in verbs.words]
        others = [(v, r) for r in OTHER_ROLES for v in verbs.words if event_role(r, v) == r]
        counts, seen = _counts(events, named + others, nouns)
        kept = counts.sum(axis=1) >= LEAST_FILLINGS
        kept[: len(named)] = True
        self.slots = [slot for slot, keep in zip(named + others, kept, strict=True) if keep]
        self.seen = seen[kept.nonzero()[0]]
        self.listed = ranked_lists([typical.get(slot, []) for slot in self.slots], nouns)
        self.verb_of = verbs.numbers([verb for verb, _ in self.slots])
        self._start = {role: place * len(verbs.words) for place, role in enumerate(ROLES)}
        self._alike = [self._verbs_in(role) for role in ROLES]

        examples = self._examples()
        self.tables: dict[str, Table] = {
            **self._counted(counts[kept.nonzero()[0]], *company),
            "examples": [examples],
            "by use": [Product(verbs.by_use[self.verb_of], nouns.by_use)],
            "by name": [Product(verbs.by_name[self.verb_of], nouns.by_name)],
            **self._expected(),
        }
        by_role = {r: examples.left[s : s + len(verbs.words)] for r, s in self._start.items()}
        rivals = np.vstack([by_role[rival] for rival in _RIVALS.values()])
        self.tables["rival examples"] = [Product(rivals, examples.right)]

    def _expected(self) -> dict[str, Table]:
        states, embeddings = self._answers.states, self._answers.embeddings
        listed, plain, usual = {}, {}, []
        for role, (lists, sentence) in frames.OF_VERBS.items():
            listed[role] = np.mean([states[frame] for frame in lists], axis=0)
            plain[role] = states[sentence] if sentence else listed[role]
            own = [self._answers.verb_means[frame] for frame in (*lists, sentence) if frame]
            usual.append(np.append(np.mean(own, axis=0), np.float32(0)))
        rivals = [(listed[rival] + plain[rival]) / 2 for rival in _RIVALS.values()]
        rivals += [np.zeros_like(rivals[0])] * (len(ROLES) - len(rivals))
        to_nouns = {
            "in a list": np.vstack(list(listed.values())),
            "in a sentence": np.vstack(list(plain.values())),
            "role": np.repeat(usual - np.mean(usual, axis=0), len(self.verbs.words), axis=0),
            "rival": np.vstack(rivals),
        }

        def to_verb(role: str, asked: str) -> Product:
            frame, tag = frames.TO_VERBS[asked]
            return Product(embeddings[tag], states[frame], self._start[role])

        return {
            **{name: [Product(left, embeddings["noun"])] for name, left in to_nouns.items()},
            "verb": [to_verb(role, role) for role in frames.TO_VERBS],
            "rival verb": [to_verb(role, _RIVALS[role]) for role in ("agent", "patient")],
        }

    def _counted(self, counts: csr_array, nouns: Company, verbs: Company) -> dict[str, Table]:
        common = np.zeros(len(self.nouns.words))
        common[np.argsort(-counts.sum(axis=0), kind="stable")[:COUNTED_NOUNS]] = 1
        fillers = (counts.log1p() @ diags_array(common)).tocsr()
        totals = fillers.sum(axis=1)
        mix = diags_array(totals) + BORROWED_FILLINGS * self._lenders(totals >= LEAST_FILLINGS)
        centroids = unit(mix @ (as_shares(fillers) @ nouns.by_roles)).astype(np.float32)
        return {
            "corpus": [resemblances(mix, fillers, self._answers.noun_space)],
            "company": [resemblances(mix, fillers, nouns.by_both)],
            "centroid": [Product(centroids, nouns.by_roles)],
            "topic": [Product(verbs.by_topic[self.verb_of], nouns.by_topic)],
            "aptness": [self._aptness(counts)],
        }

    def _aptness(self, counts: csr_array) -> Product:
        """ln((O + 1) / (E + 1)), where that is below 0. E goes by the noun's uses in any role."""
        of_role = np.repeat(np.eye(len(ROLES), dtype=np.float32), len(self.verbs.words), axis=0)
        uses = counts[: len(of_role)].T @ of_role
        expected = np.outer(uses.sum(axis=1), uses.sum(axis=0) / uses.sum())
        return Product(of_role, np.log((uses + 1) / (expected + 1)).clip(max=0).astype(np.float32))

    def _examples(self) -> Product:
        has = np.diff(self.listed.indptr) > 0
        mix = diags_array(has * 1.0) + BORROWED_EXAMPLES * self._lenders(has)
        return resemblances(mix, self.listed, self._answers.noun_space)

    def _verbs_in(self, role: str) -> np.ndarray:
        """Verbs are alike if their vectors are, and if the same is expected of them."""
        states = self._answers.states[frames.OF_VERBS[role][0][0]][:, :-1]
        return unit(np.hstack([self.verbs.vectors, 0.8 * centred(states)]))

    def _lenders(self, able: np.ndarray) -> csr_array:
        blocks = [
            lenders(space, able[start : start + len(space)].nonzero()[0])
            for space, start in zip(self._alike, self._start.values(), strict=True)
        ]
        others = len(self.slots) - len(ROLES) * len(self.verbs.words)
        return csr_array(block_diag([*blocks, csr_array((others, others))]))


def resemblances(mix: csr_array, fillers: csr_array, space: np.ndarray) -> Product:
    table = Resemblance(csr_array(mix), fillers, space, SHARPNESS)
    return factorise(table, importance(len(space)) ** 2, DIMENSIONS)


def importance(words: int) -> np.ndarray:
    """Words are listed by frequency. Common ones are asked about most, so are kept most exactly."""
    return (np.arange(words) + words / 10) ** -0.35


def _counts(
    events: CorpusCounts, slots: Sequence[tuple[str, str]], nouns: Space
) -> list[csr_array]:
    """All of them, and those that are shipped."""
    found = events.fillings([counted_slot(events, *slot) for slot in slots])
    columns = np.array([nouns.number.get(noun, -1) for noun in events.nouns])[found.nouns]
    shape = len(slots), len(nouns.words)
    return [
        coo_array((found.counts[kept], (found.slots[kept], columns[kept])), shape).tocsr()
        for kept in ((columns >= 0) & (found.counts >= least) for least in (1, LEAST_KEPT))
    ]


def counted_slot(events: CorpusCounts, verb: str, role: str) -> Slot:
    """Whatever its label, a *to* phrase is evidence of a recipient."""
    slot = events.tensor.links.slot(verb, role)
    if role != "recipient":
        return slot
    return slot._replace(links=tuple(sorted({*slot.links, "ARG2:to", "ARG4:to", "ARGM-GOL:to"})))


def ranked_lists(lists: Sequence[Sequence[str]], nouns: Space) -> csr_array:
    """A row a list. Its first two nouns count 3, and the rest 2."""
    cells = [
        (3 if place < 2 else 2, row, nouns.number[noun])
        for row, own in enumerate(lists)
        for place, noun in enumerate(own)
    ]
    counts, *places = zip(*cells, strict=True)
    return csr_array((counts, places), (len(lists), len(nouns.words)))
