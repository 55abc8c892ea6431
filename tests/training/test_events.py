from scripts.train.labeller.events import Writer
from scripts.train.labeller.examples import Example
from scripts.train.labeller.rated import Rated
from scripts.train.labeller.rewriting import Rewriter, varied

ROW = {"verb": "wash", "agent": "maid", "patient": "tea towel", "rating": "7", "sentence": "x"}
PEELED = Example(
    ["She", "peeled", "the", "onions", "that", "were", "bought", "."],
    {1: [("ARG0", 0, 1), ("ARG1", 2, 7)], 6: [("ARG1", 2, 4), ("R-ARG1", 4, 5)]},
    tags=["PRP", "VBD", "DT", "NNS", "WDT", "VBD", "VBN", "."],
    heads=[2, 0, 4, 2, 7, 7, 4, 2],
    labels=["nsubj", "root", "det", "obj", "nsubj:pass", "aux:pass", "acl:relcl", "punct"],
)


def made_up(count, rows=()):
    return Writer(1, Rated(rows), {"plain": ["envy"], "addressing": ["whisper"]}).sentences(count)


def spans(e):
    return {
        e.forms[at]: {role: " ".join(e.forms[start:end]) for role, start, end in own}
        for at, own in e.frames.items()
    }


def test_a_rated_event_is_recognised_in_any_form():
    rated = Rated([ROW])
    assert rated.told_in(["Towels", "were", "washed", "by", "maids"])
    assert not rated.told_in(["The", "maid", "washed", "up"])
    assert not rated.told_in(["The", "maid", "folded", "a", "towel"])


def test_no_made_up_sentence_joins_a_rated_verb_and_noun():
    def with_both(rows):
        sentences = (" ".join(e.forms).lower() for e in made_up(1000, rows))
        return [s for s in sentences if " envied " in s and " with " in s and " the " in s]

    (first, *_) = with_both([])
    assert first not in with_both([{"sentence": first}])


def test_made_up_and_rewritten_sentences_have_a_tree_and_spans_that_do_not_overlap():
    rewriter = Rewriter(1, {})
    for e in (version for one in made_up(1000) for version in (one, *rewriter.versions(one))):
        assert e.heads.count(0) == 1 and max(e.heads) <= len(e.forms) == len(e.tags)
        for predicate, own in e.frames.items():
            covered = [predicate, *(at for _, start, end in own for at in range(start, end))]
            assert len(set(covered)) == len(covered)
            assert e.tags[predicate].startswith("VB")


def test_an_order_loses_its_agent_and_a_reduced_relative_its_pronoun():
    rewriter = Rewriter(1, {"VBD ed": (2, "")})
    order, reduced = rewriter.order(PEELED), rewriter.reduced(PEELED)
    assert spans(order)["Peel"] == {"ARG1": "onions that were bought"}
    assert (order.tags[0], order.heads) == ("VB", [0, 1, 5, 5, 2, 1])
    assert spans(reduced)["bought"] == {"ARG1": "the onions"}
    assert (reduced.labels[4], reduced.heads) == ("acl", [2, 0, 4, 2, 4, 2])


def test_a_varied_sentence_keeps_its_function_words():
    other = Example(["leeks"] * 9, {}, tags=["NNS"] * 9)
    sentences = {" ".join(varied([PEELED, other], seed)[0]) for seed in range(40)}
    assert "She peeled the leeks that were bought ." in sentences
    assert all(s.startswith("She ") and " the " in s and " that " in s for s in sentences)


def test_a_grafted_phrase_moves_what_follows_it():
    host = Example(
        ["We", "washed", "it", "today"],
        {1: [("ARG0", 0, 1), ("V", 1, 2), ("ARG1", 2, 3), ("ARGM-ADV", 3, 4)]},
        tags=["PRP", "VBD", "PRP", "NN"],
        heads=[2, 0, 2, 2],
        labels=["nsubj", "root", "obj", "obl:tmod"],
    )
    (grafted,) = Writer(1, Rated([]), {}).grafted(host)
    last = len(grafted.forms) - 1
    *_, moved, added = grafted.frames[1]
    assert (moved, added[1:]) == (("ARGM-ADV", last, last + 1), (3, last))
    assert grafted.heads[last - 1 :] == [2, 2]
