"""What a user of a release has: `import sddm`, the command, the jobs, and stored files.

Names that end in 2 or 3 are of release 0.2.0 or 0.3.0, and the others of 0.1.0. No file in this
folder imports a submodule of sddm, and none is edited to make a change pass, unless the changelog
has its upgrade step.
"""

import csv
import io
import json
import os
import runpy
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pyarrow.parquet as pq
import pytest

import sddm
from tests.release.study import PREDICTED

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = Path(__file__).with_name("fixtures")
FIXTURES_2 = Path(__file__).with_name("fixtures-0.2.0")
FIXTURES_3 = Path(__file__).with_name("fixtures-0.3.0")
PROGRAMS = Path(sys.executable).parent


def command(*arguments, exit_code=0, job=None):
    """`sddm ...`, or one of the jobs, in this process. Not for a run that starts Spark."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    argv = ["sddm", *map(str, arguments)]
    code = 0
    with patch.object(sys, "argv", argv), redirect_stdout(out), redirect_stderr(err):
        try:
            if job:
                runpy.run_path(str(ROOT / "jobs" / job), run_name="__main__")
            else:
                runpy.run_module("sddm", run_name="__main__")
        except SystemExit as end:
            code = end.code or 0
    printed = (stream.buffer.getvalue().decode() for stream in (out, err))
    done = subprocess.CompletedProcess(argv, code, *printed)
    assert code == exit_code, done.stderr
    return done


def answer(*arguments, **options):
    return json.loads(command(*arguments, "--json", **options).stdout)


def environment(**more):
    path = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path, "SPARK_LOCAL_IP": "127.0.0.1"} | more


def process(*arguments, exit_code=0, stdin="", **variables):
    done = subprocess.run(
        list(map(str, arguments)),
        input=stdin,
        env=environment(**variables),
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == exit_code, done.stdout + done.stderr
    return done


def run(config, *options):
    """The summary of `sddm run`, in a process of its own, as a process can have one Spark."""
    done = process(PROGRAMS / "sddm", "run", config, "--json", "--master", "local[1]", *options)
    return json.loads(done.stdout)


def rows(path):
    return pq.read_table(path).to_pylist()


def weights(model):
    """A tensor, read as any other program would read it."""
    found = {(row["word"], row["link"], row["context"]): row["weight"] for row in rows(model)}
    assert found
    return found


def table(text, delimiter=","):
    return list(csv.DictReader(text.lstrip("\ufeff").splitlines(), delimiter=delimiter))


def read(file, delimiter=","):
    return table(Path(file).read_text(encoding="utf-8"), delimiter)


def labels(project):
    """A shard that is labelled again has a new folder, or new files in its old one."""
    files = Path(project, "workdir/labels").glob("*/*.parquet")
    return {file: (file.stat().st_mtime_ns, file.read_bytes()) for file in files}


def tokens(conll):
    return [line.split("\t") for line in conll.splitlines() if not line.startswith("#")]


def matrix_weights(model):
    """A tensor, as sddm reads it."""
    matrix, words, columns = sddm.load(model).matrix()
    cells = matrix.tocoo()
    found = zip(cells.row, cells.col, cells.data, strict=True)
    return {(words[row], *columns[column]): weight for row, column, weight in found}


def near(expected):
    return pytest.approx(expected, rel=1e-4, abs=1e-9)


def assert_same_fits(name, scorer, fits):
    model = sddm.load(name)
    for row in (row for row in fits if (row["model"], row["scorer"]) == (name, scorer)):
        item = row["verb"], row["role"], row["noun"]
        given = dict(pair.split("=") for pair in row["given"].split())
        fit = model.fit(*item, given=given, scorer=scorer or None, percentile=True)
        for column in ("fit", "percentile", *PREDICTED):
            found = getattr(fit, "value" if column == "fit" else column)
            assert found == (near(float(row[column])) if row[column] else None), (row, column)
