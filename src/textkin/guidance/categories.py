"""Fitting kin to the user's own categories, and finding further themes among the texts that fit none."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textkin.clustering.classifier import Classifier
from textkin.clustering.kin import TrainingSample
from textkin.clustering.levels import plan_levels
from textkin.clustering.predictor import Assignment
from textkin.clustering.space import Representation
from textkin.errors import Remarks, TextkinError
from textkin.files.columns import find_column, name_key
from textkin.files.reading import read_table
from textkin.files.spreadsheet import unescape
from textkin.guidance.claims import row_list
from textkin.guidance.propagation import Ridge, propagate, telling_names
from textkin.guidance.regrouping import PENALTY
from textkin.guidance.sample import spelled_out
from textkin.guidance.similarity import Similarity
from textkin.guidance.sizes import with_sizes_settled
from textkin.methods.base import Clustering, Run
from textkin.methods.kin import Kin
from textkin.model.answers import Answer, answer_key
from textkin.model.model import Model
from textkin.model.themes import theme_key
from textkin.options import MOST_CLUSTERS
from textkin.parallel import one_thread_each
from textkin.progress import announce
from textkin.text.collection import BLANK, Texts, normalised
from textkin.text.words import split_words
from textkin.vectors import Rows, membership, top_k, unit

Categories = dict[str, list[str]]
"""Each category's name, with its examples or descriptions."""
LEAST_EXAMPLES, MOST_EXAMPLES, NEARBY = 3, 2000, 10
LEAST_PRESENCE, SURE_PRESENCE, ABSENT_STEEPNESS = 0.25, 0.35, 3
"""A category is present if the cosine of its nearest text reaches half the usual, within these bounds."""
LEAST_FIT = 0.6
"""A free cluster is a further theme if its centre's cosine to every category's nearest texts is less."""


def read_categories(given: Any, encoding: str | None = None) -> Categories:
    """Collect categories from a file or table with `name` and `text`, from a mapping to examples, or from names."""
    if isinstance(given, str | Path):
        given = read_table(Path(given), columns=["name"], encoding=encoding).map(unescape)
    if isinstance(given, pd.DataFrame):
        names = given[given.columns[0] if given.shape[1] == 1 else find_column(given, "name")]
        columns = [column for column in given if column != names.name and name_key(column) in ("text", "description")]
        given = zip(names, given[columns].to_numpy().tolist(), strict=True)
    else:
        given = given.items() if isinstance(given, Mapping) else ((name, ()) for name in given)
    return _collected(given)


def _collected(lines: Iterable[tuple[Any, Any]]) -> Categories:
    categories: Categories = {}
    spelled, owners, nameless = dict[str, str](), dict[str, str](), []
    for row, (cell, texts) in enumerate(lines, 1):
        name = "" if pd.isna(cell) else " ".join(normalised(str(cell)).split())
        examples = Texts.of([texts] if isinstance(texts, str) else () if texts is None else texts).distinct
        if not name:
            nameless += [row] * bool(examples)
            continue
        name = spelled.setdefault(theme_key(name), name)
        categories.setdefault(name, []).extend(text for text in examples if text not in owners)
        if other := next((text for text in examples if owners.setdefault(text, name) != name), None):
            raise TextkinError(f"The themes '{owners[other]}' and '{name}' have an example in common. Give it to one.")
    if nameless:
        raise TextkinError(
            f"Among the themes, a text has no name in {row_list(nameless)}. Repeat the name in each row."
        )
    if not 0 < len(categories) <= MOST_CLUSTERS:
        raise TextkinError(f"There are {len(categories):,} themes. Give from 1 to {MOST_CLUSTERS:,} names.")
    return categories


