"""A language model's sentences on themes. They may quote the texts, so they stay with the results, out of the model."""

from collections.abc import Sequence

import numpy as np

from textkin.model.themes import Themes
from textkin.settings import Settings


class Summary(Settings):
    """It knows its theme by the leaves, which outlast new names and numbers."""

    level: int
    leaves: list[int]
    text: str


def leaves_of(themes: Themes, level: int, theme: int) -> list[int]:
    return np.flatnonzero(themes.tree.paths[:, level] == theme).tolist()


def summaries_of(themes: Themes, level: int, summaries: Sequence[Summary]) -> list[str]:
    """Give each theme of a level its summary. A merged theme gets those of its parts, and a divided one none."""
    theme_of: list[int] = themes.tree.paths[:, level].tolist()
    parts: list[list[Summary]] = [[] for _ in themes.names[level]]
    for summary in summaries:
        if (
            summary.level == level
            and len(own := {theme_of[leaf] for leaf in summary.leaves if leaf < len(theme_of)}) == 1
        ):
            parts[own.pop()].append(summary)
    return [
        " ".join(part.text for part in own) if sum(len(part.leaves) for part in own) == size else ""
        for own, size in zip(parts, np.bincount(theme_of).tolist(), strict=True)
    ]
