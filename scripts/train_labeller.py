"""Train a built-in labeller. Run it again with the same options to resume."""

import sys
from pathlib import Path
from typing import Any

import click

from sddm.core.errors import SddmError
from sddm.ingest import FORMATS

sys.path.append(str(Path(__file__).parents[1]))  # the checkout, for scripts.train.labeller

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("text", type=FILE, nargs=-1, required=True)
@click.option(
    "--treebank", "treebanks", type=FILE, multiple=True, required=True, help="CoNLL with roles."
)
@click.option(
    "--held-out", type=FILE, multiple=True, help="A treebank, or MASC's tar, to keep out."
)
@click.option(
    "--stimuli", type=FILE, multiple=True, help="A CSV file of rated events to keep out likewise."
)
@click.option("--frames", type=FILE, help="A tar of PropBank's frame files.")
@click.option("--start", type=FILE, help="Weights to go on from, with their words and labels.")
@click.option("--text-format", type=click.Choice(FORMATS), default="conll")
@click.option("--prose", type=FILE, multiple=True, help="More text, as plain prose.")
@click.option("--text-tokens", default=700_000, help="How much of the text the teacher labels.")
@click.option("--encoder", default="FacebookAI/roberta-base", help="A hub name or a folder.")
@click.option("--encoder-layers", default=8)
@click.option("--teacher-epochs", type=click.IntRange(1), default=4, help="Over the treebanks.")
@click.option(
    "--epochs", type=click.IntRange(1), default=12, help="The student's, over the lessons."
)
@click.option("--workers", type=click.IntRange(1), default=1, help="Processes that make lessons.")
@click.option("--seed", default=1)
@click.option("--checkpoints", type=click.Path(file_okay=False, path_type=Path), required=True)
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), required=True)
def main(checkpoints: Path, output: Path, workers: int, **settings: Any) -> None:
    try:
        from scripts.train.labeller.recipe import Training
        from scripts.train.labeller.sources import Recipe
    except ModuleNotFoundError as error:
        raise click.ClickException(f'{error}; run pip install ".[train]"') from error
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        Training(Recipe(**settings), checkpoints).weights(workers).write(output)
    except SddmError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
