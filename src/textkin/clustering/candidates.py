"""Candidate partitions, even and uneven, and how much each counts."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import scipy.sparse as sp

from textkin.clustering.classifier import Ridge, SelfTrainer, keeping_clusters
from textkin.clustering.consensus import consensus
from textkin.clustering.groups import small_groups
from textkin.clustering.merge_tree import MergeTree, even_cost, uneven_cost
from textkin.clustering.smoothing import averaging, linked, others_nearest, sharpen, smooth
from textkin.clustering.space import Representation
from textkin.parallel import in_parallel
from textkin.vectors import membership, renumber, unit

Shape = Literal["even", "uneven"]
LEAST_GROUPS, GROUPS_A_CLUSTER = 150, 3
HELD_STEPS, FREE_STEPS, HELD_SHARPNESS, FREE_SHARPNESS = 15, 5, 12, 15
CANDIDATE_ROUNDS = 2


class Merits(NamedTuple):
    """How good a partition looks without labels. Higher is better."""

    retention: float
    """The share of all links that stay inside a cluster."""
    mean_retention: float
    """That share for each cluster, averaged, so that small clusters count as much as large ones."""
    margin: float
    """A soft minimum of how much nearer texts are to one centre than to the next."""
    cohesion: float
    """The logarithm of the mean cosine between a text and its centre."""


MERIT_WEIGHTS = Merits(retention=20, mean_retention=20, margin=6, cohesion=40)
"""A candidate's weight in the consensus is the exponential of its merits, weighted so."""


class CandidateSearch:
    """Forms partitions of the texts into `n_clusters`, of several shapes and from several starts, and joins them."""

    def __init__(self, texts: Representation, neighbours: np.ndarray, n_clusters: int, sharpened: bool = True) -> None:
        self.texts, self.n_clusters = texts, n_clusters
        links, k = linked(neighbours), neighbours.shape[1]
        self.trainer = SelfTrainer(texts, averaging(links), Ridge(texts.points, n_clusters))
        self.sharp = sharpen(texts.points, links) if sharpened else texts.points
        near = others_nearest(self.sharp, min(50, 3 * k))
        self.smooth, self.wide_links = smooth(self.sharp, linked(near[:, :k])), linked(near)

    def partition(self, shapes: Sequence[Shape], rounds: int, rng: np.random.Generator) -> np.ndarray:
        """Label the texts by the consensus of the candidates, and self-train on that."""
        candidates = self.candidates(shapes, min(rounds, CANDIDATE_ROUNDS), rng)
        rated = in_parallel(lambda labels: merits(self.texts.points, self.wide_links, labels), candidates)
        merit = np.array(rated) @ MERIT_WEIGHTS
        return self.trainer.refine(consensus(candidates, np.exp(merit - merit.max()), self.n_clusters), rounds)

    def candidates(self, shapes: Sequence[Shape], rounds: int, rng: np.random.Generator) -> list[np.ndarray]:
        """Form a partition of each shape for each start. Few clusters get more starts, as one merge decides much."""
        n, k = len(self.sharp), self.n_clusters
        count = max(k, min(max(GROUPS_A_CLUSTER * k, LEAST_GROUPS), n // 3 if n > LEAST_GROUPS else n))
        starts = in_parallel(lambda own: small_groups(self.smooth, count, own), rng.spawn(np.clip(200 // k, 2, 5)))
        return in_parallel(lambda job: self._candidate(*job, rounds), [(g, shape) for g in starts for shape in shapes])

    def _candidate(self, groups: np.ndarray, shape: Shape, rounds: int) -> np.ndarray:
        k = self.n_clusters
        if shape == "even":
            labels = balanced_kmeans(self.sharp, MergeTree(groups, [self.smooth], even_cost, k).cut(k))
        else:
            labels = MergeTree(groups, [self.sharp, self.texts.points], uneven_cost, k).cut(k)
        return self.trainer.refine(labels, rounds)


def balanced_kmeans(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Soft k-means, at first with sizes held equal by Sinkhorn's scaling, and then free."""
    centres = unit(membership(labels) @ points)
    scaling = np.ones(len(centres), np.float32)
    for held in [True] * HELD_STEPS + [False] * FREE_STEPS:
        shares = np.exp(points @ ((HELD_SHARPNESS if held else FREE_SHARPNESS) * centres.T))
        if held:
            for _ in range(3):
                scaling = len(points) / len(centres) / (shares.T @ (1 / (shares @ scaling)))
            shares *= scaling
        shares /= shares.sum(axis=1, keepdims=True)
        centres = unit(shares.T @ points)
    return renumber(keeping_clusters(labels, shares.argmax(axis=1)))


def merits(points: np.ndarray, links: sp.csr_array, labels: np.ndarray) -> Merits:
    """Rate a partition by its links and its geometry."""
    members = membership(labels)
    flow, sums = members @ links @ members.T, members @ points
    cosines = points @ unit(sums).T
    nearest_two = np.partition(cosines, max(0, len(sums) - 2), axis=1)[:, -2:]
    return Merits(
        retention=float(flow.trace() / flow.sum()),
        mean_retention=float((flow.diagonal() / flow.sum(axis=1)).mean()),
        margin=float(-np.log(np.exp(-10 * np.ptp(nearest_two, axis=1)).mean())),
        cohesion=cohesion(sums, len(points)),
    )


def cohesion(sums: np.ndarray, n_texts: int) -> float:
    """Compute the log of the mean cosine between a text and its centre, from each cluster's sum of unit vectors."""
    return float(np.log(np.linalg.norm(sums, axis=1).sum() / n_texts + 1e-9))
