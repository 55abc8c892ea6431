"""Labelling text, with no Spark."""

import io
import os
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from sddm.core.errors import SddmError
from sddm.ingest import FORMATS, read_corpus
from sddm.ingest.formats import format_by_suffix
from sddm.label.sentences import Sentence, as_sentences

if TYPE_CHECKING:
    from sddm.label.builtin import Annotator

__all__ = ["FORMATS", "Sentence", "label", "label_file"]

BATCH_TOKENS = 200_000  # enough sentences of each length to fill the network's batches


def label(
    text: str, *, sentence_per_line: bool = False, weights: str | os.PathLike[str] | None = None
) -> list[Sentence]:
    """The text's sentences, each with its tokens, tree and frames. No JVM is started."""
    if not isinstance(text, str):
        raise SddmError(f"label takes one string, not a {type(text).__name__}")
    annotator, found = _annotator(Path(weights)) if weights else _packaged(), []
    stream = io.BytesIO(text.encode(errors="surrogatepass"))
    for shard in read_corpus(stream, "the text", "text", "utf-8", sentence_per_line, BATCH_TOKENS):
        found += as_sentences(annotator.label(shard))
        for reject in shard.rejects.to_pylist():
            warnings.warn(
                "line {line} is left out: {reason}: {detail}".format(**reject), stacklevel=3
            )
    return found


def _annotator(weights: Path | None = None) -> "Annotator":
    from sddm.label.builtin import Annotator

    return Annotator(weights)


_packaged = cache(_annotator)


def label_file(
    file: BinaryIO,
    format: str | None,
    encoding: str,
    sentence_per_line: bool,
    text_field: str,
    weights: Path | None,
) -> Iterator[tuple[bytes, list[dict[str, Any]]]]:
    """Parts of the file as CoNLL, each with the sentences that were rejected from it."""
    from sddm.label.builtin.conll import as_conll, comments

    name, annotator = str(getattr(file, "name", "<stdin>")), _annotator(weights)
    format = format or format_by_suffix(name)
    shards = read_corpus(file, name, format, encoding, sentence_per_line, BATCH_TOKENS, text_field)
    seen: Counter[int] = Counter()
    for shard in shards:
        yield as_conll(annotator.label(shard), comments(shard, seen)), shard.rejects.to_pylist()
