"""Whether a paper's claims hold in the measured runs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, variance
from typing import Any

from scipy.special import stdtrit

from textkin.evaluation.captions import caption
from textkin.evaluation.exhibits import Claim, Exhibit, metric_title
from textkin.evaluation.results import Results
from textkin.evaluation.table import Cell, Table

LEGEND = (
    "Each difference is between means over seeds, against the best of the rivals that ran, with Welch's 95% interval. "
    "A claim holds if the whole interval lies above the claimed margin, fails if none of it does, and is otherwise "
    "unclear. Where one side has a single seed, it is taken to vary as much as the other; where both have, there is "
    "no interval and no verdict."
)


def difference_interval(a: Sequence[float], b: Sequence[float]) -> tuple[float, float] | None:
    """The 95% interval of mean(a) − mean(b)."""
    repeated = [side for side in (a, b) if len(side) > 1]
    if not repeated:
        return None
    errors = [variance(side if len(side) > 1 else repeated[0]) / len(side) for side in (a, b)]
    freedom: float = len(repeated[0]) - 1
    if len(repeated) == 2 and max(errors) > 0:
        freedom = sum(errors) ** 2 / (errors[0] ** 2 / (len(a) - 1) + errors[1] ** 2 / (len(b) - 1))
    centre, reach = fmean(a) - fmean(b), float(stdtrit(freedom, 0.975)) * sum(errors) ** 0.5
    return centre - reach, centre + reach


def verdict(interval: tuple[float, float] | None, margin: float) -> str:
    if interval is None:
        return "untested"
    return "holds" if interval[0] > margin else "fails" if interval[1] <= margin else "unclear"


def claims(exhibit: Exhibit, results: Results) -> Table:
    sections, data = {}, []
    for claim in exhibit.claims:
        if tests := list(_tests(claim, exhibit, results)):
            counts = Counter(test["verdict"] for test in tests)
            tally = ", ".join(f"{word}: {count}" for word, count in counts.most_common())
            sections[f"{claim.statement} ({tally})"] = list(map(_row, tests))
            data += tests
    header = ["Dataset", "Metric", "Comparison", "Verdict", "Difference", "95% interval", "Claimed"]
    legend = LEGEND if data else "No claim can be tested with these methods and datasets."
    return Table(exhibit.title, caption(exhibit, results, legend), header, sections, data, text_columns=4)


def _tests(claim: Claim, exhibit: Exhibit, results: Results) -> Iterator[dict[str, Any]]:
    arms = {arm.label if arm.is_variant else arm.method: arm for arm in exhibit.arms}
    datasets = [name for name in exhibit.datasets or [] if name in (claim.margins or claim.datasets or [name])]
    for dataset, metric in ((dataset, metric) for dataset in datasets for metric in claim.metrics):
        values = {key: found for key, arm in arms.items() if (found := results.summary(arm, dataset, metric).values)}
        rivals = [key for key in claim.than if key in values]
        if claim.higher in values and rivals:
            rival, margin = max(rivals, key=lambda key: fmean(values[key])), claim.margins.get(dataset, 0)
            interval = difference_interval(values[claim.higher], values[rival])
            yield {
                "claim": claim.statement,
                "dataset": dataset,
                "metric": metric,
                "higher": arms[claim.higher].label,
                "than": arms[rival].label,
                "difference": fmean(values[claim.higher]) - fmean(values[rival]),
                "low": interval and interval[0],
                "high": interval and interval[1],
                "margin": margin,
                "verdict": verdict(interval, margin),
            }


def _row(test: dict[str, Any]) -> list[Cell]:
    interval = "–" if test["low"] is None else f"{test['low']:+.2f} to {test['high']:+.2f}"
    texts = [test["dataset"], metric_title(test["metric"]), f"{test['higher']} over {test['than']}", test["verdict"]]
    return list(map(Cell, [*texts, f"{test['difference']:+.2f}", interval, f"> {test['margin']:g}"]))
