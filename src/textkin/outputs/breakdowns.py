"""The table of the clusters against the user's other columns."""

import numpy as np
import pandas as pd

from textkin.describe.breakdowns import break_down
from textkin.describe.result import Result
from textkin.describe.statistics import share_interval
from textkin.outputs.source import Source

COUNTS = ["column", "cluster", "cluster_name", "group", "rows", "group_rows"]
SHARES, MEANS = ["share", "share_low", "share_high"], ["mean", "mean_low", "mean_high"]


def breakdown_table(result: Result, source: Source) -> pd.DataFrame:
    """Tabulate each cluster's rows in each group of each column `by`, with its share of the group.

    For a column of numbers, each of a cluster's lines also has the cluster's mean. Intervals are those of 95%.
    """
    main, names, tables = result.model.themes.tree.main, result.model.themes.cluster_names, []
    numbers = result.model.themes.numbers(main)
    for by in source.groupings:
        found = break_down(result, by)
        clusters, groups = np.reshape(np.meshgrid(numbers, range(len(by.groups)), indexing="ij"), (2, -1))
        rows, totals = found.counts[main][clusters, groups], found.totals[groups]
        cells = (
            by.column,
            clusters,
            np.array(names, object)[clusters],
            np.array(by.groups, object)[groups],
            rows,
            totals,
        )
        tables.append(table := pd.DataFrame(dict(zip(COUNTS, cells, strict=True))))
        shares = np.column_stack([rows / totals.clip(1), *share_interval(rows, totals)])
        table[SHARES] = np.where(totals[:, None], shares.round(6), np.nan)
        table[MEANS] = found.means[main][clusters] if found.means else np.nan
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COUNTS + SHARES + MEANS)
