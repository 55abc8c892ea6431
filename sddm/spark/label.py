"""Label: one engine for each partition, and a commit for each shard."""

import hashlib
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyspark import SparkFiles

from sddm.core.errors import SddmError
from sddm.core.tables import Shard
from sddm.spark.revisions import REVISIONS
from sddm.spark.session import Session
from sddm.spark.shards import StoredShard, read_shard, reject_tallies
from sddm.spark.tasks import collect, share_out, task
from sddm.store.manifest import Manifest
from sddm.store.parquet import to_parquet
from sddm.store.workdir import Workdir, fingerprint

if TYPE_CHECKING:
    from sddm.label.builtin import Annotator

TASK_TOKENS = 200_000


@dataclass(frozen=True)
class Engine:
    """What labels the shards, named by the contents of its weights and not by their place."""

    name: str  # builtin, senna, or corpus, which finds no frames and only fills in what is missing
    weights: Path | None  # None for those in the package
    weights_sha256: str | None
    senna_home: Path | None = None
    senna_sha256: str | None = None

    @property
    def identity(self) -> dict[str, str | None]:
        senna = {"senna": self.senna_sha256} if self.name == "senna" else {}
        return {"engine": self.name, "weights": self.weights_sha256, **senna}

    def made_from(self, shard: StoredShard) -> dict[str, Any]:
        builtin = self.name == "builtin"
        unused = {"weights": None} if shard.complete and not builtin else {}
        parts = {
            "builtin": builtin,
            "builtin, with a corpus's tags": builtin and shard.tagged,
            "senna": self.name == "senna",
            "completion": not shard.complete,
        }
        # A first revision goes unsaid, as it did in the labels that 0.1.0 stored.
        raised = {part: REVISIONS[part] for part in parts if parts[part] and REVISIONS[part] > 1}
        revisions = {"revisions": raised} if raised else {}
        return {"shard": shard.digest, **self.identity, **unused, **revisions}

    def output(self, shard: StoredShard) -> str | None:
        """Where the shard's labels are kept. None if it can be counted as it was read."""
        if not shard.sentences or (shard.complete and self.name == "corpus"):
            return None
        return f"labels/{fingerprint(self.made_from(shard))}"


def label(session: Session, workdir: Workdir, engine: Engine, shards: list[StoredShard]) -> None:
    context = session.context()
    # Named by its hash, since Spark refuses a second file of the same name. It must last as long
    # as the context, whose every later executor fetches it.
    copy = Path(SparkFiles.getRootDirectory(), "sddm", f"{engine.weights_sha256}.weights")
    if engine.weights and not copy.exists():
        copy.parent.mkdir(exist_ok=True)
        context.addFile(str(shutil.copyfile(engine.weights, copy)))
    work = share_out(context, shards, [s.tokens for s in shards], TASK_TOKENS, waves=4)
    collect(work.mapPartitions(task(_label_shards, workdir, workdir, engine)), "label")


def _label_shards(shards: Iterable[StoredShard], workdir: Workdir, engine: Engine) -> Iterator[str]:
    from sddm.label.senna import Senna

    with Senna(_senna_home(engine)) if engine.name == "senna" else nullcontext() as senna:
        for stored in shards:
            output = engine.output(stored)
            if not output or workdir.stored(output):
                continue  # an earlier attempt at this task got this far
            shard = labelled = read_shard(workdir.root, stored.files)
            if engine.name == "builtin":
                labelled = _annotator(engine).label(shard)
            elif senna:
                labelled = senna.label(shard)
            if engine.name != "builtin" and not stored.complete:
                labelled = _annotator(engine).complete(labelled)
            tallies = reject_tallies(labelled) | dict(senna.tallies if senna else {})
            manifest = Manifest("label", engine.made_from(stored), tallies)
            _commit(workdir, output, manifest, shard, labelled)
            yield output


def _commit(
    workdir: Workdir, output: str, manifest: Manifest, shard: Shard, labelled: Shard
) -> None:
    """Store the tables that labelling changed. Text that it left alone is not stored twice."""
    tallies = manifest.tallies
    if tallies["sentences read"] != len(shard.sentences):
        raise RuntimeError(f"the labeller was given {len(shard.sentences)} sentences: {tallies}")
    draft = workdir.draft()
    for name, after in vars(labelled).items():
        if not after.equals(getattr(shard, name)):
            (draft / f"{name}.parquet").write(to_parquet(after))
    tallies["frames"] = len(labelled.frames)
    workdir.commit(draft, output, manifest)


@cache
def _annotator(engine: Engine) -> "Annotator":
    from sddm.label.builtin import WEIGHTS, Annotator

    weights = (
        Path(SparkFiles.get(f"{engine.weights_sha256}.weights")) if engine.weights else WEIGHTS
    )
    if file_sha256(weights) != engine.weights_sha256:
        raise SddmError(
            "an executor's built-in labeller differs from the driver's; pack the environment again"
        )
    return Annotator(weights)


@cache
def _senna_home(engine: Engine) -> Path:
    """The driver's SENNA: packed with the environment, or at the same path on this machine."""
    for home in (Path(sys.prefix, "senna"), engine.senna_home):
        if home and home.is_dir() and senna_sha256(home) == engine.senna_sha256:
            return home
    raise SddmError(
        f"an executor has no copy of the SENNA that the driver has in {engine.senna_home}; "
        "ship it with `scripts/pack_environment.py --senna`"
    )


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def senna_files(home: Path) -> list[Path]:
    """The programs, weights and word lists of an installation."""
    programs = [home / name for name in ("senna", "senna-linux64", "senna-osx", "senna-win32.exe")]
    found = [*programs, *home.glob("data/*"), *home.glob("hash/*")]
    return sorted(path for path in found if path.is_file())


def senna_sha256(home: Path) -> str:
    lines = (f"{p.relative_to(home).as_posix()} {file_sha256(p)}\n" for p in senna_files(home))
    return hashlib.sha256("".join(lines).encode()).hexdigest()
