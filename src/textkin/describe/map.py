"""A map on which similar texts lie near each other. It is drawn without the clusters, so it cannot flatter them."""

import numpy as np

from textkin.clustering.neighbours import adjacency, nearest
from textkin.vectors import top_k

NEIGHBOURS, STRANGERS, STEPS = 10, 6, 150
LANDMARKS, NEAR_SHARE = 300, 0.2
REPULSION, SPRING, FIRST_STEP = 3.0, 0.01, 2.0


def lay_out(points: np.ndarray) -> np.ndarray:
    """Place unit vectors in the plane, within about −1 to 1, as N×2.

    From the principal components, each point is drawn to its nearest neighbours and pushed from a few random others,
    with UMAP's forces for the kernel 1 / (1 + d²). A weak spring to fairly similar points keeps related groups
    together where no neighbours link them. All points move at once, in ever smaller steps.
    """
    n, rng = len(points), np.random.default_rng(0)
    start = leading_plane(points)
    if n < 4:
        return start / 2
    links = adjacency(nearest(points.astype(np.float32), min(NEIGHBOURS, n // 3) + 1))
    links = (links + links.T).tocsr()
    degrees, neighbours = np.diff(links.indptr), links.indices.astype(np.intp)
    weights = links.data / np.repeat(links.sum(axis=1), degrees)
    landmarks = rng.permutation(n)[:LANDMARKS]
    akin = landmarks[top_k(points @ points[landmarks].T, int(NEAR_SHARE * len(landmarks)) + 1)].T
    places = (3 * (start + 0.02 * rng.standard_normal((n, 2))) @ [1, 1j]).astype(np.complex64)
    for step in np.linspace(FIRST_STEP, 0, STEPS, endpoint=False).tolist():
        towards = places[neighbours] - np.repeat(places, degrees)
        pull = np.add.reduceat(towards * (weights / (1 + _squared(towards))), links.indptr[:-1])
        away = places - places[rng.integers(n, size=(STRANGERS, n))]
        distances = _squared(away)
        push = (away * (1 / ((0.1 + distances) * (1 + distances)))).sum(axis=0)
        pull += SPRING * (places[akin[rng.integers(len(akin))]] - places)
        places += step * (pull + REPULSION / STRANGERS * push)
    places -= places.mean()
    places *= np.exp(-0.5j * np.angle((places**2).sum()))  # Screens are wide, so the long side lies across.
    plane = np.column_stack([places.real, places.imag]).astype(float)
    return plane / np.abs(plane).max()


def _squared(offsets: np.ndarray) -> np.ndarray:
    return offsets.real**2 + offsets.imag**2


def leading_plane(points: np.ndarray) -> np.ndarray:
    """Find about the first two principal components, each of variance 1 if there is any."""
    if len(points) < 3:
        return np.array([[-1.0, 0], [1, 0]])[: len(points)]
    points = points - points.mean(axis=0)
    plane = np.random.default_rng(0).standard_normal((len(points), 2)).astype(np.float32)
    for _ in range(8):
        plane = np.linalg.qr(points @ (points.T @ plane) + 1e-6 * plane)[0]
    return plane * np.sqrt(len(points))
