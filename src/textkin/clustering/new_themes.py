"""Finding themes in new texts that the earlier ones did not have."""

from collections.abc import Iterator

import numpy as np
import scipy.linalg
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import bdtr

from textkin.clustering.prototypes import Prototypes, tight_groups
from textkin.clustering.smoothing import averaging, linked, others_nearest
from textkin.vectors import lengths, membership, renumber, unit

LEAST_TEXTS = 5
STEEPNESS, CONTRAST_RIDGE, NOVELTY_WEIGHT = 20, 3, 0.4
LEAST_EXCESS, EXCESS_FROM_SIZE, GREAT_EXCESS = 0.33, 0.08, 0.5
"""By chance alone, the excess grows by about the second of these for each e-fold more new texts than earlier ones."""
LEAST_NOVELTY, GREAT_NOVELTY = 0.65, 0.75
MUCH_IS_NEW, CHANCE_TEXTS, FEW_TEXTS = 0.025, 8, 3
"""The share of texts with a great excess from which much is new, beyond so many in the smaller of the two samples."""
MOST_EARLIER_SHARE, SURE = 0.3, 0.001
MOST_DEMANDED_COSINE = 0.3
RIDGE, PROTOTYPE_WEIGHT, ROUNDS = 0.5, 0.5, 2


def find_new_themes(
    points: np.ndarray, directions: np.ndarray, clusters: np.ndarray, earlier: Prototypes
) -> tuple[np.ndarray, np.ndarray]:
    """Give each new text the number of a new theme that it is at the core of, or −1. Also flags the ordinary texts.

    A new theme is a group of unfamiliar texts that are nearer to each other than to any earlier text, in a place where
    the earlier texts were too few for that to be chance. `directions` tell one new theme from another, and `clusters`
    are those that the present model gives the texts. A text is ordinary unless it may be the start of a theme.
    """
    themes = np.full(len(points), -1)
    if len(points) < LEAST_TEXTS or not points.any():
        return themes, np.zeros(len(points), bool)
    groups, novelty = tight_groups(points), earlier.novelty(earlier.cosine(points))
    excess, remembered = _excess(points, directions, groups, novelty, earlier), earlier.sizes.sum()
    suspects = excess > LEAST_EXCESS + EXCESS_FROM_SIZE * max(0, np.log(len(points) / remembered))
    alike = min(_cohesion(directions, clusters) / 2, MOST_DEMANDED_COSINE)
    similar = _similar(directions, np.flatnonzero(suspects), alike)
    cores = [rows for rows in similar if len(rows) >= LEAST_TEXTS and novelty[rows].mean() >= LEAST_NOVELTY]
    # Where much is new, few of the candidates are chance, though each may be too small to prove that alone.
    clear = np.array([(excess[rows] > GREAT_EXCESS).sum() for rows in cores if novelty[rows].mean() >= GREAT_NOVELTY])
    needed = MUCH_IS_NEW + CHANCE_TEXTS / min(len(points), remembered)
    if (clear >= FEW_TEXTS).sum() < 2 or clear.sum() < needed * len(points):
        cores = [rows for rows in cores if _chance_of_absence(points, groups, rows, earlier) < SURE]
    means = np.array([directions[rows].mean(axis=0) for rows in cores])
    for theme, together in enumerate(_similar(means, np.arange(len(cores)), 0.75 * alike)):
        themes[np.concatenate([cores[core] for core in together])] = theme
    return themes, ~suspects | (novelty < GREAT_NOVELTY)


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


def _excess(
    points: np.ndarray, directions: np.ndarray, groups: np.ndarray, novelty: np.ndarray, earlier: Prototypes
) -> np.ndarray:
    """Measure how far new texts outnumber earlier ones around each: about 0 where they do not, and 1 without any.

    Words are left out where there are vectors, since the vocabulary favours the texts that it was learned from.
    """
    new, old = points[:, : directions.shape[1]], earlier.means[:, : directions.shape[1]]
    contrast = (_local_contrast(new, groups, old, earlier.sizes) + _linear_contrast(new, old, earlier.sizes)) / 2
    mean = averaging(linked(others_nearest(directions, int(np.clip(len(points) // 60, 4, 10)))))
    excess = mean @ (mean @ (contrast + NOVELTY_WEIGHT * novelty))
    return excess - np.quantile(excess, 0.3)


def _local_contrast(new: np.ndarray, groups: np.ndarray, old: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Compute (n − o) / (n + o) for the kernel densities of the new groups and the `old` ones, without each text."""
    sums, own = membership(groups) @ new, unit(new)
    cosines = own @ unit(sums).T
    cosines[np.arange(len(new)), groups] = np.einsum("nd,nd->n", own, unit(sums[groups] - new))
    now = np.exp(STEEPNESS * cosines) @ np.bincount(groups) / len(new)
    before = np.exp(STEEPNESS * own @ unit(old).T) @ sizes / sizes.sum()
    return (now - before) / (now + before)


def _linear_contrast(new: np.ndarray, old: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Regress 1 for the new texts and −1 for as many old ones, and predict each new text without it."""
    n, rows = len(new), np.pad(np.vstack([new, old]), ((0, 0), (0, 1)), constant_values=1)
    weighted = rows * np.r_[np.ones(n), sizes * n / sizes.sum()].astype(np.float32)[:, None]
    solved = rows[:n] @ scipy.linalg.inv(weighted.T @ rows + CONTRAST_RIDGE * np.eye(rows.shape[1], dtype=np.float32))
    leverage = np.einsum("nd,nd->n", solved, rows[:n])
    return (solved @ (weighted[:n].sum(axis=0) - weighted[n:].sum(axis=0)) - leverage) / (1 - leverage)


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
