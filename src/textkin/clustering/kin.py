"""Fitting kin: from distinct texts and their vectors to a predictor."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from textkin.clustering.candidates import CandidateSearch, Shape
from textkin.clustering.classifier import Classifier
from textkin.clustering.evidence import Evidence
from textkin.clustering.n_clusters import score_cuts
from textkin.clustering.predictor import Assignment, Predictor, Tree, pin_key
from textkin.clustering.smoothing import MOST_NEIGHBOURS, neighbour_count, others_nearest
from textkin.clustering.space import Space
from textkin.parallel import one_thread_each
from textkin.progress import announce
from textkin.storage import State
from textkin.text.collection import Texts
from textkin.text.words import split_words
from textkin.vectors import Rows


class Fitted(NamedTuple):
    """What kin learned from its sample. Its clusters are in no order yet, and some may prove empty."""

    predictor: Predictor
    tree: Tree
    evidence: State | None
    """The record of the evidence, if the number of clusters was chosen."""
    sample_size: int
    """From how many distinct texts it learned."""

    def state(self) -> State:
        return self._asdict() | {"predictor": self.predictor.state(), "tree": self.tree._asdict()}

    @classmethod
    def restore(cls, state: State) -> Self:
        parts: State = {"predictor": Predictor.restore(state["predictor"]), "tree": Tree(**state["tree"])}
        return cls(**state | parts)


class TrainingSample:
    """A sample of the texts, placed in kin's space and with each one's nearest neighbours."""

    def __init__(self, texts: Texts, vectors: Rows, size: int, with_words: bool, seed: int) -> None:
        announce("Finding neighbours")
        self.rows, self.seed = _sample(texts.copies, size, seed), seed
        words = (split_words(texts.distinct[row]) if with_words else [] for row in self.rows)
        whole = np.array_equal(self.rows, np.arange(len(texts.distinct)))
        sampled = vectors[slice(None) if whole else self.rows]
        with one_thread_each():
            self.space, self.texts = Space.fit(sampled, words)
        self.informative = bool(self.texts.points.any())
        self.neighbours = others_nearest(self.texts.points, MOST_NEIGHBOURS) if self.informative else np.empty((0, 0))

    def evidence(self) -> Evidence | None:
        """Score the candidate numbers of clusters. Returns None if the texts cannot be told apart."""
        announce("Choosing the number of clusters")
        with one_thread_each():
            rng = np.random.default_rng(self.seed)
            return score_cuts(self.texts.points, self.neighbours, rng) if self.informative else None

    def classifier(self, n_clusters: int, shapes: Sequence[Shape], rounds: int, sharpened: bool) -> Classifier:
        """Cluster the sample in several ways, and return the classifier of the best."""
        announce("Forming clusters")
        if not self.informative or n_clusters == 1:
            return Classifier.undecided(self.texts)
        neighbours = self.neighbours[:, : neighbour_count(len(self.rows), n_clusters)]
        with one_thread_each():
            search = CandidateSearch(self.texts, neighbours, n_clusters, sharpened)
            candidates = search.candidates(list(shapes), rounds, np.random.default_rng(self.seed))
        return max(candidates, key=lambda candidate: candidate.merit).classifier


def fill_empty_clusters(
    fitted: Fitted, found: Assignment, texts: Sequence[str], vectors: Rows
) -> tuple[Predictor, Assignment]:
    """Pin the least certain texts to the clusters that won none, so that there are as many as were asked for."""
    leaves, confidence = found.leaves.copy(), found.confidence.copy()
    clusters, pinned = fitted.tree.clusters, {}
    sizes = np.bincount(clusters[leaves], minlength=clusters.max() + 1)
    doubtful = iter(np.argsort(confidence, kind="stable"))
    for cluster in np.flatnonzero(sizes == 0):
        row = next(row for row in doubtful if sizes[clusters[leaves[row]]] > 1)
        sizes[clusters[leaves[row]]] -= 1
        leaves[row], confidence[row] = np.argmax(clusters == cluster), 0
        pinned[pin_key(texts[row], vectors[row : row + 1])] = int(leaves[row])
    return replace(fitted.predictor, pinned=pinned), Assignment(leaves, confidence)


def _sample(copies: np.ndarray, most: int, seed: int) -> np.ndarray:
    """Draw the rows to learn from.

    A text with c times the usual copies counts log₂ c times: enough for a cluster, too few to crowd out others.
    """
    rows = np.arange(len(copies))
    counts = np.log2(copies / np.median(copies)).clip(1).astype(int)
    if len(rows) > most or counts.sum() > 1.2 * most:
        # Drawn without replacement, in proportion to the copies.
        rows = np.argsort(np.random.default_rng(seed).exponential(size=len(copies)) / copies)
        rows = np.sort(rows[: np.searchsorted(np.cumsum(counts[rows]), most, side="right")])
    return np.repeat(rows, counts[rows])
