"""How alike two texts are, for learning from a few answers."""

import numpy as np
import scipy.sparse as sp

from textkin.clustering.smoothing import averaging, linked, others_nearest, sharpen
from textkin.clustering.space import Representation
from textkin.parallel import by_rows, product
from textkin.text.term_weights import inverse_document_frequency, tfidf
from textkin.vectors import unit

SHARPENED, MEANING, SURROUNDINGS, WORDS = 1.3, 1.7, 0.8, 0.7
"""The weights of a text's four views."""
NEAR, SHARPNESS = 0.22, 3
"""The weight and steepness of the part of the kernel that only very similar texts share."""


class Similarity:
    """Compares texts by their sharpened points, their sentence vectors, their neighbours' points and their words."""

    def __init__(self, texts: Representation, vector_width: int) -> None:
        self.points = points = texts.points.astype(np.float32)
        count = min(len(points) - 1, int(np.clip(len(points) / 40, 6, 15)))
        links = linked(others_nearest(points, count)) if count else sp.eye_array(1, dtype=np.float32, format="csr")
        self.neighbour_mean = averaging(links)
        self.sharp = sharpen(points, links) if points.any() else points
        self.meaning = unit(points[:, : vector_width or None])
        total = SHARPENED + MEANING + SURROUNDINGS + WORDS
        views = (SHARPENED, self.sharp), (MEANING, self.meaning), (SURROUNDINGS, unit(self.smoothed(points)))
        self._dense = np.hstack([(weight / total) ** 0.5 * view for weight, view in views])
        present = texts.words.sign().astype(np.float32)
        self._words = (WORDS / total) ** 0.5 * tfidf(present, inverse_document_frequency(present))

    def smoothed(self, values: np.ndarray) -> np.ndarray:
        """Average a matrix's rows over each text's neighbours."""
        return product(self.neighbour_mean, values)

    def cosines(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Compute the weighted mean of the views' cosines between two lists of texts."""
        dense, words = self._dense[columns].T, sp.csr_array(self._words[columns].T)
        return by_rows(
            lambda some: self._dense[rows[some]] @ dense + (self._words[rows[some]] @ words).toarray(), len(rows)
        )

    def kernel(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Compute the covariance of two lists of texts' scores: a constant, a linear part and a local one."""
        cosines = self.cosines(rows, columns)
        return NEAR + cosines + NEAR * np.exp(SHARPNESS * (cosines - 1))

    def to_centres(self, rows: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """Compute the cosines from some texts to the centres of the `groups` among all texts' `labels`."""
        centres = unit(np.array([self._dense[labels == group].sum(axis=0) for group in groups]))
        return self._dense[rows] @ centres.T

    def most_typical(self, rows: np.ndarray, count: int) -> np.ndarray:
        """Choose the texts that lie nearest to their common centre."""
        views = self._dense[rows]
        return rows[np.argsort(-(views @ views.sum(axis=0)), kind="stable")[:count]]
