"""Joining a model to a packaged one, as `base` asks. `models/factors/update.py` has the method."""

import hashlib
import logging
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa

from sddm.lexicon.frequency import zipf
from sddm.lexicon.words import NOUN, VERB, bare, is_noun
from sddm.models.factors import update
from sddm.models.factors.combined import Combined
from sddm.models.factors.words import Words
from sddm.models.parts import Files, settings_file
from sddm.models.tensor.counts import CorpusCounts
from sddm.models.tensor.weights import BASE, Tensor
from sddm.store.folder import Folder, open_folder
from sddm.store.manifest import MANIFEST, Manifest
from sddm.store.parquet import to_parquet

# Chosen on SP-10K, DTFit's development rows and held-out recipes.
TRUST = update.Trust(
    usual_weight=0.3,
    field_weight=2.3,
    prior=0.5,
    steepness=0.45,
    sharpness=7.0,
    by_frequency=0.3,
    floor=-2.0,
    ceiling=11.0,
    half_uses=10.0,
    nearby_weight=0.3,
    paired_weight=0.5,
    instrument_share=0.5,
)
COMMON_USES = 20  # in the corpus, for a noun to be listed as a filler
_WORDS = pa.schema({"word": "string", "like": "string", "zipf": "double", "common": "bool"})


def base_identity(name: str) -> dict[str, Any]:
    """What a model records of its base."""
    folder, digest = open_folder(name), hashlib.sha256()
    for _, data in _files(folder):
        digest.update(data)
    version = folder.manifest.made_from["version"]
    return {"name": name, "version": version, "sha256": digest.hexdigest()}


def warn_of_new_base(name: str, earlier: Manifest | None, now: Manifest) -> None:
    old, new = (manifest and manifest.made_from.get("base") for manifest in (earlier, now))
    if old and new and old != new:
        was, is_now = (f"version {b['version']} ({b['sha256']:.8})" for b in (old, new))
        logging.getLogger(__name__).warning(
            f'the numbers of "{name}" change: it was on {was} of {old["name"]}, '
            f"and is now on {is_now}"
        )


def joined(model: Tensor) -> Files:
    base = Tensor(open_folder(model.manifest.made_from["base"]["name"]))
    words = pa.Table.from_pylist(list(_new_words(model.shared(Combined), Words(base))), _WORDS)
    return {
        **{f"{BASE}/{name}": data for name, data in _files(base.store.folder)},
        **settings_file(update.FOLDER, update.VERSION, {"trust": asdict(TRUST)}),
        update.WORDS: to_parquet(words),
        update.VERBS: to_parquet(pa.table({"excess": excess(model, base)})),
    }


def excess(model: Tensor, base: Tensor) -> np.ndarray:
    """The share of each verb's uses that the base's corpus, cut to this one's size, would lack.

    In a field of its own, common verbs have other senses too. So none has less than the mean.
    """
    ours, theirs = (one.shared(CorpusCounts) for one in (model, base))
    counts = np.array([[one.frequency.get(v, 0) for v in ours.verbs] for one in (ours, theirs)])
    size = counts[0].sum() / sum(theirs.frequency[verb] for verb in theirs.verbs)
    own = (1 - size * counts[1] / counts[0]).clip(0)
    return own.clip(np.average(own, weights=counts[0])).round(2)


def _files(folder: Folder) -> Iterator[tuple[str, bytes]]:
    for name in sorted([MANIFEST, *folder.manifest.contents["files"]]):
        with folder.open(name) as file:
            yield name, file.read()


def _new_words(own: Combined, base: Words) -> Iterator[dict[str, Any]]:
    """A new word starts from the base's reading of it, or else from its nearest in the corpus."""
    corpus, listed = own.corpus, set(base.common_nouns)
    classes = (NOUN, corpus.nouns, own.noun_vectors), (VERB, corpus.verbs, own.verb_vectors)
    for word_class, words, vectors in classes:
        shared = [row for row, word in enumerate(words) if word in base.zipfs]
        candidates = vectors[shared].astype(np.float32)
        read = base.by_meaning((bare(w) for w in words if w not in base.zipfs), word_class)
        for word, vector in zip(words, vectors, strict=True):
            common = is_noun(word) and corpus.frequency[word] >= COMMON_USES and word not in listed
            like = word if word in base.zipfs else read[bare(word)].word
            if not like and (products := candidates @ vector.astype(np.float32)).max(initial=0) > 0:
                like = words[shared[products.argmax()]]
            if like and (common or like != word):
                frequency = base.zipfs.get(word, zipf(bare(word)) or 0)
                yield {"word": word, "like": like, "zipf": frequency, "common": common}
