"""Time `sddm fit`, and `sddm score` on 10,000 rows, against starting Python with its libraries.

    python scripts/benchmarks/startup.py [MODEL]

Each command takes turns with `python -c "import numpy, scipy, pyarrow"`, and the medians of their
processor times are compared.
"""

import argparse
import csv
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sddm.models.load import load
from sddm.models.tensor_model import with_tensor

SDDM = [sys.executable, "-m", "sddm"]
START_UP = [sys.executable, "-c", "import numpy, scipy, pyarrow"]
ROWS = 10_000
ROUNDS = 5


def against_start_up(title: str, arguments: Sequence[str | Path], limit: int) -> None:
    commands: list[Sequence[str | Path]] = [[*SDDM, *arguments], START_UP]
    # The first round is not counted: it fills the disk cache and compiles the modules.
    rounds = [[*map(processor_seconds, commands)] for _ in range(ROUNDS + 1)][1:]
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(
        f"sddm {title}: {ours:.2f} s, {ours / theirs:.1f} times the start-up of {theirs:.2f} s "
        f"(limit {limit})",
        flush=True,
    )


def processor_seconds(command: Sequence[str | Path]) -> float:
    """An installed package has its bytecode, so this one may write its own."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    if result.returncode:
        sys.exit(result.stderr)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start


def common_words(model: str) -> tuple[list[str], list[str]]:
    """The 1,000 commonest verbs and 5,000 nouns."""
    frequencies = with_tensor(load(model), "this benchmark").tensor.store.frequencies()
    words = frequencies.sort_by([("count", "descending"), ("word", "ascending")])["word"]
    verbs, nouns = ([w[:-2] for w in words.to_pylist() if w[-1] == kind] for kind in "vn")
    return verbs[:1000], nouns[:5000]


def random_items(verbs: list[str], nouns: list[str]) -> list[list[str]]:
    """One noun in ten gains an s."""
    pick = random.Random(0).choice
    roles, endings = ["agent", "patient", "instrument", "location"], ["s"] + [""] * 9
    rows = [[str(n), pick(verbs), pick(roles), pick(nouns) + pick(endings)] for n in range(ROWS)]
    return [["item", "verb", "role", "noun"], *rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", nargs="?", default="english")
    model = parser.parse_args().model
    against_start_up("fit", ["fit", model, "cut", "instrument", "knife", "spoon", "cloud"], 3)
    with tempfile.TemporaryDirectory() as scratch:

        def score(name: str, rows: list[list[str]]) -> list[str | Path]:
            with (file := Path(scratch, name)).open("w", encoding="utf-8", newline="") as sink:
                csv.writer(sink).writerows(rows)
            return ["score", model, file, "-o", Path(scratch, "scored.csv")]

        words = common_words(model)
        against_start_up(f"score, {ROWS:,} rows", score("items.csv", random_items(*words)), 10)


if __name__ == "__main__":
    main()
