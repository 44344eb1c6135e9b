"""A result: a model with the texts that it was made from. Every output is a view of one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textkin.clustering.predictor import Assignment
from textkin.clustering.space import Space
from textkin.describe.description import Description, describe
from textkin.describe.summaries import Summary
from textkin.encoders.lazy import LazyVectors
from textkin.model.model import Model
from textkin.options import Options
from textkin.parallel import one_thread_each
from textkin.progress import announce
from textkin.settings import Settings
from textkin.text.collection import BLANK, Texts
from textkin.text.words import split_words

Points = Callable[[np.ndarray], np.ndarray]
"""Gives the points of some of the distinct texts, in a space where distance means difference."""


class Provenance(Settings):
    """How a result was made, and what the user was told of that."""

    options: Options
    settings: dict[str, Any]
    """The method's settings."""
    evidence: dict[str, Any] | None
    """The scores of the candidate numbers of clusters, and the verdict, if the number was chosen."""
    notes: list[str]
    warnings: list[str]
    summaries: list[Summary] = []
    changes: list[dict[str, Any]] | None = None
    """After an update, each cluster's share before and after, and whether it is new, grew or shrank."""


@dataclass(frozen=True)
class Result:
    model: Model
    texts: Texts
    found: Assignment
    """The leaf and confidence of each distinct text, also of those too doubtful to be assigned."""
    provenance: Provenance
    description: Description

    @property
    def labels(self) -> np.ndarray:
        """Each row's cluster, or −1."""
        return self.labels_at(self.model.themes.tree.main)

    def labels_at(self, level: int) -> np.ndarray:
        """Give each row its theme at a level, or −1."""
        return self.texts.by_row(self.model.labels(self.found, level), BLANK)

    @property
    def confidence(self) -> np.ndarray:
        """Each row's confidence, or NaN for a blank text."""
        return self.texts.by_row(self.found.confidence, np.nan)


def describe_result(
    model: Model,
    texts: Texts,
    found: Assignment,
    provenance: Provenance,
    points_of: Points | None = None,
    embedded: LazyVectors | None = None,
) -> Result:
    """Find the keywords, examples and map of a model's themes, and name those that have no name yet.

    `embedded` has the texts' sentence vectors. By default the model's encoder makes them.
    """
    announce("Naming the clusters")
    options, themes = provenance.options, model.themes
    excluded = {word for entry in options.stop_words for word in split_words(entry)}
    if not embedded and not all(map(all, themes.names)):
        embedded = LazyVectors(model.load_encoder(options.device), texts.distinct, options.cache)
    points_of = points_of or points_in_model(model, texts, options)
    with one_thread_each():  # Its products are many and small, so further threads would only wait for each other.
        description = describe(texts, found, themes, points_of, excluded, embedded, provenance.summaries, options.seed)
    themes = replace(themes, names=[[theme.name for theme in level] for level in description.levels])
    return Result(replace(model, themes=themes), texts, found, provenance, description)


def with_notes_on_words(result: Result) -> Result:
    """Tell the user of clusters that have no keywords, or that are mixed."""
    clusters, notes = result.description.levels[result.model.themes.tree.main], list(result.provenance.notes)
    wordless = sum(not (cluster.keywords or cluster.non_answers) for cluster in clusters)
    if wordless and any(result.texts.distinct):
        notes.append(
            f"Clusters with no keywords, since their texts have only stop words, ids or common words: {wordless:,}."
        )
    if mixed := sum(cluster.mixed for cluster in clusters):
        notes.append(f"Clusters marked as mixed, since no one name covers their texts: {mixed:,}.")
    return replace(result, provenance=result.provenance.model_copy(update={"notes": notes}))


def points_in_model(model: Model, texts: Texts, options: Options) -> Points:
    """Place texts in the model's own space if their vectors can be had, and otherwise by their words."""

    def points_of(rows: np.ndarray) -> np.ndarray:
        some = texts.take(rows)
        if model.predictor and (texts.vectors is not None or not model.own_vector_width):
            return model.predictor.space.points(some.distinct, model.vectors(some, options.device, options.cache))
        return Space.fit(np.empty((len(rows), 0)), map(split_words, some.distinct))[1].points

    return points_of
