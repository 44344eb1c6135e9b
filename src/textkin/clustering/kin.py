"""Fitting kin: from distinct texts and their vectors to a predictor."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from textkin.clustering.candidates import CandidateSearch, Shape
from textkin.clustering.classifier import Classifier, Ridge
from textkin.clustering.confidence import CrossFittedCentres, fold_of, telling_columns
from textkin.clustering.distillation import CHECKED_TEXTS, checked_student, trained_student
from textkin.clustering.evidence import Evidence
from textkin.clustering.levels import Plan, broader_themes
from textkin.clustering.merge_tree import Groups
from textkin.clustering.n_clusters import score_cuts
from textkin.clustering.predictor import Assignment, Predictor, Step, Tree, pin_key
from textkin.clustering.prototypes import MOST_TEXTS, Prototypes
from textkin.clustering.smoothing import MOST_NEIGHBOURS, neighbour_count, others_nearest
from textkin.clustering.space import Representation, Space
from textkin.clustering.structure import NOISE, lack_of_themes
from textkin.clustering.student import Student
from textkin.clustering.subthemes import Branch, finer_paths, open_clusters
from textkin.parallel import one_thread_each
from textkin.progress import announce
from textkin.storage import State
from textkin.text.collection import Texts
from textkin.text.term_weights import tfidf
from textkin.text.words import split_words
from textkin.vectors import Rows, directions, distinct, membership, turns

DOMINANT_COPIES, DOMINANT_SHARE = 20, 0.05
BLOCK_TEXTS = 5000
SAMPLES_FOR_SUBTHEMES = 3
"""Sub-themes are learned from this many times the sample, of which one cluster gives at most one sample."""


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
        self.collection, self.vectors, self.size, self.seed = texts, vectors, size, seed
        self.rows = _sample(texts.copies, size, seed)
        words = (split_words(texts.distinct[row]) if with_words else [] for row in self.rows)
        whole = np.array_equal(self.rows, np.arange(len(texts.distinct)))
        sampled = vectors[slice(None) if whole else self.rows]
        keys = (pin_key(texts.distinct[row], sampled, place) for place, row in enumerate(self.rows.tolist()))
        self.folds = np.fromiter(map(fold_of, keys), int, len(self.rows))
        with one_thread_each():
            self.space, self.texts = Space.fit(sampled, words)
        self.views = [self.texts.points]
        """The spaces in which clusters are compared: the points and, once clusters are formed, the sharpened ones."""
        self.informative = bool(self.texts.points.any())
        self.neighbours = others_nearest(self.texts.points, MOST_NEIGHBOURS) if self.informative else np.empty((0, 0))

    def evidence(self) -> Evidence | None:
        """Score the candidate numbers of clusters. Returns None if the texts cannot be told apart.

        A dominant text would decide the number, so the others are scored without it, and it adds one cluster.
        """
        announce("Choosing the number of clusters")
        if not self.informative:
            return None
        points, neighbours, dominant = self.texts.points, self.neighbours, dominant_texts(self.collection.copies)
        if dominant.any():
            points = directions(points[~dominant[self.rows]])
            neighbours = others_nearest(points, MOST_NEIGHBOURS)
        with one_thread_each():
            n_rows = int(self.collection.copies[~dominant].sum())
            found = score_cuts(points, neighbours, n_rows, np.random.default_rng(self.seed))
        apart = int(dominant.sum())
        candidates = [count + apart for count in found.candidates]
        return replace(found, candidates=candidates, set_apart=apart, words_alone=not len(self.space.vector_mean))

    def classifier(self, n_clusters: int, shapes: Sequence[Shape], rounds: int, sharpened: bool) -> Classifier:
        """Cluster the sample in several ways, and return the classifier of their consensus."""
        announce("Forming clusters")
        if not self.informative or n_clusters == 1:
            return Classifier.undecided(self.texts)
        neighbours = self.neighbours[:, : neighbour_count(len(self.rows), n_clusters)]
        with one_thread_each():
            search = CandidateSearch(self.texts, neighbours, n_clusters, sharpened)
            self.views = [self.texts.points, search.sharp]
            return search.trainer.train(search.partition(shapes, rounds, np.random.default_rng(self.seed)))

    def grow_tree(
        self, root: Classifier, n_clusters: int, plan: Plan, rounds: int, with_student: bool = False
    ) -> tuple[Predictor, Tree]:
        """Add the planned levels to the clusters that `root` tells apart, and perhaps a student of the encoder.

        Clusters of noise are chance, so they get no levels but those asked for, and next to no confidence.
        """
        noise = lack_of_themes(self.collection.distinct, self.vectors, None, self.seed) == NOISE
        plan = Plan([], [], False) if noise and not plan.exact else plan
        flat = Predictor(self.space, [Step(root, np.arange(root.weights.shape[1]))], prototypes=self._prototypes())
        flat = replace(flat, student=self._student(flat)) if with_student and root.weights.shape[1] > 1 else flat
        with one_thread_each():
            labels = root.scores(self.texts).argmax(axis=1)
            members, columns = membership(labels), root.weights.shape[1]
            members.resize(n_clusters, len(self.rows))
            clusters = Groups([members @ view for view in self.views], members.sum(axis=1).clip(1))
            broader = broader_themes(clusters, plan.broader)
            branches = self._branches(flat, root, n_clusters, plan, rounds)
        below = finer_paths(branches, plan)
        firsts = np.unique(below[:, 0], return_index=True)[1]
        steps = [Step(root, firsts[:columns], centres=self._centres(members[:columns], noise))] + [
            Step(classifier, first + np.arange(len(paths)), [int(first)], decides_cluster=False)
            for first, (classifier, paths) in zip(firsts, branches, strict=True)
            if classifier
        ]
        paths = np.column_stack([*(themes[below[:, 0]] for themes in broader), below])
        return replace(flat, steps=steps), Tree(paths, len(broader))

    def _student(self, flat: Predictor) -> Student | None:
        texts, space, rows = self.collection.distinct, self.space, np.unique(self.rows)
        if not (len(space.vocabulary) and flat.prototypes):
            return None
        announce("Learning which texts are obvious")
        weights = tfidf(space.count(space.words_of(texts[row] for row in rows.tolist()))[0], space.idf)
        student = trained_student(weights, self.vectors[rows], space.vector_mean)
        others = np.setdiff1d(np.arange(len(texts)), rows, assume_unique=True)
        checked = np.random.default_rng(self.seed).permutation(others)[:CHECKED_TEXTS]
        with one_thread_each():
            return checked_student(flat, student, [texts[row] for row in checked.tolist()], self.vectors[checked])

    def _prototypes(self) -> Prototypes | None:
        different = np.random.default_rng(self.seed).permutation(np.unique(self.rows, return_index=True)[1])
        with one_thread_each():
            return Prototypes.of(self.texts.points[different[:MOST_TEXTS]])

    def _centres(self, members: sp.csr_array, noise: bool) -> CrossFittedCentres | None:
        if members.shape[0] == 1:
            return None
        places = distinct(self.collection.distinct[row] or row for row in self.rows.tolist())[1]
        points, repeated = (
            self.texts.points,
            (self.collection.copies[self.rows] > 1) | (np.bincount(places)[places] > 1),
        )
        columns = telling_columns(points.shape[1], len(self.space.vector_mean), members.shape[0])
        centres = CrossFittedCentres.fit(points, columns, members, self.folds, repeated)
        return centres.indifferent() if noise else centres

    def _branches(self, flat: Predictor, root: Classifier, n_clusters: int, plan: Plan, rounds: int) -> list[Branch]:
        if not plan.finer or not self.informative:
            return [Branch.whole(len(plan.finer) if plan.exact else 0)] * n_clusters
        announce("Forming sub-themes")
        rng, ridge = np.random.default_rng(self.seed), Ridge(self.texts.points, plan.finer[-1])
        return open_clusters(self._members(flat, root, n_clusters, rng), plan, ridge, rounds, rng)

    def _members(
        self, flat: Predictor, root: Classifier, n_clusters: int, rng: np.random.Generator
    ) -> list[Representation]:
        """Gather each cluster's texts: those of the sample and, in a larger file, more, so that rare themes show."""
        parts = [self.texts]
        others = np.setdiff1d(_sample(self.collection.copies, SAMPLES_FOR_SUBTHEMES * self.size, self.seed), self.rows)
        for start in range(0, len(others), BLOCK_TEXTS):
            rows = others[start : start + BLOCK_TEXTS]
            parts.append(flat.read(self.collection.distinct, self.vectors, rows, np.float32).placed)
        labels = [root.scores(part).argmax(axis=1) for part in parts]

        def members(cluster: int) -> Representation:
            own = Representation.joined(
                [part.take(found == cluster) for part, found in zip(parts, labels, strict=True)]
            )
            return own.take(rng.permutation(len(own.points))[: self.size]) if len(own.points) > self.size else own

        return list(map(members, range(n_clusters)))


