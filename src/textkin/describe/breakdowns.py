"""Themes counted against another column: categories, dates, numbers or true classes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from textkin.describe.result import Result
from textkin.describe.statistics import mean_intervals
from textkin.errors import TextkinError
from textkin.files.dates import numbers_as_dates, read_dates
from textkin.files.numbers import read_numbers
from textkin.text.collection import BLANK

if TYPE_CHECKING:
    import pandas as pd

MOST_VALUES, MOST_CLASSES, RANGES, CONFUSED_PAIRS = 15, 160, 5, 8
MOST_PERIODS, FEWEST_PERIODS, ROWS_A_PERIOD = 45, 5, 100
DAYS = {"day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365}
EMPTY = "(empty)"


@dataclass(frozen=True)
class Grouping:
    """The rows, sorted into groups by one column."""

    column: str
    kind: Literal["categories", "dates", "numbers"]
    groups: list[str]
    """Their names: categories from the commonest, dates and numbers in ascending order."""
    of_row: np.ndarray
    """Each row's group, or −1."""
    period: str | None = None
    values: np.ndarray | None = None
    """For numbers, each row's."""
    pooled: bool = False
    """Whether the last group holds all the rarer categories."""

    def count(self, labels: np.ndarray, n_themes: int) -> np.ndarray:
        """Count the rows of each theme in each group, as themes×groups."""
        counted, width = (labels >= 0) & (self.of_row >= 0), len(self.groups)
        cells = labels[counted] * width + self.of_row[counted]
        return np.bincount(cells, minlength=n_themes * width).reshape(n_themes, width)

    def means(self, labels: np.ndarray, n_themes: int) -> np.ndarray | None:
        """For numbers, give each theme's mean and the ends of its 95% interval, as themes×3."""
        counted = (labels >= 0) & (self.of_row >= 0)
        return None if self.values is None else mean_intervals(self.values[counted], labels[counted], n_themes)


@dataclass(frozen=True)
class Breakdown:
    """One column's figures for the themes of every level. Rows without a text count nowhere."""

    grouping: Grouping
    totals: np.ndarray
    """Each group's rows, the unassigned included."""
    counts: list[np.ndarray]
    """For each level, themes×groups."""
    means: list[np.ndarray]
    """For each level, themes×3: the mean and its interval. Empty unless the column holds numbers."""
    mean: float | None
    left_out: int
    """How many rows have a text but no usable date or number."""


def break_down(result: Result, by: Grouping) -> Breakdown:
    """Count a result's rows by theme and group, and average the column if it holds numbers."""
    everything = np.where(result.texts.places == BLANK, BLANK, 0)
    levels = [(result.labels_at(level), len(names)) for level, names in enumerate(result.model.themes.names)]
    totals, overall = by.count(everything, 1)[0], by.means(everything, 1)
    means = [found for level in levels if (found := by.means(*level)) is not None]
    mean = float(overall[0, 0]) if overall is not None and totals.any() else None
    left_out = int((everything == 0).sum() - totals.sum())
    return Breakdown(by, totals, [by.count(*level) for level in levels], means, mean, left_out)


def groupings(columns: Sequence[pd.Series], date_format: str | None = None) -> tuple[Grouping, ...]:
    """Group the rows by each column. The format of dates holds for those that it fits, and must fit one."""
    made, misfits = [], []
    for cells in columns:
        try:
            made.append(grouping(cells, date_format))
        except TextkinError as misfit:
            misfits.append(misfit)
            if not date_format or len(misfits) == len(columns):
                raise misfits[0] from None
            made.append(grouping(cells))
    return tuple(made)


def grouping(cells: pd.Series, date_format: str | None = None) -> Grouping:
    """Group dates by period, numbers by value or range, and anything else by its commonest values."""
    name, numbers = str(cells.name), None if date_format else read_numbers(cells)
    dates = read_dates(cells, date_format) if numbers is None else numbers_as_dates(numbers)
    if dates is not None:
        return _periods(name, dates)
    if numbers is not None:
        return _ranges(name, numbers)
    return categories(cells.str.strip().replace("", EMPTY), MOST_VALUES)