@dataclass(frozen=True)
class Guided:
    """A clustering whose first clusters are the user's categories."""

    clustering: Clustering
    names: list[str]
    examples: dict[str, int]
    """The cleaned examples, with their categories."""

    def adopted(self, model: Model, texts: Texts, found: Assignment, remarks: Remarks) -> tuple[Model, Assignment]:
        """Give a model of this clustering the names, and hold the examples as answers."""
        assert self.clustering.tree
        themes, clusters = model.themes, self.clustering.tree.clusters
        main, predicted = themes.tree.main, dict(zip(texts.distinct, found.leaves.tolist(), strict=True))
        firsts = np.unique(clusters, return_index=True)[1].tolist()
        answers = {}
        for text, category in self.examples.items():
            leaf = predicted.get(text, firsts[category])
            answers[answer_key(text)] = Answer(leaf if clusters[leaf] == category else firsts[category], main, True)
        found = (model := replace(model, answers=answers)).answered(texts, found)
        sizes = np.bincount(found.leaves, texts.copies, len(clusters)).astype(int)
        names, empty = [list(own) for own in themes.names], np.bincount(clusters, sizes) == 0
        for category, name in enumerate(self.names):
            for level in themes.levels[main : None if empty[category] else main + 1]:
                names[level][themes.at(level, firsts[category])] = name
        if unused := [repr(name) for name, none in zip(self.names, empty, strict=False) if none]:
            remarks.warnings.append(f"No text fits {', '.join(unused)}. Examples of a theme help to find its texts.")
        themes = replace(themes, names=names, leaf_sizes=sizes, given=sorted(map(theme_key, self.names)))
        return replace(model, themes=themes.numbered_by_size()), found


def fit_categories(
    kin: Kin, texts: Texts, vectors: Rows, run: Run, categories: Categories, embed: Callable[[list[str]], np.ndarray]
) -> Guided:
    """Fit kin so that its clusters are the categories and, unless their number is asked for, further themes."""
    if 0 < run.n_clusters < len(categories):
        raise TextkinError(
            f"Asked for {run.n_clusters:,} clusters, but there are {len(categories):,} themes. Ask for more."
        )
    sample, examples = kin.training_sample(texts, vectors, run), _cleaned_examples(categories, texts)
    announce("Learning the themes")
    learner = _Learner(kin, sample, list(categories), examples, embed)
    further = learner.further_themes(run.n_clusters)
    with one_thread_each():
        root = learner.classifier(further)
    count = root.weights.shape[1]
    plan = plan_levels(texts.copies, count, run.other_counts, run.most_levels)
    predictor, tree = sample.grow_tree(root, count, plan, kin.rounds)
    found = predictor(texts.distinct, vectors)
    remarks = Remarks(
        [f"Your themes: {len(categories):,}. Further ones, among the texts that fit none: {len(further):,}."]
    )
    clustering = Clustering(
        tree.clusters[found.leaves], found.confidence, vectors, predictor, tree, found, None, remarks
    )
    return Guided(clustering, list(categories), examples)


def _cleaned_examples(categories: Categories, texts: Texts) -> dict[str, int]:
    """Clean the examples as the texts were. They are listed in turns, so that the first ones cover every category."""
    turns = sorted((turn, at, text) for at, own in enumerate(categories.values()) for turn, text in enumerate(own))
    cleaned = Texts.of([text for _, _, text in turns]).cleaned_by(texts.cleaner)
    examples: dict[str, int] = {}
    for place, (_, category, _) in zip(cleaned.places.tolist(), turns, strict=True):
        examples.setdefault(cleaned.distinct[place], category)
    return examples


