"""A linear classifier of texts, trained again and again on its own answers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from textkin.clustering.space import Representation
from textkin.parallel import by_rows, sum_by_rows
from textkin.storage import State, sparse_arrays, sparse_matrix
from textkin.vectors import membership, renumber

WORD_VOTE, WORD_PRIOR = 0.1, 0.05


@dataclass(frozen=True)
class Classifier:
    """Ridge regression on a text's point, plus naive Bayes on its words."""

    weights: np.ndarray
    """width×K: ridge regression of each cluster's members on the points."""
    word_counts: sp.csr_array
    """words×K: how many of a cluster's texts have a word, for naive Bayes."""
    bias: np.ndarray | float = 0

    @classmethod
    def undecided(cls, texts: Representation) -> Self:
        """Build a classifier that puts all texts in one cluster."""
        return cls(np.zeros((texts.points.shape[1], 1)), sp.csr_array((texts.words.shape[1], 1)))

    def scores(self, texts: Representation) -> np.ndarray:
        """Score N texts for K clusters. A member scores about 1 more for its own than for an unrelated one."""
        scores = texts.points @ self.weights + self.bias
        if self.word_counts.nnz:
            scores += texts.words @ self.word_votes
        return scores

    def columns(self, clusters: np.ndarray) -> "Classifier":
        """Keep only some of the clusters."""
        return Classifier(self.weights[:, clusters], self.word_counts[:, clusters])

    def state(self) -> State:
        return {"weights": self.weights, "word_counts": sparse_arrays(self.word_counts), "bias": self.bias}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(state["weights"], sparse_matrix(state["word_counts"]), state.get("bias", 0))

    @cached_property
    def smoothed_counts(self) -> np.ndarray:
        return self.word_counts.toarray(order="C") + WORD_PRIOR

    @cached_property
    def word_votes(self) -> np.ndarray:
        return WORD_VOTE * np.log(self.smoothed_counts / self.smoothed_counts.sum(axis=0))


class Ridge:
    """The part of a ridge regression that does not depend on its targets."""

    def __init__(self, points: np.ndarray, n_clusters: int) -> None:
        n, width = points.shape
        self.moment = sum_by_rows(lambda rows: points[rows].T @ points[rows], n)
        # In units of the mean eigenvalue. Fine distinctions lie along weak directions, so many clusters shrink less.
        penalty = float(np.clip(10 / n_clusters, 0.1, 2))
        self.inverse = scipy.linalg.inv(self.moment + penalty * n / width * np.eye(width, dtype=np.float32))

    def leverage(self, points: np.ndarray) -> np.ndarray:
        """Compute how much of each text's fitted value comes from its own target."""
        return by_rows(lambda rows: np.einsum("nd,nd->n", points[rows] @ self.inverse, points[rows]), len(points))


class SelfTrainer:
    """Trains classifiers on one set of texts. What does not depend on the labels is computed once."""

    def __init__(self, texts: Representation, neighbour_mean: sp.csr_array, ridge: Ridge) -> None:
        self.texts, self.neighbour_mean, self.ridge = texts, neighbour_mean, ridge
        self.present, self.leverage = texts.words.sign(), ridge.leverage(texts.points)

    def train(self, labels: np.ndarray) -> Classifier:
        """Fit a classifier to the labels."""
        members = membership(labels)
        return self._train(members, members @ self.texts.points)[0]

    def refine(self, labels: np.ndarray, rounds: int) -> np.ndarray:
        """Relabel each text by its own scores and its neighbours'. No cluster is allowed to vanish."""
        members = membership(labels)
        sums = members @ self.texts.points
        for _ in range(rounds):
            classifier, scales = self._train(members, sums)
            scores = classifier.scores(self.texts)
            votes = scores + self.neighbour_mean @ scores
            votes[np.arange(len(labels)), labels] -= self.self_support(classifier, scales, labels)
            moved = keeping_clusters(labels, votes.argmax(axis=1))
            if np.array_equal(moved, labels):
                break
            labels, before, members = moved, members, membership(moved)
            sums += (members - before) @ self.texts.points
        return renumber(labels)

    def margins(self, labels: np.ndarray, sums: np.ndarray) -> np.ndarray:
        """Give each text's lead for its own cluster over the best other, as if the text had been left out of training.

        `sums` holds the sum of each cluster's points.
        """
        classifier, scales = self._train(membership(labels), sums)
        scores, own = classifier.scores(self.texts), (np.arange(len(labels)), labels)
        held_out = scores[own] - self.self_support(classifier, scales, labels)
        scores[own] = -np.inf
        return held_out - scores.max(axis=1)

    def self_support(self, classifier: Classifier, scales: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Compute what a text's score owes to its own membership. Left in, that would keep mistakes in place."""
        words = self.texts.words.copy()
        owners = np.repeat(labels, np.diff(words.indptr))
        words.data *= -np.log1p(-1 / classifier.smoothed_counts[words.indices, owners])
        return self.leverage * scales[labels] + WORD_VOTE * words.sum(axis=1)

    def _train(self, members: sp.csr_array, sums: np.ndarray) -> tuple[Classifier, np.ndarray]:
        """Fit, and scale each cluster's weights by the size of their scores, or small clusters would win no text."""
        weights = self.ridge.inverse @ sums.T
        energy = np.einsum("dk,dk->k", weights, self.ridge.moment @ weights) / (members.sum(axis=1) + 1)
        scales = 1 / (np.sqrt(energy.clip(0)) + 1e-6)
        return Classifier(weights * scales, sp.csr_array((members @ self.present).T)), scales


def keeping_clusters(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """`after`, except that a cluster that would be left empty keeps its members."""
    while (stays := (np.bincount(after, minlength=before.max() + 1) == 0)[before]).any():
        after = np.where(stays, before, after)
    return after
