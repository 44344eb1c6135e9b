"""The four kinds of figure. Colours are Okabe and Ito's, and a marker or line style always repeats what they say."""

import math
import textwrap
from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from textkin.evaluation.exhibits import Arm, Exhibit, metric_title
from textkin.evaluation.records import MapRecord, RunRecord
from textkin.evaluation.results import NOT_RUN, Results

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#F0E442")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
LINES = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)))
HATCHES = ("", "///", "..", "xx")
MOST_NAMED_CLASSES = 12
INCHES_A_HANDLE, INCHES_A_LETTER = 0.6, 0.08
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "text.parse_math": False,
}


def maps(exhibit: Exhibit, results: Results) -> Figure:
    panels = [(arm, dataset) for arm in exhibit.arms for dataset in exhibit.datasets or []]
    across = len(exhibit.datasets or [])
    figure, axes = _grid(len(panels), across if across > 1 else len(panels), 2.9, 3)
    for axis, (arm, dataset) in zip(axes, panels, strict=True):
        title = f"{arm.label}, {results.report.names[dataset]}" if across > 1 else arm.label
        axis.set(title=title, xticks=[], yticks=[], xlim=(-25, 1025), ylim=(-25, 1025), aspect=1)
        axis.spines[:].set(visible=True, color="0.8")
        if found := results.maps.get((dataset, arm.runs.get(dataset, ""))):
            _scatter(axis, found, exhibit.colour)
        else:
            axis.text(500, 500, "no map", ha="center")
    if exhibit.colour == "classes" and across == 1:
        _legend(figure, axes, title="Class", markerscale=3)
    return figure


def sweeps(exhibit: Exhibit, results: Results) -> Figure:
    """A panel for each setting and metric, with a line for each dataset. Values are spaced evenly."""
    groups = defaultdict(list)
    for arm in exhibit.arms:
        groups[arm.group].append(arm)
    panels = [(metric, group) for metric in exhibit.metrics for group in groups]
    figure, axes = _grid(len(panels), len(groups), 3.8 if len(groups) > 1 else 5.5, 3)
    for axis, (metric, group) in zip(axes, panels, strict=True):
        arms = groups[group]
        for index, dataset in enumerate(exhibit.datasets or []):
            means, deviations = _means(results, [(arm, dataset) for arm in arms], metric)
            style = {"color": _nth(COLOURS, index), "marker": _nth(MARKERS, index), "ms": 5, "capsize": 3}
            axis.errorbar(range(len(arms)), means, deviations, label=results.report.names[dataset], **style)
        axis.set(xlabel=group, ylabel=_axis_title(metric))
        axis.set_xticks(range(len(arms)), [arm.label for arm in arms])
        axis.grid(axis="y", color="0.92")
    _legend(figure, axes)
    return figure


def bars(exhibit: Exhibit, results: Results) -> Figure:
    """A panel for each dataset, with a bar for each arm."""
    datasets, arms, metric = exhibit.datasets or [], exhibit.arms, exhibit.metrics[0]
    groups = list(dict.fromkeys(arm.group or arm.label for arm in arms))
    styles = {
        name: {"facecolor": _nth(COLOURS, i), "hatch": _nth(HATCHES, i), "edgecolor": "white"}
        for i, name in enumerate(groups)
    }
    figure, axes = _grid(len(datasets), 3, 3.6, 0.9 + 0.3 * len(arms), sharex=True, sharey=True)
    for axis, dataset in zip(axes, datasets, strict=True):
        means, deviations = _means(results, [(arm, dataset) for arm in arms], metric)
        for row, (arm, mean, deviation) in enumerate(zip(arms, means, deviations, strict=True)):
            absent = math.isnan(mean)
            axis.barh(row, 0 if absent else mean, xerr=deviation or None, **styles[arm.group or arm.label])
            text = results.summary(arm, dataset, metric).text().replace(NOT_RUN, "not run") if absent else f"{mean:.1f}"
            axis.annotate(
                text, (0 if absent else mean + deviation, row), (3, 0), textcoords="offset points", va="center"
            )
        axis.set(
            title=results.report.names[dataset], xlabel=_axis_title(metric), ylim=(len(arms) - 0.4, -0.6), xmargin=0.15
        )
        axis.set_yticks(range(len(arms)), [arm.label for arm in arms])
    if any(arm.group for arm in arms):
        handles = [Patch(label=name, **style) for name, style in styles.items()]
        figure.legend(handles=handles, loc="outside upper center", ncols=len(groups))
    return figure