class _Learner:
    """Learns the categories on a sample, after whose texts come the examples and then the names."""

    def __init__(
        self,
        kin: Kin,
        sample: TrainingSample,
        names: list[str],
        examples: dict[str, int],
        embed: Callable[[list[str]], np.ndarray],
    ) -> None:
        self.kin, self.sample, self.n, self.count = kin, sample, len(sample.rows), len(names)
        used, width = list(examples)[: max(MOST_EXAMPLES, len(names))], len(sample.space.vector_mean)
        bare = sorted(set(range(len(names))) - set(examples.values()))
        spoken = list(map(spelled_out, names))
        given = [*used, *(spoken[category] for category in bare)]
        placed = sample.space.transform(embed(given), map(split_words, given))
        self.similarity = Similarity(Representation.joined([sample.texts, placed]), width)
        self.rows, self.labels = self.n + np.arange(len(given)), np.array([*map(examples.get, used), *bare])
        meaning, self.cosines = self.similarity.meaning, np.zeros((self.n + len(given), len(names)), np.float32)
        if sample.collection.vectors is None:
            self.cosines = meaning @ unit(sample.space.points(spoken, embed(spoken))[:, : meaning.shape[1]]).T
            described = np.isin(np.arange(len(names)), bare)
            self.cosines *= described | telling_names(self.cosines, self.rows[: len(used)], self.labels[: len(used)])
        self.directions = unit(membership(self.labels) @ meaning[self.rows])
        self.closeness = meaning[: self.n] @ self.directions.T
        self.nearest = np.zeros(self.count)
        np.maximum.at(self.nearest, self.labels, (meaning[: self.n] @ meaning[self.rows].T).max(axis=0))
        needed = np.clip(np.median(self.nearest) / 2, LEAST_PRESENCE, SURE_PRESENCE)
        self.present = self.nearest >= min(needed, self.nearest.max())

    def further_themes(self, n_clusters: int) -> list[np.ndarray]:
        """Cluster the sample freely, and list the rows of the clusters that the categories fit least."""
        if n_clusters == self.count:
            return []
        kin, sample, present = self.kin, self.sample, int(self.present.sum())
        evidence = None if n_clusters else sample.evidence()
        free = n_clusters - self.count + present if n_clusters else max(evidence.best if evidence else 1, present + 1)
        classifier = sample.classifier(min(free, len(set(sample.rows))), kin.shapes, kin.rounds, kin.sharpen)
        clusters = classifier.scores(sample.texts).argmax(axis=1)
        points = self.similarity.sharp[: self.n]
        nearby = top_k(self.closeness.T[self.present], max(1, min(NEARBY, self.n // free)))
        fit = (unit(membership(clusters) @ points) @ unit(points[nearby].sum(axis=1)).T).max(axis=1)
        least = [cluster for cluster in np.argsort(fit) if (clusters == cluster).any()]
        chosen = least[: n_clusters - self.count] if n_clusters else [at for at in least if fit[at] < LEAST_FIT]
        return [np.flatnonzero(clusters == cluster) for cluster in chosen]

    def classifier(self, further: list[np.ndarray]) -> Classifier:
        """Spread the examples over the sample. A category that no text is near wins only texts that are very near."""
        similarity, kept = self.similarity, self.present[self.labels]
        columns = np.append(np.flatnonzero(self.present), self.count + np.arange(len(further)))
        stand_ins = dict(self._stand_ins())
        for theme, own in enumerate(further, self.count):
            stand_ins[theme] = similarity.most_typical(
                own, max(LEAST_EXAMPLES, int(np.median(np.bincount(self.labels))))
            )
        rows = np.concatenate([self.rows[kept], *stand_ins.values()])
        labels = np.concatenate([self.labels[kept], *([theme] * len(own) for theme, own in stand_ins.items())])
        labels, cosines = (
            np.searchsorted(columns, labels),
            np.pad(self.cosines, ((0, 0), (0, len(further))))[:, columns],
        )
        for theme, own in enumerate(further, len(columns) - len(further)):
            cosines[:, theme] = cosines.max(axis=1)[own].mean() * np.isin(np.arange(len(cosines)), own)
        scores = propagate(similarity, rows, labels, cosines, np.full(len(cosines), BLANK)).scores
        weights = np.zeros((similarity.points.shape[1], self.count + len(further)), np.float32)
        weights[: self.directions.shape[1], : self.count] = ABSENT_STEEPNESS * self.directions.T
        bias = np.full(weights.shape[1], -ABSENT_STEEPNESS * SURE_PRESENCE, np.float32)
        settled = with_sizes_settled(similarity, scores, rows, labels, rows >= self.n)
        weights[:, columns], bias[columns] = Ridge(similarity.points, PENALTY).imitate(settled)
        return Classifier(weights, sp.csr_array((self.sample.texts.words.shape[1], len(bias))), bias)

    def _stand_ins(self) -> Iterable[tuple[int, np.ndarray]]:
        """Give a category that has only a name or descriptions its nearest texts, of those that are nearest to it."""
        lacking, best = LEAST_EXAMPLES - np.bincount(self.labels), self.closeness.argmax(axis=1)
        for category in np.flatnonzero(self.present & (lacking > 0) & (self.nearest < 0.999)).tolist():
            own = np.flatnonzero(best == category)
            yield category, own[np.argsort(-self.closeness[own, category])[: lacking[category]]]
