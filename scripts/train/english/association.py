"""Every kind of evidence on how well two nouns go together in one event, as a table."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import diags_array

from scripts.train.english import frames
from scripts.train.english.answers import Answers
from scripts.train.english.company import Company
from scripts.train.english.evidence import BORROWED_EXAMPLES, ranked_lists, resemblances
from scripts.train.english.spaces import Space, lenders
from scripts.train.english.tables import Product, Table

ANYONE = "person-n", "man-n", "woman-n"


class Association:
    """Its rows and its columns are the nouns. Each kind that has a direction is there both ways.

    handles, in, with, during: what the language model expects after the noun and that word
    examples: the resemblance of one to the nouns listed with the other, and with like nouns
    by use, by name, by topic: their cosine. The last is by the corpus's shared sentences
    anyone: how near the first is to a word for just anybody, of whom nothing is unusual
    """

    def __init__(
        self,
        nouns: Space,
        company: Company,
        answers: Answers,
        companions: Mapping[str, list[str]],
    ) -> None:
        listed = ranked_lists([companions.get(noun, []) for noun in nouns.words], nouns)
        has = np.diff(listed.indptr) > 0
        space = answers.noun_space
        mix = diags_array(has * 1.0) + BORROWED_EXAMPLES * lenders(space, has.nonzero()[0])
        nearness = (space @ space[nouns.numbers(ANYONE)].T).max(axis=1, keepdims=True)
        forward = {
            link: Product(answers.states[frame], answers.embeddings["noun"])
            for link, frame in frames.TO_NOUNS.items()
        }
        forward["examples"] = resemblances(mix, listed, space)
        forward["anyone"] = Product((nearness - 0.3).clip(0), np.ones_like(nearness))
        self.listed = listed.maximum(listed.T).tocsr()
        self.tables: dict[str, Table] = {
            **{name: [product] for name, product in forward.items()},
            **{f"{name}, reversed": [Product(p.right, p.left)] for name, p in forward.items()},
            "by use": [Product(nouns.by_use, nouns.by_use)],
            "by name": [Product(nouns.by_name, nouns.by_name)],
            "by topic": [Product(company.by_topic, company.by_topic)],
        }