def categories(cells: pd.Series, most: int) -> Grouping:
    """Group by the commonest values, and pool the rest. Empty cells belong to no group."""
    values = cells[cells != ""].value_counts().index
    name, of_row = str(cells.name), values.get_indexer(cells)
    if len(values) <= most + 1:
        return Grouping(name, "categories", values.tolist(), of_row)
    groups = [*values[:most], f"({len(values) - most:,} others)"]
    return Grouping(name, "categories", groups, of_row.clip(max=most), pooled=True)


def confused_pairs(classes: Grouping, counts: np.ndarray) -> list[dict[str, Any]]:
    """List the pairs of labels where most rows of the one lie in clusters that the other leads.

    `counts` is clusters×labels. Each pair names the cluster that holds most of those rows.
    """
    named = counts[:, : len(classes.groups) - classes.pooled]
    leaders, strays = named.argmax(axis=1), np.zeros((named.shape[1],) * 2, int)
    np.add.at(strays, leaders, named)
    np.fill_diagonal(strays, 0)
    worst = np.unravel_index(np.argsort(-strays, axis=None, kind="stable")[:CONFUSED_PAIRS], strays.shape)
    return [
        {"label": classes.groups[label], "among": classes.groups[leader], "rows": int(strays[leader, label])}
        | {"share": float(strays[leader, label] / named[:, label].sum())}
        | {"cluster": int((named[:, label] * (leaders == leader)).argmax())}
        for leader, label in zip(*worst, strict=True)
        if strays[leader, label]
    ]


def _ranges(name: str, numbers: np.ndarray) -> Grouping:
    """Give each of a few values its group, and cut many into ranges with about as many rows each."""
    known = np.isfinite(numbers)
    values = starts = np.unique(numbers[known])
    if len(values) > MOST_VALUES:
        fifths = np.quantile(numbers[known], np.arange(RANGES) / RANGES, method="lower")
        after_ties = values[
            np.searchsorted(values, fifths[1:][np.diff(fifths) == 0], "right").clip(max=len(values) - 1)
        ]
        starts = np.union1d(fifths, after_ties)
    bounds = pairwise([*np.searchsorted(values, starts), len(values)])
    groups = [" to ".join(dict.fromkeys(f"{values[at]:.12g}" for at in (start, end - 1))) for start, end in bounds]
    of_row = np.where(known, np.searchsorted(starts, numbers, "right") - 1, -1)
    return Grouping(name, "numbers", groups, of_row, values=numbers)


def _periods(name: str, dates: pd.Series) -> Grouping:
    """Take the shortest period that has enough rows for a steady share. Stray dates, such as 1900-01-01, go."""
    import pandas as pd

    days = pd.Series(dates.to_numpy("datetime64[D]").astype(float)).where(dates.notna().to_numpy())
    early, late = days.quantile(0.02, "lower"), days.quantile(0.98, "higher")
    slack = max(late - early, DAYS["year"])
    usual = days.between(early - slack, late + slack).to_numpy()
    span = days[usual].max() - days[usual].min()
    firsts = [(part == 1).all() for part in (dates.dropna().dt.day, dates.dropna().dt.day_of_year)]
    allowed = list(DAYS)[2 * sum(firsts) :]  # Cells that name only a month, or a year, allow no shorter period.
    fitting = [period for period in allowed if span <= MOST_PERIODS * DAYS[period]] or ["year"]
    enough = [period for period in fitting if span >= (FEWEST_PERIODS - 1) * DAYS[period]] or fitting[:1]
    period = next((one for one in enough if usual.sum() * DAYS[one] >= ROWS_A_PERIOD * span), enough[-1])
    periods = dates.where(usual).dt.to_period(period[0].upper())
    every = pd.period_range(periods.min(), periods.max())
    written = {"month": "%b %Y", "quarter": "Q%q %Y", "year": "%Y"}.get(period)
    groups = every.strftime(written) if written else every.start_time.strftime("%Y-%m-%d")
    return Grouping(name, "dates", groups.tolist(), every.get_indexer(periods), period)
