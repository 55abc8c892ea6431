"""The page for people who do not use a terminal."""

import click


@click.command()
@click.argument("models", metavar="[MODEL]...", nargs=-1)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    show_default=True,
    help="Bookmarks need the same one each time. 0 takes any that is free.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def serve(models: tuple[str, ...], port: int, no_browser: bool) -> None:
    """Open a page for rating sentences, looking up words and checking a study.

    It asks english, or the models that you name, and only this computer can reach it.

    \b
    Example: sddm serve english work/models/novels
    """
    from sddm.web.server import listen

    server = listen(models or ["english"], port)
    click.echo(f"sddm is at {server.address}\nKeep this window open. Ctrl-C stops it.")
    server.run(open_browser=not no_browser)
