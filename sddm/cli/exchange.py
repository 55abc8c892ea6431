"""`sddm export` and `sddm import`."""

from pathlib import Path

import click

from sddm.api import exchange as api
from sddm.cli.options import PATH
from sddm.cli.output import print_notes


@click.command()
@click.argument("model")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@click.option(
    "--format",
    type=click.Choice(["typedm", "word2vec"], case_sensitive=False),
    default="typedm",
    show_default=True,
    help="word2vec gives each noun and verb a dense vector, in the text format that gensim loads.",
)
def export(model: str, file: Path, format: str) -> None:
    """Write a tensor as text: word, link, word and weight, with tabs between; or word vectors.

    FILE is compressed if its name ends in .gz, .bz2, .xz or .zst. A dash is standard output.
    """
    rows = api.export(model, file, format)
    print_notes([f"wrote {file}: {rows:,} rows"] * (str(file) != "-"))


@click.command("import")
@click.argument("file", type=PATH)
@click.argument("model", type=click.Path())
@click.option("--encoding", default="utf-8", show_default=True, help="That of FILE.")
def import_(file: Path, model: str, encoding: str) -> None:
    """Store a tensor given as text, such as TypeDM, as a model.

    Each line of FILE is word, link, word and weight, with tabs between. MODEL is a new folder,
    or an imported model to replace.
    """
    kind, tallies = api.import_(file, model, encoding)
    print_notes(f"{what}: {count:,}" for what, count in tallies.items())
    print_notes([f"wrote {model}: a {kind} tensor"])
