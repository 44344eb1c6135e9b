"""The one function that gives a text its theme, in fitting and ever after."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self, cast

import numpy as np
import scipy.sparse as sp

from textkin.clustering.classifier import Classifier
from textkin.clustering.confidence import CrossFittedCentres, fold_of
from textkin.clustering.lesson import Lesson
from textkin.clustering.prototypes import Prototypes
from textkin.clustering.space import Representation, Space
from textkin.clustering.student import Guess, Reading, Student
from textkin.encoders.cache import text_key
from textkin.parallel import in_parts
from textkin.progress import displaying, in_blocks
from textkin.storage import State
from textkin.text.term_weights import tfidf
from textkin.text.words import MAX_CHARACTERS
from textkin.vectors import Rows

BLOCK_CHARACTERS = 1_000_000


class Assignment(NamedTuple):
    """Where each text ends up, and how surely."""

    leaves: np.ndarray
    confidence: np.ndarray
    """About 0 on the border between two clusters, and nearer to 1 the further a text is from any border."""
    novelty: np.ndarray
    """From 0 to 1, how unlike the fitted texts it is; NaN if the model cannot tell."""

    @classmethod
    def without_novelty(cls, leaves: np.ndarray, confidence: np.ndarray) -> Self:
        return cls(leaves, confidence, np.full(len(leaves), np.nan))


class Tree(NamedTuple):
    """Nested levels of themes over a predictor's leaves. Several leaves may stand for one theme, as after a merge."""

    paths: np.ndarray
    """leaves×levels: each leaf's theme at every level, from broad to fine."""
    main: int = 0
    """The level whose themes are called the clusters."""

    @classmethod
    def flat(cls, n_clusters: int) -> Self:
        """Build one level, with a leaf for each cluster."""
        return cls(np.arange(n_clusters)[:, None])

    @property
    def clusters(self) -> np.ndarray:
        """Each leaf's theme at the main level."""
        return self.paths[:, self.main]


@dataclass(frozen=True)
class Step:
    """Moves the texts of some leaves on to others, by a classifier's best score."""

    classifier: Classifier
    targets: np.ndarray
    """The leaf for each of the classifier's columns."""
    sources: list[int] | None = None
    """The leaves whose texts move; all, if None."""
    decides_cluster: bool = True
    """Whether its doubt lowers a text's confidence. That of a step among one cluster's sub-themes does not."""
    rivals: np.ndarray | None = None
    """Weights that stand for staying. If given, a text moves only where it scores above them all."""
    centres: CrossFittedCentres | None = None
    """What measures that doubt. Without them, as in models of formats 1 and 2, the gap between the best scores does."""

    def apply(self, texts: Representation, folds: np.ndarray, found: Assignment) -> None:
        """Change `found` in place."""
        if self.rivals is not None:
            self._divert(texts, self.rivals, found)
            return
        rows = slice(None) if self.sources is None else np.flatnonzero(np.isin(found.leaves, self.sources))
        scores = self.classifier.scores(texts.take(rows)).round(9)
        columns, best = scores.argmax(axis=1), scores.max(axis=1)
        found.leaves[rows] = self.targets[columns]
        if not self.decides_cluster:
            return
        if self.centres:
            confidence = self.centres.confidence(texts.points[rows], columns, folds[rows])
        else:
            scores[np.arange(len(columns)), columns] = -np.inf
            confidence = np.tanh(best - scores.max(axis=1))
        found.confidence[rows] = np.minimum(found.confidence[rows], confidence.round(4))

    def diverting_scores(self, texts: Representation, rivals: np.ndarray) -> np.ndarray:
        """Score staying, in the first column, and then each target."""
        staying = (texts.points @ rivals).max(axis=1, initial=-np.inf)
        return np.column_stack([staying, self.classifier.scores(texts)]).round(9)

    def _divert(self, texts: Representation, rivals: np.ndarray, found: Assignment) -> None:
        scores = self.diverting_scores(texts, rivals)
        rows = np.flatnonzero(columns := scores.argmax(axis=1))
        found.leaves[rows] = self.targets[columns[rows] - 1]
        found.confidence[rows] = np.tanh(np.ptp(np.sort(scores[rows])[:, -2:], axis=1)).round(4)

    def state(self) -> State:
        return vars(self) | {"classifier": self.classifier.state(), "centres": self.centres and self.centres.state()}

    @classmethod
    def restore(cls, state: State) -> Self:
        centres = CrossFittedCentres(**state["centres"]) if state.get("centres") else None
        parts: State = {"classifier": Classifier.restore(state["classifier"]), "centres": centres}
        return cls(**state | parts)


