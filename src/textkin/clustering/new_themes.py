"""Finding themes in new texts that the earlier ones did not have."""

from collections.abc import Iterator

import numpy as np
import scipy.linalg
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import bdtr

from textkin.clustering.prototypes import Prototypes, cosine_to_others, tight_groups
from textkin.clustering.smoothing import averaging, linked, others_nearest
from textkin.vectors import lengths, membership, renumber, unit

LEAST_TEXTS = 5
LEAST_GAIN, GAIN_FROM_SIZE = 0.12, 0.15
"""By chance alone, the gain grows by about the second of these for each e-fold more new texts than remembered ones."""
LEAST_NOVELTY_AROUND, LEAST_MEAN_NOVELTY = 0.55, 0.65
MOST_EARLIER_SHARE, MUCH_IS_NEW = 0.3, 0.04
LIKELY, SURE = 0.02, 0.001
MOST_DEMANDED_COSINE = 0.3
RIDGE, PROTOTYPE_WEIGHT, ROUNDS = 0.5, 0.5, 2


def find_new_themes(
    points: np.ndarray, directions: np.ndarray, clusters: np.ndarray, earlier: Prototypes
) -> np.ndarray:
    """Give each new text the number of a new theme that it is at the core of, or −1.

    A new theme is a group of unfamiliar texts that are nearer to each other than to any earlier text, in a place where
    the earlier texts were too few for that to be chance. `directions` tell one new theme from another, and `clusters`
    are those that the present model gives the texts.
    """
    themes = np.full(len(points), -1)
    if len(points) < LEAST_TEXTS or not points.any():
        return themes
    groups, cosine = tight_groups(points), earlier.cosine(points)
    novelty, alike = earlier.novelty(cosine), min(_cohesion(directions, clusters) / 2, MOST_DEMANDED_COSINE)
    suspects = _suspects(points, groups, cosine, novelty, len(points) / earlier.sizes.sum())
    similar = _similar(directions, suspects, alike)
    candidates = [rows for rows in similar if len(rows) >= LEAST_TEXTS and novelty[rows].mean() >= LEAST_MEAN_NOVELTY]
    chances = [_chance_of_absence(points, groups, rows, earlier) for rows in candidates]
    likely = [len(rows) for rows, chance in zip(candidates, chances, strict=True) if chance < LIKELY]
    # Where much is new, few of the other candidates are chance, though each is too small to prove that alone.
    much_is_new = len(likely) > 1 and sum(likely) >= MUCH_IS_NEW * len(points)
    cores = [rows for rows, chance in zip(candidates, chances, strict=True) if much_is_new or chance < SURE]
    means = np.array([directions[rows].mean(axis=0) for rows in cores])
    for theme, together in enumerate(_similar(means, np.arange(len(cores)), 0.75 * alike)):
        themes[np.concatenate([cores[core] for core in together])] = theme
    return themes


def separating_weights(
    points: np.ndarray, clusters: np.ndarray, themes: np.ndarray, earlier: Prototypes
) -> tuple[np.ndarray, np.ndarray]:
    """Train a ridge classifier that tells new themes from old clusters, and let the themes grow beyond their cores.

    The prototypes stand for the earlier texts, so that those stay where they are. Returns the weights, and for each of
    their columns the new theme, or −1 for an old cluster.
    """
    old, first_new = unit(earlier.means), clusters.max() + 1
    centres = unit(membership(clusters) @ (points * (themes < 0)[:, None]))
    labels = np.r_[np.where(themes < 0, clusters, first_new + themes), (old @ centres.T).argmax(axis=1)]
    rows = np.vstack([points, old])
    counts = np.r_[np.ones(len(points)), PROTOTYPE_WEIGHT * earlier.sizes].astype(np.float32)
    weighted, width = rows * counts[:, None], rows.shape[1]
    moment = weighted.T @ rows
    inverse = scipy.linalg.inv(moment + RIDGE * counts.sum() / width * np.eye(width, dtype=np.float32))
    for _ in range(ROUNDS):
        columns, members = np.unique(labels), membership(renumber(labels))
        weights = inverse @ (members @ weighted).T
        weights /= np.sqrt(np.einsum("dk,dk->k", weights, moment @ weights).clip(1e-12) / (members @ counts + 1))
        labels[: len(points)] = columns[(points @ weights).argmax(axis=1)]
    return weights, (columns - first_new).clip(-1)


def _suspects(
    points: np.ndarray, groups: np.ndarray, cosine: np.ndarray, novelty: np.ndarray, size_ratio: float
) -> np.ndarray:
    """List the texts around which the new texts are unfamiliar, and nearer to each other than to earlier ones."""
    mean = averaging(linked(others_nearest(points, int(np.clip(len(points) // 60, 4, 10)))))
    gain = mean @ (mean @ np.log((1.1 - cosine) / (1.1 - cosine_to_others(points, groups))))
    by_chance = min(np.quantile(gain, 0.3), GAIN_FROM_SIZE * np.log(size_ratio) + 0.02)
    # Where the two samples differ in size, chance also spreads the gains more widely.
    bar = LEAST_GAIN + by_chance + 0.6 * max(0, abs(by_chance) - 0.03)
    return np.flatnonzero((gain > bar) & (mean @ novelty > LEAST_NOVELTY_AROUND))


def _cohesion(points: np.ndarray, clusters: np.ndarray) -> float:
    """Measure how alike a cluster's texts usually are: the mean cosine between two of them."""
    sizes = np.bincount(clusters)
    pairs = lengths(membership(clusters) @ points) ** 2 - sizes
    return float(np.sum(pairs / (sizes - 1).clip(1)) / len(points))


def _similar(points: np.ndarray, rows: np.ndarray, least: float) -> Iterator[np.ndarray]:
    """Group some rows by average linkage, while the mean inner product between two groups reaches `least`."""
    if len(rows) < 2:
        yield from [rows] * len(rows)
        return
    distances = squareform(1 - points[rows] @ points[rows].T, checks=False).clip(0)
    labels = fcluster(linkage(distances, "average"), 1 - least, "distance")
    yield from (rows[labels == label] for label in np.unique(labels))


def _chance_of_absence(points: np.ndarray, groups: np.ndarray, rows: np.ndarray, earlier: Prototypes) -> float:
    """Test whether far fewer earlier than new texts lie as near to a candidate's centre as most of its members do.

    The new texts are counted in groups, as the earlier ones must be. Returns the binomial p-value, or 1 if the
    earlier ones are not far fewer.
    """
    total, member = points[rows].sum(axis=0), np.isin(np.arange(len(points)), rows)
    nearness = np.bincount(groups, (points @ total - member) / (len(rows) - member)) / np.bincount(groups)
    bar = 0.95 * np.quantile(nearness[groups[rows]], 0.3)
    now = int((nearness[groups] >= bar).sum()) - 1
    before, remembered = earlier.sizes[earlier.means @ total / len(rows) >= bar].sum(), earlier.sizes.sum()
    rarer = before / remembered <= MOST_EARLIER_SHARE * now / len(points)
    return float(bdtr(before, before + now, remembered / (remembered + len(points)))) if rarer else 1
