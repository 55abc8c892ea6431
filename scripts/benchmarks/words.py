"""Time `sddm words` against `sddm score`, on 200 sentences of 15 words that share no beginning.

    python -m scripts.benchmarks.words [MODEL]

The times are the processor's, and include starting each command.
"""

import argparse
import random
import tempfile
from pathlib import Path

from scripts.benchmarks.startup import SDDM, common_words, processor_seconds
from sddm.lexicon.phrases import inflected

FRAMES = [
    "The N VBN by the N in the N VBD a N with the N.",
    "The N VBD the N of the N had VBN several NNS near the N.",
    "While the N VBD the N VBD the N and VBD into the old N.",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", nargs="?", default="english")
    model, pick = parser.parse_args().model, random.Random(0).choice
    verbs, nouns = common_words("english")

    def word(slot: str) -> str:
        if slot.startswith("VB"):
            return inflected(f"{pick(verbs)}-v", slot).split()[0]
        return pick(nouns) + slot[1:].replace("NS", "s") if slot.startswith("N") else slot

    rows = [" ".join(map(word, FRAMES[number % 3].split())) for number in range(200)]
    seconds = {}
    with tempfile.TemporaryDirectory() as scratch:
        (table := Path(scratch, "items.csv")).write_text("\n".join(["sentence", *rows]), "utf-8")
        output = Path(scratch, "out.csv")
        for command in ("score", "words"):
            seconds[command] = processor_seconds([*SDDM, command, model, table, "-o", output])
    score, words = seconds.values()
    print(f"score: {score:.1f} s; words: {words:.1f} s, {words / score:.1f} times (limit 10)")


if __name__ == "__main__":
    main()
