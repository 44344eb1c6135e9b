"""Joining small groups, cheapest pair first. A merge needs only the inner products of the groups' sums."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from textkin.vectors import membership, renumber

SLACK = 1.01
"""Stands for 1 in "1 − similarity", so that sizes still count between groups that are all but identical."""

Cost = Callable[["Groups", int], np.ndarray]


class Groups:
    """The sizes of some groups of texts, and the inner products of their sums in one or more spaces."""

    def __init__(self, sums: Sequence[np.ndarray], sizes: np.ndarray) -> None:
        self.products = np.array([one @ one.T for one in sums])
        self.lengths = np.sqrt(np.einsum("sii->si", self.products)) + 1e-6
        self.sizes = sizes.astype(np.float32)

    @classmethod
    def of(cls, labels: np.ndarray, spaces: Sequence[np.ndarray]) -> Self:
        """Sum up the texts of each label."""
        return cls([membership(labels) @ space for space in spaces], np.bincount(labels))

    def join(self, kept: int, gone: int) -> None:
        self.products[:, kept] += self.products[:, gone]
        self.products[:, kept, kept] += self.products[:, kept, gone]
        self.products[:, :, kept] = self.products[:, kept]
        self.products[:, :, gone] = 0
        self.lengths[:, kept] = np.sqrt(self.products[:, kept, kept].clip(0)) + 1e-6
        self.sizes[kept] += self.sizes[gone]

    def ward_weight(self, group: int) -> np.ndarray:
        """Compute n m / (n + m) from the group's size and that of each group."""
        return self.sizes[group] * self.sizes / (self.sizes[group] + self.sizes)

    def mean_distance(self, group: int) -> np.ndarray:
        """In each space, the mean cosine distance from the group's texts to those of each group."""
        return SLACK - self.products[:, group] / (self.sizes[group] * self.sizes)

    def centre_distance(self, group: int) -> np.ndarray:
        """In each space, the cosine distance from the group's centre to that of each group."""
        return SLACK - self.products[:, group] / (self.lengths[:, group, None] * self.lengths)


def uneven_cost(groups: Groups, group: int) -> np.ndarray:
    """Price the merges of a group by centroid distance, so that a small group readily joins a large one."""
    product, total = groups.sizes[group] * groups.sizes, groups.sizes[group] + groups.sizes
    return groups.centre_distance(group).prod(axis=0) * np.cbrt(product) / np.sqrt(total)


def average_cost(groups: Groups, group: int) -> np.ndarray:
    """Price the merges of a group by average linkage."""
    return groups.mean_distance(group).prod(axis=0)


def even_cost(groups: Groups, group: int) -> np.ndarray:
    """Price the merges of a group by mean distance, weighted by size as in Ward's method."""
    return average_cost(groups, group) * groups.ward_weight(group)


def tempered_cost(groups: Groups, group: int) -> np.ndarray:
    """Price the merges of a group by centroid distance, with sizes counting half as much as in Ward's method."""
    return groups.centre_distance(group).prod(axis=0) * np.sqrt(groups.ward_weight(group))


class Merge(NamedTuple):
    kept: int
    gone: int
    cost: float


def agglomerate(groups: Groups, cost: Cost, fewest: int = 1) -> Iterator[Merge]:
    """Join the groups in place until `fewest` are left. Each merge is yielded just before it is made."""
    count = len(groups.sizes)
    costs, barred = np.array([cost(groups, group) for group in range(count)]), np.zeros(count, np.float32)
    np.fill_diagonal(costs, np.inf)
    partner = costs.argmin(axis=1)
    for _ in range(count - fewest):
        kept = int((costs[np.arange(count), partner] + barred).argmin())
        gone = int(partner[kept])
        yield Merge(kept, gone, float(costs[kept, gone]))
        groups.join(kept, gone)
        barred[gone] = costs[:, gone] = np.inf
        costs[kept] = costs[:, kept] = cost(groups, kept) + barred
        costs[kept, kept] = np.inf
        # The merged group's own row finds any pair that has become cheaper, so only these partners can be wrong.
        stale = np.flatnonzero(((partner == kept) | (partner == gone)) & (barred == 0))
        partner[stale] = costs[stale].argmin(axis=1)


def owners_after(merges: Sequence[Merge], count: int, n_clusters: int) -> np.ndarray:
    """Give each of `count` groups its cluster, once the merges have left `n_clusters`."""
    owner = np.arange(count)
    for kept, gone, _ in reversed(merges[: max(0, count - n_clusters)]):
        owner[gone] = owner[kept]
    return renumber(owner)


class MergeTree:
    """Agglomerative clustering of groups of texts, which can be cut at any number of clusters."""

    def __init__(self, labels: np.ndarray, spaces: Sequence[np.ndarray], cost: Cost, fewest: int) -> None:
        """Merge the groups that `labels` name until `fewest` are left."""
        self.labels, self.count = labels, int(labels.max()) + 1
        self.merges = list(agglomerate(Groups.of(labels, spaces), cost, fewest))

    def cut(self, n_clusters: int) -> np.ndarray:
        """Give each text its cluster."""
        return self.owners(n_clusters)[self.labels]

    def owners(self, n_clusters: int) -> np.ndarray:
        """Give each small group its cluster."""
        return owners_after(self.merges, self.count, n_clusters)
