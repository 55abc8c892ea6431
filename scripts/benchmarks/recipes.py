"""How often two stock steps of recipes are counted whole.

TEXT holds recipes' directions, as plain text.
"""

import re
from collections import defaultdict
from pathlib import Path

import click

from sddm.ingest import read_corpus
from sddm.label.builtin import Annotator
from sddm.reading.events import read_events
from sddm.reading.tokens import Tokens

# Each step opens with its verb. These words must be its nouns.
STEPS = {"preheat (the )?oven": {"oven"}, "season with salt and pepper": {"salt", "pepper"}}


@click.command(help=__doc__)
@click.argument("text", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(text: Path) -> None:
    annotator, whole = Annotator(), defaultdict(list)
    with text.open("rb") as stream:
        for shard in map(annotator.label, read_corpus(stream, str(text), "text")):
            words = [w.lower() for forms in shard.sentences["forms"].to_pylist() for w in forms]
            nouns = read_events(Tokens(shard, particles=True, lexicon=True), shard.frames).nouns
            counted = defaultdict(set)
            for verb, noun in zip(nouns.verb, nouns.head, strict=True):
                counted[verb].add(words[noun])
            for place in range(len(words)):
                for step, wanted in STEPS.items():
                    if re.match(rf"{step}\b", " ".join(words[place : place + 5])):
                        whole[step].append(wanted <= counted[place])
    for step, found in whole.items():
        click.echo(f"{step}: {sum(found):,} of {len(found):,}, {sum(found) / len(found):.1%}")


if __name__ == "__main__":
    main()
