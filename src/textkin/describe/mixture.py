"""Which themes are mixed: their texts have too little in common for one name."""

from collections.abc import Sequence

import numpy as np

FEWEST_TEXTS, COMPARED = 10, 150
OF_WITHIN, OF_USUAL = 0.2, 0.3


def mixed_themes(points: np.ndarray, copies: np.ndarray, groups: Sequence[np.ndarray]) -> list[bool]:
    """Cut each theme of a level in two along its main direction, and compare the texts across the cut.

    It is mixed if they are far less alike than texts on one side, or than those of the level's median theme.
    """
    total, likeness = points.sum(axis=0), {}
    for theme, own in enumerate(groups):
        if FEWEST_TEXTS <= len(own) <= len(points) - FEWEST_TEXTS:
            others = (total - points[own].sum(axis=0)) / (len(points) - len(own))
            rows = np.cumsum(copies[own])
            evenly = np.searchsorted(rows, np.linspace(1, rows[-1], min(rows[-1], COMPARED)).round())
            likeness[theme] = _across_and_within(points[own[evenly]] - others)
    usual = np.median([across for across, _ in likeness.values()]) if len(likeness) > 4 else 0
    mixed = {
        theme for theme, (across, within) in likeness.items() if across < max(OF_WITHIN * within, OF_USUAL * usual)
    }
    return [theme in mixed for theme in range(len(groups))]


def _across_and_within(points: np.ndarray) -> tuple[float, float]:
    """Compute the mean product of two different points, on opposite sides of the cut and on one side."""
    centred = points - points.mean(axis=0)
    spread, side = centred @ centred.T, np.random.default_rng(0).standard_normal(len(points))
    for _ in range(12):
        side = spread @ side / max(1e-9, np.abs(side).max())
    products, apart = points @ points.T, (side[:, None] > 0) != (side > 0)
    together = ~apart & ~np.eye(len(points), dtype=bool)
    return float(products[apart if apart.any() else together].mean()), float(products[together].mean())
