"""The steps that build `english`, on inputs small enough to check."""

import subprocess
import tomllib
from dataclasses import astuple

import numpy as np
import pyarrow as pa
import pytest
from pytest import approx
from scipy.special import log_softmax
from sklearn.kernel_ridge import KernelRidge

from scripts import build_english
from scripts.train.english import (
    calibration,
    counts,
    examples,
    fits,
    frames,
    tables,
    teacher,
    weights,
)
from scripts.train.english.association import Association
from scripts.train.english.company import company
from scripts.train.english.development import Rated, accuracy, held_out_pairs
from scripts.train.english.evidence import Evidence
from scripts.train.english.parts import context_files, factor_files, word_files
from scripts.train.english.rated import Rated as Development
from scripts.train.english.rated import reported_pairs
from scripts.train.english.spaces import Space, impute
from sddm.core.events import Event
from sddm.lexicon.roles import ROLES
from sddm.models.factors.combined import Combined
from sddm.models.factors.context import ContextEffect
from sddm.models.factors.tables import Factors
from sddm.models.load import load
from sddm.models.slots import Question, Slot
from sddm.models.tensor.counts import CorpusCounts
from sddm.models.tensor.scorers.dense import unit
from tests.english import tiny
from tests.scoring import small_corpus
from tests.scoring.random_events import NOUNS, VERBS, random_counts, store


@pytest.fixture
def draw():
    return np.random.default_rng(0)


@pytest.fixture
def source(tmp_path):
    return load(store(tmp_path / "source", random_counts()))


def test_a_stopped_build_asks_nothing_twice(tmp_path, monkeypatch):
    asked = []

    class Counting(teacher.Pretrained):
        def _ask(self, texts):
            if len(asked) == 2 and "stop" in texts:
                raise KeyboardInterrupt
            asked.extend(texts)
            return tiny.numbers(texts)

    monkeypatch.setattr(teacher, "TEXTS_A_FILE", 2)
    with pytest.raises(KeyboardInterrupt):
        Counting(tmp_path, "a/b", "c").states(["a\nb", "café", "stop"])
    states = Counting(tmp_path, "a/b", "c").states(["go", "café", "a\nb"])
    assert asked == ["a\nb", "café", "go"]
    np.testing.assert_allclose(states, tiny.numbers(["go", "café", "a\nb"]), atol=2e-3)


def test_unknown_embeddings_come_from_a_kernel_ridge_regression(draw):
    space, embeddings = unit(draw.normal(size=(30, 4))), draw.normal(size=(20, 3))
    mean = embeddings.mean(axis=0)
    peer = KernelRidge(alpha=0.2, kernel="rbf", gamma=0.75).fit(space[:20], embeddings - mean)
    expected = np.vstack([embeddings, peer.predict(space[20:]) + mean])
    np.testing.assert_allclose(impute(embeddings, np.arange(30) < 20, space), expected)


def test_an_answer_is_a_log_probability_less_the_prior():
    _, _, answers = tiny.knowledge()
    frame, whole = frames.VERB_FRAMES[0], ["xxx" not in noun for noun in tiny.ALL_NOUNS]
    states, embeddings = (
        tiny.numbers(frames.filled([frame], VERBS)),
        answers.embeddings["noun"][whole],
    )
    logits = np.vstack([states, states.mean(axis=0)]) @ embeddings[:, :-1].T
    *own, prior = log_softmax(logits, axis=1)
    np.testing.assert_allclose(answers.states[frame] @ embeddings.T, own - prior, atol=1e-4)


def test_the_build_asks_for_a_default_model_of_its_trees_and_its_prose(tmp_path, monkeypatch):
    monkeypatch.setattr(subprocess, "run", lambda _: subprocess.CompletedProcess([], 0))
    trees, prose = tmp_path / 'a "b".conllu', tmp_path / "wiki_00"
    assert build_english.count(tmp_path, [trees], [prose]) == tmp_path / "models/best"
    config = tomllib.loads((tmp_path / "english.toml").read_text("utf-8"))
    assert config["model"] == [{"name": "best"}]
    found = {corpus["format"]: corpus["paths"] for corpus in config["corpus"]}
    assert found == {"conll": [str(trees)], "text": [str(prose)]}


