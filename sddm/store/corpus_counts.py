"""The counts that a model was weighed from, before any vocabulary. They stay in its workdir."""

from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from sddm.store.folder import Folder, folder_at
from sddm.store.layout import bucket_name, bucket_of
from sddm.store.read import rows_of

TRIPLE = ["filler", "link", "governor"]


def counts_of(model: Folder) -> Folder | None:
    """In the workdir above models/NAME, or above kept/NAME/NUMBER."""
    output = model.manifest.made_from.get("counts")
    above = PurePosixPath(model.path).parents[1:3] if output else ()
    found = (folder_at(model.filesystem, path, path) for path in (f"{w}/{output}" for w in above))
    return next(filter(None, found), None)


def triples_among(
    counts: Folder, fillers: Collection[str], governors: Collection[str]
) -> Iterator[tuple[str, str, str, int]]:
    """Filler, link, governor and count. With TypeDM's links, there is a row for each pattern."""
    for bucket in {bucket_of(filler, counts.manifest.contents["buckets"]) for filler in fillers}:
        with counts.parquet(bucket_name(bucket, "triples"), TRIPLE) as file:
            for rows in file.read([*TRIPLE, "count"]).to_batches():
                rows = rows_of(rows_of(rows, governors, "governor"), fillers, "filler")
                yield from zip(*rows.to_pydict().values(), strict=True)
