import errno
import json
import os
import signal
import subprocess
import sys
import time
from unittest.mock import MagicMock

import pyspark
import pytest
from py4j.protocol import Py4JError

import sddm
from sddm.core.errors import MachineFault, as_fault
from sddm.spark.session import check_java, check_spark_home
from sddm.spark.tasks import collect
from sddm.store.places import LocalPlace
from tests.run.project import conll, events, expected

A, B = events(40, 1), events(400, 2)


def test_a_killed_run_leaves_the_last_model_and_the_next_resumes(project):
    project.configure(labeller=project.senna(), shard_tokens=40)
    project.write("corpus/a", conll(A, roles=False))
    assert project.run()["shards_labelled"] == 4
    project.write("corpus/b", conll(B, roles=False))
    command = [sys.executable, "-m", "sddm", "run", project.config, "--master", "local[1]"]
    with subprocess.Popen(command) as run:
        while len(list(project.work.glob("labels/*"))) < 4 + 10 and run.poll() is None:
            time.sleep(0.01)
        run.kill()
    assert run.returncode == -signal.SIGKILL
    assert json.loads((project.work / "summary.json").read_text())["status"] == "running"
    assert project.tensor() == expected(A)
    assert sddm.load(project.work / "models/m").fillers("peel", "patient")

    summary = project.run()
    assert "ingest" not in summary["seconds"]
    assert summary["shards_labelled"] <= 30
    assert project.tensor() == expected(A + B)


def test_ctrl_c_gives_one_line_and_workers_ran_the_users_python(project):
    project.configure(labeller=project.senna())
    project.write("corpus/a", conll([("cook", "peel", "HANG")], roles=False))
    python = project.write("python", f'#!/bin/sh\ntouch "$0.ran"\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    starts = project.write("senna/starts", "")
    with subprocess.Popen(
        [sys.executable, "-m", "sddm", "run", project.config, "--master", "local[1]"],
        env=os.environ | {"PYSPARK_PYTHON": str(python)},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        while len(starts.read_text().split()) < 2 and run.poll() is None:  # a check, then a task
            time.sleep(0.05)
        os.killpg(run.pid, signal.SIGINT)
        said = [line for line in run.stderr if not line.startswith(("ingest: ", "label: "))]
    assert (run.returncode, said) == (130, ["error: interrupted; run again to resume\n"])
    assert json.loads((project.work / "summary.json").read_text())["status"] == "interrupted"
    assert python.with_suffix(".ran").exists()
    assert "ingest" not in project.steps()


def test_ctrl_c_is_still_ctrl_c_where_py4j_fails_to_clear_up():
    failure = Py4JError("An error occurred while calling o1.setCallSite")
    results = MagicMock(**{"collect.side_effect": failure})
    with pytest.raises(MachineFault, match="JVM died"):
        collect(results, "label")

    failure.__context__ = KeyboardInterrupt()
    with pytest.raises(KeyboardInterrupt):
        collect(results, "label")
    assert as_fault(failure).exit_code == 130


def test_a_task_that_dies_after_writing_counts_nothing_twice(project, spark, monkeypatch):
    driver, deaths = os.getpid(), project.folder / "deaths"
    deaths.mkdir()

    class Fatal(LocalPlace):
        """The first worker to commit an output of each stage dies at once."""

        def rename(self, target):
            moved = super().rename(target)
            for part in ("ingest", "labels", "triples", "_counts"):
                first = f"/{part}/" in target.location and not (deaths / part).exists()
                if first and os.getpid() != driver:
                    (deaths / part).touch(exist_ok=False)
                    os._exit(1)
            return moved

    monkeypatch.setattr(spark, "locate", Fatal)
    project.configure(labeller=project.senna(), shard_tokens=40)
    project.write("corpus/a", conll(A, roles=False))
    summary = project.run()
    assert len(list(deaths.iterdir())) == 4
    assert (summary["sentences"]["read"], summary["models"][0]["triples"]) == (40, 80)
    assert project.tensor() == expected(A)


def test_a_full_disk_leaves_the_last_model_and_the_next_run_resumes(project, spark):
    class Full(LocalPlace):
        def write(self, data):
            if b"context" in data:  # a model's weights
                super().write(data[:100])
                raise OSError(errno.ENOSPC, "No space left on device", self.location)
            super().write(data)

    project.write("corpus/a", conll(A))
    project.run()
    project.write("corpus/b", conll(B))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spark, "locate", Full)
        assert "No space left on device" in project.error(exit_code=4)
    assert project.tensor() == expected(A)
    assert project.stages() == ["weigh"]
    assert project.tensor() == expected(A + B)


@pytest.mark.parametrize(
    ("version", "message"),
    [
        (None, "none is on the PATH"),
        ("1.8.0_392", "is Java 8"),
        ("11.0.2", "is Java 11"),
        ("23.0.1", "needs Java 17 or 21.*is Java 23"),
    ],
)
def test_a_missing_or_old_java_is_explained(tmp_path, monkeypatch, version, message):
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    if version:
        (tmp_path / "java").write_text(f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n")
        (tmp_path / "java").chmod(0o755)
    with pytest.raises(MachineFault, match=f"{message}.*apt install openjdk-17"):
        check_java()


def test_a_spark_home_of_another_version_is_named(project, monkeypatch):
    project.write("corpus/a", conll(A))
    home = project.write("spark/bin/spark-submit", "").parents[1]
    jar = project.write("spark/jars/spark-core_2.12-3.5.1.jar", "")
    monkeypatch.setenv("SPARK_HOME", str(home))
    command = [sys.executable, "-m", "sddm", "run", project.config]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 4
    assert f"holds Spark 3.5.1, and pyspark is {pyspark.__version__}; unset SPARK_" in run.stderr

    jar.rename(jar.with_name(f"spark-core_2.13-{pyspark.__version__[:3]}.99-vendor-1.jar"))
    check_spark_home()
    monkeypatch.setenv("SPARK_HOME", str(home / "gone"))
    with pytest.raises(MachineFault, match="has no bin/spark-submit"):
        check_spark_home()
