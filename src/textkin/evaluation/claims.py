"""Whether a paper's claims hold in the measured runs, on each dataset and over all of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from textkin.evaluation.captions import Caption
from textkin.evaluation.differences import Difference, between, overall
from textkin.evaluation.exhibits import Claim, Exhibit, metric_title
from textkin.evaluation.results import NOT_RUN, Results, span
from textkin.evaluation.table import Cell, Panel, Table
from textkin.evaluation.tables import in_stacks

LEGEND = (
    "Lead over the best rival that ran, with its 95% interval ({seeds}, paired where methods share a start). "
    "A claim holds (bold) if the interval lies above the claimed lead, and fails (underlined) if below."
)
RANKS = {"holds": 1, "fails": 2}


@dataclass(frozen=True)
class Test:
    """One claim in one metric, on one dataset or on all."""

    difference: Difference
    margin: float
    higher: str
    than: str
    rivals: int = 0
    """How many of the claim's rivals had run."""

    @property
    def verdict(self) -> str:
        return self.difference.verdict(self.margin)

    @property
    def cell(self) -> Cell:
        reach = self.difference.reach
        text = f"{self.difference.mean:+.1f}".replace("-", "−") + ("" if reach is None else f" ± {reach:.1f}")
        return Cell(text, RANKS.get(self.verdict, 0))


def claims(exhibit: Exhibit, results: Results) -> Table:
    """A panel of verdicts over all datasets, and below it the leads on each."""
    rows, data = [], []
    tested: list[tuple[list[Cell], dict[str, Test]]] = []
    for claim in exhibit.claims:
        for metric in claim.metrics:
            if not (tests := dict(_tests(claim, metric, exhibit, results))):
                continue
            each = list(tests.values())
            margin, rivals = fmean(test.margin for test in each), "; ".join(dict.fromkeys(test.than for test in each))
            whole = Test(overall([test.difference for test in each]), margin, each[0].higher, rivals)
            names = [Cell(claim.statement + (f" ({margin:+.1f})" if margin else "")), Cell(metric_title(metric))]
            met = f"{sum(test.difference.mean > test.margin for test in each)} of {len(each)}"
            ran = f"{span(test.rivals for test in each)} of {len(claim.than)}"
            rows.append([*names, Cell(ran), Cell(met), whole.cell, Cell(whole.verdict, whole.cell.rank)])
            tested.append((names, tests))
            data += [_datum(claim, metric, dataset, test) for dataset, test in (tests | {"all": whole}).items()]
    if not rows:
        return Table(exhibit.title, "No claim can be tested with these runs.", [], [])

    panels = [Panel(["Claim", "Metric", "Rivals run", "Datasets won", "Mean lead", "Verdict"], {"": rows})]
    datasets = [name for name in exhibit.datasets or [] if any(name in tests for _, tests in tested)]
    for stack in in_stacks(datasets, 4) if len(datasets) > 1 else ():
        leads = [
            [*names, *(tests[name].cell if name in tests else Cell(NOT_RUN) for name in stack)]
            for names, tests in tested
            if tests.keys() & stack
        ]
        panels.append(Panel(["Claim", "Metric", *(results.report.names[name] for name in stack)], {"": leads}))
    labels = {label for _, tests in tested for test in tests.values() for label in (test.higher, test.than)}
    arms = [
        arm.model_copy(update={"runs": {name: run for name, run in arm.runs.items() if name in datasets}})
        for arm in exhibit.arms
        if arm.label in labels and not arm.is_variant
    ]
    compared = exhibit.model_copy(update={"arms": arms})
    untested = sum(claim.statement not in {row["claim"] for row in data} for claim in exhibit.claims)
    legend = LEGEND + (f" Claims left out for lack of runs: {untested}." if untested else "")
    timed = [(row["higher"], row["dataset"]) for row in data if row["metric"] == "seconds" and row["dataset"] != "all"]
    if not all(run.alone for arm in compared.arms for run in results.runs(arm) if (arm.label, run.dataset) in timed):
        legend += " Times were taken beside other jobs."
    return Table(exhibit.title, Caption(compared, results, legend).text, panels, data, text_columns=2)


def _tests(claim: Claim, metric: str, exhibit: Exhibit, results: Results) -> Iterator[tuple[str, Test]]:
    arms = {arm.key: arm for arm in exhibit.arms}
    for dataset in (name for name in exhibit.datasets or [] if name in (claim.margins or claim.datasets or [name])):
        values = {
            key: {run.seed: value for run in results.runs(arm, dataset) if (value := getattr(run, metric)) is not None}
            for key, arm in arms.items()
        }
        rivals = [key for key in claim.than if values.get(key)]
        if values.get(claim.higher) and rivals:
            rival = max(rivals, key=lambda key: fmean(values[key].values()))
            paired = {arms[claim.higher].method, arms[rival].method} <= set(exhibit.shared_start)
            difference, margin = between(values[claim.higher], values[rival], paired), claim.margins.get(dataset, 0)
            yield dataset, Test(difference, margin, arms[claim.higher].label, arms[rival].label, len(rivals))


def _datum(claim: Claim, metric: str, dataset: str, test: Test) -> dict[str, Any]:
    mean, reach = test.difference.mean, test.difference.reach
    return {
        "claim": claim.statement,
        "dataset": dataset,
        "metric": metric,
        "higher": test.higher,
        "than": test.than,
        "difference": mean,
        "low": None if reach is None else mean - reach,
        "high": None if reach is None else mean + reach,
        "margin": test.margin,
        "verdict": test.verdict,
        "test": test.difference.test,
    }
