"""The texts that a change is worked out on, and the way back from them to all."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from textkin.clustering.lesson import Lesson
from textkin.clustering.predictor import Assignment
from textkin.describe.result import points_in_model
from textkin.errors import TextkinError
from textkin.guidance.similarity import Similarity
from textkin.guidance.sorting import Sorting
from textkin.model.answers import Answer
from textkin.model.model import Model
from textkin.text.collection import BLANK, Texts
from textkin.vectors import membership, turns, unit

MOST_TEXTS, MOST_ANSWERED = 6000, 4000


class Sample:
    """Some of a sorting's texts in the model's space, with the leaves that its predictor alone gives them.

    Lessons are added one by one, each on top of the last, and `finished` gives the new sorting.
    """

    def __init__(self, sorting: Sorting, among: np.ndarray | None = None) -> None:
        """Draw the texts, from the places `among` if only those can move. The answered ones come first."""
        model, texts, options = sorting.model, sorting.texts, sorting.provenance.options
        if model.predictor is None:
            raise TextkinError(
                f"The method {model.method} has no classifier to learn with. Cluster with kin; or edit clustered.csv "
                "and run `textkin rename`, which keeps the edits as they are."
            )
        self.sorting, self.predictor, self.themes = sorting, model.predictor, model.themes
        self.among = np.arange(len(texts.distinct)) if among is None else among
        self.answers, self.absent_answers = sorting.answers, sorting.absent_answers
        drawn = self.among[np.argsort(turns(len(texts.distinct), options.seed)[self.among])]
        answered = np.isin(drawn, list(self.answers))
        self.places = np.sort(np.append(drawn[answered][:MOST_ANSWERED], drawn[~answered][:MOST_TEXTS]))
        self.texts = texts.take(self.places)
        self.vectors = model.vectors(self.texts, options.device, options.cache)
        self.placed = self.predictor.read(self.texts.distinct, self.vectors).placed
        self.leaves, self.confidence = sorting.found.leaves[self.places], sorting.found.confidence[self.places]
        self._overruled = np.flatnonzero(np.isin(self.places, list(self.answers)) | (self.confidence == 0))
        asked = self.predictor([self.texts.distinct[row] for row in self._overruled], self.vectors[self._overruled])
        self.leaves[self._overruled], self.confidence[self._overruled] = asked.leaves, asked.confidence

    @cached_property
    def similarity(self) -> Similarity:
        return Similarity(self.placed, len(self.predictor.space.vector_mean))

    def answered(self, level: int) -> tuple[np.ndarray, list[Answer]]:
        """List the sample's rows that have an answer at this level or a finer one, and those answers."""
        found = {row: self.answers.get(place) for row, place in enumerate(self.places.tolist())}
        kept = {row: one for row, one in found.items() if one and one.level is not None and one.level >= level}
        return np.array(list(kept), int), list(kept.values())

    def lesson(
        self, weights: np.ndarray, offsets: np.ndarray, level: int, targets: Sequence[int], entries: np.ndarray
    ) -> Lesson:
        """Make a lesson whose first columns are the themes `targets`, which texts enter by the leaves `entries`."""
        column_of = {theme: column for column, theme in enumerate(targets)}
        leaves = np.append(np.arange(len(self.themes.tree.paths)), BLANK)
        columns = np.array([column_of.get(theme, BLANK) for theme in self.themes.at(level, leaves).tolist()])
        members = membership(self.leaves % len(leaves))
        members.resize(len(leaves), len(self.leaves))
        centres = unit(members[entries] @ self.placed.points).astype(np.float16)
        return Lesson(weights, offsets.astype(np.float32), columns, entries, centres, "lowers")

    def entries(self, level: int, targets: Sequence[int], dissolved: Sequence[int] = ()) -> np.ndarray:
        """List the leaves that texts may enter: those that have some, or else a theme's last. Junk has the leaf −1."""
        leaves = [
            np.setdiff1d(self.themes.leaves(level, theme), dissolved) if theme != BLANK else np.array([BLANK])
            for theme in targets
        ]
        return np.concatenate([filled if len(filled := own[np.isin(own, self.leaves)]) else own[-1:] for own in leaves])

    def add(self, lesson: Lesson) -> None:
        self.predictor = replace(self.predictor, steps=[*self.predictor.steps, lesson])
        lesson.move(self.placed.points, self.leaves, self.confidence)

    def finished(self) -> Sorting:
        """Assign all texts as the new predictor does, and hold the answered ones."""
        sorting, options = self.sorting, self.sorting.provenance.options
        model = replace(sorting.model, predictor=self.predictor, answers=sorting.model.answers | self.absent_answers)
        found = Assignment(*map(np.copy, sorting.found))
        found.leaves[self.places], found.confidence[self.places] = self.leaves, self.confidence
        pinned = self.places[self._overruled] if self.predictor.pinned else np.empty(0, int)
        if len(rest := np.union1d(np.setdiff1d(self.among, self.places), pinned)):
            fresh = model.assign(sorting.texts.take(rest), options.device, options.cache)
            found.leaves[rest], found.confidence[rest] = fresh.leaves, fresh.confidence
        return replace(sorting, model=model, points_of=self._points_of).changed(self.themes, self.answers, found)

    def _points_of(self, places: np.ndarray) -> np.ndarray:
        """Give any texts' points, without placing the sample's again."""
        sorting, others = self.sorting, ~np.isin(places, self.places)
        points = self.placed.points[np.searchsorted(self.places, places) % len(self.places)].astype(np.float32)
        if others.any():
            points[others] = points_in_model(sorting.model, sorting.texts, sorting.provenance.options)(places[others])
        return points


def spelled_out(name: str) -> str:
    """Put spaces between the words of a name such as LateFlight or late_flight."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]", " ", name)


def name_cosines(model: Model, names: Sequence[str], similarity: Similarity, device: str) -> np.ndarray:
    """Compute the cosine between each text's meaning and each name's. It is 0 if names cannot be embedded."""
    if not model.assigns_texts_alone:
        return np.zeros((len(similarity.points), len(names)), np.float32)
    texts = Texts(list(map(spelled_out, names)), np.arange(len(names)), np.ones(len(names), int))
    points = model.require_predictor().space.points(texts.distinct, model.vectors(texts, device, cached=False))
    return similarity.meaning @ unit(points[:, : similarity.meaning.shape[1]]).T
