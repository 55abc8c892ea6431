"""The files of a model's fitted parts, for the `extra_files` of `write_tensor`.

Each format is described where it is read, in `sddm/models`.
"""

from collections.abc import Collection, Mapping
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from breame.spelling import get_american_spelling

from sddm.lexicon.frequency import zipf
from sddm.lexicon.words import Word, bare
from sddm.models.factors import context, scale, tables, words
from sddm.models.language import scorer as large
from sddm.models.parts import Files, settings_file
from sddm.store.folder import open_folder
from sddm.store.outputs import seal
from sddm.store.parquet import to_parquet
from sddm.store.places import LocalPlace

# With no more than this, a sum of products of two bytes is exact in single precision, so a fit
# is the same on every machine and whatever else is asked with it.
MAX_DIMENSIONS = 1024
# The American spelling of each is also another word: a meter, a draft.
OWN_SENSES = "analogue dialogue disc draught gauge louvre metre programme tonne".split()  # noqa: SIM905


def factor_files(factors: tables.Factors, part: str = tables.FOLDER) -> Files:
    names = "scale", "count_weight", "listed_weight", "parts"
    files = settings_file(part, tables.VERSION, {name: getattr(factors, name) for name in names})
    slots = _columns(factors.slots)
    sparse = ("fillers", "counts", factors.seen), ("listed", "listed", factors.listed)
    for column, name, of in sparse:
        if of:
            slots[column] = np.diff(of.starts)
            files[f"{part}/{name}.parquet"] = to_parquet(
                pa.table({"noun": np.int32(of.nouns), "count": np.int32(of.counts)}),
                use_dictionary=["count"],
                column_encoding={"noun": "DELTA_BINARY_PACKED"},
            )
    for name, columns in (("slots", slots), ("nouns", _columns(factors.nouns))):
        files[f"{part}/{name}.parquet"] = to_parquet(pa.table(columns), use_dictionary=False)
    return files


def context_files(part: context.ContextPart) -> Files:
    """In version 1, for a draft to which gates are then fitted."""
    stored = dict(zip(context.STORED_KEYS, astuple(part.effect), strict=True))
    settings = settings_file(context.FOLDER, 1, {"pull": stored})
    return settings | factor_files(part.pairs, context.ASSOCIATION)


def rarer_spellings(known: Collection[str]) -> dict[str, str]:
    """Of a British and an American spelling, the rarer, with the one that has more evidence."""
    found, known = {}, set(known)
    for word in sorted(known):
        lemma, word_class = Word.of(word)
        other = str(Word(get_american_spelling(lemma), word_class))
        if other != word and other in known and lemma not in OWN_SENSES:
            rarer, commoner = sorted((word, other), key=lambda one: zipf(bare(one)) or 0)
            found[rarer] = commoner
    return found


def word_files(known: list[str], common: set[str], rare: Mapping[str, str]) -> Files:
    """`common` are the nouns that are listed as fillers, and that percentiles are taken among."""
    own = {"zipf": [zipf(bare(w)) or 0 for w in known], "common": [w in common for w in known]}
    stand_ins = {"word": pa.array([*rare], pa.string()), "like": [*rare.values()]}
    lists: dict[str, dict[str, Any]] = {"own": {"word": known} | own, "rare": stand_ins}
    files = settings_file(words.FOLDER, words.VERSION, {"spellings": rarer_spellings(known)})
    for name, columns in lists.items():
        table = pa.table(columns).sort_by("word")
        files[f"{words.FOLDER}/{name}.parquet"] = to_parquet(
            table, use_dictionary=["zipf", "like"], column_encoding={"word": "DELTA_BYTE_ARRAY"}
        )
    return files


def curve_files(curves: Mapping[str, scale.Curve], part: str = scale.FOLDER) -> Files:
    return settings_file(part, scale.VERSION, {kind: asdict(one) for kind, one in curves.items()})


def large_files(weights: Mapping[str, Mapping[str, float]]) -> Files:
    return settings_file(large.FOLDER, large.VERSION, weights)


def add_files(model: Path, files: Files, made_from: Mapping[str, Any] | None = None) -> None:
    """To a stored model, in place of any that it has."""
    manifest = open_folder(model).manifest
    manifest.made_from.update(made_from or {})
    for name, data in files.items():
        (model / name).parent.mkdir(exist_ok=True)
        (model / name).write_bytes(data)
    seal(LocalPlace(model.resolve().as_posix()), manifest)


def _columns(side: tables.Side) -> dict[str, Any]:
    width = side.vectors.shape[1]
    if side.vectors.dtype != np.int8 or width > MAX_DIMENSIONS:
        raise ValueError(f"vectors must be at most {MAX_DIMENSIONS} signed bytes")
    return {
        "name": list(side.rows),
        "bias": side.biases.astype(np.float32),
        "vector": pa.array([vector.tobytes() for vector in side.vectors], pa.binary(width)),
    }
