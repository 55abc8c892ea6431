"""Removing the outputs that nothing uses any more."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from sddm.run.config import Config
from sddm.run.inputs import identity
from sddm.run.kept import all_kept, surplus
from sddm.run.lock import locked
from sddm.run.plan import Plan
from sddm.store.outputs import foreign_files, is_fingerprint, remove
from sddm.store.places import Locate
from sddm.store.workdir import KEPT


@dataclass(frozen=True)
class Cleaning:
    removed: dict[str, int]  # outputs, with their sizes in bytes
    other_models: list[str]  # kept, though the configuration does not name them
    foreign: list[str]  # a user's files, for whose sake their folders are kept


def clean(config: Config, locate: Locate, models: bool = False, dry_run: bool = False) -> Cleaning:
    """Keep what the configuration needs, and what any model that stays was made from.

    With `models`, the models that runs have built and the configuration does not name go too.
    """
    plan = Plan(config, locate)
    workdir = plan.workdir
    if not workdir.root.status():
        return Cleaning({}, [], [])
    with locked(workdir.root):
        if not dry_run:
            workdir.begin()
            workdir.end()
        stored = workdir.all_stored(workdir.outputs("models"))
        built = {n: m.made_from["counts"] for n, m in stored.items() if "counts" in m.made_from}
        named = {f"models/{model.name}" for model in config.model}
        evaluated = config.evaluation.other_models.values() if config.evaluation else ()
        named |= {n for n in built if identity(str(workdir.root / n)) in map(identity, evaluated)}
        others = sorted(built.keys() - named)
        foreign = {name: foreign_files(workdir.root / name) for name in others if models}
        staying = named | {name for name in built if foreign.get(name, True)}
        kept: dict[str, str] = {}
        for name in (workdir.root / KEPT).children():
            keep = 0 if models and f"models/{name}" not in staying else config.keep
            kept |= all_kept(workdir, name)
            foreign |= {
                o: foreign_files(workdir.root / o) for o in surplus(workdir, config, name, keep)
            }
        going = {name for name in foreign if not foreign[name]}
        used = set(_used(plan, {counts for name, counts in built.items() if name not in going}))
        used |= {counts for name, counts in kept.items() if name not in going}  # for its examples
        unused = [
            output
            for stage in ("ingest", "repeats", "labels", "counts")
            for output in workdir.outputs(stage)
            if output not in used and is_fingerprint(output.partition("/")[2])
        ]
        foreign |= {output: foreign_files(workdir.root / output) for output in unused}
        unused = [output for output in unused if not foreign[output]] + sorted(going)
        removed = {o: sum(file.size for _, file in (workdir.root / o).walk()) for o in unused}
        if not dry_run:
            for output in unused:
                remove(workdir.root / output)
    return Cleaning(removed, [] if models else others, sorted(chain(*foreign.values())))


def _used(plan: Plan, counts: set[str]) -> Iterator[str]:
    yield from (pack.output for pack in plan.packs)
    # A corpus that no model has just now keeps its labels too.
    shards = [*plan.shards(), *(s for name in plan.inputs for s in plan.shards((name,)))]
    if pending := plan.to_ingest():
        # A file that has yet to be read again may give the very shards that it gave before.
        for pack in pending:
            shards += plan.earlier_shards(pack)
    elif not plan.to_deduplicate():
        yield from plan.deduplications()
        current = {weighing.counting.output for weighing in plan.weighings()}
        yield from current
        counts = counts - current
    yield from filter(None, map(plan.engine.output, shards))
    yield from (shard.pack for shard in shards)
    for output, manifest in plan.workdir.all_stored(counts).items():
        yield output
        yield from manifest.made_from["sources"]
