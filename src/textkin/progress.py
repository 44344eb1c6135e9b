"""Progress reports for logs."""

import logging
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

log = logging.getLogger(__name__)
SECONDS_BETWEEN_REPORTS = 15
Item = TypeVar("Item")


def reporting(items: Sequence[Item], what: str) -> Iterator[Item]:
    reported = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if done == len(items) or time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
            log.info("%s: %d of %d", what, done, len(items))
            reported = time.monotonic()
