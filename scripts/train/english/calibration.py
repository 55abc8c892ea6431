"""The parts that are fitted to a finished model's fits: its curves, and english-large's weights."""

import json
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from more_itertools import chunked, flatten

from scripts.train.english.fits import ROLE_RIDGE, controls
from scripts.train.english.rated import Rated
from scripts.train.english.weights import (
    Features,
    Points,
    Weights,
    equal_shares,
    fit_curve,
    regress,
    weighted,
    widened,
    with_low_end,
)
from sddm.core.events import Event, Stimulus, each_argument
from sddm.lexicon.roles import ROLES
from sddm.models.factors.scale import Curve, kind_in_context
from sddm.models.language import scorer as large
from sddm.models.language.reader import Ask, shared_reader
from sddm.models.tensor.weights import Tensor
from sddm.models.tensor_model import TensorModel
from sddm.scoring.stimuli import score_stimuli
from sddm.store.folder import open_folder

SP10K_ASKED = 6  # one item in this many is put to the language model
RIDGE, FOLDS = 30, 5
LEAST_OF_ROLE = 50  # ratings, for it to have an interval of its own
_ASKS_AT_ONCE = 1_500


class KeptAnswers:
    """The language model's, on disk."""

    def __init__(self, file: Path) -> None:
        self._file = file
        kept = json.loads(file.read_text("utf-8")) if file.exists() else []
        self._known = {Ask(before, words): value for before, words, value in kept}

    def __call__(self, asks: Iterable[Ask]) -> Mapping[Ask, float]:
        asks = set(asks)
        for some in chunked(sorted(asks - self._known.keys()), _ASKS_AT_ONCE):
            self._known |= shared_reader().log_probabilities(some)
            draft = self._file.with_suffix(".part")
            draft.write_text(json.dumps([[*k, v] for k, v in self._known.items()]), "utf-8")
            draft.replace(self._file)
        return {ask: self._known[ask] for ask in asks}


def larger(folder: Path, ask: large.Read) -> TensorModel:
    """english-large on the model in the folder."""
    model = TensorModel(Tensor(open_folder(folder)), "large")
    model.language_model = None  # no surprisal is needed
    model.tensor.shared(large.Answers).ask = ask
    return model


def fewer(alone: Rated) -> Rated:
    return alone.where(
        (alone.sets == "model-rated") | (np.arange(len(alone.sets)) % SP10K_ASKED == 0)
    )


def arguments_of(event: Event) -> list[Event]:
    """Each of its nouns given the others. Its own target comes last."""
    return each_argument(event.verb, (*event.given, (event.role, event.noun)))


def curves(
    model: TensorModel, alone: Rated, events: Rated, sentences: Rated | None
) -> dict[str, Curve]:
    """People's ratings of events, scored with no context, widen the interval of a noun alone.

    The other items are those that the weights were fitted to, and would make it too narrow.
    Most rated sentences are long and plausible, so the events join those too.
    """
    human = events.where(events.sets != "model-rated")
    bare = replace(human, items=[replace(item, given=()) for item in human.items])

    def weakest_of(stimuli: list[Stimulus]) -> np.ndarray:
        found = (result.weakest for result in score_stimuli(model, stimuli))
        return np.array([argument and argument.fit.value for argument in found], float)

    def fits_of(events: list[Event]) -> np.ndarray:
        return weakest_of(list(map(Stimulus.of, events)))

    def curve(fits: list[np.ndarray], *sets: Rated, widening: int = 0) -> Curve:
        own = np.concatenate(fits)
        ratings, names = (
            np.concatenate([getattr(s, k) for s in sets]) for k in ("ratings", "sets")
        )
        centre, kept = np.arange(len(own)) < len(own) - widening, ~np.isnan(own)
        return fit_curve(own[kept], ratings[kept], equal_shares(names[kept]), centre[kept])

    whole = list(map(arguments_of, human.items))
    starts = np.cumsum([0, *map(len, whole[:-1])])
    weakest, sets = [np.fmin.reduceat(fits_of(list(flatten(whole))), starts)], [human]
    if sentences:
        weakest.append(weakest_of(sentences.items))
        sets.append(sentences)
    return {
        "alone": curve([fits_of(alone.items + bare.items)], alone, bare, widening=len(bare.items)),
        **context_curves(model, events),
        "sentence": curve(weakest, *sets),
    }


