"""The `sddm` command. A subcommand's module is imported only when it is called."""

import importlib
from keyword import iskeyword
from typing import Any

import click

from sddm.api import Interrupted, SddmError, options_spelt
from sddm.cli.console import as_flag, spell_out_what_is_lacking

# The lines of `sddm --help`, which fits 80 × 24, each with its commands' module in this folder.
JOBS = {
    "Ask": {
        "serve": ("serve", "open a page in your browser"),
        "fit": ("questions", "how well nouns fit a role of a verb"),
        "explain": ("questions", "why a noun has its fit"),
        "read": ("questions", "a sentence's arguments, and the fit of each"),
        "score": ("study", "add a fit to each row of a table"),
        "words": ("unfolding", "a reader's roles and surprisal at each word"),
    },
    "Find words": {
        "fillers, verbs": ("words", "a role's typical nouns; a noun's verbs"),
        "match": ("words", "good or poor nouns, as common and as long"),
        "roles": ("questions", "a noun's fit in each role of a verb"),
        "sketch": ("sketch", "all that a word goes with in a corpus"),
    },
    "Run a study": {
        "check": ("study", "judge items by the model, or by people"),
        "lists": ("study", "Latin-square lists"),
        "evaluate, compare": ("ratings", "one or two models' agreement with people"),
        "cite": ("study", "a methods paragraph and its references"),
    },
    "Build a model": {
        "demo": ("run", "the whole job on a small sample"),
        "run": ("run", "build models from a corpus"),
        "clean, fetch": ("run", "remove unused outputs; copy from a cluster"),
        "label": ("text", "write a text's tags, trees and roles"),
        "import, export": ("exchange", "a tensor as text, such as TypeDM"),
        "plausibility": ("plausibility", "train and ask a probabilistic model"),
        "bagpack": ("ratings", "learn ratings from a corpus's contexts"),
    },
}
COMMANDS = {
    name: place
    for lines in JOBS.values()
    for names, (place, _) in lines.items()
    for name in names.split(", ")
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"{__name__}.{COMMANDS[cmd_name]}")
        return getattr(module, cmd_name + "_" * iskeyword(cmd_name))

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write("Usage: sddm COMMAND [ARGS]..., sddm COMMAND --help, or sddm --version\n")
        formatter.write(f"{self.help}\n")
        for job, commands in JOBS.items():
            for place, (name, (_, summary)) in enumerate(commands.items()):
                formatter.write(f"{'' if place else job:15}{name:19}{summary}\n")

    def main(self, *args: Any, **kwargs: Any) -> Any:
        spell_out_what_is_lacking()
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with options_spelt(as_flag):
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` stops early
        except (SddmError, OSError) as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(getattr(error, "exit_code", 1))
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            ctx.exit(Interrupted.exit_code)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sddm")
def main() -> None:
    """How well does a noun fit a verb? Try: sddm fit english cut instrument knife"""
