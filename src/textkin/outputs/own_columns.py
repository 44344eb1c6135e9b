"""The columns that the user added to a table of themes. Their cells follow the themes through every change."""

from collections.abc import Collection

import pandas as pd

from textkin.files.columns import name_key
from textkin.model.themes import Themes

OwnColumns = dict[str, list[tuple[int, list[int], str]]]
"""For each column, its filled cells: the theme's level, its leaves, which outlast its number, and the content."""


def read_own_columns(table: pd.DataFrame, themes: Themes) -> OwnColumns:
    """Attach a table's cells to the themes in its index. Which columns are ours shows when it is written again."""
    lines = [(level, themes.leaves(level, number).tolist()) for level, number in map(themes.locate, table.index)]
    return {name: [(*line, cell) for line, cell in zip(lines, table[name], strict=True) if cell] for name in table}


def without(own: OwnColumns, ours: Collection[str]) -> OwnColumns:
    return {name: cells for name, cells in own.items() if name_key(name) not in ours}


def cells_by_theme(cells: list[tuple[int, list[int], str]], themes: Themes) -> dict[tuple[int, int], str]:
    """Give each theme, by level from 1 and number, the cells of its leaves. Those of merged themes are joined."""
    found: dict[tuple[int, int], dict[str, None]] = {}
    for level, leaves, cell in cells:
        for leaf in filter(range(len(themes.tree.paths)).__contains__, leaves):
            found.setdefault((level + 1, int(themes.tree.paths[leaf, level])), {})[cell] = None
    return {theme: "; ".join(own) for theme, own in found.items()}


def with_own_columns(table: pd.DataFrame, own: OwnColumns, themes: Themes) -> pd.DataFrame:
    """Add the user's columns to a table of clusters, or of all levels' themes."""
    lines = list(zip(table.get("level", [themes.tree.main + 1] * len(table)), table["cluster"], strict=True))
    columns = {name: cells_by_theme(cells, themes) for name, cells in without(own, table.columns).items()}
    return table.join(pd.DataFrame({name: map(cells.get, lines) for name, cells in columns.items()}, table.index))


def restored(now: OwnColumns, earlier: OwnColumns, themes: Themes) -> OwnColumns:
    """Take the earlier cells, which no merge has joined, for the columns that the user has not changed since."""
    unchanged = [
        name for name in earlier if cells_by_theme(earlier[name], themes) == cells_by_theme(now.get(name, []), themes)
    ]
    return now | {name: earlier[name] for name in unchanged if name in now}
