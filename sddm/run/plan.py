"""What a configuration needs, what the workdir already has, and why the rest must run."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from sddm.core.errors import SddmError
from sddm.count import needs_frames
from sddm.count.roles import READER
from sddm.run.base_model import base_identity
from sddm.run.changes import inputs_of
from sddm.run.config import Config, ModelSection
from sddm.run.inputs import find_inputs
from sddm.run.packs import arrange, user_settings
from sddm.run.recipes import choose_engine, ingest_settings, load_vocabulary
from sddm.spark.count import Counting
from sddm.spark.ingest import Pack
from sddm.spark.repeats import Deduplication
from sddm.spark.revisions import REVISIONS
from sddm.spark.shards import StoredShard
from sddm.spark.weigh import Weighing
from sddm.store.manifest import Manifest
from sddm.store.outputs import check_replaceable, manifest_of, previous_name
from sddm.store.places import Locate
from sddm.store.workdir import KEPT, Workdir, fingerprint

Corpora = tuple[str, ...]  # those that a model is built from

_CHANGES = {
    "corpus": "the corpus changed",
    "labeller": "the labeller changed",
    "heads": "the head finder changed",
    "links": "the links changed",
    "vocabulary": "the vocabulary changed",
    "events": "the counting of events changed",
    "particles": "the counting of particles changed",
    "scorer": "the scorer changed",
    "base": "the base changed",
    "examples": "the number of examples changed",
    "share_examples": "the sharing of examples changed",
}


@dataclass(frozen=True)
class Step:
    stage: str
    what: str
    why: str


def number_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def files_in(packs: list[Pack]) -> str:
    return number_of(sum(len(pack.files) for pack in packs), "file")


def size_of(shards: list[StoredShard]) -> str:
    tokens = sum(shard.tokens for shard in shards)
    return f"{number_of(len(shards), 'shard')}, {number_of(tokens, 'token')}"


class Plan:
    """Making one checks all that can be checked without Spark, and touches no output.

    Shards are named by their contents, so the later stages are known once ingest is done.
    """

    def __init__(self, config: Config, locate: Locate, workdir: Workdir | None = None) -> None:
        self.config = config
        self.needs_frames = any(needs_frames(model.links) for model in config.model)
        self.engine = choose_engine(config.labeller, self.needs_frames)
        self.vocabularies = {model.name: load_vocabulary(model) for model in config.model}
        self.bases = {model.base: base_identity(model.base) for model in config.model if model.base}
        self.inputs, self.skipped = find_inputs(config, locate)
        self.choices: list[Corpora] = list(dict.fromkeys(map(config.corpora_of, config.model)))
        self.workdir = workdir or Workdir(locate(config.workdir))
        if (status := self.workdir.root.status()) and not status.is_folder:
            raise SddmError(f"the workdir {config.workdir} is a file; name a folder")
        self.stored: dict[str, Manifest] = {}

    def missing(self, outputs: Iterable[str]) -> set[str]:
        """Which of these are not there and whole. The others' manifests go into `stored`."""
        unknown = set(outputs) - self.stored.keys()
        self.stored |= self.workdir.all_stored(unknown)
        return unknown - self.stored.keys()

    @cached_property
    def earlier_packs(self) -> dict[str, Manifest]:
        found = self.workdir.all_stored(self.workdir.outputs("ingest"))
        earlier = {output: m for output, m in found.items() if m.kind == "ingest"}
        self.stored |= earlier
        return earlier

    @cached_property
    def packs(self) -> list[Pack]:
        packs, earlier = [], self.earlier_packs.values()
        for corpus in self.config.corpus:
            settings = ingest_settings(corpus, self.config.shard_tokens)
            packs += arrange(corpus.name, settings, self.inputs[corpus.name], earlier)
        return sorted(packs, key=lambda pack: pack.files[0].name)

    def to_ingest(self) -> list[Pack]:
        missing = self.missing(pack.output for pack in self.packs)
        return [pack for pack in self.packs if pack.output in missing]

    def shards(self, corpora: Corpora | None = None) -> list[StoredShard]:
        """Those of the packs that have been ingested, without repeats once those are known.

        With no corpora named, all that any model needs.
        """
        if corpora is None:
            every = (shard for choice in self.choices for shard in self.shards(choice))
            return list({(s.pack, s.name, s.digest): s for s in every}.values())
        shards = self._as_read(corpora)
        if not (job := self.deduplication(corpora)) or self.missing([job.output]):
            return shards
        smaller = job.without_repeats(self.stored[job.output])
        return [smaller.get(shard.digest, shard) for shard in shards]

    def _as_read(self, corpora: Corpora) -> list[StoredShard]:
        packs = (pack for pack in self.packs if pack.corpus in corpora)
        return [shard for pack in packs for shard in self._shards(pack.corpus, pack.output)]

    def _deduplicated(self, corpora: Corpora) -> Corpora:
        return tuple(c.name for c in self.config.corpus if c.deduplicate and c.name in corpora)

    def deduplication(self, corpora: Corpora) -> Deduplication | None:
        """One for all of these that ask for it. A corpus outside them takes no sentence away."""
        shards = [s for s in self._as_read(self._deduplicated(corpora)) if s.sentences]
        return Deduplication(shards) if shards else None

    def deduplications(self) -> dict[str, Deduplication]:
        return {job.output: job for job in map(self.deduplication, self.choices) if job}

    def to_deduplicate(self) -> list[Deduplication]:
        return [job for output, job in self.deduplications().items() if self.missing([output])]

    def earlier_shards(self, pack: Pack) -> Iterator[StoredShard]:
        """The shards that earlier versions of the pack's files are in."""
        names = {file.name for file in pack.files}
        for output, manifest in self.earlier_packs.items():
            if any(file["name"] in names for file in manifest.made_from["files"]):
                yield from self._shards(pack.corpus, output)

    def _shards(self, corpus: str, output: str) -> list[StoredShard]:
        listed = self.stored[output].contents["shards"] if output in self.stored else []
        return [StoredShard(corpus, output, **shard) for shard in listed]

    def tables(self, shard: StoredShard) -> dict[str, str]:
        """Where each of a labelled shard's tables is: with its labels, or else as it was read."""
        output = self.engine.output(shard)
        changed = self.stored[output].contents["files"] if output else ()
        return shard.files | {file.removesuffix(".parquet"): f"{output}/{file}" for file in changed}

    def to_label(self) -> list[StoredShard]:
        outputs = [(shard, self.engine.output(shard)) for shard in self.shards()]
        missing = self.missing(output for _, output in outputs if output)
        return [shard for shard, output in outputs if output in missing]

    def files(self, corpora: Corpora | None = None) -> list[dict[str, Any]]:
        """Every file that has been ingested: its name, hash and settings, and what it held."""
        packs = (pack for pack in self.packs if corpora is None or pack.corpus in corpora)
        manifests = (self.stored[pack.output] for pack in packs if pack.output in self.stored)
        files = [
            file | user_settings(m.made_from["settings"])
            for m in manifests
            for file in m.contents["inputs"]
        ]
        return sorted(files, key=lambda file: file["name"])

    @cached_property
    def earlier_files(self) -> list[dict[str, Any]]:
        """Those that the stored models were made from."""
        folders = (self.workdir.root / "models" / model.name for model in self.config.model)
        return [file for folder in folders for file in inputs_of(folder)]

    def removed_files(self) -> list[str]:
        now = {
            file.name for choice in self.choices for name in choice for file in self.inputs[name]
        }
        return sorted({file["name"] for file in self.earlier_files} - now)

    def models_of(self, corpora: Corpora) -> list[ModelSection]:
        return [model for model in self.config.model if self.config.corpora_of(model) == corpora]

    def weighings(self, corpora: Corpora | None = None) -> list[Weighing]:
        if corpora is None:
            return [weighing for choice in self.choices for weighing in self.weighings(choice)]
        shards, files = self.shards(corpora), self.files(corpora)
        labelled = sorted(self.engine.output(shard) or shard.digest for shard in shards)
        corpus: dict[str, Any] = {"files": len(files), "fingerprint": fingerprint(files)}
        if deduplicated := list(self._deduplicated(corpora)):
            corpus["deduplicated"] = deduplicated
        identity = self.engine.identity
        if self.engine.name != "builtin" and all(shard.complete for shard in shards):
            identity |= {"weights": None}
        weighings = []
        for model in self.models_of(corpora):
            # With no roles to find, only the reader's lemmas can make a difference.
            heads = model.heads if needs_frames(model.links) or model.heads == READER else "malt"
            counting = Counting(
                heads,
                model.links,
                fingerprint(labelled),
                model.particles,
                model.events,
                REVISIONS["count"],
                examples=self.config.examples,
                nearby=model.method == "best",
            )
            vocabulary, record = self.vocabularies[model.name]
            optional = {
                "scorer": model.scorer,
                "base": model.base and self.bases[model.base],
                "examples": counting.examples,
                "share_examples": model.share_examples,
            }
            made_from = {
                "corpus": corpus,
                "labeller": identity,
                "heads": counting.heads,
                "links": counting.links,
                "counts": counting.output,
                "vocabulary": record,
                "particles": model.particles,
                "events": model.events,
                **{key: value for key, value in optional.items() if value},
                "revisions": {stage: REVISIONS[stage] for stage in ("count", "weigh")},
            }
            weighings.append(Weighing(model.name, counting, vocabulary, made_from))
        return weighings

    def to_count(self, corpora: Corpora | None = None) -> list[Counting]:
        countings = dict.fromkeys(weighing.counting for weighing in self.weighings(corpora))
        missing = self.missing(counting.output for counting in countings)
        return [counting for counting in countings if counting.output in missing]

    @cached_property
    def earlier_models(self) -> dict[str, Manifest | None]:
        """Each model as it was before the run, if every byte of it is as it was stored."""
        stored = partial(self.workdir.stored, verify=True)
        names = (model.name for model in self.config.model)
        return {n: stored(f"models/{n}") or stored(f"models/{previous_name(n)}") for n in names}

    def to_weigh(self) -> list[Weighing]:
        models = ((weighing, self.earlier_models[weighing.name]) for weighing in self.weighings())
        return [w for w, stored in models if not stored or stored.made_from != w.made_from]

    def check_folders(self) -> None:
        """Refuse now, and not after the long stages, where a user's own is in an output's place."""
        models = [f"models/{model.name}" for model in self.config.model]
        for model in self.config.model if self.config.keep else ():
            for place in (self.workdir.root / KEPT, self.workdir.root / KEPT / model.name):
                if (status := place.status()) and not status.is_folder:
                    raise SddmError(
                        f"{place} is where replaced models go; move it, or set keep = 0"
                    )
        for output in models + ["report"] * bool(self.config.evaluation):
            folder = self.workdir.root / output
            if not (manifest := manifest_of(folder)):
                check_replaceable(folder)
            elif manifest.kind == "plausibility" or "imported" in manifest.made_from:
                raise SddmError(
                    f"{folder} was not built by a run, and would be lost; move it, or give the "
                    "model another name"
                )

    def steps(self) -> list[Step]:
        """What would run, up to and including weigh."""
        steps = []
        if packs := self.to_ingest():
            steps.append(Step("ingest", files_in(packs), self._why_ingest(packs)))
        repeats = any(c.deduplicate for c in self.config.corpus) and (
            packs or self.to_deduplicate()
        )
        if repeats:
            steps.append(
                Step("ingest", "repeated sentences", "they are not known for these shards")
            )
            steps.append(Step("label", "the shards without them", "where they are new or differ"))
        elif shards := self.to_label():
            why = f"no labels by this {self.engine.name} labeller are stored for them"
            steps.append(Step("label", size_of(shards), why))
        if packs and not repeats:
            steps.append(Step("label", "the shards of those files", "where they are new or differ"))
        unknown = bool(packs or repeats)
        weighings = self.weighings() if unknown else self.to_weigh()
        countings = dict.fromkeys(w.counting for w in weighings) if unknown else self.to_count()
        for counting in countings:
            why = "if a shard differs" if unknown else "it has not been counted on these shards"
            steps.append(Step("count", str(counting), why))
        steps += [Step("weigh", w.name, self._why_weigh(w, bool(packs))) for w in weighings]
        return steps

    def _why_ingest(self, packs: list[Pack]) -> str:
        known: dict[str, list[tuple[int, str, dict[str, Any]]]] = {}
        for manifest in self.earlier_packs.values():
            for file in manifest.made_from["files"]:
                seen = (file["size"], file["stamp"], manifest.made_from["settings"])
                known.setdefault(file["name"], []).append(seen)
        reasons: Counter[str] = Counter()
        examples: dict[str, str] = {}
        for pack, file in ((p, f) for p in packs for f in p.files):
            settings = [s for *was, s in known.get(file.name, []) if was == [file.size, file.stamp]]
            if not settings:
                reason = "changed" if file.name in known else "new"
            elif pack.settings in settings:
                reason = "packed with one that changed or went"
            elif user_settings(pack.settings) in map(user_settings, settings):
                reason = "that an upgrade may read otherwise"
            else:
                reason = "with other settings"
            reasons[reason] += 1
            examples.setdefault(reason, file.name)
        return "; ".join(
            f"{number:,} {reason} ({examples[reason]}{', ...' if number > 1 else ''})"
            for reason, number in reasons.items()
        )

    def _why_weigh(self, weighing: Weighing, ingesting: bool) -> str:
        stored = self.earlier_models[weighing.name]
        if not stored:
            return "there is no such model yet, or it is damaged"
        if stored.made_from.get("revisions") != weighing.made_from["revisions"]:
            return "an upgrade changed how it is made"
        changed = [k for k in _CHANGES if stored.made_from.get(k) != weighing.made_from.get(k)]
        reasons = [_CHANGES[key] for key in changed if not (ingesting and key == "corpus")]
        return ", ".join(reasons) or ("if a file differs" if ingesting else "its counts changed")
