"""Fit the scale, the context and the ratings of a corpus's `best` scorer, in combined.json.

    python scripts/train/combined.py MODEL OTHER...

Each is a default model of general English, of a different size. On MODEL, the scale is fitted to
SP-10K and context to DTFit's development rows; the proportions of the weights with nothing given
are settings, and stay. All together show how far fits rise with the size of the corpus.
"""

import argparse
import json
from dataclasses import asdict, replace

import numpy as np
from scipy.optimize import brentq

from scripts.train.english import rated
from scripts.train.english.calibration import curves
from scripts.train.english.weights import Features, fit_effect, regress, weighted
from sddm.models.factors.combined import Combined
from sddm.models.load import load
from sddm.models.slots import BY_PREPOSITION_ONLY, Question
from sddm.models.tensor_model import TensorModel, with_tensor
from sddm.run.default_scorer import COMBINED

# Unfit nouns get 2 to 3 from a corpus, where `english` gives them about 1.
NO_RISE_BELOW, FULL_RISE_ABOVE = 2.5, 4.0


def covered(model: TensorModel, items: rated.Rated) -> tuple[rated.Rated, list[Question]]:
    """People's ratings that the model has fits for."""
    items = items.where(items.sets != "model-rated")
    items = items.where([fit.value is not None for fit in model.fits(items.items)])
    return items, [question for question, _ in model.questions(items.items) if question]


def fit_scale(scorer: Combined, questions: list[Question], values: np.ndarray) -> None:
    """SP-10K's raters favour frequent nouns. That takes its share, and is then left out."""
    frequency = np.log([scorer.corpus.frequency[question.noun] for question in questions])
    line = regress({"fit": scorer.fits(questions)}, values, [frequency - frequency.mean()])
    for kind in ("participants", "circumstances"):
        scaled = {name: line["fit"] * weight for name, weight in scorer.weights[kind].items()}
        scaled["constant"] += line["constant"]
        scorer.weights[kind] = scaled


def without_context(scorer: Combined, questions: list[Question]) -> np.ndarray:
    return scorer.fits([Question(slot._replace(given=()), noun) for slot, noun in questions])


def in_context(scorer: Combined, questions: list[Question]) -> Features:
    found = [scorer.in_context([slot], scorer.corpus.numbers([noun])) for slot, noun in questions]
    return {name: np.array([one[name].item() for one in found]) for name in found[0]}


def fit_context(scorer: Combined, questions: list[Question], values: np.ndarray) -> None:
    alone, features = without_context(scorer, questions), in_context(scorer, questions)
    kept = ~np.isnan(features["topic"])
    effect, scorer.weights["context"] = fit_effect(
        alone[kept],
        np.full(kept.sum(), np.nan),
        {name: feature[kept] for name, feature in features.items()},
        values[kept],
        rising=(NO_RISE_BELOW, FULL_RISE_ABOVE),
    )
    scorer.effect = replace(effect, reversal_penalty=0)


class Levels:
    """A model's mean fits on the rated items, under the settings of another."""

    def __init__(self, model: TensorModel, fitted: Combined) -> None:
        scorer = model.tensor.shared(Combined)
        scorer.weights, self._effect = fitted.weights, fitted.effect
        (_, triples), (_, events) = (covered(model, s) for s in (rated.alone(), rated.in_context()))
        self._fits = without_context(scorer, events)
        self._kinds = np.array([q.slot.role in BY_PREPOSITION_ONLY for q in events], int)
        kinds = without_context(scorer, triples), self._fits[self._kinds == 1]
        self.alone = np.array([np.nanmean(fits) for fits in kinds])
        weights = {"constant": 0, **fitted.weights["context"]}
        self._association = weighted(in_context(scorer, events), weights)

    def in_context(self, alone: np.ndarray, less: float) -> float:
        """With the means brought to `alone`, and so much less association."""
        fits = self._fits + (alone - self.alone)[self._kinds]
        return float(np.nanmean(self._effect(fits, self._association - less, fits * np.nan)))

    def above(self, usual: "Levels") -> list[float]:
        """What must be taken off each kind's fits and the association, to give the usual means."""
        wanted = usual.in_context(usual.alone, 0)
        less = brentq(lambda less: self.in_context(usual.alone, less) - wanted, -5, 5)
        return [*(self.alone - usual.alone), less]


def fit_growth(models: list[TensorModel]) -> dict[str, float]:
    """How far each rises with ln(tokens), from the first model's."""
    levels = [Levels(model, models[0].tensor.shared(Combined)) for model in models]
    means = [one.above(levels[0]) for one in levels]
    sizes = [model.manifest.tallies["tokens"] for model in models]
    slopes = np.polyfit(np.log(sizes), means, 1)[0]
    growth = dict(zip(("participants", "circumstances", "context"), slopes, strict=True))
    return {"fitted_tokens": sizes[0], "least_tokens": min(sizes), **growth}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model")
    parser.add_argument("others", nargs="+", metavar="OTHER")
    arguments = parser.parse_args()
    names = arguments.model, *arguments.others
    model, *others = (with_tensor(load(name), "fitting a scorer") for name in names)
    scorer = model.tensor.shared(Combined)
    scorer.weights = json.loads(COMBINED.read_bytes())["weights"]
    alone, questions = covered(model, rated.alone())
    fit_scale(scorer, questions, alone.values)
    events, questions = covered(model, rated.in_context())
    fit_context(scorer, questions, events.values)
    # DTFit has no absurd event, so the low end of every curve is from SP-10K.
    rows = (zip(one.items, one.values, one.sets, strict=True) for one in (alone, events))
    both = rated.Rated.of([row for some in rows for row in some])
    ratings = {kind: asdict(curve) for kind, curve in curves(model, alone, both, None).items()}
    settings: dict[str, object] = {"smoothing": scorer.smoothing, "weights": scorer.weights}
    settings |= {"effect": asdict(scorer.effect), "growth": fit_growth([model, *others])}
    text = json.dumps({**settings, "ratings": ratings})
    rounded = json.loads(text, parse_float=lambda number: round(float(number), 3))
    COMBINED.write_text(json.dumps(rounded, indent=1) + "\n")


if __name__ == "__main__":
    main()
