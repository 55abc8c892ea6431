"""A fit in context, from four questions about the event. Each has an answer from 0 to 1.

    suits      is the noun something that can have this role of the verb at all?
    belongs    does it go with the given nouns?
    everyday   does the verb take such fillers whoever and whatever is given?
    reversed   have the agent and the patient each other's places?

    ceiling = own + (1 − own) · suits · may_rise,  where own = fit alone / TOP
    typical = 1 − (1 − belongs) · (1 − EVERYDAY_MOST · everyday)
    fit = TOP · ceiling · typical · (1 − reversed)

So a noun that does not suit the role gets no more than its fit alone, however related it is.
`may_rise` goes from 0 to 1 as the fit alone goes through RISING: a wrench is not eaten, even by a
mechanic. It is 1 where a thing acts on a being, as their fits alone are low for being unusual.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sddm.models.factors.scale import TOP

EVERYDAY_MOST = 0.85  # what anyone may do is less typical than what this agent is known for
# An agent or a patient that fits so poorly alone is seldom sound. A place or a tool often is.
RISING, PAIR_RISING = (1, 3), (1.5, 2.5)

Cues = Mapping[str, np.ndarray]  # see cues.py


@dataclass(frozen=True)
class Gates:
    """An answer is the logistic function of a constant plus Σ weight · (cue − its usual value)."""

    weights: dict[str, dict[str, float]]  # by question, and then by cue
    usual: dict[str, float]

    def __call__(self, fits: np.ndarray, cues: Cues) -> np.ndarray:
        """Where the association is NaN, the fit stays as it is."""
        suits, belongs, everyday, reversal = (
            self.answer(question, cues) for question in ("suits", "belongs", "everyday", "reversed")
        )
        own = cues["fit"] / TOP
        is_pair = ~np.isnan(cues["swap_gain"])
        rising = (np.interp(cues["fit"], ends, (0, 1)) for ends in (PAIR_RISING, RISING))
        may_rise = np.maximum(np.where(is_pair, *rising), cues["thing_on_being"])
        typical = 1 - (1 - belongs) * (1 - EVERYDAY_MOST * everyday)
        upright = np.where(is_pair, 1 - reversal, 1)
        moved = TOP * (own + (1 - own) * suits * may_rise) * typical * upright
        return np.where(np.isnan(cues["association"] + fits), fits, moved)

    def answer(self, question: str, cues: Cues) -> np.ndarray:
        """A cue that is NaN counts as usual."""
        weights = dict(self.weights[question])
        log_odds = np.asarray(weights.pop("constant"))
        for name, weight in weights.items():
            term = weight * (cues[name] - self.usual[name])
            log_odds = log_odds + np.where(np.isnan(term), 0, term)
        return 1 / (1 + np.exp(-log_odds))
