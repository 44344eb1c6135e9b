"""The table of settings: all that sets the runs apart from the papers', and every run without a usual result."""

import json
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from textkin.evaluation.exhibits import Arm, Exhibit, Report
from textkin.evaluation.records import RunRecord
from textkin.evaluation.results import Results
from textkin.evaluation.table import Cell, Panel, Table

SETTINGS, NOTES, PROBLEMS = SECTIONS = ("Settings, with the papers' in brackets", "Notes", "Problems")
MOST_LETTERS_OF_A_PROBLEM = 160


def departures(exhibit: Exhibit, results: Results) -> Table:
    """State each fact once, with the methods that it holds for, and their datasets unless it holds on all."""
    places: dict[tuple[str, str], dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    everywhere = defaultdict(set)
    said_of_method = set()
    for arm in sorted(exhibit.arms, key=lambda arm: arm.is_variant):
        for run in results.runs(arm):
            everywhere[arm.label].add(run.dataset)
            for fact in _facts(run, arm, results.report):
                if not arm.is_variant:
                    said_of_method.add((arm.method, fact))
                elif fact[0] != PROBLEMS and (arm.method, fact) in said_of_method:
                    continue
                places[fact][arm.label][run.dataset] = None

    grouped: dict[str, dict[str, list[str]]] = {section: defaultdict(list) for section in SECTIONS}
    for (section, text), holders in places.items():
        names = [
            label
            + ("" if set(on) == everywhere[label] else f" ({', '.join(map(results.report.names.__getitem__, on))})")
            for label, on in holders.items()
        ]
        grouped[section]["; ".join(names)].append(text)
    sections = {
        section: [[Cell(names), Cell("; ".join(facts))] for names, facts in rows.items()]
        for section, rows in grouped.items()
        if rows
    }
    data = [
        {"label": label, "dataset": dataset, "fact": fact}
        for (_, fact), holders in places.items()
        for label, datasets in holders.items()
        for dataset in datasets
    ]
    caption = (
        f"The runs are of the {results.report.preset} preset. A setting that is not listed is the paper preset's. "
        "A method's settings and notes hold for its variants too."
    )
    panels = [Panel(["Methods", "Departure"], sections)] if sections else []
    return Table(exhibit.title, caption if everywhere else "Not run.", panels, data, 2, shares=(0.47, 0.5))


def _facts(run: RunRecord, arm: Arm, report: Report) -> Iterator[tuple[str, str]]:
    yield from ((SETTINGS, text) for text in _differences(run.settings, run.paper_settings))
    yield from ((NOTES, text.replace("sentence-transformers/", "")) for text in report.remarks_on(arm) + run.caveats)
    if run.status != "ok":
        status = "" if run.status == "collapsed" else f"{run.status}: "
        yield PROBLEMS, status + textwrap.shorten(run.problem, MOST_LETTERS_OF_A_PROBLEM).rstrip(".")


def _differences(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> Iterator[str]:
    """Name each setting that differs. Of a group of settings, name only the members that do."""
    for key, value in theirs.items():
        if isinstance(value, dict):
            yield from (f"{key}.{text}" for text in _differences(ours[key], value))
        elif ours[key] != value:
            yield f"{key} {_plain(ours[key])} ({_plain(value)})"


def _plain(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_plain, value))
    return value.rstrip("/").rpartition("/")[2] if isinstance(value, str) else json.dumps(value)
