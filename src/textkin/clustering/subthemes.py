"""Opening the clusters into sub-themes. Each has its own tree of merges, and all compete for the splits."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from textkin.clustering.classifier import Classifier, Ridge, SelfTrainer
from textkin.clustering.groups import small_groups
from textkin.clustering.levels import Plan
from textkin.clustering.merge_tree import Groups, Merge, agglomerate, owners_after, tempered_cost
from textkin.clustering.smoothing import averaging, linked, neighbour_count, others_nearest, smooth
from textkin.clustering.space import Representation
from textkin.parallel import in_parallel
from textkin.vectors import renumber, unit

GROUPS_A_THEME, LEAST_GROUPS, LEAST_SIZE, LEAST_VARIANCE = 3, 30, 4, 0.02
MOST_TEXTS_IN_FULL, LEADING_AXES = 4000, 256
"""The texts of a larger cluster are linked and grouped in fewer dimensions, which saves most of the time."""
LEAST_GROWTH = 1.5
"""A level that was not asked for must have this many times the themes of the one above."""


class Branch(NamedTuple):
    """A cluster's sub-themes."""

    classifier: Classifier | None
    """Its columns are the leaves. None if the cluster stays whole."""
    paths: np.ndarray
    """leaves×levels: each leaf's sub-theme, counted within the cluster."""

    @classmethod
    def whole(cls, n_levels: int) -> Self:
        """Leave a cluster unsplit at all finer levels."""
        return cls(None, np.zeros((1, n_levels), int))


class Dendrogram:
    """The merges of one cluster's texts, from small groups up to the whole."""

    def __init__(self, texts: Representation, n_themes: float, rng: np.random.Generator) -> None:
        """`n_themes` is about how many sub-themes will be asked for at most."""
        self.texts, points, n = texts, texts.points, len(texts.points)
        self.merges: list[Merge] = []
        self.supported = 0
        """How many of the merges join groups that differ by more than noise."""
        if n < 2 or not points.any():
            return
        compared = on_leading_axes(points, rng) if n > MOST_TEXTS_IN_FULL else points
        self.links = linked(others_nearest(compared, min(n - 1, neighbour_count(n, max(1, round(n_themes))))))
        smoothed = smooth(compared, self.links)
        count = max(int(np.ceil(GROUPS_A_THEME * n_themes)), min(LEAST_GROUPS, n // LEAST_SIZE), 2)
        self.groups = small_groups(smoothed, count, rng)
        groups = Groups.of(self.groups, [points, smoothed])
        for merge in agglomerate(groups, tempered_cost):
            self.merges.append(merge)
            self.supported += exceeds_noise(groups, merge, points.shape[1])

    def split_costs(self, exact: bool) -> np.ndarray:
        """List the costs of the merges that may be undone, from the last one back and never rising."""
        costs = np.maximum.accumulate([merge.cost for merge in self.merges])[::-1]
        return costs if exact else costs[: self.supported]

    def branch(self, counts: np.ndarray, ridge: Ridge, rounds: int, exact: bool) -> Branch:
        """Cut at each level's number of sub-themes, and train a classifier for the finest."""
        if counts[-1] == 1:
            return Branch.whole(len(counts))
        owners = np.column_stack([owners_after(self.merges, len(self.merges) + 1, count) for count in counts])
        paths = owners[np.unique(owners[:, -1], return_index=True)[1]]
        trainer = SelfTrainer(self.texts, averaging(self.links), ridge)
        classifier = trainer.train(trainer.refine(owners[self.groups, -1], rounds))
        if exact:
            return Branch(classifier, paths)
        sizes = np.bincount(classifier.scores(self.texts).argmax(axis=1))
        kept = np.flatnonzero(sizes >= min(LEAST_SIZE, sizes.max()))
        return Branch(classifier.columns(kept), paths[kept])


def on_leading_axes(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Give the points' directions within the leading singular vectors of some of them."""
    some = points[rng.permutation(len(points))[:MOST_TEXTS_IN_FULL]]
    return unit(points @ np.linalg.eigh(some.T @ some)[1][:, -LEADING_AXES:])


def exceeds_noise(groups: Groups, merge: Merge, width: int) -> bool:
    """Tell whether two groups differ by more than the best split of one shapeless cloud could.

    No split explains more than the top eigenvalue, which for n points of noise ends near σ² (√n + √width)².
    """
    pair = [merge.kept, merge.gone]
    sizes, products = groups.sizes[pair], groups.products[0][np.ix_(pair, pair)]
    n, of_the_mean = sizes.sum(), products.sum() / sizes.sum()
    explained = (products.diagonal() / sizes).sum() - of_the_mean
    variance = max((n - of_the_mean) / (n - 1), LEAST_VARIANCE) / width
    return bool(sizes.min() >= LEAST_SIZE and explained > variance * (np.sqrt(n) + np.sqrt(width)) ** 2)


def share_splits(costs: Sequence[np.ndarray], counts: Sequence[int]) -> np.ndarray:
    """Undo the dearest merges of all clusters. Returns how many themes each cluster has at each level."""
    owners = np.repeat(np.arange(len(costs)), [len(own) for own in costs])
    ranked = owners[np.argsort(-np.concatenate(costs), kind="stable")]
    return 1 + np.column_stack([np.bincount(ranked[: count - len(costs)], minlength=len(costs)) for count in counts])


def open_clusters(
    members: Sequence[Representation], plan: Plan, ridge: Ridge, rounds: int, rng: np.random.Generator
) -> list[Branch]:
    """Form the planned finer levels, given each cluster's texts."""
    share = plan.finer[-1] / sum(len(texts.points) for texts in members)
    trees = in_parallel(
        lambda job: Dendrogram(job[0], share * len(job[0].points), job[1]),
        zip(members, rng.spawn(len(members)), strict=True),
    )
    counts = share_splits([tree.split_costs(plan.exact) for tree in trees], plan.finer)
    if not plan.exact:
        totals = np.append(len(trees), counts.sum(axis=0))
        counts = counts[:, totals[1:] >= LEAST_GROWTH * totals[:-1]]
    if not counts.size:
        return [Branch.whole(0)] * len(trees)
    return in_parallel(lambda job: job[0].branch(job[1], ridge, rounds, plan.exact), zip(trees, counts, strict=True))


def finer_paths(branches: Sequence[Branch], plan: Plan) -> np.ndarray:
    """Give each leaf its cluster and then its theme at each finer level.

    If the texts were too alike for a number that the user gave, leaves are added, which no classifier chooses.
    """
    paths = np.vstack([np.insert(branch.paths, 0, cluster, axis=1) for cluster, branch in enumerate(branches)])
    for level in range(1, paths.shape[1]):
        paths[:, level] = renumber(paths[:, level - 1] * len(paths) + paths[:, level])
    for level, count in enumerate(plan.finer if plan.exact else (), 1):
        added = np.tile(paths[0], (count - paths[:, level].max() - 1, 1))
        added[:, level:] = paths[:, level:].max(axis=0) + 1 + np.arange(len(added))[:, None]
        paths = np.vstack([paths, added])
    return paths
