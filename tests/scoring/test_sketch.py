"""A word's sketch, on tensors small enough to work by hand."""

import json
import math

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sddm
from sddm.scoring.sketch import log_likelihood
from sddm.store.layout import bucket_name, split_into_buckets
from sddm.store.manifest import Manifest
from tests.store.kitchen import KITCHEN, refusal, run, store


def listed(sketch):
    return {r.role: [(one.word, one.count, one.weight) for one in r.words] for r in sketch.roles}


def sized(folder, triples, tokens, **more):
    store(folder, triples)
    manifest = json.loads((folder / "_manifest.json").read_text())
    manifest |= {"tallies": {"tokens": tokens}, **more}
    (folder / "_manifest.json").write_text(json.dumps(manifest))
    return folder


def test_a_verbs_roles_come_commonest_first_with_their_top_fillers():
    sketch = sddm.load(KITCHEN).sketch("cut", 1)
    assert listed(sketch) == {
        "instrument": [("saw-n", 6, 6)],
        "patient": [("bread-n", 6, 6)],
        "agent": [("neighbour-n", 4, 4)],
    }
    assert [(r.role, r.count) for r in sketch.roles] == [
        ("instrument", 9),
        ("patient", 7),
        ("agent", 4),
    ]


def test_a_nouns_verbs_by_role_and_its_neighbours():
    model = sddm.load(KITCHEN)
    sketch = model.sketch("knives")
    assert listed(sketch) == {"patient": [("sharpen-v", 4, 4)], "instrument": [("cut-v", 3, 3)]}
    assert sketch.neighbours == [("saw-n", pytest.approx(3 * 6 / 5 / 10))]
    assert sketch.word == "knife-n" and "read as knife-n" in sketch.notes
    assert list(listed(model.sketch("knife", min_count=4))) == ["patient"]


def test_a_word_of_both_classes_says_which_was_taken(tmp_path):
    triples = [("cook-n", "ARG0", "eat-v", 2), *((n, "ARG1", "cook-v", 2) for n in ("a-n", "b-n"))]
    model = sddm.load(store(tmp_path / "m", triples))
    assert model.sketch("Cook").notes == ["this is cook-v; there is also cook-n"]
    assert (model.sketch("cook-n").word, model.sketch("cook-n").notes) == ("cook-n", [])
    for word in ("zzz", "cook-j"):
        assert "no verb or noun" in refusal("sketch", tmp_path / "m", word)


def test_a_compound_is_not_taken_for_a_verb_in_it(tmp_path):
    triples = [(noun, "ARG1", "ice-v", 2) for noun in ("ice_cream-n", "cake-n")]
    assert sddm.load(store(tmp_path / "m", triples)).sketch("ice cream").word == "ice_cream-n"


def test_a_roles_links_are_taken_together(tmp_path):
    triples = [("ax-n", "ARG3", "cut-v", 3), ("ax-n", "ARG3:with", "cut-v", 4)]
    triples += [("saw-n", "ARGM-MNR:with", "cut-v", 2)]
    assert listed(sddm.load(store(tmp_path / "m", triples)).sketch("cut")) == {
        "instrument": [("ax-n", 7, 5), ("saw-n", 2, 2)],
        "ARGM-MNR": [("saw-n", 2, 2)],
    }


def test_keyness_allows_for_the_corporas_sizes(tmp_path):
    def patients(**counts):
        return [(f"{noun}-n", "ARG1", "stir-v", count) for noun, count in counts.items()]

    small = sized(tmp_path / "small", patients(soup=20, tea=10, heart=1, pot=1), 1000)
    large = sized(tmp_path / "large", patients(soup=20, tea=100, heart=90, crowd=60), 10_000)
    ((_, *totals, words),) = (
        vars(role).values() for role in sddm.load(small).sketch("stir", against=large).roles
    )
    assert totals == [32, 270]
    # Tea has one rate in both. Soup has one count in both, at ten times the rate.
    assert [(w.word, w.count, w.other_count, w.in_both) for w in words] == [
        ("soup-n", 20, 20, True),
        ("crowd-n", 0, 60, False),
        ("heart-n", 1, 90, True),
    ]
    soup = 2 * 20 * (math.log(11 / 2) + math.log(11 / 20))
    assert [w.keyness for w in words[:2]] == pytest.approx([soup, -120 * math.log(1.1)])
    assert log_likelihood(10, 1000, 100, 10_000) == pytest.approx(0)
    shown = run("sketch", small, "stir", "--against", large, "--min-count", 61)
    assert "heart-n" in shown.stdout and "soup-n" not in shown.stdout
    assert sddm.load(small).sketch("stir", against=sddm.load(small)).roles == []
    assert sddm.load(small).sketch("crowd", against=large).roles[0].words[0].word == "stir-v"


