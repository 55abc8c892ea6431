"""The gates by which context moves a fit, fitted to a model that has its association."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.optimize import least_squares

from scripts.train.english.calibration import arguments_of
from scripts.train.english.parts import add_files
from scripts.train.english.rated import Rated, contrasts
from sddm.core.events import Event
from sddm.lexicon.kinds import FAMILY_OF, is_animate, kind_of, known_nouns
from sddm.lexicon.words import bare
from sddm.models.factors import context, cues
from sddm.models.factors.gates import Cues, Gates
from sddm.models.factors.scale import TOP
from sddm.models.factors.scorer import Factored
from sddm.models.factors.tables import Factors
from sddm.models.parts import Files, settings_file
from sddm.models.tensor.scorer import by_slot
from sddm.models.tensor.weights import Tensor
from sddm.models.tensor_model import TensorModel
from sddm.store.folder import open_folder
from sddm.store.parquet import to_parquet

REFERENCE_NOUNS = 5_000
# Each question's cues, and first guesses at its constant and at the weight of the first.
QUESTIONS = {
    "suits": (("seen", "kind", "elsewhere", "breadth", "expected", "thing_on_being"), 2, 1),
    "belongs": (("association", "several", "is_agent", "thing_on_being"), 0, 1),
    "everyday": (("fit", "breadth", "expected", "things", "given_fit", "by_thing"), -1, 1),
    "reversed": (("swap_gain", "worse", "agent_as_patient", "on_being", "abstract"), -2, 1),
}
SHARES = {"dtfit": 58, "unrelated": 18, "model": 15, "lessons": 11, "arguments": 8, "swaps": 5}
# Most model-written contrasts are absurd, and to sink a sound event costs a user more.
SOUND_WEIGHT = 4
RIDGE = 0.002
_TYPICAL = 0.65 * TOP
_SLOTS_AT_ONCE = 64


def noun_files(nouns: list[str], common: set[str]) -> Files:
    """`nouns` are the association's, commonest first. A compound has the kinds of its last word."""
    known, kinds = known_nouns(), []
    for lemma in map(bare, nouns):
        noun = known.get(lemma) or known.get(lemma.rpartition("_")[2])
        kinds.append(bytes(noun.kinds.get(kind, 0) if noun else 0 for kind in cues.KINDS))
    reference = {*[noun for noun in nouns if noun in common][:REFERENCE_NOUNS]}
    columns = {
        "kinds": pa.array(kinds, pa.binary(len(cues.KINDS))),
        "reference": [noun in reference for noun in nouns],
    }
    return {cues.NOUNS: to_parquet(pa.table(columns), use_dictionary=False, compression_level=19)}


def add_gates(folder: Path, events: Rated) -> Files:
    """Fit them to these events and to the contrasts. The files are also put in the folder."""
    model = opened(folder)
    scorer = model.tensor.shared(Factored)
    nouns = list(Factors.read(model.tensor.fitted, context.ASSOCIATION).nouns.rows)
    files = noun_files(nouns, set(scorer.vocabulary.common_nouns))
    add_files(folder, files)
    model = opened(folder)
    rated, found = cues_of(model, with_swaps(with_arguments(events + contrasts(model))))
    gates = fit_gates(found, rated.values, shares_of(rated))
    files |= settings_file(context.FOLDER, context.VERSION, asdict(gates))
    add_files(folder, files)
    return files


def opened(folder: Path) -> TensorModel:
    return TensorModel(Tensor(open_folder(folder)))


def with_arguments(rated: Rated) -> Rated:
    """A typical event's rating is also that of its other nouns, and one of DTFit's its agent's.

    DTFit's rating of a circumstance is also taken for that with no agent given.
    """
    rows = list(zip(rated.items, rated.values, rated.sets, strict=True))
    for item, value, name in list(rows):
        if name == "dtfit-patient" or (value > _TYPICAL and name != "lessons"):
            rows += [(other, value, "arguments") for other in arguments_of(item)[:-1]]
        if name.startswith("dtfit") and item.role != "patient":
            rest = tuple(pair for pair in item.given if pair[0] != "agent")
            rows.append((replace(item, given=rest), value, "arguments"))
    return Rated.of(rows)


def with_swaps(rated: Rated) -> Rated:
    """What a being typically does to a thing is taken to be absurd the other way round."""
    rows = []
    for item, value in zip(rated.items, rated.values, strict=True):
        agent = dict(item.given).get("agent", "")
        is_typical = item.role == "patient" and value > _TYPICAL
        if is_typical and is_animate(agent) and FAMILY_OF.get(kind_of(item.noun) or "") == "thing":
            swapped = Event(item.verb, "patient", agent, given=(("agent", item.noun),))
            rows += [(one, 0.0, "swaps") for one in arguments_of(swapped)]
    return rated + Rated.of(rows)


def cues_of(model: TensorModel, rated: Rated) -> tuple[Rated, Cues]:
    """The items whose context the model can use, and their cues."""
    asked = model.questions(rated.items)
    rated = rated.where([bool(question and fit.given) for question, fit in asked])
    questions = [question for question, fit in asked if question and fit.given]
    scorer, found = model.tensor.shared(Factored), dict[str, np.ndarray]()
    for batch in by_slot(questions, _SLOTS_AT_ONCE):
        places = [place for own in batch.values() for place in own]
        rows = np.repeat(np.arange(len(batch)), list(map(len, batch.values())))
        nouns = [questions[place].noun for place in places]
        fits = scorer.table([slot._replace(given=()) for slot in batch], nouns)
        for name, table in scorer.cues(list(batch), nouns, fits).items():
            values = found.setdefault(name, np.empty(len(questions)))
            values[places] = np.broadcast_to(table, fits.shape)[rows, range(len(places))]
    kept = ~np.isnan(found["association"])
    return rated.where(kept), {name: values[kept] for name, values in found.items()}


def shares_of(rated: Rated) -> np.ndarray:
    sources = np.array([name.partition("-")[0] for name in rated.sets])
    shares = np.array([SHARES[source] / (sources == source).sum() for source in sources])
    is_sound = np.isin(sources, ("model", "lessons")) & (rated.values > 0.6 * TOP)
    return shares * np.where(is_sound, SOUND_WEIGHT, 1)


def fit_gates(found: Cues, values: np.ndarray, shares: np.ndarray, ridge: float = RIDGE) -> Gates:
    """By least squares, on cues of one spread."""
    usual = {name: round(float(np.nanmean(own)), 4) for name, own in found.items()}
    spread: Mapping[str, float] = {"constant": 1} | {
        name: float(np.nanstd(own)) or 1 for name, own in found.items()
    }
    start = {
        (question, name): (constant, first, 0)[min(place, 2)]
        for question, (names, constant, first) in QUESTIONS.items()
        for place, name in enumerate(("constant", *names))
    }

    def gates(x: np.ndarray) -> Gates:
        weights: dict[str, dict[str, float]] = {question: {} for question in QUESTIONS}
        for (question, name), weight in zip(start, x.tolist(), strict=True):
            weights[question][name] = weight / spread[name]
        return Gates(weights, usual)

    def errors(x: np.ndarray) -> np.ndarray:
        misses = gates(x)(found["fit"], found) - values
        return np.append(np.sqrt(shares / shares.sum()) * misses, ridge**0.5 * x)

    return gates(least_squares(errors, list(start.values())).x)
