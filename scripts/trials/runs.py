"""Runs of sddm as the benchmarks and the cluster check make them: in a process of their own."""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from xopen import xopen


@dataclass(frozen=True)
class Usage:
    summary: dict[str, Any]
    cpu_seconds: float  # of the driver, the JVM and the workers, which no parent waits for
    peaks: Counter[str]  # the resident memory of each of those three, in MB


@contextmanager
def new_folder(keep: Path | None) -> Iterator[Path]:
    """For a run that starts from nothing: the one that `--keep` names, or a temporary one."""
    if keep and keep.exists():
        raise click.UsageError(f"{keep} exists; the whole run must start from nothing")
    with tempfile.TemporaryDirectory() as scratch:
        (folder := keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        yield folder


def first_tokens(corpus: tuple[Path, ...], tokens: int, cut: Path) -> list[Path]:
    """Files that hold about that many: whole ones, and the start of the next, written to `cut`."""
    for number, file in enumerate(corpus):
        with xopen(file, "rb", threads=0) as stream:
            text = stream.read()
        held = text.count(b"\n") - text.count(b"\n\n")
        if held > tokens:
            text = text[: text.find(b"\n\n", len(text) * tokens // held) + 1 or None]
            with xopen(cut, "wb", compresslevel=1, threads=0) as sink:
                sink.write(text)
            return [*corpus[:number], cut]
        tokens -= held
    raise click.UsageError(f"CORPUS lacks {tokens:,} tokens; give more files or fewer --tokens")


def write_config(
    file: Path,
    paths: Iterable[str | Path],
    format: str,
    model: dict[str, str | bool] | None = None,
    labeller: dict[str, str] | None = None,
    **top: str | int,
) -> Path:
    """One model, "m". Unless one is given, the workdir is named as the file is."""
    sections: dict[str, dict[str, Any]] = {
        "": {"workdir": file.stem, **top},
        "[[corpus]]": {"name": "corpus", "format": format, "paths": list(map(str, paths))},
        "[labeller]": labeller or {},
        "[[model]]": {"name": "m", **(model or {})},
    }
    with file.open("w", encoding="utf-8") as toml:
        for title, keys in sections.items():
            lines = (f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in keys.items())
            print(title, *lines, sep="\n", file=toml)
    return file


def start(config: Path, *options: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "sddm", "run", str(config), "--json", *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE)


def finish(run: subprocess.Popen[bytes]) -> dict[str, Any]:
    """The run's summary."""
    output, _ = run.communicate()
    if run.returncode:
        sys.exit(run.returncode)
    return json.loads(output)


def watch(run: subprocess.Popen[bytes]) -> Usage:
    """Wait for the run to end. It needs Linux."""
    seconds, peaks = {}, Counter[str]()
    while run.poll() is None:
        with suppress(psutil.Error, OSError):
            driver = psutil.Process(run.pid)
            for process in (driver, *driver.children(recursive=True)):
                seconds[process.pid] = sum(process.cpu_times()[:2])
                status = Path(f"/proc/{process.pid}/status").read_text()
                if peak := re.search(r"VmHWM:\s*(\d+) kB", status):
                    child = "JVM" if process.name() == "java" else "worker"
                    program = "driver" if process is driver else child
                    peaks[program] = max(peaks[program], int(peak[1]) * 1024 // 10**6)
        time.sleep(0.2)
    return Usage(finish(run), sum(seconds.values()), peaks)


def tensor(workdir: Path) -> pa.Table:
    rows = pq.read_table(workdir / "models/m")
    return rows.sort_by([(name, "ascending") for name in rows.column_names])
