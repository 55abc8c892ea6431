"""However a corpus is cut up, stored or named, it gives the tensor that the slow way gives."""

import bz2
import gzip
import lzma
import random
import re
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import sddm
from sddm.store.parquet import to_parquet
from tests.run.project import NOUNS, VERBS, conll, events, expected, wacky

EVENTS = events(120)


@settings(max_examples=6, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(
    seed=st.integers(),
    files=st.integers(1, 9),
    shard_tokens=st.integers(30, 500),
    task_tokens=st.integers(100, 500),
    bucket_tokens=st.integers(100, 500),
    bucket_rows=st.integers(30, 200),
)
def test_the_tensor_depends_on_no_order_file_shard_task_or_bucket(
    project, monkeypatch, seed, files, shard_tokens, task_tokens, bucket_tokens, bucket_rows
):
    for folder in ("corpus", "work"):
        shutil.rmtree(project.folder / folder, ignore_errors=True)
    shuffled = random.Random(seed).sample(EVENTS, len(EVENTS))
    for number in range(files):
        project.write(f"corpus/{number}", conll(shuffled[number::files]))
    monkeypatch.setattr("sddm.spark.count.TASK_TOKENS", task_tokens)
    monkeypatch.setattr("sddm.spark.count.BUCKET_TOKENS", bucket_tokens)
    monkeypatch.setattr("sddm.store.layout.BUCKET_ROWS", bucket_rows)
    project.configure(shard_tokens=shard_tokens)
    assert project.run()["sentences"] == {"read": 120, "kept": 120, "rejected": 0}
    tensor = project.tensor()
    assert tensor == expected(EVENTS)
    ids = [i for file in project.work.glob("ingest/*/sentences") for i in pq.read_table(file)["id"]]
    assert len(set(ids)) == len(ids) == 120
    patients = {noun: w for (noun, *slot), w in tensor.items() if slot == ["ARG1", "peel-v"]}
    assert (
        dict(sddm.load(project.work / "models/m").fillers("peel", "patient", by="lmi")) == patients
    )


def test_models_built_together_keep_their_own_counts_and_vocabularies(project, monkeypatch):
    monkeypatch.setattr("sddm.spark.count.BUCKET_TOKENS", 200)
    common = [("cook", "peel", "apple"), ("judge", "wash", "cook")] * 25 + EVENTS
    project.write("corpus/a", conll(common))
    project.configure(
        models=[
            {},
            {"name": "few", "vocabulary": "balanced", "nouns": 3, "verbs": 2, "heads": "linear"},
            {"name": "five", "vocabulary": "prolific", "types": 5},
            {"name": "syntax", "links": "depdm"},
        ]
    )
    project.run()
    words = ["cook", "judge", "apple", "peel", "wash"]
    assert project.tensor() == expected(common)
    assert project.tensor("few") == project.tensor("five") == expected(common, words)
    roles = {"sbj_tr": "ARG0", "obj": "ARG1", "sbj_tr-1": "ARG0-1", "obj-1": "ARG1-1"}
    assert {link for _, link, _ in project.tensor("syntax")} >= roles.keys()
    assert len(list((project.work / "counts").iterdir())) == 3


def test_files_as_people_have_them(project):
    forms = {
        "with space": str.encode,
        "a,b.gz": lambda text: gzip.compress(text.encode()),
        "12:30.bz2": lambda text: bz2.compress(text.encode()),
        "[1]{a}*.xz": lambda text: lzma.compress(text.encode()),
        "first.zst": lambda text: pa.compress(text.encode(), "zstd", asbytes=True),
        "50% é#?": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        "deep/gaps": lambda text: text.replace("\n\n", "\n\n\n\ufeff").encode(),
        "caf\udce9": lambda text: text.replace("\n\n", "\n").rstrip().encode(),
    }
    for number, (name, form) in enumerate(forms.items()):
        project.write(f"corpus/{name}", form(conll(EVENTS[number::8])))
    project.write("corpus/empty", "")
    project.write("corpus/more._COPYING_", conll(EVENTS))
    assert project.run()["warnings"] == [
        "1 file skipped, as Hadoop skips such names: corpus/more._COPYING_",
        "1 file gave no sentences: corpus/empty",
    ]
    assert project.tensor() == expected(EVENTS)


def test_tiny_files_share_shards_and_a_big_file_is_split(project):
    many = events(1000)
    for number in range(250):
        project.write(f"corpus/tiny-{number}", conll([many[number]]))
    project.write("corpus/big", conll(many[250:]))
    project.configure(shard_tokens=1000)
    project.run()
    assert project.tensor() == expected(many)
    shards = project.work.glob("ingest/*/sentences/*")
    sentences = [pq.read_metadata(shard).num_rows for shard in shards]
    assert max(sentences) == 250
    assert len(sentences) <= 5


def test_two_corpora_in_their_own_formats_and_encodings(project):
    project.write("corpus/a", conll(EVENTS[:50], roles=False))
    project.write("ukwac.xml", wacky(EVENTS[50:]).encode("latin-1"))
    project.configure(labeller=project.senna())
    with project.config.open("a") as config:
        config.write('[[corpus]]\nname="u"\nformat="wacky"\npaths="*.xml"\nencoding="latin-1"\n')
    project.run()
    assert project.tensor() == expected(EVENTS)


def test_records_are_read_from_the_field_that_is_named(project):
    records = pa.table({"body": ["Cooks peel apples. Judges wash cars."], "text": ["No."]})
    project.write("corpus/a.parquet", to_parquet(records))
    project.configure({"format": "parquet", "text_field": "body"}, {"engine": "builtin"})
    assert project.run("--until", "ingest")["tokens"] == 8


def test_a_corpus_and_a_workdir_that_only_hadoop_can_open(project):
    top = f"viewfs://lab/tmp/{project.folder.name}"
    project.write("corpus/a, [b].gz", gzip.compress(conll(EVENTS).encode()))
    project.write("norms.csv", "verb,role,noun,rating\npeel,agent,cook,7\n")
    keys = {"workdir": f"{top}/work", "evaluation": {"ratings": ["norms.csv"]}}
    project.configure(corpus={"paths": [f"{top}/corpus/*.gz"]}, **keys)
    assert project.run()["evaluation"][0]["covered"] == 1
    assert project.tensor() == expected(EVENTS)
    assert project.stages() == []

    project.configure(corpus={"paths": ["nowhere://a/b"]}, **keys)
    assert 'No FileSystem for scheme "nowhere"' in project.error(exit_code=4)


def test_a_long_stage_logs_its_progress_and_the_time_left(project, monkeypatch):
    monkeypatch.setattr("sddm.spark.tasks.LOG_SECONDS", 0.02)
    project.write("corpus/a", conll(EVENTS, roles=False))
    project.configure(labeller=project.senna(), shard_tokens=40)
    log = project.sddm("run", "--until", "label").stderr
    assert re.search(r"^label:  \d\d% \d\d:\d\d, \d\d:\d\d left$", log, re.MULTILINE), log


@pytest.mark.parametrize("worth_summing", [0, 1 << 20])
def test_blocks_add_up_whenever_they_are_summed(monkeypatch, worth_summing):
    from sddm.core.tables import sum_counts
    from sddm.spark import blocks

    monkeypatch.setattr(blocks, "_WORTH_SUMMING_BYTES", worth_summing)
    total = [blocks.pack(pa.table({"word": ["a"], "count": [1]}))]
    for word in "abab":
        total = blocks.add_blocks(total, [blocks.pack(pa.table({"word": [word], "count": [2]}))])
    assert len(total) == (5 if worth_summing else 1)
    summed = sum_counts(blocks.unpack(total)).sort_by("word")
    assert summed.to_pydict() == {"word": ["a", "b"], "count": [5, 4]}


def test_words_kept_as_numbers_add_up_whatever_their_dictionaries():
    from sddm.core.tables import sum_counts
    from sddm.spark import blocks

    def coded(words, others):
        columns = [pa.array(text.split()).dictionary_encode() for text in (words, others)]
        return pa.table([*columns, [2**40] * len(columns[0])], ["word", "other", "count"])

    first, second = coded("a b a z", "x y x z"), coded("b a", "y y")
    parts = blocks.unpack(map(blocks.pack, (first[:3], first[:0], second)))
    assert parts[0]["word"].chunk(0).dictionary.to_pylist() == ["a", "b"]
    summed = sorted(tuple(row.values()) for row in sum_counts(parts).to_pylist())
    assert summed == [("a", "x", 2**41), ("a", "y", 2**40), ("b", "y", 2**41)]
    assert not sum_counts([parts[1]])


def test_a_verb_with_its_particle_is_a_word_of_the_balanced_vocabulary(project):
    off = "5\toff\toff\t_\tRP\t_\t2\tcompound:prt\t_\t_\t_\t*\n\n"
    peeled = [(agent, "peel", patient) for agent, _, patient in EVENTS[:20]]
    project.write("corpus/a", conll(EVENTS[20:]) + conll(peeled).replace("\n\n", f"\n{off}"))
    project.configure(models=[{"vocabulary": "balanced", "particles": True}])
    project.run()
    words = [word for word in (*NOUNS, *VERBS, "peel_off") if word != "café"]
    assert project.tensor() == expected(
        EVENTS[20:] + [(a, "peel_off", p) for a, _, p in peeled], words
    )


def test_a_task_does_not_hold_a_file_open_for_each_bucket(spark):
    shuffled = spark.context().parallelize([(1, 1)]).partitionBy(100)._jrdd.rdd()
    mapped = shuffled.dependencies().head().rdd()
    assert "Bypass" not in mapped.dependencies().head().shuffleHandle().getClass().getName()
