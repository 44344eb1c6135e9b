"""Short captions, derived from the runs that an exhibit shows."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from textkin.evaluation import remarks
from textkin.evaluation.exhibits import Arm, Exhibit
from textkin.evaluation.records import RunRecord
from textkin.evaluation.results import Results, span

MOST_WORDS = 100
"""With the title. What does not fit is in the table of settings."""
MARKS = "†‡§¶‖"
MOST_NAMED = 2
"""Of more methods or datasets that were left out, only the number is given."""
POINTER = "See also the table of settings."


class Caption:
    """The caption of an exhibit, of which only the arms and datasets that were run are `shown`.

    `legend` says how to read it, with `{seeds}` for their number. If `marking`, rows are to be named by `label`.
    """

    def __init__(self, exhibit: Exhibit, results: Results, legend: str = "", marking: bool = False) -> None:
        self.exhibit, self.results, self.shown = exhibit, results, results.shown(exhibit)
        self._runs = [(arm, run) for arm in self.shown.arms for run in results.attempts(arm)]
        self._free_marks, self._marks = list(MARKS if marking else ""), defaultdict[str, str](str)
        if not self.shown.datasets:
            self.text = "Not run."
            return
        departs = any(run.paper_settings or run.caveats or run.status != "ok" for _, run in self._runs)
        self._sentences: list[str] = []
        self._room = MOST_WORDS - len(f"{exhibit.title} {POINTER if departs else ''}".split())
        self._add(legend.format(seeds=self._seeds()))
        self._add(*(results.report.caveats.get(dataset, "") for dataset in self.shown.datasets))
        self._add_remarks(lambda arm, run: remarks.essential(run, arm, results.report))
        self._add(self._left_out())
        self._add_remarks(lambda arm, run: ["some runs collapsed, and count"] * (run.status == "collapsed"))
        self._add(self._timing(), *(arm.note for arm in self.shown.arms), exhibit.note)
        self._add_remarks(lambda arm, run: remarks.further(run))
        self.text = " ".join(self._sentences + [POINTER] * departs)

    def label(self, arm: Arm) -> str:
        """Give a row's name, with the marks of the remarks on it."""
        return arm.label + self._marks[arm.full_label]

    def _add(self, *sentences: str) -> bool:
        """Add those that fit, and say whether all did."""
        fitted = True
        for sentence in filter(None, sentences):
            if (words := len(sentence.split())) > self._room:
                fitted = False
            elif sentence not in self._sentences:
                self._sentences.append(sentence)
                self._room -= words
        return fitted

    def _add_remarks(self, of_run: Callable[[Arm, RunRecord], list[str]]) -> None:
        everyone = list(dict.fromkeys(arm.full_label for arm in self.shown.arms))
        for holders, remark in self._by_holders(of_run):
            others = [label for label in everyone if label not in holders]
            if len(holders) > 1 and not others:
                self._add(f"All: {remark}.")
            elif len(holders) > 1 and self._free_marks:
                if self._add(f"{self._free_marks[0]}{remark[0].upper()}{remark[1:]}."):
                    mark = self._free_marks.pop(0)
                    for label in holders:
                        self._marks[label] += mark
            elif len(others) + 1 < len(holders):
                self._add(f"All but {listed(others)}: {remark}.")
            else:
                self._add(f"{listed(holders)}: {remark}.")

    def _by_holders(self, of_run: Callable[[Arm, RunRecord], list[str]]) -> Iterator[tuple[Sequence[str], str]]:
        """Join the remarks that hold for the same arms."""
        holders: dict[str, dict[str, None]] = defaultdict(dict)
        for arm, run in self._runs:
            for remark in of_run(arm, run):
                holders[remark][arm.full_label] = None
        groups = defaultdict(list)
        for remark, labels in holders.items():
            groups[tuple(labels)].append(remark)
        return ((labels, "; ".join(found)) for labels, found in groups.items())

    def _seeds(self) -> str:
        counts = self.results.seed_counts(self.shown)
        return "one seed" if counts == {1} else f"{span(counts)} seeds"

    def _left_out(self) -> str:
        shown = {arm.full_label for arm in self.shown.arms}
        absent = {
            "methods": [arm.full_label for arm in self.exhibit.arms if arm.full_label not in shown],
            "datasets": [
                self.results.report.names[name]
                for name in self.exhibit.datasets or []
                if name not in (self.shown.datasets or [])
            ],
        }
        parts = [
            part
            for kind, names in absent.items()
            for part in (names if len(names) <= MOST_NAMED else [f"{len(names)} {kind}"])
        ]
        reason = "Not run" if self.exhibit.is_table else "Without a result"
        return f"{reason}, and left out: {listed(parts)}." if parts else ""

    def _timing(self) -> str:
        if "seconds" not in self.shown.metrics:
            return ""
        return (
            "Each was timed alone." if all(run.alone for _, run in self._runs) else "Other jobs may have run meanwhile."
        )


def listed(names: Sequence[str]) -> str:
    names = [re.sub(r", (.*)", r" (\1)", name) for name in names]  # Or a name with a comma would read as two.
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)
