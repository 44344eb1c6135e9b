"""Captions that name every stand-in, reduced setting and failed run behind an exhibit."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from textkin.evaluation.exhibits import Exhibit
from textkin.evaluation.records import RunRecord
from textkin.evaluation.results import Results, span


def caption(exhibit: Exhibit, results: Results, legend: str = "") -> str:
    """`legend` says how to read the exhibit's kind."""
    report = results.report
    sentences = [legend, exhibit.note, *(report.caveats.get(dataset, "") for dataset in exhibit.datasets or [])]
    if counts := [len(runs) for arm in exhibit.arms for dataset in arm.runs if (runs := results.runs(arm, dataset))]:
        fewer = f" (paper preset: {report.paper_seeds})" if min(counts) < report.paper_seeds else ""
        sentences += [
            f"Preset {report.preset}; K is given; seeds a cell: {span(counts)}{fewer}.",
            _listing("Notes:", exhibit, results, lambda run: run.caveats),
            _listing("Settings that differ from the paper preset's (in brackets):", exhibit, results, _differences),
            *problems(exhibit, results),
        ]
    return " ".join(filter(None, sentences))


def problems(
    exhibit: Exhibit, results: Results, statuses: Iterable[str] = ("not run", "failed", "collapsed")
) -> list[str]:
    """A sentence for each reason why runs gave no result, and one for those that collapsed."""
    found: dict[tuple[str, str], dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for arm in exhibit.arms:
        for run in results.runs(arm):
            if run.status in statuses:
                reason = "Their scores are counted." if run.status == "collapsed" else run.problem
                found[run.status, reason][arm.full_label][run.dataset] += 1
    sentences = []
    for (status, reason), arms in found.items():
        places = [f"{label} ({sizes.total()} on {', '.join(sizes)})" for label, sizes in arms.items()]
        sentences.append(f"{status.capitalize()}: {'; '.join(places)}. {reason}")
    return sentences


def _differences(run: RunRecord) -> list[str]:
    def shown(value: Any) -> str:
        return json.dumps(value).replace('"', "").replace("sentence-transformers/", "")

    return [f"{key} {shown(run.settings[key])} ({shown(value)})" for key, value in run.paper_settings.items()]


def _listing(opening: str, exhibit: Exhibit, results: Results, facts: Callable[[RunRecord], list[str]]) -> str:
    """State each fact once, with the arms that it holds for."""
    holders: dict[str, dict[str, None]] = defaultdict(dict)
    for arm in exhibit.arms:
        for run in results.runs(arm):
            for fact in facts(run):
                holders[fact][arm.label] = None
    groups, everyone = defaultdict(list), {arm.label for arm in exhibit.arms}
    for fact, labels in holders.items():
        groups["for all" if set(labels) == everyone else f"for {' / '.join(labels)}"].append(fact)
    statements = [f"{whom}, {', '.join(found)}" for whom, found in groups.items()]
    return f"{opening} {'; '.join(statements)}." if groups else ""
