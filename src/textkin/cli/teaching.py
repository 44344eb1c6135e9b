"""The commands that improve a folder of results: review, teach, split and undo."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any


def add_commands(command: Callable[[Any], argparse.ArgumentParser], encoding_help: str) -> None:
    parsers = {run: command(run) for run in (review, teach, split, undo)}
    for run, one in parsers.items():
        one.add_argument("folder", type=Path, metavar="DIR", help="the folder of results")
        if run is not undo:
            one.add_argument("--vectors", type=Path, metavar="FILE.npy", help="your own vectors, if DIR came from such")
        if run in (review, split):
            one.add_argument("--level", type=int, metavar="N", help="another level than the clusters'; 1 is broadest")
        one.add_argument("-q", "--quiet", action="store_true", help="print only warnings and errors")
    parsers[review].add_argument("-n", "--rows", type=int, metavar="N", help="how many; by default 100, or 3 a cluster")
    parsers[review].add_argument("--overwrite", action="store_true", help="replace answers that were not learned")
    parsers[teach].add_argument("file", type=Path, nargs="?", metavar="FILE", help="by default DIR/review.csv")
    parsers[teach].add_argument("--encoding", metavar="NAME", help=encoding_help)
    parsers[split].add_argument("cluster", type=int, metavar="CLUSTER", help="its number")
    parsers[split].add_argument("-k", "--clusters", type=int, metavar="N", help="how many parts; by default 2 to 4")


def review(given: argparse.Namespace) -> None:
    """Write the rows whose answers would teach the most to DIR/review.csv."""
    from textkin.cli.terminal import say, showing_progress
    from textkin.pipeline.teaching import review_folder

    with showing_progress(given.quiet):
        sheet = review_folder(given.folder, given.rows, given.level, given.vectors, given.overwrite)
    if not given.quiet:
        say(f"Fill in the column `answer` of {sheet} with a theme's name, a new name, or junk.")
        say(f"Answer the rows that are right too, with the name that they have. Then run: textkin teach {given.folder}")


def teach(given: argparse.Namespace) -> None:
    """Learn from the answers in review.csv or FILE, and from the rows edited in clustered.csv."""
    from textkin.pipeline.teaching import teach_folder

    revise(given, lambda: teach_folder(given.folder, given.file, given.vectors, given.encoding))


def split(given: argparse.Namespace) -> None:
    """Divide one cluster, and leave the others as they are."""
    from textkin.pipeline.teaching import split_folder

    revise(given, lambda: split_folder(given.folder, given.cluster, given.level, given.clusters, given.vectors))


def undo(given: argparse.Namespace) -> None:
    """Take back the last rename, teach or split."""
    from textkin.pipeline.teaching import undo_folder

    revise(given, lambda: undo_folder(given.folder))


def revise(given: argparse.Namespace, change: Callable[[], dict[str, Any]]) -> None:
    """Make a change to a folder, and print only what is new."""
    from textkin.cli.terminal import showing_progress, summarise

    with showing_progress(given.quiet):
        record = change()
    summarise(record | {"warnings": (), "evidence": None}, f"Updated {given.folder}.", given.quiet)
