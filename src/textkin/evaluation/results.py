"""A paper's records, looked up by the cells of its exhibits."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple, Self

from textkin.evaluation.exhibits import Arm, Exhibit, Report
from textkin.evaluation.records import DatasetFacts, MapRecord, RunRecord

NOT_RUN = "–"


class Published(NamedTuple):
    value: float
    source: str


def read_published(path: Path | str) -> dict[tuple[str, str, str], Published]:
    """Read the published scores, by method, dataset and metric."""
    with Path(path).open(encoding="utf-8", newline="") as file:
        return {
            (row["method"], row["dataset"], row["metric"]): Published(float(row["value"]), row["source"])
            for row in csv.DictReader(file)
        }


@dataclass(frozen=True)
class Summary:
    """One metric over the seeds of one cell. Collapsed runs count; failed ones have no value."""

    values: list[float]
    failed: int = 0
    absence: str = NOT_RUN
    """What to print where there are no values."""

    @property
    def mean(self) -> float | None:
        return fmean(self.values) if self.values else None

    @property
    def deviation(self) -> float | None:
        return stdev(self.values) if len(self.values) > 1 else None

    def text(self, decimals: int = 1) -> str:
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
        return cls(
            report, RunRecord.read(runs), MapRecord.read(maps), DatasetFacts.read(facts), read_published(published)
        )

    def runs(self, arm: Arm, dataset: str | None = None) -> list[RunRecord]:
        """An arm's runs on one dataset, or on all."""
        return [run for cell in arm.runs.items() if dataset in {None, cell[0]} for run in self._runs[cell]]

    def attempts(self, arm: Arm, dataset: str | None = None) -> list[RunRecord]:
        """The runs that took place, failed ones included."""
        return [run for run in self.runs(arm, dataset) if run.status != "not run"]

    def summary(self, arm: Arm, dataset: str, metric: str, seeds: int | None = None) -> Summary:
        """Over all seeds, or the first so many."""
        runs = self.attempts(arm, dataset)[:seeds]
        values = [value for run in runs if (value := getattr(run, metric)) is not None]
        failed = sum(run.status == "failed" for run in runs)
        blank = "no labels" if runs and all(run.acc is None for run in runs) else NOT_RUN
        return Summary(values, failed, "failed" if failed else blank)

    def seed_counts(self, exhibit: Exhibit) -> set[int]:
        """The numbers of seeds of the cells that were run."""
        return {len(self.attempts(arm, dataset)) for arm in exhibit.arms for dataset in arm.runs} - {0}

    def shown(self, exhibit: Exhibit) -> Exhibit:
        """Leave out the arms and the datasets that have nothing to show."""

        def filled(arm: Arm, dataset: str) -> bool:
            if exhibit.kind == "maps":
                return (dataset, arm.runs.get(dataset, "")) in self.maps
            return any(run.curve or exhibit.kind != "curves" for run in self.attempts(arm, dataset))

        if exhibit.kind == "statistics":
            return exhibit.model_copy(update={"datasets": [d for d in exhibit.datasets or [] if d in self.facts]})
        datasets = [name for name in exhibit.datasets or [] if any(filled(arm, name) for arm in exhibit.arms)]
        arms = [
            arm.model_copy(update={"runs": {name: run for name, run in arm.runs.items() if name in datasets}})
            for arm in exhibit.arms
            if any(filled(arm, name) for name in datasets)
        ]
        return exhibit.model_copy(update={"datasets": datasets, "arms": arms})


def span(counts: Iterable[int]) -> str:
    """Give the range of the counts above 0, so that cells that were not run leave it alone."""
    low, *rest = sorted(set(counts) - {0}) or [0]
    return f"{low}–{rest[-1]}" if rest else str(low)
