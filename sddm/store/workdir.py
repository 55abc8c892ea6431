"""The workdir: where each output lives, and how one is committed so that no crash can damage it.

An output is built under _staging, given its manifest, and renamed into place. It counts as there
only while every file that its manifest lists has the size listed.
"""

import hashlib
import json
import re
import uuid
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from sddm.core.errors import WorkdirBusy
from sddm.store.manifest import Manifest
from sddm.store.outputs import (
    copy_output,
    finish_swap,
    manifest_of,
    previous_name,
    seal,
    swap,
    whole,
)
from sddm.store.places import Place

STAGING, KEPT = "_staging", "kept"
_RUN = re.compile("[0-9a-f]{32}")
_STAGED = re.compile(f"started|progress|_{_RUN.pattern}")


def fingerprint(value: Any) -> str:
    """A name for whatever JSON can hold. 96 bits, so two never meet by chance."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Workdir:
    root: Place
    run: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def staging(self) -> Place:
        return self.root / STAGING / self.run

    def draft(self) -> Place:
        """A name that no other attempt at the same task will use."""
        return self.staging / f"_{uuid.uuid4().hex}"

    def begin(self) -> None:
        """With the lock held: undo what a killed run left half done, and mark this run's start."""
        self.end()
        for parent in (self.root, models := self.root / "models"):
            for hidden in parent.children():
                name, folder = hidden[1:].rpartition(".")[0], parent / hidden
                if hidden == previous_name(name) and manifest_of(folder):
                    kept = self.root / self.next_kept(name) if parent is models else None
                    finish_swap(parent / name, kept)
        (self.staging / "started").write(b"")

    def end(self) -> None:
        with suppress(OSError):  # a task that is still dying writes there; the next run clears it
            top = self.root / STAGING
            runs = [top / n for n, s in top.children().items() if _RUN.fullmatch(n) and s.is_folder]
            ours = [run for run in runs if all(map(_STAGED.fullmatch, run.children()))]
            for run in ours:
                (run / "started").delete()  # first: see `commit`
                run.delete()
            if ours and not top.children() and not top.is_link():
                top.delete()

    def is_visible(self) -> bool:
        """Whether this process sees the folder that the driver does."""
        return (self.staging / "started").status() is not None

    def put(self, file: Place, data: bytes) -> None:
        """Write a whole file or none. Of two attempts, the first stands."""
        draft = self.draft()
        draft.write(data)
        if not draft.rename(file):
            draft.delete()

    def commit(self, draft: Place, output: str, manifest: Manifest) -> None:
        """Make `draft` the output, unless another attempt at the same task got there first."""
        seal(draft, manifest)
        # A task can outlive a killed run, and the next run may have cleared part of its draft.
        if not self.is_visible():
            raise WorkdirBusy(f"this run has ended, or another has taken over {self.root}")
        if not draft.rename(target := self.root / output):
            if not target.renames_in_one_step and not whole(target):
                copy_output(draft, target)  # that attempt died halfway, or is writing the same
            draft.delete()

    def swap(self, draft: Place, output: str, manifest: Manifest, kept: str | None = None) -> None:
        """Put `draft` in the place of an output, which becomes the output `kept`."""
        seal(draft, manifest, checksum=True)
        swap(draft, self.root / output, self.root / kept if kept else None)

    def kept_numbers(self, name: str) -> list[int]:
        children = (self.root / KEPT / name).children()
        return sorted(int(n) for n in children if n.isdecimal() and n == str(int(n)))

    def next_kept(self, name: str) -> str:
        """Where the model of that name goes when it is replaced."""
        return f"{KEPT}/{name}/{max(self.kept_numbers(name), default=0) + 1}"

    def stored(self, output: str, verify: bool = False) -> Manifest | None:
        return whole(self.root / output, verify)

    def all_stored(self, outputs: Iterable[str]) -> dict[str, Manifest]:
        outputs = list(outputs)
        with ThreadPoolExecutor(8) as pool:  # an object store takes its time over each request
            found = list(pool.map(self.stored, outputs))
        return {name: manifest for name, manifest in zip(outputs, found, strict=True) if manifest}

    def outputs(self, stage: str) -> list[str]:
        """The folders of a stage, whole or not."""
        children = (self.root / stage).children()
        return sorted(f"{stage}/{name}" for name in children if children[name].is_folder)