def test_a_particle_follows_a_pronoun():
    filled = frames.filled(["They {VBD} it with a", "It was {VBN} by"], ["lay_off-v"])
    assert filled == ["They laid it off with a", "It was laid off by"]


def test_a_table_of_low_rank_survives_compression(draw):
    def normal(*size):
        return draw.normal(size=size).astype(np.float32)

    first, second = (normal(40, 3), normal(50, 3)), (normal(10, 1), normal(50, 1))
    whole = first[0] @ first[1].T + 5 * normal(40, 1) + 5 * normal(50)
    table = [
        tables.factorise(lambda some: whole[:, some], np.ones(50), 5),
        tables.Product(*second, 30),
    ]
    expected = whole + np.vstack([np.zeros((30, 50)), second[0] @ second[1].T])
    reduced = tables.reduce(table, draw.uniform(1, 3, 40), draw.uniform(1, 3, 50), 4)
    names = [list(map(str, range(size))) for size in whole.shape]
    stored = Factors(*tables.in_bytes({"all": reduced}, *names))
    np.testing.assert_allclose(stored.table(*names), expected, atol=0.15)


def test_a_coarser_step_gives_smaller_bytes_and_each_is_within_half_of_it(draw):
    part = tables.Reduced(np.zeros(9), np.zeros(9), *draw.normal(size=(2, 9, 4)))
    rows, columns, scale = tables.in_bytes({"all": part}, "abcdefghi", "abcdefghi", 0.5)
    assert scale == 0.25 and np.abs(rows.vectors).max() < 10
    assert 0.5 * columns.vectors == approx(part.right, abs=0.25)


def test_the_built_model_gives_the_weighted_evidence_and_the_pull(
    source, draw, tmp_path, monkeypatch
):
    for step in ("STEP", "PAIR_STEP"):
        monkeypatch.setattr(fits, step, 0)
    nouns, verbs, answers = tiny.knowledge(unasked=[NOUNS[0], VERBS[0]])
    typical = {(verb, role): NOUNS[n : n + 3] for n, verb in enumerate(VERBS) for role in ROLES}
    kept = tiny.company(nouns), tiny.company(verbs)
    evidence = Evidence(CorpusCounts(source.tensor), kept, nouns, verbs, answers, typical)
    companions = {NOUNS[n]: NOUNS[n + 5 : n + 8] for n in range(4)}
    association = Association(nouns, kept[0], answers, companions)
    items = [Event(verb, role, noun) for verb in VERBS for role in ROLES for noun in NOUNS]
    sets = draw.choice(["model-rated", "sp10k"], len(items))
    rated, *cells = fits.placed(evidence, Development(items, np.zeros(len(items)), sets))
    features = fits.slot_features(evidence, *cells)
    true = 5 + features["corpus"] + 0.2 * features["verb"] + features["seen"] + features["listed"]
    chosen = fits.choose_weights(features, Development(items, true, sets))
    factors = fits.make_factors(evidence, chosen)

    events = [Event(i.verb, i.role, i.noun, given=(("agent", NOUNS[2]),)) for i in items]
    pairs = fits.pair_features(association, nouns, Development(events, true, sets))
    rated = Development(events, true + pairs["by use"] + pairs["listed"], sets)
    context, pair_weights = fits.make_context(association, evidence, factors, rated, ["man-n"])
    files = (
        factor_files(factors)
        | context_files(context)
        | word_files(nouns.words + VERBS, set(NOUNS), {})
    )
    built = load(store(tmp_path / "built", random_counts(), scorer="best", extra_files=files))

    alone = np.array([fit.value for fit in built.fits(items)])
    by_role = {role: weights.weighted(features, chosen[role]) for role in ROLES}
    assert alone == approx([by_role[i.role][place] for place, i in enumerate(items)], abs=0.1)
    assert np.corrcoef(alone, true)[0, 1] > 0.95
    near = weights.weighted(pairs, pair_weights | {"constant": 0})
    near[[item.noun == NOUNS[2] for item in items]] = np.nan

    def as_agent(verb, noun):
        agent, patient = built.fits([Event(verb, role, noun) for role in ("agent", "patient")])
        return agent.value - patient.value

    gains = [
        (as_agent(i.verb, i.noun) - as_agent(i.verb, NOUNS[2])) / 2
        if i.role == "patient"
        else np.nan
        for i in items
    ]
    expected = context.effect(alone, near, np.array(gains))
    assert [fit.value for fit in built.fits(events)] == approx(expected, abs=0.1)
    assert np.abs(expected - alone).max() > 0.5


