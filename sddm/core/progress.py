"""How far long work has got: a bar on a terminal, unless a face shows it in its own way."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")
Show = Callable[[str, int, int], None]  # of what is being done, how many are done, and of how many


@dataclass
class _Watcher:
    show: Show
    busy: bool = False  # the steps within a step are not shown


_watcher: ContextVar[_Watcher | None] = ContextVar("watcher", default=None)


def with_progress(items: Collection[Item], doing: str, unit: str) -> Iterator[Item]:
    if (watcher := _watcher.get()) is None:
        from tqdm import tqdm

        yield from tqdm(items, doing, leave=False, unit=unit, delay=3, disable=None)
    elif watcher.busy:
        yield from items
    else:
        watcher.busy = True
        try:
            for done, item in enumerate(items):
                watcher.show(f"{doing} {unit}s", done, len(items))
                yield item
        finally:
            watcher.busy = False


@contextmanager
def progress_shown(show: Show) -> Iterator[None]:
    """`show` may raise, to stop the work."""
    token = _watcher.set(_Watcher(show))
    try:
        yield
    finally:
        _watcher.reset(token)
