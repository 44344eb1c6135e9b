"""Clusters counted against another column: categories, dates or true classes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from textkin.files.dates import read_dates

if TYPE_CHECKING:
    import pandas as pd

MOST_VALUES, MOST_CLASSES, MOST_PERIODS = 15, 160, 45
EMPTY = "(empty)"


@dataclass(frozen=True)
class Grouping:
    column: str
    groups: list[str]
    of_row: np.ndarray
    """Each row's group, or −1."""
    period: str | None = None

    def against(self, labels: np.ndarray, n_clusters: int) -> dict[str, Any]:
        counts, counted = np.zeros((n_clusters, len(self.groups)), int), (labels >= 0) & (self.of_row >= 0)
        np.add.at(counts, (labels[counted], self.of_row[counted]), 1)
        left_out = int((self.of_row[labels >= 0] < 0).sum())
        return {
            "column": self.column,
            "groups": self.groups,
            "period": self.period,
            "counts": counts.tolist(),
            "left_out": left_out,
        }


def grouping(cells: pd.Series, date_format: str | None = None) -> Grouping:
    """By day, week, month, quarter or year for dates, and otherwise by the commonest values."""
    import pandas as pd

    dates = read_dates(cells, date_format)
    if dates is None:
        return categories(cells.str.strip().replace("", EMPTY), MOST_VALUES)
    days = (dates.max() - dates.min()).days
    lengths = {"day": 1, "week": 7, "month": 30, "quarter": 91}
    period = next((name for name, length in lengths.items() if days <= MOST_PERIODS * length), "year")
    periods = dates.dt.to_period(period[0].upper())
    every = pd.period_range(periods.min(), periods.max())
    return Grouping(str(cells.name), every.start_time.strftime("%Y-%m-%d").tolist(), every.get_indexer(periods), period)


def categories(cells: pd.Series, most: int) -> Grouping:
    """Empty cells belong to no group."""
    values = cells[cells != ""].value_counts().index
    of_row = values.get_indexer(cells)
    if len(values) <= most:
        return Grouping(str(cells.name), values.tolist(), of_row)
    return Grouping(str(cells.name), [*values[:most], f"({len(values) - most:,} others)"], of_row.clip(max=most))
