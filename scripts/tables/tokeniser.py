"""How the sentences and tokens of the `text` format agree with those of a CoNLL-U treebank.

Its `# text` lines are joined into paragraphs. One that ends in no stop ends its paragraph.
"""

import io
import re
from collections.abc import Iterable
from itertools import accumulate, chain, pairwise
from pathlib import Path

import click
from xopen import xopen

from sddm.ingest import read_corpus


def sentences(text: str, format: str) -> list[list[str]]:
    shards = read_corpus(io.BytesIO(text.encode()), "treebank", format)
    return [forms for shard in shards for forms in shard.sentences["forms"].to_pylist()]


def ends(pieces: Iterable[str]) -> list[int]:
    """Where each piece ends, in characters other than spaces and stars. An ellipsis is three."""
    sizes = (len(re.sub("[*\\s\xad\u200b]", "", piece.replace("…", "..."))) for piece in pieces)
    return list(accumulate(sizes))


def report(what: str, ours: set, theirs: set) -> None:
    f1 = 200 * len(ours & theirs) / (len(ours) + len(theirs))
    wrong, missed = len(ours - theirs), len(theirs - ours)
    click.echo(f"{what}: {len(theirs):,}; {wrong} wrong, {missed} missed; F1 {f1:.1f}")


@click.command(help=__doc__)
@click.argument("treebank", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(treebank: Path) -> None:
    with xopen(treebank, encoding="utf-8") as file:
        rows = file.read()
    texts = re.findall("^# text = (.*)", rows, re.MULTILINE)
    prose = "".join(t + (" " if re.search(r"""[.?!]["')]*$""", t) else "\n\n") for t in texts)
    both = sentences(prose, "text"), sentences(rows, "conll")
    report("sentence ends", *(set(ends(map("".join, found))) for found in both))
    report("tokens", *(set(pairwise([0, *ends(chain(*found))])) for found in both))


if __name__ == "__main__":
    main()
