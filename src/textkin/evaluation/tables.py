"""The tables of dataset statistics and of scores."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from textkin.evaluation.captions import caption
from textkin.evaluation.exhibits import Arm, Exhibit, metric_title
from textkin.evaluation.records import DatasetFacts
from textkin.evaluation.results import Results, Summary, span
from textkin.evaluation.table import Cell, Table

STATISTICS = {
    "texts": ("Texts", ","),
    "terms": ("Terms", ","),
    "classes": ("Classes", ","),
    "words": ("Words a text", ".1f"),
    "vocabulary": ("Vocabulary", ","),
    "imbalance": ("Largest / smallest class", ".1f"),
}
SPREAD = "Mean ± standard deviation over seeds, in percent"


def statistics(exhibit: Exhibit, results: Results) -> Table:
    fields = [key for key in DatasetFacts.model_fields if key in exhibit.columns]
    data: list[dict[str, Any]] = [
        {"dataset": name} | {key: getattr(results.facts.get(name), key, None) for key in fields}
        for name in exhibit.datasets or []
    ]
    rows = [
        [Cell(row["dataset"])]
        + [Cell("–" if row[key] is None else format(row[key], STATISTICS[key][1])) for key in exhibit.columns]
        for row in data
    ]
    header = ["Dataset", *(STATISTICS[key][0] for key in exhibit.columns)]
    return Table(exhibit.title, caption(exhibit, results), header, {"": rows}, data)


def scores(exhibit: Exhibit, results: Results) -> Table:
    datasets, arms = exhibit.datasets or [], exhibit.arms
    decimals, averaged = 2 if len(datasets) <= 4 else 1, len(datasets) > 1
    sections = {}
    for metric in exhibit.metrics:
        columns = [[results.summary(arm, dataset, metric) for arm in arms] for dataset in datasets]
        columns += [[_average(row) for row in zip(*columns, strict=True)]] if averaged else []
        cells = zip(arms, *(_ranked(column, decimals) for column in columns), strict=True)
        sections[metric_title(metric)] = [[Cell(arm.label), *row, Cell(results.seeds(arm))] for arm, *row in cells]
    data = [_datum(results, arm, dataset, metric) for arm in arms for dataset in arm.runs for metric in exhibit.metrics]
    header = ["Method", *datasets, *(["Mean"] if averaged else []), "Seeds"]
    return Table(
        exhibit.title, caption(exhibit, results, f"{SPREAD}; best bold, second underlined."), header, sections, data
    )


def gains(exhibit: Exhibit, results: Results) -> Table:
    """Show each score before training beside the score after it, and the number of steps between them."""
    metrics = [name for metric in exhibit.metrics for name in (f"{metric}_before", metric)]
    sections: dict[str, list[list[Cell]]] = {}
    data = []
    for dataset in exhibit.datasets or []:
        for arm in exhibit.arms:
            runs = results.runs(arm, dataset)
            steps = [int(run.notes["training steps"]) for run in runs if "training steps" in run.notes]
            cells = [results.summary(arm, dataset, metric).text() for metric in metrics]
            row = [arm.label, *cells, span(steps) if steps else "–", str(len(runs))]
            sections.setdefault(dataset, []).append(list(map(Cell, row)))
            data += [_datum(results, arm, dataset, metric) for metric in metrics]
    pairs = [f"{metric_title(metric)} {side}" for metric in exhibit.metrics for side in ("before", "after")]
    legend = f"{SPREAD}. Before training, the clusters are those of k-means on the encoder's vectors."
    return Table(exhibit.title, caption(exhibit, results, legend), ["Method", *pairs, "Steps", "Seeds"], sections, data)


def published(exhibit: Exhibit, results: Results) -> Table:
    """Only datasets with published scores appear, unless there are none at all."""
    known = {dataset for _, dataset, _ in results.published}
    datasets = [dataset for dataset in exhibit.datasets or [] if dataset in known] or exhibit.datasets or []
    sections: dict[str, list[list[Cell]]] = {}
    sources: dict[str, int] = {}
    data = []
    for dataset in datasets:
        for arm in exhibit.arms:
            cells, marks = [], set()
            for metric in exhibit.metrics:
                found = results.published.get((arm.method, dataset, metric))
                cells += [results.summary(arm, dataset, metric).text(), f"{found.value:.2f}" if found else "–"]
                marks |= {sources.setdefault(found.source, len(sources) + 1)} if found else set()
                value, source = found or (None, None)
                data.append(_datum(results, arm, dataset, metric) | {"published": value, "source": source})
            row = [arm.label, *cells, str(len(results.runs(arm, dataset))), ", ".join(map(str, sorted(marks))) or "–"]
            sections.setdefault(dataset, []).append(list(map(Cell, row)))
    pairs = [f"{metric_title(metric)} {side}" for metric in exhibit.metrics for side in ("measured", "published")]
    cited = "; ".join(f"({number}) {source}" for source, number in sources.items())
    legend = f"{SPREAD}. " + (f"Sources: {cited}." if sources else "Nothing is published for these datasets.")
    arms = [arm.model_copy(update={"runs": {name: arm.runs[name] for name in datasets}}) for arm in exhibit.arms]
    shown = exhibit.model_copy(update={"datasets": datasets, "arms": arms})
    return Table(exhibit.title, caption(shown, results, legend), ["Method", *pairs, "Seeds", "Source"], sections, data)


def _datum(results: Results, arm: Arm, dataset: str, metric: str) -> dict[str, Any]:
    summary = results.summary(arm, dataset, metric)
    cell = {"method": arm.method, "label": arm.label, "dataset": dataset, "metric": metric}
    counts = {"runs": len(results.runs(arm, dataset)), "failed": summary.failed}
    return cell | {"mean": summary.mean, "deviation": summary.deviation} | counts


def _average(row: Sequence[Summary]) -> Summary:
    """The mean over datasets, where every one of them has a score."""
    return Summary([fmean(fmean(cell.values) for cell in row)] if all(cell.values for cell in row) else [])


def _ranked(column: Sequence[Summary], decimals: int) -> list[Cell]:
    """Means that print alike share a rank. A second place needs at least three contenders."""
    means = [None if cell.mean is None else round(cell.mean, decimals) for cell in column]
    contenders = [mean for mean in means if mean is not None]
    podium = sorted(set(contenders), reverse=True)[: min(2, max(0, len(contenders) - 1))]
    return [
        Cell(cell.text(decimals), podium.index(mean) + 1 if mean in podium else 0)
        for cell, mean in zip(column, means, strict=True)
    ]
