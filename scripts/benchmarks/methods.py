"""The CPU time of a default run on the corpus in FILES, against one of the paper's method.

One whole run is made by the paper's method. The methods differ only in count and weigh, so those
two are then run again from its labels, by each in turn, and the difference is added to the whole.
"""

import shutil
import statistics
from pathlib import Path

import click

from scripts.trials.runs import Usage, new_folder, start, watch, write_config
from sddm.ingest import FORMATS

LIMIT = 1.5


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, resolve_path=True))
@click.option("--format", type=click.Choice(FORMATS), default="conll")
@click.option("--rounds", type=click.IntRange(1), default=3)
@click.option("--master", default="local[*]")
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder, for the workdir.")
def main(files: tuple[str, ...], format: str, rounds: int, master: str, keep: Path | None) -> None:
    with new_folder(keep) as folder:

        def run(method: str) -> Usage:
            config = write_config(folder / "run.toml", files, format, {"method": method})
            return watch(start(config, "--master", master))

        whole = run("paper")
        tokens = whole.summary["tokens"]
        click.echo(f"a whole run of paper: {tokens:,} tokens, {whole.cpu_seconds:.1f} s of CPU")
        again: dict[str, list[Usage]] = {"paper": [], "best": []}
        for method in [*again] * rounds:
            for output in ("counts", "models"):
                shutil.rmtree(folder / "run" / output)
            again[method].append(run(method))
    seconds = {k: statistics.median(one.cpu_seconds for one in runs) for k, runs in again.items()}
    for method, runs in again.items():
        peaks = ", ".join(f"{name} {size} MB" for name, size in runs[-1].peaks.items())
        click.echo(f"count and weigh by {method}: {seconds[method]:.1f} s; {peaks}")
    ratio = 1 + (seconds["best"] - seconds["paper"]) / whole.cpu_seconds
    click.echo(f"a default run costs {ratio:.2f} times one of paper")
    if ratio > LIMIT:
        raise click.ClickException(f"that is over {LIMIT}")


if __name__ == "__main__":
    main()
