"""A job's log file."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from textkin.errors import TextkinError
from textkin.hardware import collect_garbage_rarely
from textkin.progress import Lines, displaying


@contextmanager
def logged(path: str) -> Iterator[None]:
    """Send all output to the log, and our warnings and errors to the terminal too. A user's error has no traceback."""
    collect_garbage_rarely()
    terminal = os.fdopen(os.dup(2), "w")
    with Path(path).open("w") as file:
        for descriptor in (1, 2):
            os.dup2(file.fileno(), descriptor)
    log = logging.getLogger("textkin")
    log.setLevel(logging.INFO)
    log.propagate = False
    for stream, level, prefix in ((sys.stderr, logging.INFO, "%(asctime)s"), (terminal, logging.WARNING, "{path}:")):
        handler = logging.StreamHandler(stream)
        handler.setLevel(level)
        handler.setFormatter(logging.Formatter(prefix.format(path=path.replace("%", "%%")) + " %(message)s"))
        log.addHandler(handler)
    try:
        with displaying(Lines(log.info)):
            yield
    except (TextkinError, OSError) as error:
        log.info("The job stopped", exc_info=not isinstance(error, TextkinError))
        log.error("Error: %s", error)
        sys.exit(1)
    except Exception:
        log.exception("The job stopped on a fault in textkin")
        sys.exit(1)
