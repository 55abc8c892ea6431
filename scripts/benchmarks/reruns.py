"""Time a rerun after `kill -9`, and a new vocabulary, on the corpus in FILES.

The run uses the built-in labeller, malt heads and the balanced vocabulary. Times are wall times
of whole commands.
"""

import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from scripts.trials.runs import finish, new_folder, start, tensor, write_config
from sddm.ingest import FORMATS

KILLED_AT = 0.7
ROUNDS = 3
EMPTY_SESSION = """
from pyspark.sql import SparkSession
builder = SparkSession.builder.master("local[*]").config("spark.ui.enabled", "false")
builder = builder.config("spark.driver.bindAddress", "127.0.0.1")
builder.config("spark.driver.host", "127.0.0.1").getOrCreate().stop()
"""


def timed(config: Path) -> tuple[float, dict[str, Any]]:
    begun = time.perf_counter()
    summary = finish(start(config))
    return time.perf_counter() - begun, summary


def after_a_kill(config: Path, full_seconds: float, full: Path) -> None:
    with start(config) as run:
        with suppress(subprocess.TimeoutExpired):
            run.wait(KILLED_AT * full_seconds)
            raise click.ClickException("the run ended before it could be killed")
        run.kill()
    seconds, summary = timed(config)
    if not tensor(config.with_suffix("")).equals(tensor(full)):
        raise click.ClickException("the resumed run built another tensor")
    click.echo(
        f"killed at {KILLED_AT:.0%}: the rerun labelled {summary['shards_labelled']} shards and "
        f"built the same tensor in {seconds:.0f} s, {seconds / full_seconds:.0%} of the full time"
    )


def new_vocabulary(config: Path) -> None:
    """Each round takes a vocabulary of another size, in turn with an empty session."""
    text, ours, empty = config.read_text(), [], []
    for number in range(1, ROUNDS + 1):
        config.write_text(f'{text}vocabulary = "prolific"\ntypes = {50_000 + number}\n')
        seconds, summary = timed(config)
        if list(summary["seconds"]) != ["weigh"]:
            raise click.ClickException(f"more than weigh ran: {summary['seconds']}")
        ours.append(seconds)
        begun = time.perf_counter()
        subprocess.run([sys.executable, "-c", EMPTY_SESSION], capture_output=True, check=True)
        empty.append(time.perf_counter() - begun)
    seconds, session = statistics.median(ours), statistics.median(empty)
    click.echo(
        f"a new vocabulary: {seconds:.1f} s, {seconds / session:.1f} times an empty Spark "
        f"session's {session:.1f} s"
    )


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument(
    "files",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, resolve_path=True, path_type=Path),
)
@click.option("--format", type=click.Choice(FORMATS), default="conll")
@click.option("--no-kill", is_flag=True, help="Time only the full run and the new vocabulary.")
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder, for the workdirs.")
def main(files: tuple[Path, ...], format: str, no_kill: bool, keep: Path | None) -> None:
    with new_folder(keep) as folder:
        config = write_config(folder / "full.toml", files, format)
        seconds, summary = timed(config)
        stages = ", ".join(f"{stage} {s:.0f} s" for stage, s in summary["seconds"].items())
        click.echo(f"the full run: {summary['tokens']:,} tokens in {seconds:.0f} s ({stages})")
        if not no_kill:
            config = write_config(folder / "killed.toml", files, format)
            after_a_kill(config, seconds, folder / "full")
        new_vocabulary(config)


if __name__ == "__main__":
    main()
