"""What the command line shows while it works and when it is done."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

from textkin import progress

SHOWN_CLUSTERS = 12


def say(line: str, stream: Any = None) -> None:
    """Users' text cannot steer the terminal, nor fail on its encoding."""
    stream = stream or sys.stdout
    line = "".join(letter if letter.isprintable() else " " for letter in line)
    encoding = stream.encoding or "utf-8"
    print(line.encode(encoding, "replace").decode(encoding), file=stream, flush=True)


@contextmanager
def showing_progress(quiet: bool) -> Iterator[None]:
    live = sys.stderr.isatty() and not quiet
    lines = None if quiet else progress.Lines(lambda line: say(line, sys.stderr))
    with _bar() if live else nullcontext(lines) as show, progress.displaying(show):
        yield


@contextmanager
def _bar() -> Iterator[Callable[[str, int, int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = "{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:

        def show(what: str, done: int, total: int) -> None:
            if [task.description for task in bar.tasks] != [what]:
                for finished in bar.task_ids:
                    bar.remove_task(finished)
                bar.add_task(what, total=total or None)
            bar.update(bar.task_ids[0], completed=done)

        yield show


def summarise(record: Mapping[str, Any], closing: str, quiet: bool) -> None:
    """Print what a command found and did, from a run's record or a part of one."""
    for line in () if quiet else (*_theme_lines(record), *_method_lines(record), closing):
        say(line)
    for warning in record.get("warnings", ()):
        say(f"Warning: {warning}", sys.stderr)


def _theme_lines(record: Mapping[str, Any]) -> Iterator[str]:
    from textkin.model.themes import REMOVED

    names, sizes = record["names"], record["sizes"]
    numbers = sorted((n for n, name in enumerate(names) if name != REMOVED), key=lambda number: -sizes[number])
    clusters = f"{len(numbers):,} cluster{'s' * (len(numbers) > 1)}"
    yield f"{record['assigned']:,} of {record['rows']:,} rows are in {clusters}."
    yield from (finding["sentence"] for finding in record.get("findings", ()))
    for number in numbers[:SHOWN_CLUSTERS]:
        yield f"{number:5}  {sizes[number]:>{len(f'{max(sizes):,}')},}  {names[number]}"
    if len(numbers) > SHOWN_CLUSTERS:
        yield f"       and {len(numbers) - SHOWN_CLUSTERS:,} more"
    if len(levels := record.get("levels", ())) > 1:
        counts = ", ".join(f"{count:,}" for count in levels)
        yield f"The levels have {counts} themes; the clusters are level {record['cluster_level']}."


def _method_lines(record: Mapping[str, Any]) -> Iterator[str]:
    yield from record.get("notes", ())
    if (evidence := record.get("evidence")) and not evidence["weak"]:
        yield evidence["statement"]
    if record.get("scored"):
        yield from _score_lines(record)


def _score_lines(record: Mapping[str, Any]) -> Iterator[str]:
    def listed(scores: Mapping[str, float]) -> str:
        return ", ".join(f"{name.upper()} {value:.1f}" for name, value in scores.items())

    labelled, assigned = record["scored"]["labelled"], record["scored"]["assigned"]
    opening = f"Against the labels, which {labelled:,} of {record['rows']:,} rows have"
    if not assigned:
        yield f"{opening}: no scores, since no labelled row is in a cluster."
    elif assigned == labelled:
        yield f"{opening}, all scored: {listed(record['scores'])}."
    else:
        yield f"{opening}: {listed(record['scores'])} on the {assigned:,} that are in a cluster."
        yield f"With the {labelled - assigned:,} unassigned too: {listed(record['scored']['with_unassigned'])}."
