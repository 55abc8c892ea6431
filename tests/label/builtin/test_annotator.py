import io
import random
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pytest
from click.testing import CliRunner

from scripts.train.labeller.accuracy import measure
from scripts.train.labeller.examples import read_stimuli, read_treebank
from scripts.train.labeller.stimuli import measure_stimuli
from sddm.cli import main
from sddm.core.errors import SddmError
from sddm.core.tables import DEPENDENCIES, FRAMES, MAX_SENTENCE_TOKENS, SENTENCES, Shard
from sddm.ingest import read_corpus
from sddm.label.builtin import WEIGHTS, Annotator
from sddm.label.builtin.conll import as_conll

BREAD = "The bakers cut the bread in the kitchen ."
WORDS = (BREAD + " she was seen by him and tried to eat , quickly wugs ( Rome 's 42 with").split()


@pytest.fixture(scope="module")
def annotator():
    return Annotator()


def bare(*sentences):
    rows = [
        {"id": n, "forms": s.split(" ") if isinstance(s, str) else s}
        for n, s in enumerate(sentences)
    ]
    return Shard(pa.Table.from_pylist(rows, SENTENCES))


def babble(count):
    chance = random.Random(0)
    return [chance.choices(WORDS, k=chance.randint(1, 14)) for _ in range(count)]


def spans(shard):
    return [
        list(zip(f["roles"], f["starts"], f["ends"], strict=True)) for f in shard.frames.to_pylist()
    ]


def test_a_plain_sentence_gets_every_layer(annotator):
    found = annotator.label(bare(BREAD))
    (words,), (tree,) = found.sentences.to_pylist(), found.dependencies.to_pylist()
    assert words["lemmas"] == ["the", "baker", "cut", "the", "bread", "in", "the", "kitchen", "."]
    assert words["tags"][:2] + words["tags"][3:6] == ["DT", "NNS", "DT", "NN", "IN"]
    assert tree["heads"] == [2, 3, 0, 5, 3, 8, 8, 3, 3]
    assert tree["labels"][:5] == ["det", "nsubj", "root", "det", "obj"]
    assert spans(found) == [[("ARG0", 0, 2), ("V", 2, 3), ("ARG1", 3, 5), ("ARGM-LOC", 5, 8)]]


def test_a_passive_swaps_the_roles_and_its_auxiliary_is_no_predicate(annotator):
    found = annotator.label(bare("The deer was shot by the hunter ."))
    assert spans(found) == [[("ARG1", 0, 2), ("V", 3, 4), ("ARG0", 4, 7)]]
    assert found.sentences["auxiliaries"].to_pylist() == [[at == 2 for at in range(8)]]


@pytest.mark.parametrize(
    ("phrase", "role"),
    [
        ("with a rasp", "ARGM-MNR"),
        ("with her niece", "ARGM-COM"),
        ("in the foyer", "ARGM-LOC"),
        ("during the recess", "ARGM-TMP"),
    ],
)
def test_the_noun_of_a_phrase_decides_its_role(annotator, phrase, role):
    found = annotator.label(bare(f"The usher repaired the banister {phrase} ."))
    assert spans(found) == [[("ARG0", 0, 2), ("V", 2, 3), ("ARG1", 3, 5), (role, 5, 8)]]


def test_labels_do_not_depend_on_batch_or_order(annotator):
    sentences = babble(300)

    def blocks(some):
        return as_conll(annotator.label(bare(*some))).split(b"\n\n")[:-1]

    together = blocks(sentences)
    assert together == [blocks([sentence])[0] for sentence in sentences]
    assert together == blocks(sentences[::-1])[::-1]


def test_scores_are_equal_to_the_last_bit_in_any_batch(annotator, monkeypatch):
    """Labels would hide a small drift until, one sentence in thousands, it crossed a tie."""
    seen = []

    def best_arguments(roles, firsts, lasts, places, particle):
        chances = roles, firsts, lasts
        seen.extend(b"".join(row.tobytes() for row in rows) for rows in zip(*chances, strict=True))
        return np.zeros((0, 4), np.int64)

    monkeypatch.setattr("sddm.label.builtin.network.best_arguments", best_arguments)
    sentences = babble(250)
    annotator.label(bare(*sentences))
    together = sorted(seen)
    seen.clear()
    for sentence in sentences:
        annotator.label(bare(sentence))
    assert len(together) > 100
    assert together == sorted(seen)


def test_invisible_characters_neither_shift_nor_change_labels(annotator):
    clean = annotator.label(bare(BREAD))
    marked = annotator.label(
        bare(BREAD.replace("bakers", "bak\u200bers").replace("cut", "\ufeffcut"))
    )
    assert marked.frames == clean.frames
    assert marked.sentences["lemmas"] == clean.sentences["lemmas"]
    alone = annotator.label(bare("\u200b The bakers cut the bread \u200d ."))
    assert alone.frames["predicate"].to_pylist() == [3]


def test_a_sentence_with_no_verb_has_a_tree_and_no_frame(annotator):
    found = annotator.label(bare("A very old house ."))
    assert found.dependencies["heads"].to_pylist() == [[4, 3, 4, 0, 4]]
    assert len(found.frames) == 0
    assert as_conll(found).startswith(b"1\tA\ta\tDET\tDT\t_\t4\tdet\t_\t_\t_\n")


def test_an_empty_shard_stays_empty(annotator):
    assert annotator.label(Shard()) == Shard()
    assert as_conll(Shard()) == b""


