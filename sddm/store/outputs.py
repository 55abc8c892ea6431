"""Sealing an output's folder, and replacing or removing one with nothing of a user's in it."""

import hashlib
import json
import re
from dataclasses import replace

from sddm.core.atomic import WriteProtected
from sddm.core.errors import SddmError
from sddm.store.manifest import MANIFEST, Manifest, NewerFormat
from sddm.store.places import Place

INPUTS = "_inputs.json"
# What file managers and Hadoop leave beside the files that they have seen.
_LITTER = re.compile(r"(.*/)?(\.DS_Store|Thumbs\.db|\._[^/]*|\.[^/]*\.crc)")
# The names that sddm gives, for a folder whose manifest is damaged or lists no files.
_TABLE = "(sentences|dependencies|frames|rejects)"
_OURS = re.compile(
    rf"{MANIFEST}|{INPUTS}|_(factors|combined|ratings|update)/_settings\.json"
    r"|_base/(_\w+/)?[\w.-]+\.(json|parquet|gz)"
    rf"|(({_TABLE}/\d+|{_TABLE})"
    r"|((_counts|_uses|_frequencies|_pairs|_events|_examples|_sentences"
    r"|_?nearby|triples|frequencies|names|pairs)/)?part-\d{5,}"
    r"|_factors/(nouns|slots|counts)|_space/(dense|ppmi)|_combined/vectors|_update/words"
    r"|_(linking|noun_classes|verb_classes|backoff))\.parquet"
)


def previous_name(name: str) -> str:
    """What a folder is called between the two renames that replace it."""
    return f".{name}.previous"


def is_fingerprint(name: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{24}", name))


def manifest_of(folder: Place) -> Manifest | None:
    """None if it is missing or damaged."""
    try:
        return Manifest.from_bytes((folder / MANIFEST).read(), str(folder))
    except NewerFormat:
        raise
    except (FileNotFoundError, NotADirectoryError, SddmError):
        return None


def whole(folder: Place, verify: bool = False) -> Manifest | None:
    """The manifest, if each file that it lists has the size listed. To `verify` is to read them."""
    if not (manifest := manifest_of(folder)):
        return None
    sizes = {path: status.size for path, status in folder.walk()}
    if not manifest.contents.get("files", {}).items() <= sizes.items():
        return None
    checksum = verify and manifest.contents.get("checksum")
    return None if checksum and checksum != _checksum(folder, manifest) else manifest


def seal(draft: Place, manifest: Manifest, checksum: bool = False) -> None:
    """Write the manifest, with the size of every file, and if asked a checksum of them all."""
    files = {path: status.size for path, status in draft.walk() if path != MANIFEST}
    manifest = replace(manifest, contents={**manifest.contents, "files": files})
    if checksum:
        manifest.contents["checksum"] = _checksum(draft, manifest)
    (draft / MANIFEST).write(manifest.to_bytes())


def _checksum(folder: Place, manifest: Manifest) -> str:
    """Of the files, and of what the manifest tells a reader about them."""
    contents = {**manifest.contents, "checksum": None}
    digest = hashlib.sha256(json.dumps([manifest.kind, contents], sort_keys=True).encode())
    for path in sorted(contents.get("files") or ()):
        for chunk in (folder / path).chunks():
            digest.update(chunk)
    return digest.hexdigest()


def foreign_files(folder: Place) -> list[str]:
    """The files in an output's place that sddm did not write."""
    if (status := folder.status()) and not status.is_folder:
        return [str(folder)]
    files = [path for path, _ in folder.walk(hidden=True) if not _LITTER.fullmatch(path)]
    manifest = manifest_of(folder) if files else None
    listed = manifest.contents.get("files", {}) if manifest else {}
    marks = (path == INPUTS or path.startswith("_counts/") for path in files)
    if manifest or is_fingerprint(folder.name) or any(marks):
        files = [path for path in files if path not in listed and not _OURS.fullmatch(path)]
    return [str(folder / path) for path in files]


def check_replaceable(folder: Place) -> None:
    if foreign := foreign_files(folder):
        others = f" (nor were {len(foreign) - 1:,} more)" if foreign[1:] else ""
        raise SddmError(
            f"{foreign[0]} was not made by sddm{others}, and would be lost when {folder} is "
            "replaced; move it, or choose another folder"
        )
    if protected := find_protected(folder):
        raise WriteProtected(protected)


def find_protected(folder: Place) -> Place | None:
    """The folder or one of its files, if that is write-protected."""
    if (status := folder.status()) and status.is_protected:
        return folder
    return next((folder / path for path, file in folder.walk() if file.is_protected), None)


def remove(folder: Place) -> None:
    """The manifest goes last, so that whatever a kill leaves is still known for sddm's own."""
    if folder.status():
        check_replaceable(folder)
        if not folder.is_link():
            for name in folder.children().keys() - {MANIFEST}:
                (folder / name).delete()
        folder.delete()


def swap(draft: Place, target: Place, kept: Place | None = None) -> None:
    """Put `draft` in a folder's place. While that is not whole, readers open the spare beside it.

    Where a folder can be renamed in one step, the spare is the old output. An object store moves a
    file at a time, and a kill would leave half in each place, so there it is a copy of the new one.
    The old output ends up at `kept`, if that is given.
    """
    spare = target.parent / previous_name(target.name)
    if target.status():
        check_replaceable(target)
        remove(spare)
        if target.renames_in_one_step:
            target.rename(spare)
        else:
            if kept:
                copy_output(target, kept)
            copy_output(draft, spare)
            remove(target)
    if not target.renames_in_one_step:
        copy_output(draft, target)
        draft.delete()
    elif not draft.rename(target):
        raise SddmError(f"{target} appeared while it was being replaced; run again")
    elif kept and spare.status():
        spare.rename(kept)
    remove(spare)


def finish_swap(target: Place, kept: Place | None = None) -> None:
    """After a kill, put the spare in the folder's place if that is not whole, and remove it.

    A spare that is the old output, and whose place the new one has taken, goes to `kept`.
    """
    spare = target.parent / previous_name(target.name)
    if target.renames_in_one_step:
        if not spare.rename(target) and kept and whole(spare):
            spare.rename(kept)
    elif whole(spare) and not whole(target):
        remove(target)
        copy_output(spare, target)
    remove(spare)


def copy_output(source: Place, target: Place) -> None:
    """The manifest goes first, so what a kill leaves is known for sddm's, and for not whole."""
    for path in sorted(dict(source.walk()), key=lambda path: path != MANIFEST):
        (target / path).write((source / path).read())
