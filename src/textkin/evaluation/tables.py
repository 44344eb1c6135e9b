"""The tables of dataset statistics and of scores."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from textkin.evaluation.captions import Caption
from textkin.evaluation.exhibits import METRIC_TITLES, Arm, Exhibit, metric_title
from textkin.evaluation.records import DatasetFacts
from textkin.evaluation.results import NOT_RUN, Results, Summary, span
from textkin.evaluation.table import SUPERSCRIPTS, Cell, Panel, Table

STATISTICS = {
    "texts": ("Texts", ",", ""),
    "terms": ("Terms", ",", "Terms: the width of the TF-IDF matrix."),
    "classes": ("Classes", ",", ""),
    "words": ("Length", ".1f", "Length: the mean number of words in a text."),
    "vocabulary": ("Vocabulary", ",", ""),
    "imbalance": ("Imbalance", ".1f", "Imbalance: the size of the largest class over that of the smallest."),
}


class Block(NamedTuple):
    """The columns under one title, by their headings. Each has a cell for every arm."""

    title: str
    columns: list[tuple[str, list[Cell]]]


def statistics(exhibit: Exhibit, results: Results) -> Table:
    caption = Caption(exhibit, results, " ".join(filter(None, (STATISTICS[key][2] for key in exhibit.columns))))
    fields = [key for key in DatasetFacts.model_fields if key in exhibit.columns]
    data: list[dict[str, Any]] = [
        {"dataset": name} | {key: getattr(results.facts[name], key) for key in fields}
        for name in caption.shown.datasets or []
    ]
    rows = [
        [Cell(results.report.names[row["dataset"]])]
        + [Cell("–" if row[key] is None else format(row[key], STATISTICS[key][1])) for key in exhibit.columns]
        for row in data
    ]
    header = ["Dataset", *(STATISTICS[key][0] for key in exhibit.columns)]
    return Table(exhibit.title, caption.text, [Panel(header, {"": rows})] if rows else [], data)


def scores(exhibit: Exhibit, results: Results) -> Table:
    """A row for each method, with each dataset's metrics side by side."""
    shown, ranked = results.shown(exhibit), not set(exhibit.metrics) & set(METRIC_TITLES)
    datasets, arms, metrics = shown.datasets or [], shown.arms, exhibit.metrics
    found = {
        (name, metric): [results.summary(arm, name, metric) for arm in arms] for name in datasets for metric in metrics
    }

    def block(title: str, columns: Sequence[Sequence[Summary]]) -> Block:
        return Block(title, [(metric_title(m), _cells(c, ranked)) for m, c in zip(metrics, columns, strict=True)])

    blocks = [block(results.report.names[name], [found[name, metric] for metric in metrics]) for name in datasets]
    _count_seeds(blocks, shown, results)
    means = [[_average(row) for row in zip(*(found[name, m] for name in datasets), strict=True)] for m in metrics]
    averaged = ranked and len(datasets) > 1 and sum(bool(mean.values) for mean in means[0]) >= min(2, len(arms))
    ranks = {cell.rank for one in blocks for _, cells in one.columns for cell in cells}
    podium = "; best bold" * (1 in ranks) + ", second underlined" * (2 in ranks)
    caption = Caption(exhibit, results, _legend(shown, results, podium), marking=True)
    stacks = in_stacks(blocks, 4 if len(metrics) <= 2 else 2)
    if averaged:
        stacks[-1].append(block("Mean", means))
    data = [_datum(results, arm, name, metric) for arm in arms for name in arm.runs for metric in metrics]
    return Table(exhibit.title, caption.text, [_panel(stack, caption) for stack in stacks], data)


def gains(exhibit: Exhibit, results: Results) -> Table:
    """Show each score before training beside the score after it, and the number of steps between them."""
    shown = results.shown(exhibit)
    legend = f"{_legend(shown, results, gaps=False)} Before: k-means on the untuned encoder."
    caption = Caption(exhibit, results, legend, marking=True)
    metrics = [name for metric in exhibit.metrics for name in (f"{metric}_before", metric)]
    counted = len(results.seed_counts(shown)) > 1
    rows, data = [], []
    for dataset in shown.datasets or []:
        for place, arm in enumerate(arm for arm in shown.arms if results.attempts(arm, dataset)):
            runs = results.attempts(arm, dataset)
            steps = [int(run.notes["training steps"]) for run in runs if "training steps" in run.notes]
            names = ["" if place else results.report.names[dataset], caption.label(arm)]
            cells = [results.summary(arm, dataset, metric).text() for metric in metrics]
            rows.append(list(map(Cell, [*names, *cells, span(steps) if steps else "–", *[str(len(runs))] * counted])))
            data += [_datum(results, arm, dataset, metric) for metric in metrics]
    header = ["Dataset", "Method", *["before", "after"] * len(exhibit.metrics), "Steps", *["n"] * counted]
    groups = [("", 2), *((metric_title(metric), 2) for metric in exhibit.metrics), ("", 1 + counted)]
    return Table(exhibit.title, caption.text, [Panel(header, {"": rows}, groups)] if rows else [], data, 2)


