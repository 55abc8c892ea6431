"""The default model of a corpus, alone and joined to `english`."""

import json
import math
import shutil
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import sddm
from sddm.core.events import Event
from sddm.models.language.scorer import Answers
from sddm.models.load import load
from sddm.models.tensor import embedding
from sddm.models.tensor.counts import CorpusCounts
from sddm.run import base_model, default_scorer
from sddm.weigh import Marginals, nearby
from tests.scoring.small_corpus import build, counted
from tests.store.kitchen import refusal, run


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build(tmp_path_factory.mktemp("own") / "model")


@pytest.fixture(scope="module")
def based(tmp_path_factory):
    return build(tmp_path_factory.mktemp("joined") / "model", base="english")


@pytest.fixture(scope="module")
def joined(based):
    return sddm.load(based)


@pytest.fixture(scope="module")
def english():
    return sddm.load("english")


def test_instruments_and_locations_are_known_by_their_prepositions(folder):
    model = sddm.load(folder)
    found = model.fillers("stir", "instrument", 50)
    seen = {noun: count for (noun, _), count in zip(found, found.counts, strict=True) if count}
    assert seen == {"spoon-n": 6, "spatula-n": 3} and {*dict(found[:2])} == {*seen}
    found = model.fillers("put", "location", 1)
    assert (found[0][0], found.counts) == ("oven-n", [5])
    roles = {role.role: {one.word for one in role.words} for role in model.sketch("stir").roles}
    assert roles["instrument"] == {*seen} and "mixture-n" in set().union(*roles.values())


def test_fillers_and_fit_agree(folder):
    model = sddm.load(folder)
    for noun, fit in model.fillers("repair", "patient", 5):
        assert model.fit("repair", "patient", noun).value == approx(fit)
    assert model.fillers("repair", "patient", by="lmi").by == "lmi"


@pytest.mark.parametrize("scorer", ["best", "ecu", "ecu-product"])
def test_mechanics_check_engines_and_editors_articles(folder, scorer):
    def fit(noun, agent):
        given = {"agent": agent}
        return sddm.load(folder).fit("check", "patient", noun, given=given, scorer=scorer).value

    assert fit("engine", "mechanic") > max(fit("article", "mechanic"), fit("engine", "editor"))
    assert fit("article", "editor") > max(fit("engine", "editor"), fit("article", "mechanic"))


def test_a_fit_is_the_sum_that_the_docs_give(folder):
    scorer = load(folder).scorer
    slot = scorer.tensor.links.slot("check-v", "patient")
    nouns, verbs = scorer.noun_vectors / 127, scorer.verb_vectors.astype(float) / 127
    verb, number = verbs[scorer.corpus.verbs.index("check-v")], scorer.corpus.noun_number

    def damped(verb, link):
        rows = [r for r in scorer.tensor.store.counts([verb]).to_pylist() if r["link"] == link]
        return sum(np.eye(len(nouns))[number[r["filler"]]] * math.log1p(r["count"]) for r in rows)

    others = sorted(zip(-verbs @ verb, scorer.corpus.verbs, strict=True))
    lenders = [name for minus, name in others if minus < 0 and name != "check-v"][:10]
    shares, rivals = (
        damped("check-v", link) + sum(2 * damped(v, link) / damped(v, link).sum() for v in lenders)
        for link in ("ARG1", "ARG0")
    )
    anywhere = np.array([scorer.corpus.frequency[noun] for noun in number]) ** 0.75
    engine = nouns[number["engine-n"]]
    near, half = np.exp(8 * nouns @ engine / 2), len(engine) // 2
    ratio = shares @ near / (anywhere @ near / anywhere.sum())
    own, rival = (one @ nouns[:, :half] for one in (shares, rivals))
    features = {
        "dense": engine[:half] @ own / np.linalg.norm(own),
        "rival": engine[:half] @ rival / np.linalg.norm(rival),
        "constant": 1,
        "count": math.log(13),
        "smoothed": math.log((ratio + 1) / (shares.sum() + 1)),
        "nearby": scorer.evidence.nearby.tally("check-v").at(np.array([number["engine-n"]]))[0],
        "topic": verb[half:] @ engine[half:],
    }
    fit = sum(scorer.weights["participants"][name] * value for name, value in features.items())
    assert scorer.table([slot], ["engine-n"]).item() == approx(fit)


def test_only_the_heaviest_fillers_are_compared_with_a_noun(folder):
    scorer = load(folder).scorer
    slot, nouns = scorer.tensor.links.slot("pour-v", "patient"), ["wine-n", "flumpet-n"]
    scorer.smoothing["most_fillers"] = 1
    numbers = scorer.corpus.numbers(nouns)
    by_roles, _ = np.hsplit(scorer.noun_vectors[numbers] / 127, 2)
    with_wine = by_roles @ by_roles[0] / np.linalg.norm(by_roles[0])
    assert scorer.alone([slot], numbers)["dense"][0] == approx(with_wine)


