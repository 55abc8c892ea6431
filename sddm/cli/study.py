"""A study's stimuli: score, check, lists and cite."""

import gc
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sddm.cli.options import (
    PATH,
    answers_options,
    file_option,
    file_options,
    json_option,
    language_model_option,
    open_model,
    percentile_option,
    scorer_option,
    table_options,
    together,
)
from sddm.cli.output import certainty, figure, print_json, print_notes, print_table

if TYPE_CHECKING:
    from sddm.api.results import Check

output_option = click.option(
    "-o",
    "--output",
    required=True,
    type=PATH,
    help="The table to write: .csv, .tsv or .xlsx, or - for standard output.",
)
design_options = together(
    click.argument("table", type=PATH),
    click.option("--item", required=True, metavar="COLUMN", help="Says which rows are one item."),
    click.option(
        "--condition",
        required=True,
        multiple=True,
        metavar="COLUMN",
        help="A factor of the design. Repeat it for a factorial one.",
    ),
)


@click.command()
@click.argument("model")
@click.argument("stimuli", type=PATH)
@output_option
@table_options
@click.option("--arguments", is_flag=True, help="Write a row for each argument of each sentence.")
@language_model_option
@scorer_option
@percentile_option
def score(model: str, stimuli: Path, **how: Any) -> None:
    """Add a fit to each row of a CSV, TSV or xlsx table.

    STIMULI holds triples (columns headed verb, role and noun), events (a verb column and one for
    each role, with --target) or sentences (a column headed sentence), and any other columns. The
    output has all of them, and the fit, the forms used, and why a row has no fit.

    \b
    Example: sddm score english stimuli.xlsx --output scored.xlsx
    """
    # Every row makes objects that live to the end, which the collector need not keep visiting.
    gc.set_threshold(100_000)
    open_model(model).score(stimuli, **how)


@click.command()
@click.argument("model")
@design_options
@click.option(
    "--wide",
    is_flag=True,
    help="The table has a row an item, and each --condition is a column of nouns or sentences.",
)
@click.option(
    "--expect",
    multiple=True,
    metavar='"A>B"',
    help='Which condition should fit better, or "A=B" for alike. It may be repeated. Without it, '
    "names such as plausible and implausible decide, or else the majority of items.",
)
@click.option(
    "--min-difference",
    type=click.FloatRange(0),
    metavar="FIT",
    help="Fits closer than this barely differ.  [default: a fifth of the usual difference]",
)
@click.option(
    "--ratings",
    multiple=True,
    type=PATH,
    metavar="FILE",
    help="People's answers, as Qualtrics, jsPsych or PCIbex saved them. It may be repeated.",
)
@answers_options
@click.option(
    "--drop-rater",
    multiple=True,
    metavar="ID",
    help='Leave out a participant, or with "flagged" all of those. It may be repeated.',
)
@click.option(
    "--keep", type=click.IntRange(1), metavar="N", help="Choose the N best items that are matched."
)
@click.option(
    "-o", "--output", type=PATH, metavar="FILE", help="Write the rows of the items that are kept."
)
@file_option("--report", "Write an HTML page with plots.")
@table_options
@scorer_option
@json_option
def check(model: str, as_json: bool, **how: Any) -> None:
    """Do the conditions differ in fit as intended, and in nothing else?

    TABLE holds triples, events or sentences, as for `score`, with a row for each item in each
    condition. Items that go the wrong way or barely differ are flagged, with words to try. With
    --rating-column or --ratings, people's ratings decide in place of the model.

    \b
    Example: sddm check english stimuli.xlsx --item item --condition fit
    """
    if str(how["output"]) == "-":
        raise click.BadParameter(
            "the findings go to standard output; name a file", param_hint="--output"
        )
    result = open_model(model, announce=False).check(**how)
    if as_json:
        print_json(asdict(result))
        return
    click.echo(result.basis)
    _print_estimates(result.conditions, "condition", "mean")
    _print_estimates(result.contrasts, "contrast", "difference")
    if result.norms:
        _print_norms(result)
    click.echo("\n  ".join([f"\n{result.intent}", *map(str, result.intended)]))
    for item in result.flagged:
        click.echo("\n  ".join([f"\nItem {item.item}", *item.reasons, *item.advice]))
    if result.confounds:
        click.echo("\n  ".join(["\nConfounds", *(one.reason for one in result.confounds)]))
    if kept := result.kept:
        click.echo(f"\nKept items {', '.join(kept.items)}")
        _print_estimates(kept.conditions, "condition", "mean")
    click.echo(f"\n{result.verdict}")


def _print_estimates(found: list[Any], name: str, value: str) -> None:
    rows = [
        {name: one[name], "items": str(one["items"]), value: figure(one[value], ".2f")}
        | certainty(one)
        | {"predicted rating": figure(one.get("predicted_rating"), ".1f"), "note": one.get("note")}
        for one in map(vars, found)
    ]
    click.echo()
    print_table(rows, name, "note")


def _print_norms(result: "Check") -> None:
    click.echo("\nMean rating (SD, n), and the model's prediction")
    rows = []
    for item in result.items:
        rows.append({"item": item.item} | {one.condition: "" for one in result.conditions})
        for label, rated in (item.ratings or {}).items():
            guess = figure(item.predicted_ratings[label], ".1f") or figure(item.fits[label], ".2f")
            rows[-1][label] = f"{rated} {guess}"
    print_table(rows, "item")
    if doubted := [one for one in result.raters if one.flagged or one.left_out]:
        click.echo()
        cells = (
            {"rater": one.participant, "agreement": figure(one.agreement, ".2f")}
            | {"flagged for": one.reason, "left out": "yes" * one.left_out}
            for one in doubted
        )
        print_table(list(cells), "rater", "flagged for", "left out")


@click.command()
@design_options
@file_option("--fillers", "A table of rows that every list has.")
@click.option("--seed", type=int, default=1, show_default=True, help="Decides the order.")
@output_option
@file_options
def lists(**how: Any) -> None:
    """Write Latin-square lists, for PCIbex or jsPsych.

    TABLE has a row for each item in each condition. Each list has every item once, and the
    conditions equally often.

    \b
    Example: sddm lists stimuli.csv --item item --condition fit --output lists.csv
    """
    from sddm.api.study import lists

    lists(tell=print_notes, **how)


@click.command()
@click.argument("model")
@file_option("--norms", "Add the figures of a norming study, from the JSON of `check`.")
@language_model_option
@scorer_option
@json_option
def cite(model: str, as_json: bool, **how: Any) -> None:
    """A methods paragraph for the model, and BibTeX for the work that it rests on.

    Square brackets mark what only you know, such as the name of your corpus.

    \b
    Example: sddm cite english
    """
    found = open_model(model, announce=False).cite(**how)
    if as_json:
        print_json(asdict(found))
        return
    click.echo(found.to_text(), nl=False)
