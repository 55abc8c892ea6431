"""The built-in labeller over shards. What the corpus brings wins over what the network finds."""

from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sddm.core.tables import DEPENDENCIES, FRAMES, SENTENCES, Shard, list_items, list_lengths
from sddm.label.builtin.hints import hints
from sddm.label.builtin.lemmas import lemma
from sddm.label.builtin.network import CACHED_FORMS, Analysis, Network
from sddm.label.builtin.weights import WEIGHTS, Weights


class Annotator:
    def __init__(self, weights: Path | None = None) -> None:
        stored = Weights.read(weights or WEIGHTS)
        self._network = Network(stored)
        self._tags, self._labels, self._roles = map(
            pa.array, (stored.tags, stored.labels, stored.roles)
        )
        self._is_auxiliary = np.array([label.startswith(("aux", "cop")) for label in stored.labels])
        self._lemma = lru_cache(CACHED_FORMS)(partial(lemma, rules=stored.lemma_rules))

    def label(self, shard: Shard) -> Shard:
        """The shard with the network's frames, and with no tag, lemma or tree missing."""
        sentences = shard.sentences
        lengths = list_lengths(sentences["forms"])
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        forms = list_items(sentences["forms"]).dictionary_encode()
        own_tags = _own(sentences["tags"], lengths)
        told = hints(forms, own_tags, _own(sentences["auxiliaries"], lengths))
        found = self._network.analyse(forms, lengths, told)

        def lists(values: pa.Array | np.ndarray) -> pa.ListArray:
            return pa.ListArray.from_arrays(offsets, values)

        tags = own_tags.fill_null(self._tags.take(found.tags))
        lemmas = self._lemmas(_own(sentences["lemmas"], lengths), forms, tags)
        auxiliaries = self._is_auxiliary[found.labels]
        auxiliaries[found.spans[:, 0]] = False
        # A corpus's own tree is read with its own tags, even where they cannot tell auxiliaries.
        parsed = pc.is_in(sentences["id"], shard.dependencies["id"].combine_chunks())
        keep = pc.or_(parsed, sentences["auxiliaries"].is_valid())
        filled = {
            "tags": lists(tags),
            "lemmas": lists(lemmas),
            "auxiliaries": pc.if_else(keep, sentences["auxiliaries"], lists(auxiliaries)),
        }
        trees = [sentences["id"], lists(found.heads), lists(self._labels.take(found.labels))]
        added = pa.table(trees, schema=DEPENDENCIES).filter(pc.invert(parsed))
        return Shard(
            pa.table([filled.get(n, sentences[n]) for n in SENTENCES.names], schema=SENTENCES),
            pa.concat_tables([shard.dependencies, added]).sort_by("id"),
            self._frames(found, sentences["id"], offsets),
            shard.rejects,
        )

    def complete(self, shard: Shard) -> Shard:
        """The shard with its own frames, and with no tag, lemma or tree missing."""
        sentences, trees = shard.sentences, shard.dependencies
        lengths = list_lengths(sentences["forms"])
        gaps = pc.invert(pc.is_in(sentences["id"], trees["id"].combine_chunks())).to_numpy().copy()
        owners = np.repeat(np.arange(len(lengths)), lengths)
        for layer in ("tags", "lemmas"):
            gaps[owners[pc.indices_nonzero(_own(sentences[layer], lengths).is_null())]] = True
        if not gaps.any():
            return shard
        filled = self.label(Shard(sentences.filter(gaps), trees))
        joined = pa.concat_tables([sentences.filter(~gaps), filled.sentences])
        positions = np.concatenate([np.flatnonzero(~gaps), np.flatnonzero(gaps)])
        ordered = joined.take(positions.argsort())
        return replace(shard, sentences=ordered, dependencies=filled.dependencies)

    def _lemmas(self, own: pa.Array, forms: pa.DictionaryArray, tags: pa.Array) -> pa.Array:
        if not own.null_count:
            return own
        coded = tags.dictionary_encode()
        spellings, names = forms.dictionary.to_pylist(), coded.dictionary.to_pylist()
        keys = forms.indices.to_numpy().astype(np.int64) * len(names) + coded.indices.to_numpy()
        pairs, rows = np.unique(keys, return_inverse=True)
        lemmas = [
            self._lemma(spellings[pair // len(names)], names[pair % len(names)])
            for pair in pairs.tolist()
        ]
        return own.fill_null(pa.array(lemmas).take(rows))

    def _frames(self, found: Analysis, ids: pa.ChunkedArray, offsets: np.ndarray) -> pa.Table:
        owners, roles, starts, ends = found.spans.T
        predicates, firsts = np.unique(owners, return_index=True)
        sentences = np.searchsorted(offsets, predicates, "right") - 1
        edges = np.append(firsts, len(owners))
        spans = (
            pa.ListArray.from_arrays(edges, v) for v in (self._roles.take(roles), starts, ends)
        )
        columns = [ids.take(sentences), predicates - offsets[sentences], pa.nulls(len(firsts))]
        return pa.table([*columns, *spans], names=FRAMES.names).cast(FRAMES)


def _own(layer: pa.ChunkedArray, lengths: np.ndarray) -> pa.Array:
    """A value a token: the corpus's, or null."""
    present = np.repeat(layer.is_valid().to_numpy(), lengths)
    return list_items(layer).take(pa.array(np.cumsum(present) - 1, mask=~present))
