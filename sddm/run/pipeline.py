"""A run from end to end: each stage, on whatever is out of date."""

import json
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sddm.core.errors import SddmError
from sddm.core.options import option
from sddm.ingest.where import LEFT_OUT
from sddm.run import STAGES
from sddm.run.base_model import warn_of_new_base
from sddm.run.changes import beside, figures, file_changes
from sddm.run.config import Config
from sddm.run.default_scorer import with_scorers
from sddm.run.evaluation import REPORT, Report
from sddm.run.kept import prune
from sddm.run.lock import locked
from sddm.run.plan import Corpora, Plan, Step, files_in, number_of, size_of
from sddm.run.record import has_summary, noting_warnings, recording
from sddm.run.rejects import reasons, share_lost, take_stock, tallies_of, unmatched_values
from sddm.run.shrinkage import shrinkages
from sddm.run.summary import Summary, some
from sddm.spark.contexts import TaggedCorpus
from sddm.spark.count import count
from sddm.spark.ingest import ingest
from sddm.spark.label import label
from sddm.spark.repeats import deduplicate
from sddm.spark.session import Session, in_yarn_container
from sddm.spark.weigh import Weighing, weigh
from sddm.store.manifest import Manifest
from sddm.store.outputs import INPUTS, check_replaceable, remove
from sddm.store.places import Place
from sddm.store.workdir import Workdir


def dry_run(
    config: Config, session: Session, until: str = "evaluate"
) -> tuple[list[Step], list[str]]:
    """What `run` would do and why, and the files that the models would lose. Nothing is written."""
    plan, report = _prepare(config, session, Workdir(session.locate(config.workdir)))
    steps = plan.steps()
    if report:
        ratings = number_of(len(report.settings.ratings), "set") + " of ratings"
        if any(step.stage == "weigh" for step in steps):
            steps.append(Step("evaluate", ratings, "if a model is built"))
        elif report.current() is None:
            steps.append(Step("evaluate", ratings, "no report is of these models and ratings"))
    steps = [step for step in steps if STAGES.index(step.stage) <= STAGES.index(until)]
    return steps, plan.removed_files()


def run(
    config: Config, session: Session, until: str = "evaluate", allow_shrink: bool = False
) -> Summary:
    """Bring every stage up to and including `until` up to date."""
    workdir = Workdir(session.locate(config.workdir))
    summary = Summary(str(workdir.root), run_id=workdir.run)
    with noting_warnings(summary):
        # A first run that fails its checks leaves no workdir. A later one must record the failure.
        prepared = None if has_summary(workdir.root) else _prepare(config, session, workdir)
        with _holding(workdir) as check_lock, recording(summary, workdir, check_lock):
            workdir.begin()
            plan, report = prepared or _prepare(config, session, workdir)
            current = _Run(plan, report, session, check_lock, summary)
            current.ingest()
            current.check_size(allow_shrink)
            for stage in STAGES[1 : STAGES.index(until) + 1]:
                getattr(current, stage)()
    return summary


@contextmanager
def tagged_corpus(config: Config, session: Session) -> Iterator[TaggedCorpus]:
    """The run's corpus, under its lock. It is labelled only if it lacks tags, lemmas or trees."""
    plan = _plan(config, session, Workdir(session.locate(config.workdir)))
    plan.choices = [tuple(plan.inputs)]  # every corpus, whichever the models have
    with _holding(plan.workdir) as check_lock:
        plan.workdir.begin()
        current = _Run(plan, None, session, check_lock, Summary(config.workdir))
        current.ingest()
        if not all(shard.complete for shard in plan.shards() if shard.sentences):
            current.label()
        shards = [
            (shard.files if shard.complete else plan.tables(shard), shard.tokens)
            for shard in plan.shards()
            if shard.sentences
        ]
        yield TaggedCorpus(session, plan.workdir, shards)


@contextmanager
def _holding(workdir: Workdir) -> Iterator[Callable[[], None]]:
    """Lock the workdir, and clear the drafts before letting go."""
    with locked(workdir.root) as check_lock:
        try:
            yield check_lock
        finally:
            workdir.end()


def _plan(config: Config, session: Session, workdir: Workdir) -> Plan:
    if in_yarn_container() and Path(config.workdir).is_relative_to(Path.cwd()):
        raise SddmError(
            f"the workdir {config.workdir} is inside the driver's container, which YARN deletes; "
            "in cluster mode give a URI such as hdfs://..., or a folder that every machine mounts"
        )
    plan = Plan(config, session.locate, workdir)
    plan.check_folders()
    return plan


