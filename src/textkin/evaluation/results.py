"""A paper's records, looked up by the cells of its exhibits."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple, Self

from textkin.evaluation.exhibits import Arm, Report
from textkin.evaluation.records import DatasetFacts, MapRecord, RunRecord


class Published(NamedTuple):
    value: float
    source: str


@dataclass(frozen=True)
class Summary:
    """One metric over the seeds of one cell. Collapsed runs count; failed ones have no value."""

    values: list[float]
    failed: int = 0
    absence: str = "–"
    """What to print where there are no values."""

    @property
    def mean(self) -> float | None:
        return fmean(self.values) if self.values else None

    @property
    def deviation(self) -> float | None:
        return stdev(self.values) if len(self.values) > 1 else None

    def text(self, decimals: int = 2) -> str:
        if self.mean is None:
            return self.absence
        spread = "" if self.deviation is None else f" ± {self.deviation:.{decimals}f}"
        return f"{self.mean:.{decimals}f}{spread}" + (f" ({self.failed} failed)" if self.failed else "")


class Results:
    def __init__(
        self,
        report: Report,
        runs: Iterable[RunRecord],
        maps: Iterable[MapRecord],
        facts: Iterable[DatasetFacts],
        published: dict[tuple[str, str, str], Published],
    ) -> None:
        """`published` is keyed by method, dataset and metric."""
        self.report, self.published = report, published
        self.maps = {(one.dataset, one.method): one for one in maps}
        self.facts = {one.dataset: one for one in facts}
        self._runs = defaultdict(list)
        for run in runs:
            self._runs[run.dataset, run.method].append(run)

    @classmethod
    def read(cls, report: Report, runs: list[str], maps: list[str], facts: list[str], published: Path | str) -> Self:
        with Path(published).open(encoding="utf-8", newline="") as file:
            scores = {
                (row["method"], row["dataset"], row["metric"]): Published(float(row["value"]), row["source"])
                for row in csv.DictReader(file)
            }
        return cls(report, RunRecord.read(runs), MapRecord.read(maps), DatasetFacts.read(facts), scores)

    def runs(self, arm: Arm, dataset: str | None = None) -> list[RunRecord]:
        """An arm's runs on one dataset, or on all."""
        return [run for cell in arm.runs.items() if dataset in {None, cell[0]} for run in self._runs[cell]]

    def summary(self, arm: Arm, dataset: str, metric: str, seeds: int | None = None) -> Summary:
        """Over all seeds, or the first so many."""
        runs = self.runs(arm, dataset)[:seeds]
        values = [value for run in runs if (value := getattr(run, metric)) is not None]
        statuses = [run.status for run in runs] or (["not run"] if dataset in arm.runs else [])
        blank = "no labels" if runs and all(run.acc is None for run in runs) else "–"
        absence = next((status for status in ("failed", "not run") if status in statuses), blank)
        return Summary(values, statuses.count("failed"), absence)

    def seeds(self, arm: Arm) -> str:
        return span(len(self.runs(arm, dataset)) for dataset in arm.runs)


def span(counts: Iterable[int]) -> str:
    """Give the range of the counts above 0, so that cells that were not run leave it alone."""
    low, *rest = sorted(set(counts) - {0}) or [0]
    return f"{low}–{rest[-1]}" if rest else str(low)
