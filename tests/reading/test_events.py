"""The reader on trees and frames that are written out, so that no labeller plays a part."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sddm.count import count_shard
from tests.count.trees import sentence, shard

# A sentence, its frames, its triples, and its tree in the styles of UD, Stanford and PukWaC.
# The frames are as sparse as SENNA's may be.
CASES = {
    "conjuncts": (
        "Season/VB with/IN salt/NN ,/, pepper/NN and/CC cumin/NN",
        [(0, {"ARG2": (1, 7)})],
        "cumin ARG2 season, pepper ARG2 season, salt ARG2 season",
        ("0 3 1 5 3 7 3", "root case obl punct conj cc conj"),
        ("0 1 2 3 3 5 5", "root prep pobj punct conj cc conj"),
        ("0 1 2 3 3 5 6", "ROOT ADV PMOD P COORD COORD CONJ"),
    ),
    "shared": (
        "cooks/NNS have/VBP washed/VBN and/CC dried/VBN lettuce/NN",
        [(2, {"ARG0": (0, 1), "ARG1": (5, 6)}), (4, {"V": (4, 5)})],
        "cook ARG0 dry, cook ARG0 wash, lettuce ARG1 dry, lettuce ARG1 wash",
        ("3 3 0 5 3 3", "nsubj aux root cc conj obj"),
        ("3 3 0 3 3 5", "nsubj aux root cc conj dobj"),
        ("2 0 2 3 3 3", "SBJ ROOT VC CC COORD OBJ"),
    ),
    "controlled by the subject": (
        "chefs/NNS will/MD try/VB to/TO peel/VB potatoes/NNS",
        [(2, {"ARG0": (0, 1), "ARG1": (3, 6)}), (4, {"ARG1": (5, 6)})],
        "chef ARG0 peel, chef ARG0 try, potato ARG1 peel",
        ("3 3 0 5 3 5", "nsubj aux root mark xcomp obj"),
        ("3 3 0 5 3 5", "nsubj aux root aux xcomp dobj"),
        ("2 0 2 5 3 5", "SBJ ROOT VC VMOD OBJ OBJ"),
    ),
    "controlled by the object": (
        "chefs/NNS told/VBD boys/NNS to/TO leave/VB",
        [(1, {"ARG0": (0, 1), "ARG2": (2, 3), "ARG1": (3, 5)}), (4, {"V": (4, 5)})],
        "boy ARG0 leave, boy ARG2 tell, chef ARG0 tell",
        ("2 0 2 5 2", "nsubj root iobj mark xcomp"),
        ("2 0 2 5 2", "nsubj root dobj aux xcomp"),
        ("2 0 2 2 4", "SBJ ROOT OBJ OPRD IM"),
    ),
    "relative and passive": (
        "deer/NN which/WDT was/VBD shot/VBN by/IN hunters/NNS",
        [(3, {"R-ARG1": (1, 2), "ARG0": (4, 6)})],
        "deer ARG1 shoot, hunter ARG0 shoot",
        ("0 4 4 1 6 4", "root nsubj:pass aux:pass acl:relcl case obl:agent"),
        ("0 4 4 1 4 5", "root nsubjpass auxpass relcl agent pobj"),
        ("0 3 1 3 4 5", "ROOT SBJ NMOD VC LGS PMOD"),
    ),
    "measure and compound": (
        "Add/VB 2/CD cups/NNS of/IN ice/NN cream/NN",
        [(0, {"ARG1": (1, 6)})],
        "ice_cream ARG1 add",
        ("0 3 1 6 6 3", "root nummod obj case compound nmod"),
        ("0 3 1 3 6 4", "root num dobj prep nn pobj"),
        ("0 3 1 3 6 4", "ROOT NMOD OBJ NMOD NMOD PMOD"),
    ),
    "light verb": (
        "pilots/NNS made/VBD decisions/NNS",
        [(1, {"ARGM-PRR": (2, 3)})],
        "decision ARG1 make, pilot ARG0 make",
        ("2 0 2", "nsubj root obj"),
        ("2 0 2", "nsubj root dobj"),
        ("2 0 2", "SBJ ROOT OBJ"),
    ),
}


def counted(*sentences, links="roles", **options):
    rows = count_shard(shard(*sentences), "reader", links, **options).triples.to_pylist()
    triples = (f"{r['filler'][:-2]} {r['link']} {r['governor'][:-2]}" for r in rows)
    assert all(row["count"] == 1 for row in rows)
    return ", ".join(sorted(triples))


@pytest.mark.parametrize("style", range(3), ids=["UD", "Stanford", "PukWaC"])
@pytest.mark.parametrize("case", CASES)
def test_every_style_of_tree_gives_the_same_triples(case, style):
    text, frames, expected, *trees = CASES[case]
    assert counted(sentence(text, *trees[style], frames)) == expected


@pytest.mark.parametrize("style", range(3))
def test_each_conjunct_has_its_phrases_preposition(style):
    text, frames, expected, *trees = CASES["conjuncts"]
    found = counted(sentence(text, *trees[style], frames), links="roles+prepositions")
    assert found == expected.replace("ARG2", "ARG2:with")


def test_a_frames_roles_stand():
    frames = [(1, {"ARG1": (0, 1), "ARG0": (2, 3)})]
    one = sentence("meals/NNS please/VBP chefs/NNS", "2 0 2", "nsubj root obj", frames)
    assert counted(one) == "chef ARG0 please, meal ARG1 please"


@pytest.mark.parametrize("governor", [1, 2], ids=["on the verb", "on the object"])
@pytest.mark.parametrize(
    ("preposition", "noun", "label"),
    [("with", "poem", "ARG3"), ("in", "theory", "ARGM-LOC"), ("in", "morning", "ARGM-TMP")],
)
def test_a_phrase_after_the_object_has_a_role_though_the_frame_lacks_it(
    governor, preposition, noun, label
):
    text, frames = f"Cut/VB bread/NN {preposition}/IN the/DT {noun}/NN", [(0, {"ARG1": (1, 2)})]
    one = sentence(text, f"0 1 5 5 {governor}", "root obj case det obl", frames)
    assert counted(one) == f"bread ARG1 cut, {noun} {label} cut"


def test_a_last_particle_is_kept_though_the_next_sentence_opens_with_of():
    one = sentence("cooks/NNS gave/VBD up/RP", "2 0 2", "nsubj root dep", [(1, {"ARG0": (0, 1)})])
    other = sentence("of/IN course/NN", "2 0", "case root", [])
    assert counted(one, other, particles=True) == counted(one, particles=True)
    assert "_up" in counted(one, particles=True)


def test_conjuncts_are_no_pair_and_every_span_is_tallied():
    frames = [(1, {"ARG0": (0, 1), "ARG1": (2, 5), "ARGM-MNR": (5, 6)})]
    text = "cooks/NNS ate/VBD apples/NNS and/CC pears/NNS fast/RB"
    one = sentence(text, "2 0 2 5 3 2", "nsubj root obj cc conj advmod", frames)
    counts = count_shard(shard(one), "reader", events=True)
    pairs = {frozenset((row["given"], row["filler"])) for row in counts.pairs.to_pylist()}
    assert pairs == {frozenset(("cook-n", "apple-n")), frozenset(("cook-n", "pear-n"))}
    spans = [counts.tallies[f"spans {what}"] for what in ("read", "kept", "dropped: no head found")]
    assert spans == [3, 2, 1]


WORDS = """cook/NN cups/NNS ice/NN cream/NN he/PRP it/PRP cut/VBD cut/VBN use/VB was/VBD to/TO of/IN
    with/IN by/IN and/CC that/WDT what/WP the/DT easy/JJ off/RP -/HYPH"""
LABELS = """nsubj obj iobj obl case conj xcomp ccomp acl:relcl aux cop det compound prt nmod pobj
    prep VC SBJ PMOD COORD dep"""


def random_sentence(chance):
    size = chance.randint(1, 9)
    order, heads = chance.sample(range(size), size), [0] * size
    for number, word in enumerate(order[1:], 1):
        heads[word] = chance.choice(order[:number]) + 1
    frames = []
    for verb in chance.sample(range(size), min(size, 3)):
        edges = (sorted(chance.sample(range(size + 1), 2)) for _ in range(3))
        roles = chance.sample(["ARG0", "ARG1", "ARG2", "R-ARG0", "C-ARG1", "ARGM-MNR"], 3)
        frames.append((verb, dict(zip(roles, edges, strict=True))))
    text, labels = (" ".join(chance.choices(some.split(), k=size)) for some in (WORDS, LABELS))
    return sentence(text, heads if chance.random() < 0.9 else None, labels, frames)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.randoms(use_true_random=True))
def test_a_sentences_triples_do_not_depend_on_its_neighbours(chance):
    def counts(*sentences):
        rows = count_shard(shard(*sentences), "reader", "roles+prepositions", True).triples
        return Counter({tuple(row.values())[:3]: row["count"] for row in rows.to_pylist()})

    sentences = [random_sentence(chance) for _ in range(600)]
    assert counts(*sentences) == counts(*sentences[::2]) + counts(*sentences[:0:-2]) != counts()
