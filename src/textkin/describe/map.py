"""A map in which related clusters lie near each other, and so do similar texts within a cluster."""

import numpy as np

STEPS = 200
FILLED = 0.3
"""About the share of the map that clusters cover."""


def place_clusters(centres: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The middle and radius of a disc for each cluster, with area in proportion to size.

    Classical scaling gives the start. Springs then draw each disc to its most similar ones, and overlaps push apart.
    """
    k = len(centres)
    radii = np.sqrt(FILLED * sizes / max(1, sizes.sum())).clip(0.012).astype(np.float32)
    plane = leading_plane(centres) + 1e-3 * np.random.default_rng(0).standard_normal((k, 2))
    places = (0.5 * (plane[:, 0] + 1j * plane[:, 1])).astype(np.complex64)
    similarity = centres @ centres.T - 9 * np.eye(k)
    friends = np.argsort(-similarity, axis=1)[:, : min(3, k - 1)]
    pull = np.take_along_axis(similarity, friends, axis=1).clip(0.02)
    room = 1.12 * (radii[:, None] + radii) + 0.15 / np.sqrt(k)
    for cooling in np.linspace(1, -0.3, STEPS if k <= 300 else STEPS // 5).clip(0):
        places += cooling * (0.15 * (pull * (places[friends] - places[:, None])).sum(axis=1) - 0.02 * places)
        apart = places[:, None] - places
        distance = np.abs(apart) + 1e-6
        places += 0.4 * (apart * ((room - distance).clip(0) / distance)).sum(axis=1)
    return np.column_stack([places.real, places.imag]), radii


def spread(points: np.ndarray) -> np.ndarray:
    """A cluster's texts in the unit disc: in the directions of their two main differences, and evenly far out."""
    plane = leading_plane(points)
    distance = np.linalg.norm(plane, axis=1)
    evened = np.sqrt(np.argsort(np.argsort(distance)) / len(points))
    return plane * (evened / distance.clip(1e-9))[:, None]


def leading_plane(points: np.ndarray) -> np.ndarray:
    """About the first two principal components, each of variance 1 if there is any."""
    if len(points) < 3:
        return np.array([[-1.0, 0], [1, 0]])[: len(points)]
    points = points - points.mean(axis=0)
    plane = np.random.default_rng(0).standard_normal((len(points), 2)).astype(np.float32)
    for _ in range(8):
        plane = np.linalg.qr(points @ (points.T @ plane) + 1e-6 * plane)[0]
    return plane * np.sqrt(len(points))
