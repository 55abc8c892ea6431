"""Single questions: fit, explain, read and roles."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from sddm.api import SddmError
from sddm.cli.options import (
    arguments,
    json_option,
    open_model,
    percentile_option,
    question_options,
    scorer_option,
    together,
    top_option,
)
from sddm.cli.output import figure, fit_cells, predicted, print_json, print_notes, print_table
from sddm.cli.sketch import examples_option, print_examples

if TYPE_CHECKING:
    from sddm.api.model import StimulusFit

_sentence_options = together(
    click.option("--word", metavar="TEXT", help="Rate this word or phrase of the sentence."),
    click.option("--context", metavar="TEXT", help="The sentences that come before it."),
)


@click.command()
@arguments("model", "verb", "role")
@click.argument("nouns", metavar="NOUN...", nargs=-1, required=True)
@question_options
@percentile_option
def fit(model: str, verb: str, role: str, nouns: tuple[str], as_json: bool, **how: Any) -> None:
    """How well each noun fits a role of a verb, best first.

    ROLE is agent, patient, instrument, location, recipient, time or a PropBank label such as ARG2.

    \b
    Example: sddm fit english cut instrument knife spoon cloud
    """
    ranked = open_model(model).rank(verb, role, nouns, **how)
    if all(fit.value is None for _, fit in ranked):
        raise SddmError("; ".join(dict.fromkeys(str(why) for _, f in ranked for why in f.reasons)))
    print_notes(dict.fromkeys(note for _, fit in ranked for note in fit.notes))
    if as_json:
        print_json([{"verb": verb, "role": role, "noun": n, **fit.record()} for n, fit in ranked])
        return
    rows = [
        {"noun": noun, **fit_cells(fit), "rating (80%)": predicted(fit)}
        | {"zipf": figure(fit.zipf, ".2f"), "surprisal": figure(fit.surprisal, ".2f")}
        | {"read as": fit.reason or fit.read_as}
        for noun, fit in ranked
    ]
    print_table(rows, "noun", "read as")


@click.command()
@arguments("model", "verb", "noun")
@question_options
@percentile_option
def roles(model: str, verb: str, noun: str, as_json: bool, **how: Any) -> None:
    """The noun's fit in each role of the verb, best first.

    \b
    Example: sddm roles english arrest thief
    """
    fits = open_model(model).roles(verb, noun, **how).items()
    print_notes(dict.fromkeys(note for _, fit in fits for note in fit.notes))
    if as_json:
        print_json([{"verb": verb, "role": role, "noun": noun, **f.record()} for role, f in fits])
    else:
        rows = [{"role": role, **fit_cells(fit), "reason": fit.reason} for role, fit in fits]
        print_table(rows, "role", "reason")


@click.command()
@click.argument("model")
@click.argument("item", metavar="{VERB ROLE NOUN | SENTENCE}", nargs=-1, required=True)
@top_option(10, "How many contexts.")
@examples_option
@_sentence_options
@question_options
def explain(
    model: str, item: tuple[str, ...], word: str, context: str, as_json: bool, **how: Any
) -> None:
    """Why a noun or a sentence has its fit.

    Shows what english's fit is the sum of. For any model, shows how often the corpus had the
    triple, the fillers that make up the role's prototype, and the contexts that add most to the
    noun's cosine with it. For a sentence, shows its parts and then explains its weakest argument.
    """
    is_sentence = len(item) == 1 and " " in item[0]
    if how["given"] if is_sentence else len(item) != 3 or word or context:
        raise click.UsageError(
            "give VERB ROLE NOUN, with any --given, or a sentence in quotes, "
            "with any --word and --context"
        )
    opened, whole = open_model(model), {}
    if is_sentence:
        found = opened.read(item[0], word=word, context=context, scorer=how["scorer"])
        if found.fit.value is None:
            raise SddmError(f"there is no fit to explain: {found.fit.reason}")
        whole = {"sentence": found.record()}
        if not as_json:
            _print_reading(found, word)
        if not found.focus:
            return print_json(whole) if as_json else None
        event = found.focus.event
        item, how["given"] = (event.verb, event.role, event.noun), event.given
        click.echo("" if as_json else f"\nThe role fit of {found.focus}:\n", nl=False)
    verb, role, noun = item
    why = opened.explain(verb, role, noun, **how)
    fit = why.fit
    print_notes([fit.note])
    if as_json:
        asked = {"verb": verb, "role": role, "noun": noun}
        return print_json({**asked, **asdict(why), **fit.record(), **whole})
    rank = "" if fit.percentile is None else f", percentile {fit.percentile:.1f}"
    click.echo(f"{fit.read_as}\nFit {figure(fit.value)} by the {why.scorer} scorer{rank}.")
    if fit.predicted_rating is not None:
        click.echo(f"Predicted rating from 1 to 7, with its 80% interval: {predicted(fit)}.")
    if why.alone is not None:
        shifts = ", ".join(f"{s.role} {s.noun} adds {s.adds:+.4f}" for s in why.given)
        click.echo(f"With nothing given it is {figure(why.alone)}. Each by itself: {shifts}.")
    if why.count is None:
        click.echo("An imported model has no counts, so how often it was seen is not known.")
    else:
        least = f" The model keeps no count under {why.least_count}." * (why.least_count > 1)
        click.echo(f"Seen {why.count:,} time{'s' * (why.count != 1)} in the corpus.{least}")
    print_examples(why, how["examples"])
    if why.terms:
        click.echo("\nThe fit is the sum of:")
        print_table(
            [{"adds": f"{term.adds:+.2f}", "from": term.source} for term in why.terms], "from"
        )
        click.echo(f"{why.rests_on or ''}\nWhat follows is the corpus's evidence alone.")
    if why.fillers:
        click.echo("\nThe prototype's fillers:")
        rows = [
            {
                "filler": one.noun,
                "weight": figure(one.weight, ".2f"),
                "count": figure(one.count, "d"),
            }
            for one in why.fillers
        ]
        print_table(rows, "filler")
    if why.cosine:
        click.echo(f"\nContexts that add most to its cosine with them, {figure(why.cosine)}:")
        rows = [
            vars(one) | {"adds": figure(one.adds), "share": f"{one.adds / why.cosine:.0%}"}
            for one in why.contexts
        ]
        print_table(rows, "link", "word")
    else:
        click.echo("\nThe noun shares no context with the role's fillers.")
    return None


@click.command()
@click.argument("model")
@click.argument("sentences", metavar="SENTENCE...", nargs=-1, required=True)
@_sentence_options
@scorer_option
@percentile_option
@json_option
def read(model: str, sentences: tuple[str, ...], as_json: bool, **how: Any) -> None:
    """A sentence's fit, with its verbs and arguments and each one's fit.

    \b
    Example: sddm read english "The chef cut the bread with a hammer."
    """
    if len(sentences) > 1 and not any(" " in sentence for sentence in sentences):
        raise click.UsageError(f'put the sentence in quotes: "{" ".join(sentences)}"')
    opened = open_model(model)
    found = [opened.read(sentence, **how) for sentence in sentences]
    if not any(result.arguments or result.fit.value is not None for result in found):
        raise SddmError("; ".join(dict.fromkeys(str(result.fit.reason) for result in found)))
    if as_json:
        print_json([result.record() for result in found])
        return
    for number, result in enumerate(found):
        click.echo("\n" * (number > 0), nl=False)
        _print_reading(result, how["word"])


def _print_reading(result: "StimulusFit", word: str | None) -> None:
    fit = result.fit
    click.echo(result.sentence)
    rows = [
        {"verb": a.verb, "role": a.role, "argument": a.text, "read as": a.fit.noun or a.noun}
        | fit_cells(a.fit)
        | {"rating (80%)": predicted(a.fit), "surprisal": figure(a.fit.surprisal, ".2f")}
        for a in result.arguments
    ]
    print_table(rows, "verb", "role", "argument", "read as")
    if fit.value is None:
        click.echo(f"No fit: {fit.reason}.")
    else:
        of = f' of "{word}"' if word else ""
        rating = f", rating {predicted(fit)}" if fit.predicted_rating else ""
        weakest = f"; the weakest is {result.weakest}" if result.weakest and not word else ""
        click.echo(f"Fit{of} {figure(fit.value)}{rating}{weakest}.")
    if fit.rater_fit is not None:
        roles = "there is no role fit" if fit.role_fit is None else "the role fit is "
        click.echo(f"The rater gives {figure(fit.rater_fit)}, and {roles}{figure(fit.role_fit)}.")
    print_notes([fit.note])
