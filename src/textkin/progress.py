"""Progress reports: lines in a log, or whatever a display makes of them."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import TypeVar

import numpy as np

SECONDS_BETWEEN_REPORTS = 15
Item = TypeVar("Item")

display: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("display", default=None)
"""Told what is being done, how much of it is done, and of how much; the last is 0 where that is unknown."""


@contextmanager
def displaying(show: Callable[[str, int, int], None] | None) -> Iterator[None]:
    """Send progress reports to a display for a while, or nowhere."""
    token = display.set(show)
    try:
        yield
    finally:
        display.reset(token)


class Pace:
    """Tells when a log is due for another line: ever more rarely, so that even a day's work takes about twenty."""

    def __init__(self) -> None:
        self.began = self.reported = time.monotonic()

    def is_due(self) -> bool:
        now = time.monotonic()
        if due := now - self.reported > max(SECONDS_BETWEEN_REPORTS, (self.reported - self.began) / 2):
            self.reported = now
        return due


def announce(what: str, done: int = 0, total: int = 0) -> None:
    if show := display.get():
        show(what, done, total)


def reporting(items: Sequence[Item], what: str) -> Iterator[Item]:
    announce(what, 0, len(items))
    for done, item in enumerate(items, 1):
        yield item
        announce(what, done, len(items))


@contextmanager
def counting(what: str, done: int, size: int, total: int) -> Iterator[None]:
    """Report the work on `size` items of a `total` as one step, unless they are all. Its own stages are not shown."""
    if size == total:
        yield
        return
    announce(what, done, total)
    with displaying(None):
        yield
    announce(what, done + size, total)


class Lines:
    """A display for a log: a line when a stage first begins, and ever more rarely on how far it is."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self.write, self.paces = write, dict[str, Pace]()

    def __call__(self, what: str, done: int, total: int) -> None:
        if what not in self.paces:
            self.paces[what] = Pace()
            self.write(what)
        elif 0 < done < total and self.paces[what].is_due():
            self.write(f"{what}: {done / total:.0%}")


def in_blocks(sizes: np.ndarray, budget: int, what: str) -> Iterator[slice]:
    """Consecutive rows whose sizes add up to about `budget`."""
    starts = np.unique((np.cumsum(sizes) - sizes) // budget, return_index=True)[1].tolist()
    return reporting([slice(*ends) for ends in pairwise([*starts, len(sizes)])], what)
