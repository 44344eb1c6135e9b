"""The graph of neighbours: averaging over it, and finding the directions along which linked texts agree."""

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from textkin.clustering.neighbours import adjacency, nearest
from textkin.parallel import by_rows, product, sum_by_rows
from textkin.vectors import scale_rows, unit

LEAST_NEIGHBOURS, MOST_NEIGHBOURS = 6, 30
KEPT_VARIANCE = 0.98


def neighbour_count(n_texts: int, n_clusters: int) -> int:
    """Choose how many neighbours a text gets: a quarter of the mean cluster, within limits."""
    size = n_texts / n_clusters
    return int(min(np.clip(size / 4, LEAST_NEIGHBOURS, MOST_NEIGHBOURS), max(1, size / 2)))


def linked(neighbours: np.ndarray) -> sp.csr_array:
    """Link each text to its neighbours, both ways; the weight is 2 where two texts choose each other."""
    graph = adjacency(neighbours)
    return sp.csr_array(graph + graph.T)


def averaging(links: sp.csr_array) -> sp.csr_array:
    """The matrix that takes the mean over a text's links."""
    return scale_rows(links, links.sum(axis=1))


def others_nearest(points: np.ndarray, k: int) -> np.ndarray:
    """List each text's k nearest others. Points of zero tie with all, so a trace of noise scatters their choices."""
    blank = ~points.any(axis=1)
    if blank.any():
        points = points.copy()
        points[blank] = 1e-3 * np.random.default_rng(0).standard_normal((blank.sum(), points.shape[1]))
    return nearest(points, k + 1)[:, 1:]


def sharpen(points: np.ndarray, links: sp.csr_array) -> np.ndarray:
    """Stretch the directions that neighbours share, and drop those in which they differ.

    With B the covariance between linked texts and W half that of their differences, the axes solve B v = λ (W + w I) v,
    where w is W's mean eigenvalue. Each is weighted by λ / (1 + λ), the share of its variance that neighbours have in
    common.
    """
    degrees, once = links.sum(axis=1)[:, None], sp.triu(links, format="csr")

    def moments(rows: slice) -> np.ndarray:
        weighted = np.sqrt(degrees[rows]) * points[rows]
        return np.stack([points[rows].T @ (once[rows] @ points), weighted.T @ weighted])

    half, total = sum_by_rows(moments, len(points)) / degrees.sum()
    shared = half + half.T
    differing = total - shared
    differing[np.diag_indices_from(differing)] += max(differing.diagonal().mean(), 1e-4)
    ratios, axes = scipy.linalg.eigh(shared, differing)
    ratios, axes = ratios[::-1].clip(0), axes[:, ::-1]
    weights = ratios / (1 + ratios)
    variance = np.cumsum(weights * ratios)
    width = np.searchsorted(variance, KEPT_VARIANCE * variance[-1]) + 1
    stretch = axes[:, :width] * weights[:width]
    return by_rows(lambda rows: unit(points[rows] @ stretch), len(points))


def smooth(points: np.ndarray, links: sp.csr_array) -> np.ndarray:
    """Replace each text by the mean direction of its neighbours' neighbours."""
    mean = averaging(links)
    once = product(mean, points)
    return by_rows(lambda rows: unit(mean[rows] @ once), len(points))
