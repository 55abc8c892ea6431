import itertools
from functools import partial

import pytest

from sddm.core.errors import SddmError, WorkdirBusy
from sddm.store.folder import open_folder
from sddm.store.layout import WEIGHTS
from sddm.store.manifest import Manifest
from sddm.store.parquet import read_table, to_parquet
from sddm.store.places import LocalPlace
from sddm.store.workdir import Workdir


class Killed(BaseException):
    pass


def begun(folder):
    workdir = Workdir(LocalPlace(str(folder)))
    workdir.begin()
    return workdir


def store(workdir, text, how=Workdir.swap):
    draft = workdir.draft()
    (draft / "data").write(text)
    how(workdir, draft, "models/m", Manifest("tensor"))


def test_a_model_opens_after_a_kill_at_any_step_of_replacing_it(tmp_path):
    seen = []
    for steps in itertools.count():
        folder, left = tmp_path / str(steps), iter(range(steps))
        store(workdir := begun(folder), b"old")

        def mortal(method, left=left):
            def call(*arguments):
                if next(left, None) is None:
                    raise Killed
                return method(*arguments)

            return call

        with pytest.MonkeyPatch.context() as patch:
            for name in ("write", "rename", "delete"):
                patch.setattr(LocalPlace, name, mortal(getattr(LocalPlace, name)))
            try:
                store(workdir, b"new")
                break
            except Killed:
                pass
        seen.append(open_folder(folder / "models/m").open("data").read())
        assert begun(folder).stored("models/m")
        assert [path.name for path in (folder / "models").iterdir()] == ["m"]
        assert (folder / "models/m/data").read_bytes() == seen[-1]
    assert [text for text, _ in itertools.groupby(seen)] == [b"old", b"new"]


def test_of_two_attempts_at_a_task_the_first_stands(tmp_path):
    workdir = begun(tmp_path)
    for text in (b"first", b"second"):
        store(workdir, text, Workdir.commit)
        workdir.put(workdir.root / "file", text)
    assert (tmp_path / "models/m/data").read_bytes() == (tmp_path / "file").read_bytes() == b"first"
    assert list(workdir.staging.children()) == ["started"]


def test_a_task_that_outlives_its_run_commits_nothing(tmp_path):
    killed = begun(tmp_path)
    following = begun(tmp_path)
    with pytest.raises(WorkdirBusy):
        store(killed, b"half", Workdir.commit)
    assert not following.stored("models/m")


def test_a_flipped_bit_is_an_error(tmp_path):
    rows = [{"word": "a", "link": "b", "context": "c", "weight": n / 7} for n in range(100)]
    data = bytearray(to_parquet(WEIGHTS.empty_table().from_pylist(rows, WEIGHTS)))
    data[500] ^= 1
    (file := LocalPlace(str(tmp_path / "a.parquet"))).write(data)
    with pytest.raises(SddmError, match="is damaged"):
        read_table(file)


@pytest.mark.parametrize("renames", [0, 1, 2])
def test_the_old_model_is_kept_after_a_kill_at_any_rename(tmp_path, monkeypatch, renames):
    store(workdir := begun(tmp_path), b"old")
    rename, left = LocalPlace.rename, iter(range(renames))

    def mortal(*places):
        if next(left, None) is None:
            raise Killed
        return rename(*places)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(LocalPlace, "rename", mortal)
        store(workdir, b"new", partial(Workdir.swap, kept=workdir.next_kept("m")))
    begun(tmp_path)
    found = {str(f.relative_to(tmp_path)): f.read_bytes() for f in tmp_path.rglob("data")}
    replaced = {"models/m/data": b"new", "kept/m/1/data": b"old"}
    assert found == (replaced if renames == 2 else {"models/m/data": b"old"})
