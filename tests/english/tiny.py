"""Stand-ins for the pretrained models, whose answers are seeded random numbers."""

import zlib

import numpy as np

from scripts.train.english.answers import Answers
from scripts.train.english.company import Company
from scripts.train.english.spaces import Space
from sddm.models.tensor.scorers.dense import unit
from tests.scoring.random_events import NOUNS, VERBS

ALL_NOUNS = [*NOUNS, "person-n", "man-n", "woman-n"]
WIDTH = 8


def numbers(texts):
    draws = (np.random.default_rng(zlib.crc32(text.encode())) for text in texts)
    return np.array([draw.normal(size=WIDTH) for draw in draws], np.float32)


class Pretrained:
    states = of = staticmethod(numbers)

    def first_tokens(self, words):
        return numbers(words), np.array(["xxx" not in word for word in words])


def company(space):
    return Company(*(unit(numbers([half + word for word in space.words])) for half in "ab"))


def knowledge(unasked=()):
    nouns, verbs = (Space(words, {}, Pretrained(), Pretrained()) for words in (ALL_NOUNS, VERBS))
    return nouns, verbs, Answers(Pretrained(), nouns, verbs, {*ALL_NOUNS, *VERBS} - {*unasked})
