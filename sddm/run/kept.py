"""The models that runs have replaced: WORKDIR/kept/NAME/1, 2, and so on."""

from sddm.run.config import Config
from sddm.run.inputs import identity
from sddm.store.outputs import find_protected, foreign_files, manifest_of, remove
from sddm.store.workdir import KEPT, Workdir


def all_kept(workdir: Workdir, name: str) -> dict[str, str]:
    """Newest first, each with the counts that it was made from. A user's folder is not listed."""
    outputs = (f"{KEPT}/{name}/{number}" for number in reversed(workdir.kept_numbers(name)))
    manifests = ((output, manifest_of(workdir.root / output)) for output in outputs)
    return {
        output: m.made_from["counts"] for output, m in manifests if m and "counts" in m.made_from
    }


def surplus(workdir: Workdir, config: Config, name: str, keep: int) -> list[str]:
    """Those past the newest `keep`, but for any that is write-protected or being evaluated."""
    evaluated = config.evaluation.other_models.values() if config.evaluation else ()
    return [
        output
        for output in list(all_kept(workdir, name))[keep:]
        if not find_protected(folder := workdir.root / output)
        and identity(str(folder)) not in map(identity, evaluated)
    ]


def prune(workdir: Workdir, config: Config, name: str) -> None:
    for output in surplus(workdir, config, name, config.keep):
        if not foreign_files(workdir.root / output):
            remove(workdir.root / output)