@pytest.mark.parametrize(("links", "seen"), [("roles", 40), ("typedm", 2)])
def test_a_word_outside_one_vocabulary_has_its_corpuss_count(tmp_path, links, seen):
    both = [("soup-n", "ARG1", "stir-v", 9), ("tea-n", "ARG1", "stir-v", 9)]
    ours = [*both, ("broth-n", "ARG1", "stir-v", 40), ("roux-n", "ARG1", "stir-v", 30)]
    ours = sized(tmp_path / "ours", ours, 1000)
    theirs = tmp_path / "work/models/theirs"
    sized(theirs, both, 1000, made_from={"counts": "counts/c", "links": links})
    counts = tmp_path / "work/counts/c"
    (counts / "triples").mkdir(parents=True)
    (counts / "_manifest.json").write_bytes(Manifest("count", {}, {}, {"buckets": 3}).to_bytes())
    broth = [("broth-n", "ARG1", "stir-v", 25), ("broth-n", "ARG1", "stir-v", 15)]
    rows = [*both, *broth, ("broth-n", "ARG1", "sip-v", 7), ("ire-n", "ARG1", "stir-v", 50)]
    triples = pa.table([*zip(*rows, strict=True)], ["filler", "link", "governor", "count"])
    for bucket, own in enumerate(split_into_buckets(triples, triples["filler"], 3)):
        pq.write_table(own, counts / bucket_name(bucket, "triples"))

    def key(model, word, other):
        roles = sddm.load(model).sketch(word, against=other).roles
        return {w.word: (w.count, w.other_count, w.in_both) for r in roles for w in r.words}

    differs = seen != 40
    expected = {"roux-n": (30, 0, True)} | ({"broth-n": (40, seen, True)} if differs else {})
    assert key(ours, "stir", theirs) == expected
    assert key(theirs, "broth", ours) == ({"stir-v": (seen, 40, True)} if differs else {})
    moved = theirs.rename(tmp_path / "moved")
    assert key(ours, "stir", moved)["broth-n"] == (40, 0, False)
    assert "taken as unseen" in run("sketch", ours, "stir", "--against", moved).stderr


def test_an_imported_model_has_weights_alone(tmp_path):
    run("export", KITCHEN, tmp_path / "t.txt")
    run("import", tmp_path / "t.txt", tmp_path / "m")
    found = json.loads(run("sketch", tmp_path / "m", "saw", "--json").stdout)
    assert {r["role"]: r["words"][0]["weight"] for r in found["roles"]} == {
        "instrument": 6,
        "patient": 8,
    }
    assert "--min-count needs" in refusal("sketch", tmp_path / "m", "saw", "--min-count", 2)
    assert "--against needs" in refusal("sketch", KITCHEN, "saw", "--against", tmp_path / "m")


def test_a_corpuss_word_cannot_command_the_terminal(tmp_path):
    model = store(tmp_path / "m", [("\x1b]0;a\x07-n", "ARG1", "cut-v", 3)])
    assert "\\x1b]0;a\\x07-n" in run("sketch", model, "cut").stdout


def test_word_vectors_are_exported_as_word2vec_writes_them(tmp_path):
    triples = [(n, "ARG1", v, 5) for n, v in [("a b-n", "eat-v"), ("pie-n", "eat-v")]]
    triples += [("car-n", "ARG1", "park-v", 5), ("van-n", "ARG0", "stop-v", 5)]
    model = store(tmp_path / "m", triples)
    head, *lines = run("export", model, "-", "--format", "word2vec").stdout.splitlines()
    vectors = {w: np.array(rest, float) for w, *rest in (line.split(" ") for line in lines)}
    assert head == f"7 {len(vectors['pie-n'])}" and len(vectors) == 7
    assert vectors["a%20b-n"] @ vectors["pie-n"] == pytest.approx(1, abs=1e-4)
    assert vectors["car-n"] @ vectors["pie-n"] < 0