def curves(exhibit: Exhibit, results: Results) -> Figure:
    """The first seed of each arm as a line that ends in a marker where training stopped; other seeds faintly."""
    panels = [(metric, dataset) for metric in exhibit.metrics for dataset in exhibit.datasets or []]
    figure, axes = _grid(len(panels), 3, 3.8 if len(panels) > 2 else 5.2, 3.3)
    for axis, (metric, dataset) in zip(axes, panels, strict=True):
        if metric == "clusters":
            if facts := results.facts.get(dataset):
                axis.axhline(facts.classes, color="0.85", lw=5, label="K")
            axis.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        for index, arm in enumerate(exhibit.arms):
            for run in results.runs(arm, dataset):
                _curve(axis, run, metric, index, arm.label)
        if not any(run.curve for arm in exhibit.arms for run in results.runs(arm, dataset)):
            axis.set(xticks=[], yticks=[])
            axis.text(0.5, 0.5, "no curve", ha="center", transform=axis.transAxes)
        axis.set(title=results.report.names[dataset], xlabel="Training step", ylabel=_axis_title(metric))
        axis.grid(axis="y", color="0.92")
    _legend(figure, axes)
    return figure


def add_footer(figure: Figure, text: str) -> None:
    lines = textwrap.wrap(text, int(figure.get_figwidth() * 16))
    figure.set_figheight(figure.get_figheight() + 0.125 * len(lines))
    figure.supxlabel("\n".join(lines), x=0.01, ha="left", size=7.5, color="0.3")


def _grid(panels: int, columns: int, width: float, height: float, **options: Any) -> tuple[Figure, list[Axes]]:
    columns = min(columns, panels)
    rows = math.ceil(panels / columns)
    figure = Figure((max(4.5, width * columns), height * rows + 0.5), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for spare in axes[panels:]:
        spare.remove()
    return figure, axes[:panels]


def _scatter(axis: Axes, found: MapRecord, colour: str) -> None:
    """Groups take colours in order of size, and are drawn in that order so that none hides a smaller one."""
    groups, x, y = np.array(getattr(found, colour)), np.array(found.x), np.array(found.y)
    by_size = np.argsort(-np.bincount(groups), kind="stable")[: len(set(groups))]
    named = colour == "classes" and len(by_size) <= MOST_NAMED_CLASSES
    for index, group in enumerate(by_size):
        label = f" {found.class_names[group][:30] or 'no label'}" if named else None
        style: dict[str, Any] = {"color": _nth(COLOURS, index), "marker": _nth(MARKERS, index), "linewidths": 0}
        size = float(np.clip(9000 / len(x), 1.5, 14))
        axis.scatter(x[groups == group], y[groups == group], size, label=label, alpha=0.8, rasterized=True, **style)


def _curve(axis: Axes, run: RunRecord, metric: str, index: int, label: str) -> None:
    steps, values = (
        [point.step for point in run.curve],
        np.array([getattr(point, metric) for point in run.curve], float),
    )
    style: dict[str, Any] = {"color": _nth(COLOURS, index), "linestyle": _nth(LINES, index)}
    if run.seed:
        axis.plot(steps, values, alpha=0.25, lw=0.8, **style)
    elif steps:
        axis.plot(steps, values, label=label, marker=_nth(MARKERS, index), markevery=[-1], ms=5, **style)


def _means(results: Results, cells: list[tuple[Arm, str]], metric: str) -> tuple[list[float], list[float]]:
    """Over the seeds that all cells have, or a cell with more would stand out by chance alone."""
    shared = min(filter(None, (len(results.attempts(*cell)) for cell in cells)), default=None)
    summaries = [results.summary(arm, dataset, metric, shared) for arm, dataset in cells]
    return [math.nan if one.mean is None else one.mean for one in summaries], [one.deviation or 0 for one in summaries]


def _legend(figure: Figure, axes: list[Axes], **options: Any) -> None:
    """Name each line of any panel once, in as many columns as the figure has room for."""
    named = {label: handle for axis in axes for handle, label in zip(*axis.get_legend_handles_labels(), strict=True)}
    if named:
        room = figure.get_figwidth() // (INCHES_A_HANDLE + INCHES_A_LETTER * max(map(len, named)))
        columns = math.ceil(len(named) / math.ceil(len(named) / max(1, room)))
        figure.legend(named.values(), named, loc="outside upper center", ncols=columns, **options)


def _axis_title(metric: str) -> str:
    return metric_title(metric) + ("" if metric in {"clusters", "seconds"} else " (%)")


def _nth(choices: tuple, index: int) -> Any:
    return choices[index % len(choices)]
