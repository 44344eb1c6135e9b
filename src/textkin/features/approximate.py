"""Approximate nearest neighbours: FAISS divides the vectors into cells, and each is compared with the nearest cells.

FAISS would scan the cells for one vector at a time. Here a cell meets all its visitors in one product of bytes.
"""

from collections.abc import Iterator

import faiss
import numpy as np

from textkin.features.byte_products import as_columns, as_rows, products
from textkin.features.neighbours import largest
from textkin.hardware import granted_cores
from textkin.parallel import by_rows, in_parallel

PROBED_SHARE, BLOCK_CELLS = 0.1, 400_000
BITS = 21


def approximately_nearest(points: np.ndarray, k: int) -> np.ndarray:
    """For each unit vector, itself and then k − 1 others, nearest first. Takes up to 2²¹ vectors."""
    n, cells = len(points), _nearest_cells(points)
    rows, bars = by_rows(lambda block: as_rows(points[block]), n), np.full((n, 1), -np.inf, np.float32)
    members, visitors = (_by_cell(part, cells.max() + 1) for part in (cells[:, :1], cells[:, 1:]))

    def compare(cell: int, who: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        columns, steps = as_columns(points[members[cell]])
        for block in np.array_split(who, len(who) * len(members[cell]) // BLOCK_CELLS + 1):
            yield block, products(rows.take(block, axis=0), columns[None], steps[None])[0]

    def at_home(cell: int) -> list[np.ndarray]:
        """The k best in a vector's own cell set the bar for those of other cells."""
        found = []
        for who, scores in compare(cell, members[cell]):
            scores[np.arange(len(who)), np.searchsorted(members[cell], who)] = np.inf
            best = largest(scores, min(k, scores.shape[1]))
            scores = np.take_along_axis(scores, best, axis=1)
            bars[who] = scores[:, -1:] if best.shape[1] == k else -np.inf
            found.append(_keys(who[:, None], scores, members[cell][best]).ravel())
        return found

    def abroad(cell: int) -> list[np.ndarray]:
        found = []
        for who, scores in compare(cell, visitors[cell]):
            places = np.flatnonzero(scores > bars[who])
            visitor, member = np.divmod(places, scores.shape[1])
            found.append(_keys(who[visitor], scores.take(places), members[cell][member]))
        return found

    filled = [cell for cell, own in enumerate(members) if len(own)]
    keys = np.concatenate([part for step in (at_home, abroad) for parts in in_parallel(step, filled) for part in parts])
    keys.sort()
    starts = np.searchsorted(keys, np.arange(n + 1) << 2 * BITS)
    return keys[np.minimum(starts[:-1, None] + np.arange(k), starts[1:, None] - 1)] % 2**BITS


def _nearest_cells(points: np.ndarray) -> np.ndarray:
    """For each vector, its own cell and then those that it visits."""
    faiss.omp_set_num_threads(granted_cores())
    count = int(1.2 * np.sqrt(len(points)))
    kmeans = faiss.Kmeans(points.shape[1], count, niter=6, spherical=True, max_points_per_centroid=40)
    kmeans.train(points)
    columns, steps = as_columns(np.asarray(kmeans.centroids))

    def nearest(block: slice) -> np.ndarray:
        scores = products(as_rows(points[block]), columns[None], steps[None])[0]
        return np.argsort(-scores)[:, : max(2, round(PROBED_SHARE * count))].astype(np.int16)

    return by_rows(nearest, len(points))


def _by_cell(cells: np.ndarray, count: int) -> list[np.ndarray]:
    """For each cell, the rows that name it, in order."""
    flat = cells.ravel()
    return np.split(
        np.argsort(flat, kind="stable") // cells.shape[1], np.cumsum(np.bincount(flat, minlength=count))[:-1]
    )


def _keys(rows: np.ndarray, scores: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Three numbers in one, so that one sort orders pairs by row and then by falling score."""
    ranks = (2 ** (BITS - 1) - 32 * scores).clip(0, 2**BITS - 1).astype(int)
    return (rows << BITS | ranks) << BITS | columns
