"""Fitting kin, from distinct texts and their vectors to an assigner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from textkin.methods.kin import Kin
from textkin.methods.kin.assigner import Assigner, Assignment, pin_key
from textkin.methods.kin.classifier import Classifier
from textkin.methods.kin.counting import weigh_counts
from textkin.methods.kin.evidence import Evidence
from textkin.methods.kin.neighbourhood import MOST_NEIGHBOURS, neighbour_count, others_nearest
from textkin.methods.kin.search import Search, Shape
from textkin.methods.kin.space import Space
from textkin.parallel import one_thread_each
from textkin.progress import announce
from textkin.text.words import split_words
from textkin.vectors import Rows, by_size

TEXTS_A_CLUSTER = 30


@dataclass(frozen=True)
class Learned:
    assigner: Assigner
    """Its clusters are in no order yet, and some may be empty."""
    n_clusters: int
    evidence: Evidence | None
    """If the number of clusters was chosen."""
    shape: Shape | None
    learned_from: int
    """How many distinct texts."""


class Study:
    """A sample of the texts, described and with their neighbours."""

    def __init__(
        self,
        settings: Kin,
        texts: Sequence[str],
        vectors: Rows,
        copies: np.ndarray,
        seed: int,
        n_clusters: int = 0,
    ) -> None:
        announce("Finding neighbours")
        self.settings, self.seed = settings, seed
        self.sample = _sample(copies, max(settings.sample, TEXTS_A_CLUSTER * n_clusters), seed)
        words = (split_words(texts[row]) if settings.words else [] for row in self.sample)
        whole = np.array_equal(self.sample, np.arange(len(texts)))
        sampled = vectors[slice(None) if whole else self.sample]
        with one_thread_each():
            self.space, self.texts = Space.fit(sampled, words)
        self.informative = bool(self.texts.points.any())
        self.neighbours = others_nearest(self.texts.points, MOST_NEIGHBOURS) if self.informative else np.empty((0, 0))

    def weigh_counts(self) -> Evidence | None:
        """Nothing if the texts cannot be told apart."""
        announce("Choosing the number of clusters")
        with one_thread_each():
            rng = np.random.default_rng(self.seed)
            return weigh_counts(self.texts.points, self.neighbours, rng) if self.informative else None

    def search(self, n_clusters: int) -> Search:
        k = neighbour_count(len(self.sample), n_clusters)
        return Search(self.texts, self.neighbours[:, :k], n_clusters, self.settings.sharpen)


def learn_kin(
    settings: Kin, texts: Sequence[str], vectors: Rows, copies: np.ndarray, n_clusters: int | None, seed: int
) -> Learned:
    """`texts` are distinct, and no fewer than `n_clusters`. `copies` says how often each occurred."""
    study = Study(settings, texts, vectors, copies, seed, n_clusters or 0)
    evidence = None if n_clusters else study.weigh_counts()
    n_clusters = n_clusters or min(evidence.best if evidence else 1, len(texts))
    announce("Forming clusters")
    shape, classifier = None, Classifier.undecided(study.texts)
    if study.informative and n_clusters > 1:
        with one_thread_each():
            search = study.search(n_clusters)
            candidates = search.candidates(list(settings.shapes), settings.rounds, np.random.default_rng(seed))
        shape, _, classifier = max(candidates, key=lambda candidate: candidate.merit)
    assigner = Assigner(study.space, classifier, np.arange(classifier.weights.shape[1]))
    return Learned(assigner, n_clusters, evidence, shape, len(set(study.sample)))


def settle(
    learned: Learned, found: Assignment, texts: Sequence[str], vectors: Rows, copies: np.ndarray
) -> tuple[Assigner, Assignment]:
    """Given what the learned assigner made of all texts, fill any empty cluster and number the clusters by size."""
    labels, confidence = found.labels.copy(), found.confidence.copy()
    moved = _fill_empty(labels, confidence, learned.n_clusters)
    pinned = {pin_key(texts[row], vectors[row : row + 1]): int(labels[row]) for row in moved}
    numbers = by_size(labels, copies)
    return replace(learned.assigner, pinned=pinned).renumbered(numbers), Assignment(numbers[labels], confidence)


def _sample(copies: np.ndarray, most: int, seed: int) -> np.ndarray:
    """A text with c times the usual copies counts log₂ c times: enough for a cluster, too few to crowd out others."""
    rows = np.arange(len(copies))
    counts = np.log2(copies / np.median(copies)).clip(1).astype(int)
    if len(rows) > most or counts.sum() > 1.2 * most:
        # Drawn without replacement, in proportion to the copies.
        rows = np.argsort(np.random.default_rng(seed).exponential(size=len(copies)) / copies)
        rows = np.sort(rows[: np.searchsorted(np.cumsum(counts[rows]), most, side="right")])
    return np.repeat(rows, counts[rows])


def _fill_empty(labels: np.ndarray, confidence: np.ndarray, n_clusters: int) -> list[int]:
    """Move the least certain texts into the empty clusters, in place, and name them."""
    sizes, moved = np.bincount(labels, minlength=n_clusters), []
    doubtful = iter(np.argsort(confidence, kind="stable"))
    for cluster in np.flatnonzero(sizes == 0):
        row = next(row for row in doubtful if sizes[labels[row]] > 1)
        sizes[labels[row]] -= 1
        labels[row], confidence[row] = cluster, 0
        moved.append(row)
    return moved