def _prepare(config: Config, session: Session, workdir: Workdir) -> tuple[Plan, Report | None]:
    plan = _plan(config, session, workdir)
    if config.evaluation and config.evaluation.ratings:
        return plan, Report(plan, config.evaluation, session.locate)
    return plan, None


@dataclass
class _Run:
    """The stages, as methods named for them. Each does nothing if its outputs are up to date."""

    plan: Plan
    report: Report | None
    session: Session
    check_lock: Callable[[], None]
    summary: Summary

    def __post_init__(self) -> None:
        self.workdir = self.plan.workdir
        self.tallies: Counter[str] = Counter()

    def ingest(self) -> None:
        if packs := self.plan.to_ingest():
            with self._stage("ingest", files_in(packs), [pack.output for pack in packs]):
                ingest(self.session, self.workdir, packs)
        for job in self.plan.to_deduplicate():
            with self._stage("deduplicate", size_of(job.shards), [job.output]):
                deduplicate(self.session, self.workdir, job)
        self.plan.to_label()  # so that the rejects of shards labelled earlier are counted too
        self._take_stock()
        self._check_files()
        files = (file for corpora in self.plan.choices for file in self.plan.files(corpora))
        self.summary.changes["files"] = file_changes(self.plan.earlier_files, files)

    def check_size(self, allow_shrink: bool) -> None:
        for shrinkage in shrinkages(self.plan):
            if not allow_shrink:
                raise SddmError(
                    f"{shrinkage}. The model is kept; restore the files or, if the loss is meant, "
                    f"give {option('allow_shrink', True)}"
                )
            self.summary.warn(shrinkage)

    def label(self) -> None:
        if shards := self.plan.to_label():
            outputs = [output for shard in shards if (output := self.plan.engine.output(shard))]
            with self._stage("label", size_of(shards), outputs):
                label(self.session, self.workdir, self.plan.engine, shards)
            self.summary.shards_labelled = len(shards)
            self._take_stock()

    def count(self) -> None:
        for corpora in self.plan.choices:
            if not (countings := self.plan.to_count(corpora)):
                continue
            shards, kept = (
                self.plan.shards(corpora),
                tallies_of(self.plan, corpora)["sentences kept"],
            )
            work = [(self.plan.tables(shard), shard.tokens) for shard in shards if shard.sentences]
            sources = {out for s in shards for out in (s.pack, self.plan.engine.output(s)) if out}
            sources |= {job.output} if (job := self.plan.deduplication(corpora)) else set()
            outputs = [counting.output for counting in countings]
            of = f", in {', '.join(corpora)}" * (len(corpora) < len(self.plan.inputs))
            with self._stage("count", "; ".join(map(str, countings)) + of, outputs):
                count(self.session, self.workdir, countings, work, kept, sorted(sources))

    def weigh(self) -> None:
        config, earlier, kept = self.plan.config, self.plan.earlier_models, {}
        corpora = {model.name: config.corpora_of(model) for model in config.model}
        if weighings := self.plan.to_weigh():
            for weighing in weighings:
                check_replaceable(self.workdir.root / "models" / weighing.name)
            with self._stage("weigh", ", ".join(w.name for w in weighings)):
                built = {w.name: self._draft_model(w, corpora[w.name]) for w in weighings}
                self.check_lock()
                for name, (draft, manifest) in built.items():
                    kept[name] = (
                        self.workdir.next_kept(name) if config.keep and earlier[name] else None
                    )
                    self.workdir.swap(draft, f"models/{name}", manifest, kept[name])
                    prune(self.workdir, config, name)
        for name in corpora:
            if not (stored := self.workdir.stored(f"models/{name}")):
                raise SddmError(f'the model "{name}" was removed during the run; run again')
            path, now = str(self.workdir.root / "models" / name), figures(stored)
            unmatched = stored.contents.get("unmatched", [])
            self.summary.models.append(
                {"name": name, "path": path, "built": name in kept, **now, "unmatched": unmatched}
            )
            if name in kept:
                before = (
                    figures(was) if (was := earlier[name]) and "counts" in was.made_from else None
                )
                place = kept[name] and f"{self.workdir.root}/{kept[name]}"
                change = {"name": name, "before": before, "after": now, "kept": place}
                self.summary.changes["models"].append(change)
                if unmatched:
                    self.summary.warn(
                        f'model "{name}": the corpus lacks {len(unmatched):,} of the word list\'s '
                        f"entries, which must be lemmas: {some(unmatched, 10)}"
                    )

    def _draft_model(self, weighing: Weighing, corpora: Corpora) -> tuple[Place, Manifest]:
        counts, draft = self.plan.stored[weighing.counting.output], self.workdir.draft()
        manifest = weigh(self.session, self.workdir, weighing, counts, draft)
        manifest.tallies.update(tallies_of(self.plan, corpora))
        manifest = with_scorers(draft, manifest)
        warn_of_new_base(weighing.name, self.plan.earlier_models[weighing.name], manifest)
        (draft / INPUTS).write(json.dumps(self.plan.files(corpora), indent=1).encode())
        return draft, manifest

    def evaluate(self) -> None:
        if not self.report:
            return
        results, before = self.report.current(), self.workdir.stored(REPORT)
        if results is None:
            facts: dict[str, str | int] = {
                "Corpus": ", ".join(corpus.name for corpus in self.plan.config.corpus),
                "Tokens": self.summary.tokens,
                "Sentences": self.tallies["sentences kept"],
                "Labeller": self.plan.engine.name,
            }
            with self._stage("evaluate", number_of(len(self.report.models), "model")):
                results = self.report.write(facts)
        self.summary.evaluation = results
        self.summary.changes["evaluation"] = beside(
            before.contents["results"] if before else [], results
        )
        self.summary.report = str(self.workdir.root / REPORT / "report.html")

    @contextmanager
    def _stage(self, name: str, what: str, outputs: Sequence[str] = ()) -> Iterator[None]:
        """Time a stage, and see that it leaves the `outputs` that it was run for."""
        self.check_lock()
        print(f"{name}: {what}", file=sys.stderr, flush=True)
        if name != "evaluate":
            self.session.context()
        start = time.monotonic()
        for output in outputs:
            remove(self.workdir.root / output)  # whatever is there is not whole
        yield
        if lost := self.plan.missing(outputs):
            raise SddmError(f"{self.workdir.root}/{min(lost)} was damaged in the run; run again")
        seconds = self.summary.seconds.get(name, 0) + time.monotonic() - start
        self.summary.seconds[name] = round(seconds, 2)
        self.summary.status = "built"

    def _take_stock(self) -> None:
        self.tallies = take_stock(self.plan)
        self.summary.rejects = dict(reasons(self.tallies).most_common())
        self.summary.tokens = self.tallies["tokens"]
        self.summary.tokens_rejected = self.tallies["tokens rejected"]
        self.summary.share_lost = share_lost(self.tallies)
        self.summary.repairs = {k: n for k, n in self.tallies.items() if n and "repaired" in k}
        self.summary.records_left_out = self.tallies[LEFT_OUT]
        self.summary.tokens_repeated = self.tallies["tokens repeated"]
        fates = ["read", "kept", "rejected"] + ["repeated"] * bool(self.plan.deduplications())
        self.summary.sentences = {fate: self.tallies[f"sentences {fate}"] for fate in fates}

    def _check_files(self) -> None:
        """Say which files add nothing, since their sentences, if any, are in no reject."""
        files = {file["name"]: file for file in self.plan.files()}
        self.summary.files = len(files)
        self._warn(self.plan.skipped, "skipped, as Hadoop skips such names")
        empty = [n for n, file in files.items() if not (file["sentences"] or "where" in file)]
        self._warn(empty, "gave no sentences")
        for one in self.plan.config.corpus:
            if values := unmatched_values(self.plan, one):
                self.summary.warn(f'corpus "{one.name}": no record has {" or ".join(values)}')
        if self.plan.engine.name != "corpus" or not self.plan.needs_frames:
            return
        for corpus, inputs in self.plan.inputs.items():
            if not any(files[file.name]["frames"] for file in inputs):
                raise SddmError(
                    f'corpus "{corpus}" has no roles in its files, which engine = "corpus" needs '
                    '(CoNLL with a column for each predicate); use engine = "builtin"'
                )
        bare = [name for name, file in files.items() if file["sentences"] and not file["frames"]]
        self._warn(bare, "gave no roles")

    def _warn(self, names: list[str], fate: str) -> None:
        if names:
            self.summary.warn(f"{number_of(len(names), 'file')} {fate}: {some(names)}")
