"""Planning the levels above and below the clusters, and forming those above."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from textkin.clustering.merge_tree import Groups, agglomerate, owners_after, tempered_cost

HANDFUL, OVERVIEW, BRANCHES, LEAST_MEAN_SIZE = 5, 15, 3, 8


class Plan(NamedTuple):
    """The numbers of themes at the levels above the clusters and below them, each from broad to fine."""

    broader: list[int]
    finer: list[int]
    exact: bool
    """Whether the user gave them. If not, the finer levels get only as many themes as the texts support."""


def plan_levels(copies: np.ndarray, n_clusters: int, given: Sequence[int], most_levels: int) -> Plan:
    """Take the given numbers or, without any, plan an overview of many clusters and then sub-themes.

    `copies` says how many rows have each distinct text. A few much-repeated texts can be a sub-theme, as in a log.
    """
    if given:
        return Plan(sorted(k for k in given if k < n_clusters), sorted(k for k in given if k > n_clusters), True)
    broader = [min(OVERVIEW, max(HANDFUL, round(n_clusters / BRANCHES)))] if n_clusters > 2 * HANDFUL else []
    if n_clusters > OVERVIEW * BRANCHES * 2:
        broader.append(round(np.sqrt(OVERVIEW * n_clusters)))
    broader = broader[: most_levels - 1]
    free = most_levels - 1 - len(broader)
    n_texts, n_rows = len(copies), copies.sum()
    # Large files branch more widely, so that even few clusters can open into about √n themes.
    branches = max(BRANCHES, (np.sqrt(n_texts) / n_clusters) ** (1 / 3))
    most = int(min(n_texts / 2, n_rows / max(LEAST_MEAN_SIZE, np.sqrt(n_rows) / 3))) if n_clusters > 1 else 1
    counts = [min(most, round(n_clusters * branches**depth)) for depth in range(free + 1)]
    return Plan(broader, [fine for broad, fine in pairwise(counts) if fine >= 2 * broad > 0], False)


def broader_themes(clusters: Groups, counts: Sequence[int]) -> list[np.ndarray]:
    """Merge the clusters into each number of themes, and give each cluster its theme."""
    merges = list(agglomerate(clusters, tempered_cost, min(counts))) if counts else []
    return [owners_after(merges, len(clusters.sizes), count) for count in counts]
