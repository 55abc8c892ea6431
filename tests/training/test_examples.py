import io
import tarfile
from dataclasses import replace

import pytest

from scripts.train.labeller.accuracy import measure
from scripts.train.labeller.examples import Example, HeldOut, read_frame_examples, read_treebank
from sddm.core.errors import SddmError
from sddm.label.builtin import Annotator

DEER = """\
1 The the DET DT _ 2 det _ _ _ (ARG1* *
2 deer deer NOUN NN _ 4 nsubj:pass _ _ _ *) *
3 was be AUX VBD _ 4 aux:pass _ _ _ * *
4 shot shoot VERB VBN _ 0 root _ _ shoot.02 (V*) *
5 by by ADP IN _ 7 case _ _ _ (ARG0* *
6 the the DET DT _ 7 det _ _ _ * *
7 hunter hunter NOUN NN _ 4 obl:agent _ _ hunt.01 *) (V*)
8 . . PUNCT . _ 4 punct _ _ _ * *
""".replace(" ", "\t")


@pytest.fixture
def treebank(tmp_path):
    path = tmp_path / "deer.conllu"
    path.write_text(DEER)
    return path


def test_only_verbs_are_predicates(treebank):
    (example,) = read_treebank(treebank)
    assert example.frames == {3: [("ARG1", 0, 2), ("V", 3, 4), ("ARG0", 4, 7)]}
    assert example.auxiliaries == {2}


def test_a_broken_treebank_is_refused(treebank):
    treebank.write_text(DEER + "\n" + DEER.replace("*)\t(V*)", "*\t(V*)"))
    with pytest.raises(SddmError, match="line 10: broken role columns"):
        read_treebank(treebank)


def test_span_figures_by_hand(treebank):
    (example,) = read_treebank(treebank)
    # The labeller gives ARG1 0-2 and ARG0 4-7: one of its two is among these three.
    gold = replace(example, frames={3: [("ARG1", 0, 2), ("ARG0", 5, 7), ("ARG2", 7, 8)]})
    figures = measure(Annotator(), [gold])
    assert [figures[f"span {name}"] for name in ("precision", "recall", "F1")] == pytest.approx(
        [50, 100 / 3, 40]
    )
    assert (figures["ARG0 F1"], figures["ARG1 F1"]) == (0, 100)
    assert figures["head is the gold span's head"] == 100


def test_frame_examples_with_unsound_offsets_or_of_nouns_are_left_out(tmp_path):
    def example(name, text, end):
        arguments = f'<rel relloc="1 2"/><arg type="ARG0" start="0" end="{end}"/>'
        return f'<example name="{name}"><text>{text}</text>{arguments}</example>'

    cases = [
        ("a-v:", "He gave up -RRB-", 0),
        ("b-n:", "His give up", 0),
        ("c", "I gave up", "?"),
        ("d", "We gave up", 1),
    ]
    content = f"<frameset>{''.join(example(*case) for case in cases)}</frameset>".encode()
    with tarfile.open(tmp_path / "frames.tar", "w") as tar:
        member = tarfile.TarInfo("give.xml")
        member.size = len(content)
        tar.addfile(member, io.BytesIO(content))
    expected = Example(["He", "gave", "up", ")"], {1: [("ARG0", 0, 1), ("V", 1, 3)]})
    assert read_frame_examples(tmp_path / "frames.tar") == [expected]


def test_held_out_text_is_found_whatever_its_case_and_punctuation():
    def examples(*texts):
        return [Example(text.split(), {}) for text in texts]

    held_out = examples("We had a very good time there , thanks .", "Great food !")
    kept = examples("We had a very bad time there", "Great food here")
    dropped = examples("Yes , we had a very good time too", "great food")
    seen = HeldOut(e.forms for e in held_out)
    assert [e for e in kept + dropped if not seen.has(e.forms)] == kept