def test_the_corpuss_evidence_has_every_count_and_the_stored_one_no_count_of_1(tmp_path):
    counted = {("cut-v", "ARG1", NOUNS[0]): 9, ("cut-v", "ARG1", NOUNS[1]): 1}
    counted |= {("cut-v", "ARG0", NOUNS[2]): 20, ("eat-v", "ARG0", NOUNS[1]): 2}
    corpus = CorpusCounts(load(store(tmp_path / "source", counted)).tensor)
    nouns, verbs, answers = tiny.knowledge()
    kept, typical = (tiny.company(nouns), tiny.company(verbs)), {("cut-v", "agent"): NOUNS[:2]}
    evidence = Evidence(corpus, kept, nouns, verbs, answers, typical)
    rows = np.full(3, evidence.slots.index(("cut-v", "patient")))
    found, of_nouns = fits.slot_features(evidence, rows, np.arange(3)), kept[0].by_roles[:3]
    assert found["seen"] == approx(np.log1p([9, 0, 0]))
    expected = np.array([9, 3, 20]) * 10 / 32
    assert found["aptness"] == approx(np.log([10, 2, 1] / (expected + 1)).clip(max=0))
    centroid = unit(np.log1p([[9, 1, 0]]) @ of_nouns)[0]
    assert found["centroid"] == approx(of_nouns @ centroid, abs=1e-5)


def test_a_word_that_the_corpus_lacks_gets_the_company_of_those_like_it(tmp_path):
    model = load(small_corpus.build(tmp_path / "model")).tensor.shared(Combined)
    counted = model.corpus.nouns
    nouns, verbs = (
        Space(words, {}, tiny.Pretrained(), tiny.Pretrained())
        for words in ([*counted, "twin-n"], model.corpus.verbs)
    )
    twin = model.noun_vectors.reshape(len(counted), 2, -1).any(axis=2).all(axis=1).argmax()
    nouns.vectors[-1] = nouns.vectors[twin]
    found = company(model, nouns, verbs)[0].by_both
    assert found[twin] == approx(unit(1.0 * model.noun_vectors)[twin], abs=0.01)
    assert found[-1] @ found[twin] > 0.9


def test_a_pull_is_recovered_from_what_it_gave(draw):
    fit, (useful, idle, gains) = draw.uniform(0, 10, 3000), draw.normal(size=(3, 3000))
    true = ContextEffect(
        0.5, 1, 0.7, 0.4, weights.NO_RISE_BELOW, weights.FULL_RISE_ABOVE, 0.1, 0.3, 1.5, 0.8
    )
    given = true(fit, 0.8 * useful, gains)
    pull, found = weights.fit_effect(fit, gains, {"useful": useful, "idle": idle}, given, ridge=0)
    assert astuple(pull) == approx(astuple(true), abs=0.01)
    assert found == approx({"useful": 0.8, "idle": 0}, abs=0.01)


def test_a_curves_interval_holds_four_fifths_of_new_ratings(draw):
    fit = draw.uniform(0, 10, (2, 4000))
    ratings = 2.5 + 0.3 * fit + draw.uniform(-1, 1, fit.shape) * (0.3 + fit / 10)
    middle, low, high = weights.fit_curve(fit[0], ratings[0], np.ones(4000))(fit[1])
    assert middle == approx(2.5 + 0.3 * fit[1], abs=0.15)
    for half in (fit[1] < 5, fit[1] >= 5):
        assert ((low <= ratings[1]) & (ratings[1] <= high))[half].mean() == approx(0.8, abs=0.04)


