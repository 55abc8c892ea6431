"""Join PropBank's spans to the words and trees of the English Web Treebank.

    python scripts/train/join_propbank.py UD_English-EWT propbank-release OUTPUT

It writes ewt-train.conllu.gz, ewt-dev.conllu.gz and ewt-test.conllu.gz. PropBank publishes its
annotations without words, so sentences are matched by their document and their place in it. A
document or a sentence whose length differs in the two is left out, and counted.
"""

import argparse
import gzip
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

SPLITS = "train", "dev", "test"
TREE, ROLESET, SPANS = 5, 7, 8  # columns of a skeleton

Rows = list[list[str]]


def blocks(file: Path) -> list[list[str]]:
    return [block.split("\n") for block in file.read_text("utf-8").strip().split("\n\n")]


def skeletons(propbank: Path, document: str) -> list[Rows]:
    genre, _, name = document.partition("-")
    file = propbank / "data/google/ewt" / genre / "00" / f"{name}.xml.gold_skel"
    return [[line.split() for line in block] for block in blocks(file)] if file.exists() else []


def about(block: list[str]) -> list[str]:
    return [line for line in block if line.startswith(("# sent_id = ", "# text = "))]


def document_of(block: list[str]) -> str:
    return about(block)[0].removeprefix("# sent_id = ").rpartition("-")[0]


def joined(treebank: Path, propbank: Path, tally: Counter[str]) -> Iterator[str]:
    for document, group in groupby(blocks(treebank), document_of):
        sentences, found = list(group), skeletons(propbank, document)
        if len(found) != len(sentences):
            tally["in documents that PropBank lacks or splits otherwise"] += len(sentences)
            continue
        for block, skeleton in zip(sentences, found, strict=True):
            rows = (line.split("\t") for line in block)
            words = [row for row in rows if row[0].isdigit()]  # no comment, range or empty node
            if len(words) != len(skeleton):
                tally["with other tokens in PropBank"] += 1
                continue
            tally["joined"] += 1
            yield "\n".join([*about(block), *map(line_of, words, skeleton)]) + "\n\n"


def line_of(word: list[str], skeleton: list[str]) -> str:
    roleset = "_" if skeleton[ROLESET] == "-" else skeleton[ROLESET]
    return "\t".join([*word[:8], "_", f"Tree={skeleton[TREE]}", roleset, *skeleton[SPANS:]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("treebank", type=Path, help="a checkout of UD_English-EWT")
    parser.add_argument("propbank", type=Path, help="a checkout of propbank-release")
    parser.add_argument("output", type=Path, help="a folder")
    options = parser.parse_args()
    sources = {split: options.treebank / f"en_ewt-ud-{split}.conllu" for split in SPLITS}
    for path in (*sources.values(), options.propbank / "data/google/ewt"):
        if not path.exists():
            parser.error(f"{path} is not there")
    options.output.mkdir(parents=True, exist_ok=True)
    for split, source in sources.items():
        tally = Counter[str]()
        text = "".join(joined(source, options.propbank, tally))
        file = options.output / f"ewt-{split}.conllu.gz"
        file.write_bytes(gzip.compress(text.encode(), 6, mtime=0))
        print(f"{file}: {', '.join(f'{n:,} {what}' for what, n in tally.items())}")


if __name__ == "__main__":
    main()
