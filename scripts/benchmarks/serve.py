"""Time a warm `sddm serve` on one sentence against `sddm read`, and ask it twenty at once.

    python scripts/benchmarks/serve.py [MODEL]

The two take turns, each round with a sentence that the server has not had. Medians are compared.
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from urllib.parse import urlencode
from urllib.request import urlopen

SDDM = [sys.executable, "-m", "sddm"]
AGENTS = "chef", "tailor", "nurse", "farmer", "child", "judge"
DEEDS = (
    "cut the bread with a hammer",
    "mended the coat in the kitchen",
    "gave the letter to a stranger",
    "painted the fence with a brush",
    "carried the basket during the storm",
)
SENTENCES = [f"The {agent} {deed}." for agent, deed in product(AGENTS, DEEDS)]
ROUNDS = 7


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(model: str, address: str) -> None:
    def ask(sentence: str, path: str = "sentences") -> bytes:
        with urlopen(f"{address}{path}?{urlencode({'text': sentence})}") as response:
            return response.read()

    rounds = []
    for sentence in SENTENCES[: ROUNDS + 1]:
        command = [*SDDM, "read", model, sentence]
        read = partial(subprocess.run, command, check=True, capture_output=True)
        works = read, partial(ask, sentence), partial(ask, sentence, "sentences/course")
        rounds.append([seconds(work) for work in works])
    # The first round is not counted: it warms the server and the disk's cache.
    alone, page, course = map(statistics.median, zip(*rounds[1:], strict=True))
    print(f"sddm read: {alone:.2f} s")
    print(f"the page, with the same figures: {page:.3f} s, {page / alone:.3f} of that (limit 0.1)")
    print(f"its course word by word, which follows: {course:.3f} s, {course / alone:.3f} of that")

    twenty = SENTENCES[-20:]
    with ThreadPoolExecutor(len(twenty)) as pool:
        together = list(pool.map(ask, twenty))
    same = sum(answer == ask(text) for answer, text in zip(together, twenty, strict=True))
    print(f"{same} of {len(twenty)} requests at once got the answer that they get alone")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", nargs="?", default="english")
    model = parser.parse_args().model
    command = [*SDDM, "serve", model, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            measure(model, server.stdout.readline().split()[-1])
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
