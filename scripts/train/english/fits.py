"""From the evidence and the development ratings to the stored tables of `english`."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array
from wordfreq import zipf_frequency

from scripts.train.english.association import Association
from scripts.train.english.evidence import COUNTED, Evidence, importance
from scripts.train.english.rated import Rated
from scripts.train.english.spaces import Space
from scripts.train.english.tables import Reduced, Table, cells, in_bytes, reduce
from scripts.train.english.weights import Features, Weights, equal_shares, fit_effect, regress
from sddm.lexicon.forms import choose_forms
from sddm.lexicon.roles import ROLES
from sddm.lexicon.words import NOUN, VERB
from sddm.models.factors.context import ContextPart, both_ways, leads
from sddm.models.factors.tables import Factors, SparseCounts
from sddm.models.slots import Slot, factor_name

DIMENSIONS = {"corpus": 64, "pretrained": 416}
PAIR_DIMENSIONS = 288
STEP, PAIR_STEP = 0.05, 0.03  # to which the vectors are rounded
RIDGE, ROLE_RIDGE = 100, 400
OTHER = "other roles"
_OF_OTHER_ROLES = "corpus", "company", "centroid", "topic", "by use", "by name"


def numbers(words: Sequence[str], space: Space, word_class: str) -> np.ndarray:
    """Of the words as a rating set writes them; -1 where the vocabulary lacks one."""
    forms = choose_forms(words, word_class, lambda some: {w: 1 for w in some if w in space.number})
    return np.array([space.number.get(str(forms[word].word), -1) for word in words])


def placed(evidence: Evidence, rated: Rated) -> tuple[Rated, np.ndarray, np.ndarray]:
    """The items whose words are known, with their rows and columns."""
    verbs = numbers([item.verb for item in rated.items], evidence.verbs, VERB)
    nouns = numbers([item.noun for item in rated.items], evidence.nouns, NOUN)
    roles = np.array([list(ROLES).index(item.role) for item in rated.items])
    kept = (verbs >= 0) & (nouns >= 0)
    return rated.where(kept), (roles * len(evidence.verbs.words) + verbs)[kept], nouns[kept]


def slot_features(evidence: Evidence, rows: np.ndarray, columns: np.ndarray) -> Features:
    sparse = {"seen": evidence.seen, "listed": evidence.listed}
    return _features(evidence.tables, sparse, rows, columns)


def controls(rated: Rated) -> list[np.ndarray]:
    """People rate common nouns higher, which is no part of fit. The scale is SP-10K's."""
    zipfs = np.array([zipf_frequency(item.noun.replace("_", " "), "en") for item in rated.items])
    return [zipfs - zipfs.mean(), 1.0 * (rated.sets == "model-rated")]


def choose_weights(features: Features, rated: Rated) -> dict[str, Weights]:
    """By role. Each has its own, as far as its items say; the two sparse terms are shared."""
    shares, held = equal_shares(rated.sets), controls(rated)
    shared = regress(features, rated.values, held, shares, ridge=RIDGE)
    sparse = {name: shared[name] for name in ("seen", "listed")}
    rest = rated.values - sum(weight * features[name] for name, weight in sparse.items())
    others = {name: features[name] for name in _OF_OTHER_ROLES}
    weights = {OTHER: regress(others, rest, held, shares, ridge=RIDGE) | sparse}
    # What the controls explain is the same in every role.
    fitted = shared["constant"] + sum(shared[name] * own for name, own in features.items())
    design = np.column_stack(held)
    rest -= design @ np.linalg.lstsq(design, rated.values - fitted)[0]
    for role in ROLES:
        own = np.array([item.role == role for item in rated.items])
        dense = {name: values[own] for name, values in features.items() if name not in sparse}
        found = regress(dense, rest[own], (), shares[own], shared, ROLE_RIDGE) if own.any() else {}
        weights[role] = shared | found
    return weights


