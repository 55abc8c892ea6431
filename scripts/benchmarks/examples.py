"""What examples add to the CPU time of a run on FILES, and how soon they and a sketch are shown.

One whole run is made without examples. They change only count, so count and weigh are then run
again from its labels, without and with them in turn, and the difference is set against the whole.
The questions take turns with `sddm fit` on the model that is left.
"""

import resource
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import click

from scripts.trials.runs import new_folder, start, watch, write_config
from sddm.ingest import FORMATS

RUN_LIMIT, QUESTION_LIMIT = 0.1, 2
QUESTIONS = [
    "fit {} cut patient bread",
    "explain {} cut patient bread --examples 10",
    "fit {} say agent he",
    "explain {} say agent he --examples 10",
    *(f"sketch {{}} {word}" for word in ("stir-v", "make-v", "knife-n", "man-n")),
]


def ask(model: Path, rounds: int) -> float:
    """The greatest ratio of a question's CPU time to that of the first."""

    def seconds(question: str) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        words = (word.format(model) for word in question.split())
        subprocess.run([sys.executable, "-m", "sddm", *words], check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    times = [list(map(seconds, QUESTIONS)) for _ in range(rounds + 1)][1:]
    medians = list(map(statistics.median, zip(*times, strict=True)))
    for question, median in zip(QUESTIONS, medians, strict=True):
        click.echo(f"{question.format('MODEL')}: {median:.2f} s, {median / medians[0]:.2f} times")
    return max(medians) / medians[0]


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, resolve_path=True))
@click.option("--format", type=click.Choice(FORMATS), default="conll")
@click.option("--rounds", type=click.IntRange(1), default=3)
@click.option("--master", default="local[*]")
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder, for the workdir.")
def main(files: tuple[str, ...], format: str, rounds: int, master: str, keep: Path | None) -> None:
    with new_folder(keep) as folder:

        def run(examples: int) -> float:
            for output in ("counts", "models"):
                shutil.rmtree(folder / "run" / output, ignore_errors=True)
            config = write_config(folder / "run.toml", files, format, examples=examples)
            return watch(start(config, "--master", master)).cpu_seconds

        whole, times = run(0), [(run(0), run(10)) for _ in range(rounds)]
        without, with_examples = map(statistics.median, zip(*times, strict=True))
        share = (with_examples - without) / whole
        click.echo(f"a run takes {whole:.1f} s; count and weigh again {without:.1f} s")
        click.echo(f"with examples they take {with_examples:.1f} s, which adds {share:.1%}")
        slowest = ask(folder / "run/models/m", 5)
    if share > RUN_LIMIT or slowest > QUESTION_LIMIT:
        raise click.ClickException(f"the limits are {RUN_LIMIT:.0%} and {QUESTION_LIMIT} times")


if __name__ == "__main__":
    main()