def fill_empty_leaves(
    fitted: Fitted, found: Assignment, texts: Sequence[str], vectors: Rows
) -> tuple[Predictor, Assignment]:
    """Pin the least certain texts to the leaves that won none, so that there are as many themes as were asked for."""
    leaves, confidence = found.leaves.copy(), found.confidence.copy()
    clusters, pinned = fitted.tree.clusters, {}
    sizes = np.bincount(leaves, minlength=len(clusters))
    for leaf in np.flatnonzero(sizes == 0):
        # Confidence is at most 1, so a text of the leaf's own cluster comes first, and none empties another leaf.
        row = (confidence + 2 * (clusters[leaves] != clusters[leaf]) + 4 * (sizes[leaves] < 2)).argmin()
        sizes[leaves[row]] -= 1
        leaves[row], confidence[row] = leaf, 0
        pinned[pin_key(texts[row], vectors, row)] = int(leaf)
    return replace(fitted.predictor, pinned=pinned), found._replace(leaves=leaves, confidence=confidence)


def dominant_texts(copies: np.ndarray) -> np.ndarray:
    """Flag the texts that each fill a twentieth of the rows, as an alert may, if the file has many others."""
    dominant = copies >= max(DOMINANT_COPIES, DOMINANT_SHARE * copies.sum())
    return dominant & (dominant.sum() <= DOMINANT_SHARE * len(copies))


def _sample(copies: np.ndarray, most: int, seed: int) -> np.ndarray:
    """Draw the rows to learn from.

    A text with c times the usual copies counts log₂ c times: enough for a cluster, too few to crowd out others.
    A dominant one counts as a twentieth of the sample, to be a theme itself.
    """
    rows = np.arange(len(copies))
    counts = np.log2(copies / np.median(copies)).clip(1).astype(int)
    dominant = dominant_texts(copies)
    counts[dominant] = np.minimum(copies, int(DOMINANT_SHARE * min(most, len(rows)))).clip(counts)[dominant]
    if len(rows) > most or counts.sum() > 1.2 * most:
        # Drawn without replacement, in proportion to the copies.
        rows = np.argsort(turns(len(copies), seed) / copies)
        rows = np.sort(rows[: np.searchsorted(np.cumsum(counts[rows]), most, side="right")])
    return np.repeat(rows, counts[rows])