def test_what_a_verb_acts_on_is_not_its_instrument(folder):
    scorer = load(folder).scorer
    slot, nouns = scorer.tensor.links.slot("stir-v", "instrument"), ["flour-n", "spoon-n"]
    found = scorer.alone([slot], scorer.corpus.numbers(nouns))
    uses = dict(zip(scorer.corpus.nouns, scorer.uses(slot).tolist(), strict=True))
    tools = {"wine-n": 25, "pen-n": 10, "spoon-n": 6, "wrench-n": 6, "spatula-n": 3}
    assert {noun: count for noun, count in uses.items() if count} == tools
    by_chance = 30 * sum(tools.values()) / sum(scorer.corpus.frequency[noun] for noun in uses)
    assert found["patient"][0] == approx([math.log(31), 0])
    assert found["role"][0] == approx([-math.log1p(by_chance), 0])
    flour, pen = scorer.table([slot], ["flour-n", "pen-n"])[0]
    assert flour < pen


@pytest.mark.parametrize("which", ["own", "joined"])
def test_a_row_does_not_depend_on_the_others(folder, based, which):
    location = folder if which == "own" else based
    events = [
        Event(verb, role, noun, given=given)
        for verb in ("check", "stir", "taste")
        for role in ("patient", "instrument")
        for noun in ("engine", "spoon", "flumpet", "soup")
        for given in ((), (("agent", "mechanic"),))
    ]
    model = load(location)
    together = model.fits(events, percentiles=True)
    assert sum(fit.value is not None for fit in together) >= 40
    for event, fit in list(zip(events, together, strict=True))[::5]:
        (alone,) = model.fits([event], percentiles=True)
        assert (alone.value, alone.percentile) == approx((fit.value, fit.percentile), abs=1e-9)


def test_ratings_estimates_and_explanations(folder):
    model = sddm.load(folder)
    good, bad = (model.fit("repair", "patient", noun) for noun in ("engine", "soup"))
    assert 1 <= bad.predicted_rating < good.predicted_rating <= 7
    assert good.predicted_low < good.predicted_rating < good.predicted_high
    assert good.note is None
    assert "an estimate from verbs like it" in model.fit("check", "instrument", "pen").note
    assert "has no fillers" in model.fit("check", "ARG4", "pen").reason
    question = "explain", folder, "check", "patient", "engine", "--given", "agent=editor", "--json"
    told = json.loads(run(*question).stdout)
    assert sum(term["adds"] for term in told["terms"]) == approx(told["fit"])
    assert "pretrained" not in run("cite", folder).stdout


def test_the_vectors_hold_a_bounded_part_of_any_corpus(folder, tmp_path, monkeypatch):
    corpus = load(folder).tensor.shared(CorpusCounts)
    words = [*corpus.nouns, *corpus.verbs]
    whole = embedding.strongest_contexts(corpus, "", words).toarray()
    other = load(build(tmp_path / "model", buckets=5)).tensor.shared(CorpusCounts)
    assert (embedding.embed(other) == embedding.embed(corpus)).all()
    monkeypatch.setattr(embedding, "MOST_WEIGHTS", 2 * len(words))
    bounded = embedding.strongest_contexts(corpus, "", words).toarray()
    assert (whole > 0).sum(axis=1).max() > 2 == (bounded > 0).sum(axis=1).max()
    assert (np.sort(bounded)[:, -2:] == np.sort(whole)[:, -2:]).all()
    monkeypatch.setattr(embedding, "MOST_CONTEXTS", 7)
    assert embedding.strongest_contexts(corpus, "", words).shape[1] == 7


def test_a_word_keeps_its_strongest_nearby_words(monkeypatch):
    table = nearby.observe_nearby(counted().nearby, counted().frequencies["word"].combine_chunks())
    marginals = Marginals.of(table, ("word",))
    rows = [r for r in nearby.weigh_nearby(table, marginals).to_pylist() if r["word"] == "cook-n"]
    monkeypatch.setattr(nearby, "MOST_NEARBY", 3)
    kept = [r for r in nearby.weigh_nearby(table, marginals).to_pylist() if r["word"] == "cook-n"]
    assert len(rows) > 3 and kept == sorted(rows, key=lambda row: -row["weight"])[:3]


def test_a_sample_gives_nearly_the_usual_nearness(monkeypatch):
    draw = np.random.default_rng(0)
    vectors, counts = draw.normal(0, 11, (600, 256)).astype(np.int8), 1 + 5000 // np.arange(1, 601)
    exact = default_scorer.usual_nearness(vectors, counts, 8)
    monkeypatch.setattr(default_scorer, "_DRAWS", 300)
    assert default_scorer.usual_nearness(vectors, counts, 8) == approx(exact, rel=0.1)


