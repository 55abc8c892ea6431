"""From a treebank and raw text to a labeller's weights. Every step keeps a checkpoint."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import cached_property
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch
from more_itertools import chunked
from torch import Tensor
from tqdm import tqdm

from scripts.train.labeller.checkpoints import Checkpoints
from scripts.train.labeller.eight_bits import in_eight_bits
from scripts.train.labeller.events import Writer
from scripts.train.labeller.examples import Example, HeldOut, Inventory, read_frame_files
from scripts.train.labeller.export import export
from scripts.train.labeller.lemma_rules import learn_rules
from scripts.train.labeller.lessons import Lesson, Lessons, as_arrays
from scripts.train.labeller.loop import DEVICE, HAS_BFLOAT16, Course, fast_arithmetic
from scripts.train.labeller.rewriting import Rewriter, varied
from scripts.train.labeller.sources import Recipe, Sources
from scripts.train.labeller.start import read_start, student_from
from scripts.train.labeller.student import Student, train_student
from scripts.train.labeller.teacher import Teacher, train_teacher
from scripts.train.labeller.teaching import state_projection, taught, with_own_frames, word_vectors
from scripts.train.labeller.text import choose_text, count_words
from scripts.train.labeller.word_classes import (
    noun_classes,
    verb_classes,
    verb_rolesets,
    verbs_by_frame,
)
from sddm.label.builtin.features import plain, word_key
from sddm.label.builtin.weights import Weights

PART_SENTENCES, PART_EVENTS = 10_000, 20_000
WORDS = 64_000
SAMPLE_SENTENCES = 400
TOKENS_AN_EVENT = 12  # one event is made up for so many tokens of text
VARIED_SHARE = 0.12  # varied copies of the treebank, against the text's tokens
TREEBANK_SHARE, EVENT_EPOCHS = 0.04, 5  # in an epoch: the treebank, likewise; a fifth of the events
GRAFTED = 0.3  # of the sentences that can take a phrase


class Training:
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        self.recipe, self.sources = recipe, Sources(recipe)
        self.steps = Checkpoints(folder, json.dumps(asdict(recipe), default=str))
        self.start = read_start(recipe.start) if recipe.start else None
        self.inventory = (
            Inventory(self.start.tags, self.start.labels, self.start.roles)
            if self.start
            else Inventory.of(self.sources.treebank)
        )
        self.held_out = HeldOut(json.loads(self.steps.kept("held-out", self.held_out_sentences)))
        self.words, self.spellings, self.lemma_rules = json.loads(
            self.steps.kept("counts", self.count)
        )
        self.rows = {word: row for row, word in enumerate(self.words)}
        self.treebank_tokens = sum(len(e.forms) for e in self.sources.treebank)

    def weights(self, workers: int = 1) -> Weights:
        names = self.parts()
        lessons = self.lessons(names, workers)
        by_kind: dict[str, list] = {kind: [] for kind in ("treebank", "events", "others")}
        for (kind, _), rows in zip(names, lessons.parts, strict=True):
            by_kind.get(kind, by_kind["others"]).append(rows)
        treebank, made_up, others = map(np.concatenate, by_kind.values())
        passes = max(2, round(TREEBANK_SHARE * self.recipe.text_tokens / self.treebank_tokens))
        epochs = (
            np.concatenate(
                [*[treebank] * passes, made_up[n % EVENT_EPOCHS :: EVENT_EPOCHS], others]
            )
            for n in range(self.recipe.epochs)
        )
        student = self.student()
        if (threads := min(workers, 2) if DEVICE.type == "cpu" else 1) > 1:
            torch.set_num_threads(1)  # its layers are too small to share out
        train_student(student, lessons, epochs, self.course("student", threads))
        classes = asdict(self.inventory)
        return Weights(export(student), self.words, **classes, lemma_rules=self.lemma_rules)

    def course(self, learner: str, threads: int = 1) -> Course:
        return Course(self.steps.folder / f"{learner}-descent.pt", self.recipe.seed, threads)

    def held_out_sentences(self) -> str:
        return json.dumps(self.sources.held_out())

    def count(self) -> str:
        """The unknown word, then words by frequency; their commonest spellings; lemma rules."""
        if self.start:
            return json.dumps([self.start.words, None, self.start.lemma_rules])
        counted = count_words(self.sources.text, self.sources.treebank + self.framed)
        counts: Counter[str] = Counter()
        spellings: dict[str, str] = {}
        for form, count in counted["forms"]:
            counts[key := word_key(form)] += count
            spellings.setdefault(key, plain(form))
        words = ["", *(word for word, _ in counts.most_common(WORDS - 1))]
        spelled = [spellings.get(word, word) for word in words]
        return json.dumps([words, spelled, learn_rules(counted["lemmas"])])

    @cached_property
    def framed(self) -> list[Example]:
        return [e for e in self.sources.framed() if not self.held_out.has(e.forms)]

    @cached_property
    def chosen(self) -> list[str]:
        """The sentences for the teacher to label, with tabs between their tokens."""

        def lines() -> str:
            size, like = self.recipe.text_tokens, self.sources.treebank
            return "\n".join(choose_text(self.sources.text, like, size, self.recipe.seed))

        return [line for line in self.steps.kept("text", lines).split("\n") if line]

    @cached_property
    def rolesets(self) -> dict[str, list]:
        return verb_rolesets(read_frame_files(self.recipe.frames) if self.recipe.frames else [])

    def writer(self, seed: int) -> Writer:
        verbs = self.steps.kept("verbs", lambda: verbs_by_frame(self.rolesets))
        return Writer(seed, self.sources.rated, verbs)

    @cached_property
    def teacher(self) -> Teacher:
        torch.manual_seed(self.recipe.seed)
        teacher = Teacher(self.recipe.encoder, self.recipe.encoder_layers, self.inventory)
        teacher.to(DEVICE)

        def trained() -> dict[str, Tensor]:
            for number, epochs in enumerate(chunked(self.teacher_epochs(), 2)):
                train_teacher(teacher, epochs, self.inventory, self.course(f"teacher-{number}"))
            return teacher.state_dict()

        teacher.load_state_dict(self.steps.kept("teacher", trained))
        return teacher.eval().requires_grad_(False)

    def teacher_epochs(self) -> list[list[Example]]:
        """Taken in pairs. The frames' examples are noisy, so the second of a pair has none."""
        treebank, epochs = self.sources.treebank, []
        for n in range(self.recipe.teacher_epochs):
            seed = -n - self.recipe.seed
            rewriter = Rewriter(seed, self.lemma_rules)
            more = [version for e in treebank[n % 3 :: 3] for version in rewriter.versions(e)]
            more += self.writer(seed).sentences(len(treebank) // 8)
            epochs.append(treebank + more + ([] if n % 2 else self.framed[n % 3 :: 3]))
        return epochs

    @cached_property
    def sample(self) -> list[list[str]]:
        treebank = self.sources.treebank
        return [e.forms for e in treebank[:: max(1, len(treebank) // SAMPLE_SENTENCES)]]

    def projection(self) -> Tensor:
        return self.steps.kept("projection", lambda: state_projection(self.teacher, self.sample))

    @cached_property
    def quick_teacher(self) -> Teacher:
        if DEVICE.type == "cuda" or HAS_BFLOAT16:
            return self.teacher
        return in_eight_bits(self.teacher, self.sample[::8])

    def taught(self, sentences: list[list[str]]) -> dict[int, Lesson]:
        teacher, projection = self.quick_teacher, self.projection()
        with fast_arithmetic():
            return taught(teacher, sentences, self.inventory, projection)

    def parts(self) -> list[tuple[str, int]]:
        """The kind and number of each file of lessons."""
        tokens = self.recipe.text_tokens
        counts = {
            "frames": 1,
            "treebank": 1,
            "events": -(-tokens // TOKENS_AN_EVENT // PART_EVENTS),
            "varied": round(VARIED_SHARE * tokens / self.treebank_tokens),
            "text": -(-len(self.chosen) // PART_SENTENCES),
        }
        return [(kind, number) for kind, count in counts.items() for number in range(count)]

    def lessons(self, names: list[tuple[str, int]], workers: int) -> Lessons:
        if workers > 1 and not all(self.steps.has(f"{kind}-{n}") for kind, n in names):
            self.projection()  # and so the teacher: the workers must find both done
            shares = [(self.recipe, self.steps.folder, names[n::workers]) for n in range(workers)]
            with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
                list(pool.map(_make_parts, *zip(*shares, strict=True)))
        return Lessons([self.part(*name) for name in tqdm(names, "lessons")])

    def part(self, kind: str, number: int) -> dict[str, Tensor]:
        def arrays() -> dict[str, Tensor]:
            return as_arrays(getattr(self, f"{kind}_lessons")(number), self.inventory, self.rows)

        return self.steps.kept(f"{kind}-{number}", arrays)

    def treebank_lessons(self, number: int) -> Iterable[Lesson]:
        return map(Lesson, self.sources.treebank)

    def events_lessons(self, number: int) -> Iterable[Lesson]:
        count = min(PART_EVENTS, self.recipe.text_tokens // TOKENS_AN_EVENT - number * PART_EVENTS)
        return map(Lesson, self.writer(self.recipe.seed << 32 | number).sentences(count))

    def frames_lessons(self, number: int) -> Iterable[Lesson]:
        found = self.taught([example.forms for example in self.framed]).items()
        return [own for n, its in found if (own := with_own_frames(its, self.framed[n].frames))]

    def varied_lessons(self, number: int) -> Iterable[Lesson]:
        return self.taught(varied(self.sources.treebank, self.recipe.seed << 32 | number)).values()

    def text_lessons(self, number: int) -> Iterator[Lesson]:
        """What the teacher is sure of is also rewritten, and has phrases grafted on."""
        lines = self.chosen[number * PART_SENTENCES : (number + 1) * PART_SENTENCES]
        seed = ~(self.recipe.seed << 32 | number)
        writer, rewriter = self.writer(seed), Rewriter(seed, self.lemma_rules)
        sentences = (line.split("\t") for line in lines)
        fresh = [
            s for s in sentences if not (self.sources.rated.told_in(s) or self.held_out.has(s))
        ]
        for lesson in self.taught(fresh).values():
            yield lesson
            if lesson.is_sure():
                yield from map(Lesson, rewriter.versions(lesson.example))
                if writer.happens(GRAFTED):
                    yield from map(Lesson, writer.grafted(lesson.example))

    def student(self) -> Student:
        classes = self.steps.kept("classes", self.classes)
        if self.start:
            return student_from(self.start, self.inventory, *classes).to(DEVICE)
        vectors = self.steps.kept("vectors", self.vectors)
        torch.manual_seed(self.recipe.seed)
        return Student(self.inventory, vectors, *classes).to(DEVICE)

    def vectors(self) -> Tensor:
        teacher = self.teacher
        with fast_arithmetic():
            return word_vectors(teacher, self.spellings)

    def classes(self) -> tuple[Tensor, ...]:
        known = self.words, self.lemma_rules
        return noun_classes(*known), *verb_classes(*known, self.rolesets)


def _make_parts(recipe: Recipe, folder: Path, names: list[tuple[str, int]]) -> None:
    torch.set_num_threads(1)
    training = Training(recipe, folder)
    for name in names:
        training.part(*name)