def model_rated():
    files = "ratings", "events", "contrasts", "unrelated"
    return [one for file in files for one in examples.ratings(f"{file}.txt")]


def test_the_model_written_files_are_well_formed():
    rated = model_rated()
    assert {item.role for item, _ in rated} == set(ROLES)
    assert all(1 <= rating <= 7 for _, rating in rated)
    assert all(word[:-2].replace("_", "").replace("-", "").isalpha() for word in examples.words())


def test_pruning_keeps_the_counts_of_nouns_in_roles(monkeypatch):
    monkeypatch.setattr(counts, "LEAST_PER_LINK", 1)
    kept = [("cut-v", "ARG1", "bread-n", 3), ("sew-v", "ARG2:with", "needle-n", 2)]
    dropped = [
        ("cut-v", "ARG1", "idea-n", 1),
        ("cut-v", "R-ARG1", "it-n", 9),
        ("cut-v", "ARG1", "go-v", 9),
        ("cut-v", "in", "y-n", 9),
    ]
    columns = list(zip(*kept, *dropped, strict=True))
    found, weights = counts.prune(pa.table(columns, ["governor", "link", "filler", "count"]))
    assert [tuple(row.values()) for row in found.to_pylist()] == kept
    lmi = [3 * np.log(25 / 9), 2 * np.log(25 / 4)]
    assert sorted(weights["weight"].to_pylist()) == approx(sorted(lmi * 2), rel=0.004)


def test_what_frequency_explains_earns_no_weight(draw):
    frequency, fit, noise = draw.normal(size=(3, 2000))
    questions = [Question(Slot("cut-v", (), "agent"), "")] * 2000
    rated = Rated(questions, 5 + 2 * fit + 3 * frequency, frequency)
    weights = rated.regress({"fit": fit, "proxy": frequency + noise})
    assert weights == approx({"constant": 5 + 3 * frequency.mean(), "fit": 2, "proxy": 0}, abs=1e-9)
    assert abs(rated.partial_rho(frequency + noise, "agent")) < 0.1
    assert rated.partial_rho(fit, "agent") > 0.9


def test_held_out_triples_are_new_and_their_rivals_are_in_neither_text(source, tmp_path):
    ours, theirs = random_counts(), random_counts(1)
    true, rivals = held_out_pairs(
        CorpusCounts(source.tensor),
        CorpusCounts(load(store(tmp_path / "b", theirs)).tensor),
        "agent",
    )
    assert len(true) > 5
    for (slot, noun), (same, rival) in zip(true, rivals, strict=True):
        assert slot == same
        assert theirs[slot.verb, "ARG0", noun] and not ours[slot.verb, "ARG0", noun]
        assert not (ours + theirs)[slot.verb, "ARG0", rival]
    assert accuracy(np.array([2, 2, 1, np.nan, 1, 1, 1, 0])) == 0.75


def test_no_model_rated_item_has_the_verb_and_noun_of_a_reported_one(shared, monkeypatch):
    monkeypatch.setenv("SDDM_RATINGS_DIR", str(shared / "data"))
    reported, rated = reported_pairs(), model_rated()
    assert len(reported) > 2000
    assert not reported & {(item.verb, item.noun) for item, _ in rated}


@pytest.mark.parametrize("tells", [0, 1])
def test_a_noun_alone_is_weighed_by_the_answers_that_tell_and_not_by_its_prior(draw, tells):
    english, verb, lift, prior, noise = draw.normal(size=(5, 4000))
    items = [Event(f"verb{n}", "patient", "apple") for n in range(len(noise))]
    values = english + verb + tells * lift + 0.1 * noise
    rated = Development(items, values, np.array(["sp10k-objects"] * len(items)))
    features = {"english": english, "verb": verb, "noun": prior + lift, "prior": prior}
    found = {"noun": 0, "prior": 0} | calibration.weights_alone(features, rated)
    assert [found[name] for name in features] == approx([1, 1, tells, -tells], abs=0.2)