def test_a_larger_corpus_needs_more_for_the_same_fit():
    tiny, small, large, vast = map(default_scorer.settings_for, (10**3, 10**6, 10**8, 2 * 10**9))
    assert tiny == small
    for less, more in ((small, large), (large, vast)):
        assert more["effect"]["neutral"] > less["effect"]["neutral"]
        for kind in ("participants", "circumstances"):
            assert more["weights"][kind]["constant"] < less["weights"][kind]["constant"]


def test_a_model_keeps_its_own_settings_and_refuses_later_ones(folder, tmp_path):
    model = shutil.copytree(folder, tmp_path / "model")
    file = model / "_combined/_settings.json"
    settings = json.loads(file.read_text())
    settings["weights"]["participants"]["constant"] += 1
    file.write_text(json.dumps(settings))
    here, there = (sddm.load(m).fit("check", "patient", "engine").value for m in (folder, model))
    assert there == approx(here + 1)
    file.write_text(json.dumps(settings | {"version": 2}))
    assert "upgrade sddm" in refusal("fit", model, "check", "patient", "engine")


def test_where_the_corpus_says_nothing_the_base_stands(based, joined, english):
    for verb, role, noun, given in [
        ("arrest", "agent", "policeman", {"patient": "thief"}),
        ("check", "patient", "passport", None),
        ("arrest", "patient", "dogwalker", None),
    ]:
        ours, theirs = (m.fit(verb, role, noun, given=given) for m in (joined, english))
        for name in ("value", "predicted_rating", "zipf", "note"):
            assert getattr(ours, name) == getattr(theirs, name)
    sentence = "The policeman arrested the thief."
    ours, theirs = (
        json.loads(run("read", name, sentence, "--json").stdout)[0] for name in (based, "english")
    )
    assert ours["fit"] == theirs["fit"] and ours.keys() == theirs.keys()
    assert joined.neighbours("policeman") == english.neighbours("policeman")
    assert joined.verbs("thief", "patient", 3) == english.verbs("thief", "patient", 3)


def test_where_the_corpus_has_enough_it_takes_over(joined, english):
    def gap(model):
        pan, wine = (model.fit("deglaze", "patient", noun).value for noun in ("pan", "wine"))
        return pan - wine

    assert gap(joined) > max(gap(english), 0) + 1
    told = joined.explain("deglaze", "patient", "pan")
    terms = {term.name: term.adds for term in told.terms}
    assert terms["yours"] > 0 and sum(terms.values()) == approx(told.fit.value)


def test_a_corpus_weighs_little_where_it_is_like_the_bases_own(folder):
    own, base = (load(name).tensor for name in (folder, "english"))
    assert not base_model.excess(base, base).any()
    excess = dict(zip(own.shared(CorpusCounts).verbs, base_model.excess(own, base), strict=True))
    assert 1 == excess["deglaze-v"] >= excess["put-v"] > 0.9


def test_the_weight_goes_by_the_excess(based, english):
    def move(excess):
        model = load(based)
        model.scorer.update.excess["taste-v"] = excess
        (fit,) = model.fits([Event("taste", "patient", "wine")])  # which was only poured
        return fit.value - english.fit("taste", "patient", "wine").value

    assert move(1) < 3 * move(0) < 0


@pytest.mark.parametrize(
    ("role", "noun", "share"), [("instrument", "spatula", 0.5), ("patient", "sauce", 1)]
)
def test_a_corpus_moves_an_instrument_half_as_far(based, english, role, noun, share):
    def move(**changes):
        model = load(based)
        update = model.scorer.update
        update.trust = replace(update.trust, floor=-999, ceiling=999, **changes)
        (fit,) = model.fits([Event("stir", role, noun)])
        return fit.value - english.fit("stir", role, noun).value

    assert move() and move() == approx(share * move(instrument_share=1), rel=0.001)


def test_the_corpuss_words_join_the_bases(joined, english):
    assert english.fit("taste", "patient", "flumpet").value is None
    fit = joined.fit("taste", "patient", "flumpets", given={"agent": "cook"})
    assert fit.noun == "flumpet-n" and "its fit starts from" in fit.note
    assert fit.value > joined.fit("arrest", "patient", "flumpet").value
    assert "flumpet-n" in dict(joined.fillers("taste", "patient", 100))


def test_a_joined_model_names_its_base_and_never_reads_the_packaged_one(based, joined, monkeypatch):
    before = joined.fit("check", "patient", "passport")
    monkeypatch.setattr("sddm.store.folder._PACKAGED", {})
    assert sddm.load(based).fit("check", "patient", "passport") == before
    assert load(based).title.endswith(" of english)")
    assert 'of the model "english"' in run("cite", based).stdout


def test_the_large_scorer_starts_from_the_joined_fit(based):
    def fit(noun):
        model = load(based).using("large")
        model.tensor.shared(Answers).ask = lambda asks: dict.fromkeys(asks, -5.0)
        return model.fits([Event("deglaze", "patient", noun)])[0]

    pan, wine = (fit(noun) for noun in ("pan", "wine"))
    assert pan.value > wine.value + 1 and pan.predicted_rating > wine.predicted_rating
