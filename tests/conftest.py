import os
from contextlib import nullcontext
from pathlib import Path

import numpy  # noqa: F401 (before PyArrow, for the reason in sddm/__init__.py)
import pytest
from hypothesis import settings

# A scheme that nothing opens: no test, nor any process that it starts, can download ratings.
os.environ["SDDM_RATINGS_URL"] = "disabled://tests"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """scripts/test runs two halves side by side, each in the same order every time."""
    for item in items:
        builds = item.nodeid.startswith(("tests/release/", "tests/run/", "tests/spark/"))
        item.add_marker(pytest.mark.xdist_group("builds" if builds else "others"))


@pytest.fixture(scope="session")
def shared():
    """The development data beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the development data in ../shared")
    return folder


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """One lazy session for all tests. A task has two tries, and viewfs://lab/tmp is pytest's."""
    from sddm.spark.session import Session

    mount = "spark.hadoop.fs.viewfs.mounttable.lab.link./tmp"
    with Session("local[2,2]", {mount: tmp_path_factory.getbasetemp().as_uri()}) as session:
        yield session


@pytest.fixture
def project(tmp_path, spark, monkeypatch):
    """A folder to run in. Its commands use the tests' session, since a process has only one."""
    from tests.run.project import Project

    monkeypatch.setattr("sddm.spark.session.Session", lambda *_: nullcontext(spark))
    return Project(tmp_path)