def test_the_longest_sentence_is_labelled_to_its_end(annotator):
    forms = ["she", "ate", "bread", "and", "he", "drank", "milk", ";"] * (MAX_SENTENCE_TOKENS // 8)
    found = annotator.label(bare(forms))
    assert found.frames["predicate"].to_pylist() == list(range(1, len(forms), 4))
    assert found.dependencies["heads"][0].as_py().count(0) == 1


def test_a_long_sentence_is_read_in_pieces_of_bounded_length(annotator, monkeypatch):
    from sddm.label.builtin import network

    widths, decode = [], network.best_trees
    monkeypatch.setattr(network, "best_trees", lambda a: widths.append(a.shape[1]) or decode(a))
    clause = ["the", "cook", "cut", "the", "bread", ";"]
    found = annotator.label(bare(["Dogs", "bark", "."], clause * 160, ["so"] * 500))
    assert max(widths) <= network.LONGEST_PIECE
    assert [heads.count(0) for heads in found.dependencies["heads"].to_pylist()] == [1, 1, 1]
    last = found.frames.to_pylist()[160]
    assert (last["predicate"], last["starts"], last["ends"]) == (
        956,
        [954, 956, 957],
        [956, 957, 959],
    )


def test_what_the_corpus_brings_wins(annotator):
    rows = [
        {"id": 5, "forms": ["Dogs", "ate"], "tags": ["NNP", None], "lemmas": [None, "scoff"]},
        {"id": 7, "forms": ["Dogs", "ate"]},
    ]
    tree = {"id": 5, "heads": [0, 1], "labels": ["ROOT", "DEP"]}
    frames = pa.Table.from_pylist([{"id": 5, "predicate": 0, "roles": []}], FRAMES)
    shard = Shard(
        pa.Table.from_pylist(rows, SENTENCES), pa.Table.from_pylist([tree], DEPENDENCIES), frames
    )
    found = annotator.complete(shard)
    assert found.sentences["tags"].to_pylist() == [["NNP", "VBD"], ["NNS", "VBD"]]
    assert found.sentences["lemmas"].to_pylist() == [["Dogs", "scoff"], ["dog", "eat"]]
    assert found.sentences["auxiliaries"].to_pylist() == [None, [False, False]]
    assert found.dependencies.to_pylist() == [
        tree,
        {"id": 7, "heads": [2, 0], "labels": ["nsubj", "root"]},
    ]
    assert found.frames == frames
    assert annotator.complete(found) is found


def test_the_output_reads_back_as_it_was(annotator):
    found = annotator.label(bare(*babble(200)))
    (read,) = read_corpus(io.BytesIO(as_conll(found)), "out", "conll")
    assert len(read.rejects) == 0
    assert spans(read) == spans(found)
    assert read.dependencies.drop("id") == found.dependencies.drop("id")
    layers = ["forms", "tags", "auxiliaries"]
    assert read.sentences.select(layers) == found.sentences.select(layers)


def test_the_command_gives_a_row_for_every_token(tmp_path):
    forms = ["He", "cut", "\u200b", "a b", "#", "_", '"', "猫", "😀", "x\u2028y", "\xa0", "(", "*)"]
    path = tmp_path / "odd.conllu"
    path.write_text(
        "".join(f"{n}\t{f}" + "\t_" * 8 + "\n" for n, f in enumerate(forms, 1)), "utf-8"
    )
    result = CliRunner().invoke(main, ["label", str(path)])
    assert result.exit_code == 0
    assert [row.split("\t")[1] for row in result.stdout.split("\n") if "\t" in row] == forms


def test_the_command_rejects_a_sentence_past_the_limit_with_its_place():
    text = "Dogs bark.\n" + "word " * (MAX_SENTENCE_TOKENS + 1) + "\nCats purr.\n"
    result = CliRunner().invoke(main, ["label", "-", "--sentence-per-line"], input=text)
    assert result.exit_code == 1
    assert "line 2" in result.stderr
    rows = [row.split("\t")[1] for row in result.stdout.split("\n") if "\t" in row]
    assert rows == ["Dogs", "bark", ".", "Cats", "purr", "."]


def test_labelling_imports_neither_pytorch_nor_spark():
    command = [sys.executable, "-X", "importtime", "-m", "sddm", "label", "-"]
    done = subprocess.run(command, input="Dogs bark.", capture_output=True, text=True, check=True)
    assert "(ARG0*)" in done.stdout
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert imported.isdisjoint({"torch", "pyspark"})


def test_unusable_weights_are_named(tmp_path):
    path = tmp_path / "mine.zip"
    path.write_bytes(WEIGHTS.read_bytes()[:5000])
    with pytest.raises(SddmError, match=r"mine\.zip cannot be read"):
        Annotator(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("tables.json", '{"format_version": 99}')
        archive.writestr("graph.onnx", "")
    with pytest.raises(SddmError, match="format version 99; upgrade"):
        Annotator(path)


def test_the_packaged_weights_are_small_and_accurate(annotator, shared):
    assert WEIGHTS.stat().st_size <= 20_000_000
    figures = measure(annotator, read_treebank(shared / "data/propbank/ewt-dev.conllu.gz"))
    assert figures["span F1"] >= 78.6
    assert figures["tags"] >= 95
    assert figures["unlabelled heads"] >= 88


@pytest.mark.parametrize(("name", "least"), [("instrument", 80), ("location", 80), ("patient", 95)])
def test_the_packaged_weights_find_the_nouns_of_plain_stimuli(annotator, shared, name, least):
    rows = read_stimuli(shared / f"data/events/dtfit-{name}.csv")
    figures = measure_stimuli(annotator, [row for row in rows if row["split"] == "development"])
    assert min(figure for what, figure in figures.items() if "own label" not in what) >= least