@dataclass(frozen=True)
class Predictor:
    """A tree of linear classifiers, which sends a text to a leaf. The answer depends on no other text."""

    space: Space
    steps: Sequence[Step | Lesson]
    pinned: dict[str, int] = field(default_factory=dict)
    """The leaves of texts, by digest, that fill a cluster which would be empty: the texts were too alike."""
    prototypes: Prototypes | None = None
    """None in a model of format 1 or 2, or of very few texts."""
    student: Student | None = None
    """Stands in for the encoder on obvious texts. Only a model of a large file has one."""

    def __call__(self, texts: Sequence[str], vectors: Rows) -> Assignment:
        """Assign texts, a block at a time. The arithmetic is float64, so that no answer depends on the block."""
        found = Assignment.without_novelty(np.zeros(len(texts), int), np.ones(len(texts)))
        sizes = np.fromiter(map(len, texts), int, len(texts)).clip(250, MAX_CHARACTERS)
        for rows in in_blocks(sizes, BLOCK_CHARACTERS, "Assigning the texts"):
            places = np.arange(rows.start, rows.stop)
            some = self.assign(self.read(texts, vectors, places), texts, vectors, places)
            found.leaves[rows], found.confidence[rows], found.novelty[rows] = some
        return found

    def assign(self, reading: Reading, texts: Sequence[str], vectors: Rows, rows: np.ndarray) -> Assignment:
        """Assign some rows, given their `reading`."""
        keys = [pin_key(texts[row], vectors, row) for row in rows.tolist()]
        folds = np.fromiter(map(fold_of, keys), int, len(keys))
        found = Assignment.without_novelty(*self._route_in_parts(reading.placed, folds))
        for place, key in enumerate(keys if self.pinned else ()):
            if key in self.pinned:
                found.leaves[place], found.confidence[place] = self.pinned[key], 0
        return found._replace(novelty=self.prototypes.novelty(reading.cosine)) if self.prototypes else found

    def read(self, texts: Sequence[str], vectors: Rows, rows: np.ndarray | None = None, dtype: type = float) -> Reading:
        """Place some rows, or all, in the space. The `vectors` of those that the student settles are not asked for."""
        rows = np.arange(len(texts)) if rows is None else rows
        some = [texts[row] for row in rows.tolist()]
        if not self.student:
            return self._reading(vectors[rows], self.space.count(self.space.words_of(some), dtype)[0])
        student = self.student
        guess = Guess.joined(in_parts(lambda part: self.guess(student, some[part], dtype), len(some)))
        placed, cosine = guess.reading.placed, student.cosine(guess)
        if len(open_ := np.flatnonzero(~student.settles(guess))):
            with displaying(None):
                encoded = self._reading(vectors[rows[open_]], guess.counts[open_])
            placed.points[open_], cosine[open_] = encoded.placed.points, encoded.cosine
        return Reading(placed, cosine)

    def guess(self, student: Student, texts: Sequence[str], dtype: type = float) -> Guess:
        """Place texts by a student's vectors. Lessons leave the margins alone, so that they change no text's point.

        The student has not learned the themes that an update added, so a text in or near one has no margin.
        """
        counts, unknown = self.space.count(self.space.words_of(texts), dtype)
        reading = self._reading(student.vectors(tfidf(counts, self.space.idf), self.space.vector_mean), counts)
        scores = cast(Step, self.steps[0]).classifier.scores(reading.placed)
        known = student.known_share(counts, unknown, self.space.idf)
        gap = np.ptp(np.partition(scores, -2, axis=1)[:, -2:], axis=1)
        for step in self.steps:
            if isinstance(step, Step) and step.rivals is not None:
                staying, new = np.hsplit(step.diverting_scores(reading.placed, step.rivals), [1])
                gap = np.minimum(gap, staying[:, 0] - new.max(axis=1))
        return Guess(reading, counts, (known * gap).round(9), known)

    def _reading(self, vectors: np.ndarray, counts: sp.csr_array) -> Reading:
        placed = self.space.place(vectors, counts)
        cosine = self.prototypes.cosine(placed.points) if self.prototypes else np.full(len(vectors), np.nan)
        return Reading(placed, cosine)

    def route(self, placed: Representation, folds: np.ndarray) -> Assignment:
        """Send texts that are placed in the space through all steps."""
        found = Assignment.without_novelty(np.zeros(len(folds), int), np.ones(len(folds)))
        for step in self.steps:
            if isinstance(step, Lesson):
                step.move(placed.points, found.leaves, found.confidence)
            else:
                step.apply(placed, folds, found)
        return found

    def _route_in_parts(self, placed: Representation, folds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        parts = in_parts(lambda part: self.route(placed.take(part), folds[part]), len(folds))
        return np.concatenate([part.leaves for part in parts]), np.concatenate([part.confidence for part in parts])

    def state(self) -> State:
        parts: State = {"space": self.space.state(), "steps": [step.state() for step in self.steps]}
        parts["student"] = self.student and self.student.state()
        return parts | {"pinned": self.pinned, "prototypes": self.prototypes and self.prototypes.state()}

    @classmethod
    def restore(cls, state: State) -> Self:
        steps = [Lesson.restore(step) if "entries" in step else Step.restore(step) for step in state["steps"]]
        prototypes = Prototypes(**state["prototypes"]) if state.get("prototypes") else None
        student = Student(**state["student"]) if state.get("student") else None
        return cls(Space.restore(state["space"]), steps, state["pinned"], prototypes, student)


def pin_key(text: str, vectors: Rows, row: int) -> str:
    """Digest a text or, if it came as a precomputed vector alone, its row of `vectors`."""
    return text_key(text or vectors[row : row + 1].astype(float).tobytes().hex()).hex()
