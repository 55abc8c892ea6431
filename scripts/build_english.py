"""Rebuild the packaged model, `english`. docs/rebuilding.md says what it needs.

    python scripts/build_english.py WORKDIR CORPUS_FILE... [--prose FILE]... [--sentences FILE]

It builds a default model of the CoNLL-U files and the plain text, unless `--counts` names one. The
vocabulary's compounds come from the CoNLL-U files, or with none from that model. The slow steps are
kept in WORKDIR, so a build that is stopped goes on where it was.
"""

import argparse
import json
import logging
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from scripts.train.english import calibration, counts, examples, fits, frames, rated, vocabulary
from scripts.train.english.answers import Answers
from scripts.train.english.association import Association
from scripts.train.english.company import company
from scripts.train.english.context import add_gates, opened
from scripts.train.english.evidence import Evidence
from scripts.train.english.parts import (
    context_files,
    curve_files,
    factor_files,
    large_files,
    word_files,
)
from scripts.train.english.rare import stand_ins
from scripts.train.english.spaces import Space
from scripts.train.english.teacher import Encoder, Teacher
from scripts.train.english.vectors import WordVectors
from scripts.train.tensor_folder import write_tensor
from sddm.core.errors import SddmError
from sddm.data import DATA
from sddm.models.factors.combined import Combined
from sddm.models.language import scorer as large
from sddm.models.load import load
from sddm.models.tensor.counts import CorpusCounts
from sddm.models.tensor_model import TensorModel, with_tensor

VERSION = "3"  # of the model, for people to cite
MAX_BYTES = 46_000_000
GROUP_ROWS = 3_000_000  # each row group spells out its words again, so one is the smallest

Sets = tuple[rated.Rated, rated.Rated, rated.Rated | None]  # nouns alone, events and sentences

log = logging.getLogger("sddm.build")


def count(workdir: Path, trees: list[Path], prose: list[Path]) -> Path:
    lines = ['workdir = "."', "examples = 0", "[[model]]", 'name = "best"']
    for name, kind, files in (("text", "conll", trees), ("prose", "text", prose)):
        if files:
            paths = json.dumps([str(file.resolve()) for file in files], ensure_ascii=False)
            lines += ["[[corpus]]", f'name = "{name}"', f'format = "{kind}"', f"paths = {paths}"]
    config = workdir / "english.toml"
    config.write_text("\n".join(lines) + "\n", encoding="utf-8")
    if status := subprocess.run([sys.executable, "-m", "sddm", "run", config]).returncode:
        sys.exit(status)
    return workdir / "models" / "best"


def phrases(workdir: Path, files: list[Path]) -> Counter[str]:
    kept = workdir / "phrases.json"
    corpus = [[file.name, file.stat().st_size] for file in sorted(files)]
    if not kept.exists() or json.loads(kept.read_bytes())["corpus"] != corpus:
        found = {"corpus": corpus, "phrases": vocabulary.count_phrases(files)}
        kept.with_suffix(".part").write_text(json.dumps(found), "utf-8")
        kept.with_suffix(".part").replace(kept)
    return Counter(json.loads(kept.read_bytes())["phrases"])