def context_curves(model: TensorModel, events: Rated) -> dict[str, Curve]:
    """One for all roles, and a wider one for each role whose ratings by people stray further."""
    fits = np.array([fit.value for fit in model.fits(events.items)], float)
    events, fits = events.where(~np.isnan(fits)), fits[~np.isnan(fits)]
    human, ratings = events.sets != "model-rated", events.ratings
    points = with_low_end(
        Points(fits[human], ratings[human], equal_shares(events.sets[human])),
        Points(fits[~human], ratings[~human], np.ones((~human).sum())),
    )
    found = {"in_context": fit_curve(*points)}
    for role in ROLES:
        own = human & [item.role == role and bool(item.given) for item in events.items]
        wider = own.sum() >= LEAST_OF_ROLE and widened(found["in_context"], fits[own], ratings[own])
        if wider:
            found[kind_in_context(role)] = wider
    return found


def large_weights(
    english: TensorModel, alone: Rated | None, events: Rated, read: large.Read
) -> dict[str, Weights]:
    """An event's rating is also taken for its agent's, given its patient.

    Without `alone`, only the weights in context are fitted.
    """
    rows = list(zip(events.items, events.values, events.sets, strict=True))
    for item, value, name in list(rows):
        if name == "dtfit-patient":
            rows.append((arguments_of(item)[0], value, name))
    sources = {kind: alone if kind == "alone" else Rated.of(rows) for kind in large.KINDS}
    weights = {}
    for kind, rated in sources.items():
        if rated is None:
            continue
        questions = [question for question, _ in english.questions(rated.items)]
        kept = [bool(q and large.kind_of(q.slot) == kind) for q in questions]
        asked = [q for q, keep in zip(questions, kept, strict=True) if q and keep]
        own, found = rated.where(kept), large.features(asked, read)
        features = {name: np.array([one[name] for one in found]) for name in found[0]}
        features["english"] = english.scorer.fits(asked)
        if kind == "alone":
            weights[kind] = weights_alone(features, own)
        else:
            weights[kind] = regress(features, own.values, ridge=RIDGE)
    return weights


def weights_alone(features: Features, rated: Rated) -> Weights:
    """Of the ways to use the answers on a noun alone, that which does best on held-out verbs.

    As in english, how common a noun is earns nothing.
    """
    noun, prior, verb, english = (features[k] for k in ("noun", "prior", "verb", "english"))
    usual, shares = controls(rated), equal_shares(rated.sets)
    held = [*usual, prior - prior.mean()]
    ways: list[tuple[Features, list[np.ndarray]]] = [
        ({"english": english, "verb": verb}, held),
        ({"english": english, "verb": verb, "lift": noun - prior}, held),
        (features, usual),
    ]
    folds = np.array([zlib.crc32(item.verb.encode()) % FOLDS for item in rated.items])

    def fitted(way: int, rows: np.ndarray) -> Weights:
        own, others = ways[way]
        known = {name: values[rows] for name, values in own.items()}
        fixed = [values[rows] for values in others]
        return regress(known, rated.values[rows], fixed, shares[rows], {"english": 1}, ROLE_RIDGE)

    def error(way: int) -> float:
        fits = np.empty(len(folds))
        for out in (folds == fold for fold in range(FOLDS)):
            fits[out] = weighted(ways[way][0], fitted(way, ~out))[out]
        design = np.column_stack([np.ones(len(fits)), fits, *usual]) * shares[:, None] ** 0.5
        wanted = rated.values * shares**0.5
        return float(np.square(wanted - design @ np.linalg.lstsq(design, wanted)[0]).mean())

    weights = fitted(min(range(len(ways)), key=error), folds >= 0)
    if lift := weights.pop("lift", 0):
        weights |= {"noun": lift, "prior": -lift}
    return weights
