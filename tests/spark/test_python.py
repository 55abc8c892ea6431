"""Building and scoring with the caller's SparkSession."""

import os
import subprocess
import sys
from datetime import date

import pytest
from pyspark.sql import SparkSession

import sddm
from tests.run.project import Project, conll, events, expected
from tests.store.kitchen import KITCHEN

TRIPLES = [
    ("cut", "instrument", "knives"),
    ("eat", "patient", "zzzq"),
    ("eat", "agnet", "apple"),
    (None, "patient", "apple"),
    ("eat", "patient", "café"),
]


@pytest.fixture
def session(spark):
    return SparkSession(spark.context())


def test_a_build_leaves_the_callers_session_as_it_was(tmp_path, session):
    project, context = Project(tmp_path), session.sparkContext
    project.write("corpus/a", conll(events(30)))
    context.setJobGroup("mine", "my job")
    before = context.getConf().getAll(), dict(os.environ), context.pythonExec
    assert sddm.build(project.config, session).status == "built"
    assert project.tensor() == expected(events(30))
    assert (context.getConf().getAll(), dict(os.environ), context.pythonExec) == before
    assert context.getLocalProperty("spark.jobGroup.id") == "mine"
    assert context.parallelize([1, 2], 1).sum() == 3
    with pytest.raises(sddm.SddmError, match="must be a SparkSession"):
        sddm.build(project.config, "local[2]")
    with pytest.raises(sddm.SddmError, match='the configuration: unknown key "wrokdir"'):
        sddm.build({"wrokdir": "w"})


def test_a_fault_in_a_task_is_ours_in_the_callers_session_too(tmp_path, session):
    project = Project(tmp_path)
    project.write("corpus/a", conll(events(3)))
    (tmp_path / "corpus/a").write_bytes(b"caf\xe9\n")
    with pytest.raises(sddm.SddmError, match="line 1: the text is not utf-8"):
        sddm.build(project.config, session)


@pytest.mark.parametrize(
    ("model", "schema", "rows", "how"),
    [
        (
            KITCHEN,
            "verb string, role string, noun string, fit int, `a.b` date",
            [(*triple, n, date(2020, 1, 1 + n)) for n, triple in enumerate(TRIPLES)],
            {"percentile": True},
        ),
        (
            "english",
            "agent string, verb string, patient string",
            [("mechanic", "check", "brakes"), (None, "check", "spelling")],
            {"target": "patient"},
        ),
        ("english", "sentence string", [("The chef cut the bread.",), ("",)], {"arguments": True}),
    ],
    ids=["triples", "events", "sentences"],
)
def test_a_data_frame_gets_the_columns_and_numbers_of_the_local_call(
    session, model, schema, rows, how
):
    model, frame = sddm.load(model), session.createDataFrame(rows, schema).coalesce(1)
    session.sparkContext.setJobGroup(schema, "")
    scored = model.score(frame, **how)
    assert not session.sparkContext.statusTracker().getJobIdsForGroup(schema)
    local = model.score([dict(zip(frame.columns, row, strict=True)) for row in rows], **how)
    assert scored.columns == local.column_names
    assert [row.asDict() for row in scored.collect()] == local.to_pylist()


def test_a_fault_in_the_columns_shows_before_any_job(session):
    frame = session.createDataFrame([], "verb string, noun string")
    with pytest.raises(sddm.SddmError, match="no role column"):
        sddm.load(KITCHEN).score(frame)
    assert sddm.load(KITCHEN).score(frame, role="patient").count() == 0


def test_a_session_of_the_users_with_no_pandas_and_another_python_on_the_path(tmp_path):
    for name, text in {"pandas.py": "raise ImportError", "python3": "#!/bin/sh\nexit 1"}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    program = f"""
import sddm
from pyspark.sql import SparkSession
spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", False).getOrCreate()
frame = spark.sql("select 'cut' verb, 'instrument' role, 'knife' noun")
print(sddm.load({str(KITCHEN)!r}).score(frame).first().fit, spark.sparkContext.pythonExec)
"""
    env = {key: value for key, value in os.environ.items() if key != "PYSPARK_PYTHON"}
    env["SPARK_LOCAL_IP"] = "127.0.0.1"
    for key in ("PATH", "PYTHONPATH"):
        env[key] = os.pathsep.join(filter(None, [str(tmp_path), env.get(key)]))
    fit, python = subprocess.check_output([sys.executable, "-c", program], env=env).split()[-2:]
    assert float(fit) == sddm.load(KITCHEN).fit("cut", "instrument", "knife").value
    assert python == b"python3"