def published(exhibit: Exhibit, results: Results) -> Table:
    """Set each measured score beside the published one, whose source a footnote gives."""
    shown = results.shown(exhibit)
    sources: dict[str, str] = {}
    blocks, data = [], []
    for dataset in shown.datasets or []:
        columns = []
        for metric in exhibit.metrics:
            theirs = []
            for arm in shown.arms:
                value, source = results.published.get((arm.method, dataset, metric)) or (None, None)
                rounds, place = divmod(len(sources), len(SUPERSCRIPTS))
                mark = source and sources.setdefault(source, SUPERSCRIPTS[place] * (rounds + 1))
                theirs.append(Cell(f"{value:.1f}{mark}" if source else ""))
                data.append(_datum(results, arm, dataset, metric) | {"published": value, "source": source})
            ours = [Cell(results.summary(arm, dataset, metric).text()) for arm in shown.arms]
            columns += [(metric_title(metric), ours), ("publ.", theirs)]
        blocks.append(Block(results.report.names[dataset], columns))
    _count_seeds(blocks, shown, results)
    legend = f"{_legend(shown, results)} Beside each is the published score (publ.), where we have one."
    caption = Caption(exhibit, results, legend, marking=True)
    footnote = " ".join(f"{mark}From {source}." for source, mark in sources.items())
    panels = [_panel(stack, caption) for stack in in_stacks(blocks, 2)]
    return Table(exhibit.title, caption.text, panels, data, footnote=footnote)


def in_stacks(items: Sequence[Any], most: int) -> list[list[Any]]:
    """Cut `items` into the fewest runs of at most `most`, of nearly equal length."""
    size = math.ceil(len(items) / math.ceil(len(items) / most)) if items else 1
    return [list(items[first : first + size]) for first in range(0, len(items), size)]


def _legend(shown: Exhibit, results: Results, podium: str = "", gaps: bool = True) -> str:
    counts = results.seed_counts(shown)
    spread = "one seed" if counts == {1} else "mean ± standard deviation over {seeds}" + " (n)" * (len(counts) > 1)
    text = (
        f"{spread}{podium}" if set(shown.metrics) & set(METRIC_TITLES) else f"percent, with K given; {spread}{podium}"
    )
    gaps = gaps and not all(results.attempts(arm, name) for arm in shown.arms for name in shown.datasets or [])
    return f"{text[0].upper()}{text[1:]}{f'; {NOT_RUN} not run' * gaps}."


def _count_seeds(blocks: Sequence[Block], shown: Exhibit, results: Results) -> None:
    """Where cells differ in their number of seeds, give each dataset's block a column for it."""
    if len(results.seed_counts(shown)) > 1:
        for block, dataset in zip(blocks, shown.datasets or [], strict=True):
            block.columns.append(("n", [Cell(str(len(results.attempts(arm, dataset)) or "")) for arm in shown.arms]))


def _panel(blocks: Sequence[Block], caption: Caption) -> Panel:
    columns = [column for block in blocks for column in block.columns]
    sections: dict[str, list[list[Cell]]] = {}
    for place, arm in enumerate(caption.shown.arms):
        cells = [column[place] for _, column in columns]
        if any(cell.text not in {NOT_RUN, ""} for cell in cells):
            sections.setdefault(arm.group, []).append([Cell(caption.label(arm)), *cells])
    groups = [("", 1), *((block.title, len(block.columns)) for block in blocks)]
    return Panel(["Method", *(heading for heading, _ in columns)], dict(sorted(sections.items())), groups)


def _datum(results: Results, arm: Arm, dataset: str, metric: str) -> dict[str, Any]:
    summary = results.summary(arm, dataset, metric)
    cell = {"method": arm.method, "label": arm.label, "dataset": dataset, "metric": metric}
    counts = {"runs": len(results.attempts(arm, dataset)), "failed": summary.failed}
    return cell | {"mean": summary.mean, "deviation": summary.deviation} | counts


def _average(row: Sequence[Summary]) -> Summary:
    """The mean over datasets, where every one of them has a score."""
    return Summary([fmean(fmean(cell.values) for cell in row)] if all(cell.values for cell in row) else [])


def _cells(column: Sequence[Summary], ranked: bool) -> list[Cell]:
    """Means that print alike share a rank. A second place needs at least three contenders."""
    means = [None if cell.mean is None else round(cell.mean, 1) for cell in column]
    contenders = [mean for mean in means if mean is not None and ranked]
    podium = sorted(set(contenders), reverse=True)[: min(2, max(0, len(contenders) - 1))]
    return [
        Cell(cell.text(), podium.index(mean) + 1 if mean in podium else 0)
        for cell, mean in zip(column, means, strict=True)
    ]
