"""Progress reports: lines in a log, or whatever a display makes of them."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import TypeVar

import numpy as np

log = logging.getLogger(__name__)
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


def announce(what: str, done: int = 0, total: int = 0) -> None:
    if show := display.get():
        show(what, done, total)


def reporting(items: Sequence[Item], what: str) -> Iterator[Item]:
    reported = time.monotonic()
    announce(what, 0, len(items))
    for done, item in enumerate(items, 1):
        yield item
        announce(what, done, len(items))
        if done == len(items) or time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
            log.info("%s: %d of %d", what, done, len(items))
            reported = time.monotonic()


def in_blocks(sizes: np.ndarray, budget: int, what: str) -> Iterator[slice]:
    """Consecutive rows whose sizes add up to about `budget`."""
    starts = np.unique((np.cumsum(sizes) - sizes) // budget, return_index=True)[1].tolist()
    return reporting([slice(*ends) for ends in pairwise([*starts, len(sizes)])], what)
