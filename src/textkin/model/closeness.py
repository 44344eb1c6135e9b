"""How near a text is to every cluster, beside the one that it is given."""

from typing import cast

import numpy as np
import scipy.sparse as sp
from scipy.special import softmax

from textkin.clustering.predictor import Step
from textkin.clustering.space import Representation
from textkin.model.model import Model
from textkin.text.collection import Texts
from textkin.vectors import membership, unit

SHARPNESS, BLOCK_TEXTS = 15, 10_000


def distances(model: Model, texts: Texts, device: str, cached: bool) -> tuple[np.ndarray, np.ndarray]:
    """Compute the cosine distance from each row's text to the centre of every cluster. Also returns its own cluster."""
    predictor, centres, texts = model.require_predictor(), _centres(model), texts.cleaned_by(model.cleaner)
    cosines, clusters = np.full((len(texts.distinct) + 1, len(centres)), np.nan), np.full(len(texts.distinct) + 1, -1)
    for start in range(0, len(texts.distinct), BLOCK_TEXTS):
        some = texts.take(rows := np.arange(start, min(start + BLOCK_TEXTS, len(texts.distinct))))
        vectors = model.vectors_on_demand(some, device, cached)
        reading = predictor.read(some.distinct, vectors)
        found = model.answered(some, predictor.assign(reading, some.distinct, vectors, rows - start))
        cosines[rows] = reading.placed.points @ centres.T
        clusters[rows] = model.themes.at(model.themes.tree.main, found.leaves)
    return 1 - cosines[texts.places], clusters[texts.places]


def probabilities(distances: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Turn distances into weights that sum to 1. A text's own cluster is first drawn just nearer than any other."""
    rows, nearest = np.flatnonzero(clusters >= 0), distances.copy()
    nearest[rows, clusters[rows]] = distances[rows].min(axis=1) - 1e-3
    return softmax(-SHARPNESS * nearest, axis=1)


def _centres(model: Model) -> np.ndarray:
    """Average the prototypes that each cluster wins. Without any, the first classifier's weights stand in for them."""
    predictor, themes = model.require_predictor(), model.themes
    if prototypes := predictor.prototypes:
        sums = prototypes.means * prototypes.sizes[:, None]
    else:
        sums = cast(Step, predictor.steps[0]).classifier.weights.T
    no_words = sp.csr_array((len(sums), len(predictor.space.vocabulary)))
    leaves = predictor.route(Representation(unit(sums), no_words), np.zeros(len(sums), int)).leaves
    members = membership(themes.at(themes.tree.main, leaves) + 1)
    members.resize(len(themes.cluster_names) + 1, len(sums))
    return unit(members @ sums)[1:]
