"""A tensor as text, out and in."""

import sys
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from sddm.core.atomic import replacing_file
from sddm.core.errors import SddmError
from sddm.models.load import load
from sddm.models.slots import Links
from sddm.models.tensor_model import with_tensor
from sddm.sheets.write import check_no_document
from sddm.store.exchange import export_text, export_vectors, import_text


def export(model: str, file: Path, format: str = "typedm") -> int:
    """Write a tensor to a file, or to standard output for `-`, and give its number of rows."""
    tensor = with_tensor(load(model), "export").tensor
    store = tensor.store

    def write(sink: BinaryIO) -> int:
        if format == "word2vec":
            from sddm.models.tensor.scorers.dense import Dense

            return export_vectors(tensor.shared(Dense).vectors(), sink)
        export_text(store, sink)
        return store.size

    if str(file) == "-":
        return write(sys.stdout.buffer)
    if file.is_dir() or not file.parent.is_dir():
        raise SddmError(f"cannot write {file}; give a file in a folder that exists")
    if Path(store.folder.path) in file.resolve().parents:
        raise SddmError(f"{file} is inside the model, where it would break Parquet readers")
    check_no_document(file)
    # Half a tensor's text looks like a whole one, so it gets its name only when it is complete.
    with replacing_file(file) as draft, xopen(draft, "wb", threads=0) as sink:
        return write(sink)


def import_(file: Path, model: str, encoding: str) -> tuple[str, dict[str, int]]:
    """Store a tensor given as text. Gives its kind, and tallies of what was read."""
    manifest = import_text(file, model, encoding)
    return "syntactic" if Links(manifest.contents["links"]).syntactic else "role", manifest.tallies