class Build:
    """All that is known of the words. Its methods make the model's files from that."""

    def __init__(self, arguments: argparse.Namespace, source: TensorModel) -> None:
        workdir, wanted = arguments.workdir, examples.words()
        senses, vectors = vocabulary.first_senses(arguments.wordnet), WordVectors(arguments.vectors)
        seen = Counter(source.tensor.shared(CorpusCounts).frequency)
        seen = phrases(workdir, arguments.corpus) if arguments.corpus else seen
        self.chosen = chosen = vocabulary.choose(senses, seen, vectors, wanted)
        self.words = chosen.nouns + chosen.verbs
        self.rare = stand_ins(chosen.rare, self.words, senses, vectors)
        self.common = vocabulary.common_nouns(chosen, wanted)
        log.info(f"asking about {len(chosen.nouns):,} nouns and {len(chosen.verbs):,} verbs")
        teacher, encoder = Teacher(workdir / "teacher"), Encoder(workdir / "teacher")
        asked = set(vocabulary.to_ask(chosen, senses, wanted))
        for own, words in ((frames.VERB_FRAMES, chosen.verbs), (frames.NOUN_FRAMES, chosen.nouns)):
            teacher.learn(frames.filled(own, [word for word in words if word in asked]))
        nouns, verbs = (
            Space(own, senses, vectors, encoder) for own in (chosen.nouns, chosen.verbs)
        )
        answers = Answers(teacher, nouns, verbs, asked)
        log.info("gathering the evidence")
        counted = source.tensor.shared(Combined)
        kept = company(counted, nouns, verbs)
        typical = examples.typical_fillers()
        self.evidence = Evidence(counted.corpus, kept, nouns, verbs, answers, typical)
        self.association = Association(nouns, kept[0], answers, examples.companions())
        self.made_from: dict[str, Any] = {
            **{key: source.manifest.made_from[key] for key in ("heads", "links", "labeller")},
            "method": "best",
            "least count": counts.LEAST_KEPT,
            "version": VERSION,
            "language models": [teacher.name, encoder.name],
            "word vectors": vectors.name,
            "examples": "model-written",
            "fitted to": [*rated.SP10K, *rated.DTFIT],
        }
        if arguments.sentences:
            self.made_from["fitted to"].append(arguments.sentences.stem)

    def tables(self, alone: rated.Rated, events: rated.Rated) -> dict[str, bytes]:
        log.info("fitting and compressing")
        known, rows, columns = fits.placed(self.evidence, alone)
        weights = fits.choose_weights(fits.slot_features(self.evidence, rows, columns), known)
        factors = fits.make_factors(self.evidence, weights)
        left_out = {*self.chosen.names, *(f"{pronoun}-n" for pronoun in vocabulary.PRONOUNS)}
        context, pairs = fits.make_context(
            self.association, self.evidence, factors, events, left_out
        )
        self.made_from["weights"] = weights | {"association": pairs}
        return (
            factor_files(factors)
            | context_files(context)
            | word_files(self.words, self.common, self.rare)
        )

    def write(self, source: TensorModel, arguments: argparse.Namespace, sets: Sets) -> None:
        alone, events, sentences = sets
        files = self.tables(alone, events)
        kept, weights = counts.prune(
            counts.among(source.tensor.store.counts(), self.words, "governor", "filler")
        )
        frequencies = counts.among(source.tensor.store.frequencies(), self.words, "word")
        tallies = {name: source.manifest.tallies.get(name) for name in ("sentences read", "tokens")}
        tallies |= {
            "distinct triples counted": len(kept),
            "distinct triples kept": len(weights) // 2,
        }

        def store(folder: Path) -> Path:
            write_tensor(
                *(folder, weights, kept, frequencies),
                scorer="best",
                buckets=1,
                group_rows=GROUP_ROWS,
                made_from=self.made_from,
                tallies=tallies,
                extra_files=files,
            )
            return folder

        log.info("calibrating")
        files |= add_gates(store(draft := arguments.workdir / "draft"), events)
        english = opened(draft)
        curves = calibration.curves(english, alone, events, sentences)
        files |= curve_files(curves) | curve_files(curves, large.RATINGS)
        ask, alone = (
            calibration.KeptAnswers(draft.with_name("asked.json")),
            calibration.fewer(alone),
        )
        files |= large_files(calibration.large_weights(english, alone, events, ask))
        larger = calibration.larger(store(draft), ask)
        files |= curve_files(calibration.curves(larger, alone, events, sentences), large.RATINGS)
        store(arguments.output)


def parser() -> argparse.ArgumentParser:
    found = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    found.add_argument("workdir", type=Path)
    found.add_argument("corpus", type=Path, nargs="*")
    found.add_argument("--prose", type=Path, action="append", default=[], metavar="FILE")
    found.add_argument("--counts", type=Path, metavar="MODEL")
    found.add_argument("--vectors", default="en_core_web_lg", help="a spaCy package or its folder")
    found.add_argument("--wordnet", type=Path, default="/usr/share/wordnet", help="its database")
    found.add_argument("--sentences", type=Path, help="rated from 1 to 7, to calibrate on")
    found.add_argument("--output", type=Path, default=DATA / "english")
    return found


def main() -> None:
    arguments = parser().parse_args()
    if not (arguments.corpus or arguments.counts):
        parser().error("give corpus files or --counts")
    if arguments.prose and arguments.counts:
        parser().error("--prose is not read with --counts: give one of them")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("sddm").setLevel(logging.INFO)
    sets = (
        rated.alone(),
        rated.in_context(),
        arguments.sentences and rated.sentences(arguments.sentences),
    )
    arguments.workdir.mkdir(parents=True, exist_ok=True)
    counted = arguments.counts or count(arguments.workdir, arguments.corpus, arguments.prose)
    source = with_tensor(load(counted), "building english")
    Build(arguments, source).write(source, arguments, sets)
    size = sum(file.stat().st_size for file in arguments.output.rglob("*") if file.is_file())
    print(f"{arguments.output}: {size:,} bytes")
    if size > MAX_BYTES:
        sys.exit(f"that is over the limit of {MAX_BYTES:,}")


if __name__ == "__main__":
    try:
        main()
    except SddmError as error:
        sys.exit(f"error: {error}")