def make_factors(evidence: Evidence, weights: Mapping[str, Weights]) -> Factors:
    def by_row(name: str) -> np.ndarray:
        own = {role: found.get(name, 0) for role, found in weights.items()}
        return np.array([own.get(role, own[OTHER]) for _, role in evidence.slots])

    tables: dict[str, list] = {part: [] for part in DIMENSIONS}
    for name, table in evidence.tables.items():
        part = "corpus" if name in COUNTED else "pretrained"
        tables[part] += [product.scaled(by_row(name)) for product in table]
    nouns = evidence.nouns.words
    care = importance(len(evidence.verbs.words))[evidence.verb_of], importance(len(nouns))
    parts = {part: reduce(tables[part], *care, size) for part, size in DIMENSIONS.items()}
    parts["corpus"].row_biases[:] += by_row("constant")
    return Factors(
        *in_bytes(parts, [" ".join(slot) for slot in evidence.slots], nouns, STEP),
        *(_counts(evidence.seen), weights[OTHER]["seen"]),
        *(_counts(evidence.listed), weights[OTHER]["listed"]),
        {name: part.left.shape[1] for name, part in parts.items()},
    )


def pair_features(association: Association, nouns: Space, rated: Rated) -> Features:
    """Each item's mean over its given nouns, as `ContextPart.association` takes it."""
    pairs = [(place, r, noun) for place, item in enumerate(rated.items) for r, noun in item.given]
    owners = np.array([place for place, _, _ in pairs])
    given = numbers([noun for _, _, noun in pairs], nouns, NOUN)
    targets = numbers([item.noun for item in rated.items], nouns, NOUN)[owners]
    first = [leads(role, rated.items[place].role) for place, role, _ in pairs]
    rows, columns = np.where(first, [given, targets], [targets, given])
    counts = (given >= 0) & (given != targets)
    sizes = np.bincount(owners, counts).clip(1)
    found = _features(association.tables, {"listed": association.listed}, rows, columns)
    return {name: np.bincount(owners, values * counts) / sizes for name, values in found.items()}


def event_fits(
    evidence: Evidence, factors: Factors, rated: Rated
) -> tuple[Rated, np.ndarray, np.ndarray]:
    """The items whose words are known, with their fits alone and their gains from a swap."""
    nouns = evidence.nouns
    rated, rows, columns = placed(evidence, rated)
    found = []
    for item, row, column in zip(rated.items, rows, columns, strict=True):
        (verb, role), noun = evidence.slots[row], [nouns.words[column]]
        others = zip(item.given, numbers([n for _, n in item.given], nouns, NOUN), strict=True)
        given = tuple((own, nouns.words[number]) for (own, _), number in others if number >= 0)
        slot = Slot(verb, (), role, given)
        fit, gain = factors.table([factor_name(slot)], noun), both_ways(factors, [slot], noun).gain
        found.append((fit.item(), gain.item()))
    fits, gains = np.transpose(found)
    return rated, fits, gains


def make_context(
    association: Association,
    evidence: Evidence,
    factors: Factors,
    rated: Rated,
    left_out: Collection[str],
) -> tuple[ContextPart, Weights]:
    nouns = evidence.nouns
    rated, fits, gains = event_fits(evidence, factors, rated)
    effect, weights = fit_effect(
        fits, gains, pair_features(association, nouns, rated), rated.values
    )
    kept = np.flatnonzero([noun not in left_out for noun in nouns.words])
    table = [
        product._replace(left=np.float32(weights[name]) * product.left)
        for name, products in association.tables.items()
        for product in products
        if weights[name] > 1e-4
    ]
    care = importance(len(nouns.words))
    whole = reduce(table, care, care, PAIR_DIMENSIONS)
    names = [nouns.words[number] for number in kept]
    sides = in_bytes({"": Reduced(*(part[kept] for part in whole))}, names, names, PAIR_STEP)
    listed = _counts(association.listed[kept][:, kept])
    return ContextPart(Factors(*sides, None, 0, listed, weights["listed"]), effect), weights


def _features(
    tables: Mapping[str, Table],
    sparse: Mapping[str, csr_array],
    rows: np.ndarray,
    columns: np.ndarray,
) -> Features:
    found = {name: cells(table, rows, columns) for name, table in tables.items()}
    return found | {name: np.log1p(table[rows, columns]) for name, table in sparse.items()}


def _counts(table: csr_array) -> SparseCounts:
    table = table.sorted_indices()
    return SparseCounts(table.indptr, table.indices, table.data)
