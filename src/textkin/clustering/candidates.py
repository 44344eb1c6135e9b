"""Candidate partitions, even and uneven, and how much each counts."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import scipy.sparse as sp

from textkin.clustering.classifier import Ridge, SelfTrainer, keeping_clusters
from textkin.clustering.consensus import consensus
from textkin.clustering.groups import small_groups
from textkin.clustering.merge_tree import SLACK, MergeTree, even_cost, uneven_cost
from textkin.clustering.smoothing import averaging, linked, others_nearest, sharpen, smooth
from textkin.clustering.space import Representation
from textkin.parallel import in_parallel
from textkin.vectors import membership, renumber, unit

Shape = Literal["even", "uneven"]
LEAST_GROUPS, GROUPS_A_CLUSTER = 150, 3
HELD_STEPS, FREE_STEPS, HELD_SHARPNESS, FREE_SHARPNESS = 15, 5, 12, 15
CANDIDATE_ROUNDS = 2
MARGIN_SCALE = 3


class Merits(NamedTuple):
    """How good a partition looks without labels. Higher is better."""

    tightness: float
    """Minus the logarithm of a cluster's variance, averaged over the texts: a Gaussian mixture's log-likelihood."""
    cohesion: float
    """The logarithm of the mean cosine between a text and its centre. It tells most where all clusters are diffuse."""
    clarity: float
    """How clearly a classifier that has not seen a text puts it in its cluster, from 0 to 1."""
    retention: float
    """The share of a cluster's links that stay inside it, averaged, so that small clusters count as much as large."""


MERIT_WEIGHTS = Merits(tightness=120, cohesion=20, clarity=90, retention=30)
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
        rated = in_parallel(lambda labels: merits(self.trainer, self.wide_links, labels), candidates)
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


def merits(trainer: SelfTrainer, links: sp.csr_array, labels: np.ndarray) -> Merits:
    """Rate a partition of the trainer's texts by its geometry, its classifier and its links."""
    members, sizes = membership(labels), np.bincount(labels)
    flow, sums = members @ links @ members.T, members @ trainer.texts.points
    variances = SLACK - np.square(sums / sizes[:, None]).sum(axis=1)
    return Merits(
        tightness=float(-np.average(np.log(variances), weights=sizes)),
        cohesion=cohesion(sums, len(labels)),
        clarity=float(1 - np.exp(-MARGIN_SCALE * trainer.margins(labels, sums).clip(0)).mean()),
        retention=float((flow.diagonal() / flow.sum(axis=1)).mean()),
    )


def cohesion(sums: np.ndarray, n_texts: int) -> float:
    """Compute the log of the mean cosine between a text and its centre, from each cluster's sum of unit vectors."""
    return float(np.log(np.linalg.norm(sums, axis=1).sum() / n_texts + 1e-9))
