"""`sddm label`."""

from pathlib import Path
from typing import Any

import click

from sddm.api import SddmError
from sddm.api import text as api
from sddm.cli.output import print_notes


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--format",
    type=click.Choice(api.FORMATS, case_sensitive=False),
    help="FILE's format.  [default: by its suffix, such as .conllu, or else text]",
)
@click.option("--encoding", default="utf-8", show_default=True)
@click.option("--sentence-per-line", is_flag=True, help="In text, end a sentence at each line.")
@click.option("--text-field", default="text", show_default=True, help="In jsonl and parquet.")
@click.option(
    "--weights",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A labeller that you trained, in place of the packaged one.",
)
def label(**how: Any) -> None:
    """Write FILE with tags, lemmas, trees and roles, as CoNLL. A FILE of - is standard input."""
    rejected = 0
    for conll, rejects in api.label_file(**how):
        click.echo(conll, nl=False)
        print_notes("{file}, line {line}: {reason}: {detail}".format(**one) for one in rejects)
        rejected += len(rejects)
    if rejected:
        raise SddmError(f"sentences rejected, as listed above: {rejected}; all others were written")
