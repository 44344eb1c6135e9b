"""Small operations on rows of vectors. They spare the default path scikit-learn, which takes a second to import."""

from collections.abc import Hashable, Iterable
from typing import Protocol, TypeVar

import numpy as np
import scipy.sparse as sp

Item = TypeVar("Item", bound=Hashable)
LARGEST_WEIGHT = 63
"""Processors without VNNI add pairs of 8-bit products in 16 bits, which a full byte on both sides would overflow."""


class Rows(Protocol):
    """A matrix, or anything that gives some of its rows."""

    def __getitem__(self, rows: np.ndarray | slice, /) -> np.ndarray: ...


def lengths(rows: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows))


def unit(rows: np.ndarray) -> np.ndarray:
    """Rows of length 1; rows of zeros stay so."""
    return rows / lengths(rows).clip(1e-9)[:, None]


def directions(rows: np.ndarray) -> np.ndarray:
    """Unit vectors from the mean to each row."""
    return unit(rows - rows.mean(axis=0))


def quantise(rows: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Round each row to bytes from −`most` to `most`. Also returns the size of each row's step."""
    steps = np.abs(rows).max(axis=1).clip(1e-12) / most
    return np.round(rows / steps[:, None]).astype(np.int8), steps


def scale_rows(matrix: sp.csr_array, by: np.ndarray) -> sp.csr_array:
    """Each row divided by its entry of `by`."""
    divisors = np.repeat(by.clip(1e-9), np.diff(matrix.indptr))
    return sp.csr_array((matrix.data / divisors, matrix.indices, matrix.indptr), shape=matrix.shape)


def membership(labels: np.ndarray) -> sp.csr_array:
    """A K×N matrix of ones, whose product with N rows sums them by cluster."""
    ones = np.ones(len(labels), np.float32)
    return sp.csr_array((ones, (labels, np.arange(len(labels)))), shape=(labels.max() + 1, len(labels)))


def renumber(labels: np.ndarray) -> np.ndarray:
    """The same partition, without gaps between its numbers."""
    return np.unique(labels, return_inverse=True)[1]


def distinct(items: Iterable[Item]) -> tuple[list[Item], np.ndarray]:
    """The different items in order of first appearance, and the place of each item among them."""
    place: dict[Item, int] = {}
    places = np.fromiter((place.setdefault(item, len(place)) for item in items), np.intp)
    return list(place), places


def by_size(labels: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """For each cluster, its rank from the largest, which gets 0."""
    return np.argsort(np.argsort(-np.bincount(labels, weights), kind="stable"))


def turns(count: int, seed: int) -> np.ndarray:
    """A random waiting time for each of so many texts.

    Every sample that the encoder must read takes the earliest texts, so that the smaller ones lie within the larger.
    """
    return np.random.default_rng(seed).exponential(size=count)


def earliest(rows: np.ndarray, count: int, waits: np.ndarray) -> np.ndarray:
    """Those `count` of the rows that wait least, in the order given."""
    return rows[np.sort(np.argsort(waits[rows])[:count])]


def top_k(scores: np.ndarray, k: int) -> np.ndarray:
    """The columns of each row's k largest entries, in order; ties go to the lower column."""
    height, width = scores.shape
    groups = min(width, 8 * k)
    # The kth largest of some groups' maxima is a bar that few more than k entries reach, and is quick to find.
    maxima = scores[:, : width - width % groups].reshape(height, -1, groups).max(axis=1)
    bar = np.partition(maxima, -k, axis=1)[:, -k, None]
    rows, columns = np.divmod(np.flatnonzero(scores >= bar), width)
    ranked = np.lexsort((-scores[rows, columns], rows))
    return columns[ranked][np.searchsorted(rows, np.arange(height))[:, None] + np.arange(k)]
