"""The command line. It imports what a command needs only once that command runs."""

import argparse
import contextvars
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from textkin.cli.commands import parser
from textkin.errors import TextkinError
from textkin.hardware import collect_garbage_rarely

FAILED, MISUSED, INTERRUPTED = 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    return contextvars.Context().run(_run, parser().parse_args(arguments))


def _run(given: argparse.Namespace) -> int:
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        given.run(given)
    except TextkinError as error:
        return _fail(str(error), MISUSED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        return _fail(f"{error.strerror or error}{place}. Check the path, its permissions and the free space.", FAILED)
    except MemoryError:
        return _fail("The memory ran out. Cluster a sample, and assign the rest with `textkin predict`.", FAILED)
    except KeyboardInterrupt:
        from textkin.files.destination import written

        left = (
            "The results had already been written, whole." if written.get() else "No results were written or changed."
        )
        return _fail(f"Interrupted. {left}", INTERRUPTED)
    finally:
        signal.signal(signal.SIGTERM, usual)
    return 0


def program() -> NoReturn:
    """Run `main` as a process of its own, and exit."""
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # Its idle threads would spin on the cores that ours need.
    collect_garbage_rarely()
    sys.exit(main())


def _fail(message: str, status: int) -> int:
    from textkin.cli.terminal import say

    say(f"Error: {message}", sys.stderr)
    return status
