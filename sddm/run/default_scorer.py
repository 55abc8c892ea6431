"""The driver's part of a model: what its scorers need worked out, and which is its default."""

import json
import math
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from sddm.data import DATA
from sddm.lexicon.roles import ROLES
from sddm.lexicon.words import is_verb
from sddm.models.factors import combined, scale
from sddm.models.parts import Files, settings_file
from sddm.models.registry import scorer_maker
from sddm.models.slots import Slot
from sddm.models.tensor import spaces
from sddm.models.tensor.counts import CorpusCounts
from sddm.models.tensor.weights import Tensor
from sddm.run.base_model import joined
from sddm.store.fetch import on_this_machine
from sddm.store.folder import open_folder
from sddm.store.layout import words_by_bucket
from sddm.store.manifest import Manifest
from sddm.store.outputs import seal
from sddm.store.parquet import to_parquet
from sddm.store.places import Place

# From `scripts/train/combined.py`. A model has its own copy, so a later one changes no number.
COMBINED = DATA / "combined.json"
FREQUENCY_POWER = 0.75
_DRAWS = 4_000  # of fillers, to estimate a noun's nearness to any


def with_scorers(draft: Place, manifest: Manifest) -> Manifest:
    def add(make: Callable[[Tensor], Files]) -> Files:
        seal(draft, manifest)
        with tempfile.TemporaryDirectory() as scratch:
            files = make(Tensor(open_folder(on_this_machine(draft, Path(scratch, "model")))))
        for name, data in files.items():
            (draft / name).write(data)
        return files

    scorer, contents = manifest.made_from.get("scorer"), dict(manifest.contents)
    if has_nearby := "nearby_version" in contents:
        add(_combined)
    if scorer:
        contents["scorer"] = scorer
        if not (has_nearby and scorer == "best") and add(_space):
            contents["space_version"] = spaces.VERSION
    if "base" in manifest.made_from:
        add(joined)
        contents["has_base"] = True
    return replace(manifest, contents=contents)


def settings_for(tokens: int) -> dict[str, Any]:
    """More text raises every count, and so every fit and association. This takes that rise off."""
    settings = json.loads(COMBINED.read_bytes())
    growth = settings.pop("growth")
    steps = math.log(max(tokens, growth["least_tokens"]) / growth["fitted_tokens"])
    for kind in ("participants", "circumstances"):
        settings["weights"][kind]["constant"] -= growth[kind] * steps
    settings["effect"]["neutral"] += growth["context"] * steps
    return settings


def _combined(model: Tensor) -> Files:
    from sddm.models.tensor.embedding import embed  # and SciPy with it

    corpus, settings = (
        model.shared(CorpusCounts),
        settings_for(model.manifest.tallies.get("tokens", 0)),
    )
    vectors = (embed(corpus) * combined.UNIT).round().astype(np.int8)
    usual = usual_nearness(
        vectors[: len(corpus.nouns)], corpus.noun_counts, settings["smoothing"]["sharpness"]
    )
    rows = pa.array([row.tobytes() for row in vectors], pa.binary(vectors.shape[1]))
    of_nouns = {"usual": usual, **_role_uses(corpus)}
    padded = {name: np.pad(values, (0, len(corpus.verbs))) for name, values in of_nouns.items()}
    table = pa.table({"vector": rows, **padded})
    return {
        **settings_file(scale.FOLDER, scale.VERSION, settings.pop("ratings")),
        **settings_file(combined.FOLDER, combined.VERSION, settings),
        combined.VECTORS: to_parquet(table, use_dictionary=False),
    }


def _role_uses(corpus: CorpusCounts) -> dict[str, np.ndarray]:
    """How often each noun had each named role. The counts are read a file at a time."""
    tensor, size = corpus.tensor, len(corpus.nouns)
    uses = np.zeros(len(ROLES) * size)
    for verbs in words_by_bucket(corpus.verbs, tensor.store.buckets).values():
        found = corpus.fillings([tensor.links.slot(verb, role) for verb in verbs for role in ROLES])
        uses += np.bincount(found.slots % len(ROLES) * size + found.nouns, found.counts, len(uses))
    return dict(zip(ROLES, uses.astype(np.int64).reshape(len(ROLES), size), strict=True))


def usual_nearness(vectors: np.ndarray, frequencies: np.ndarray, sharpness: float) -> np.ndarray:
    """Σ p(filler) · near(filler, noun). Past `_DRAWS` nouns, the others' part is by a sample."""

    shares = frequencies**FREQUENCY_POWER / (frequencies**FREQUENCY_POWER).sum()
    drawn, weights = np.arange(len(shares)), shares
    if len(shares) > _DRAWS:
        steps = (np.arange(_DRAWS) + 0.5) / _DRAWS
        drawn, times = np.unique(shares.cumsum().searchsorted(steps), return_counts=True)
        weights = times / _DRAWS
    usual = np.zeros(len(shares))
    for rows in np.array_split(np.arange(len(shares)), 1 + len(shares) // 256):
        own = combined.nearness(vectors[rows], vectors[rows], sharpness).diagonal() * shares[rows]
        others = combined.nearness(vectors[rows], vectors[drawn], sharpness) * (
            rows[:, None] != drawn
        )
        usual[rows] = own + others @ weights
    return usual


def _space(model: Tensor) -> Files:

    judge = scorer_maker(model.manifest.made_from["scorer"])(model)
    verb = next(filter(is_verb, model.store.words))
    # To answer one question, a scorer works out all that it will ever need.
    judge.table([Slot(verb, tuple(model.store.links[:1]), "")], judge.vocabulary.nouns[:1])
    return model.shared(spaces.Spaces).files()
