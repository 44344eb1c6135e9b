"""The space in which kin sees a text: its sentence vector beside a compressed account of its words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from textkin.parallel import by_rows, product, sum_by_rows
from textkin.storage import State
from textkin.text.term_weights import count_shared_words, count_words, inverse_document_frequency, tfidf, word_digests
from textkin.text.words import split_words
from textkin.vectors import scale_rows, unit

MAX_WORDS, WORD_AXES = 20_000, 256


class Representation(NamedTuple):
    """Texts as kin sees them, a row each."""

    points: np.ndarray
    """Unit vectors; zero for a text of which nothing is known."""
    words: sp.csr_array
    """1 / √m at each of a text's m different words."""

    @classmethod
    def joined(cls, parts: Sequence["Representation"]) -> Self:
        return cls(np.vstack([part.points for part in parts]), sp.vstack([part.words for part in parts], "csr"))

    def take(self, rows: np.ndarray | slice) -> "Representation":
        return Representation(self.points[rows], self.words[rows])


@dataclass(frozen=True)
class Space:
    """Maps a text to its centred sentence vector, beside the leading singular directions of its TF-IDF weights."""

    vector_mean: np.ndarray
    vocabulary: np.ndarray
    """The words' digests. People share models, and a word may be an account number or a password."""
    idf: np.ndarray
    word_axes: np.ndarray
    word_mean: np.ndarray
    word_weight: float

    @classmethod
    def fit(cls, vectors: np.ndarray, words: Iterable[Iterable[str]]) -> tuple[Self, Representation]:
        """Learn the space, and place the texts in it. The vectors may have no width, or the texts no words."""
        (vocabulary, counts), n = count_shared_words(words, MAX_WORDS), len(vectors)
        idf = inverse_document_frequency(counts)
        weights = tfidf(counts, idf)
        axes = _truncated_svd(weights).astype(np.float16).astype(np.float32)  # Saved in half the space.
        # A few words say little that the encoder has not heard; many words say more than it can hold.
        weight = float(np.clip(0.1 + 0.2 * np.log1p(counts.nnz / n), 0.3, 1.2))
        vector_mean = sum_by_rows(lambda rows: unit(vectors[rows].astype(np.float32)).sum(axis=0), n) / n
        word_mean = sum_by_rows(lambda rows: unit(weights[rows] @ axes).sum(axis=0), n) / n
        space = cls(vector_mean, word_digests(vocabulary), idf, axes, word_mean, weight)
        return space, space.place(vectors, counts)

    def transform(
        self, vectors: np.ndarray, words: Iterable[Iterable[str]], dtype: type = np.float32
    ) -> Representation:
        """Place texts, given as vectors and lists of words, in the space."""
        return self.place(vectors, self.count(words, dtype)[0])

    def count(self, words: Iterable[Iterable[str]], dtype: type = np.float32) -> tuple[sp.csr_array, np.ndarray]:
        """Count each text's words that are in the vocabulary. Also returns how many different ones are not."""
        counts, unknown = count_words(words, self._column_of)
        return counts.astype(dtype), unknown

    def words_of(self, texts: Iterable[str]) -> Iterator[list[str]]:
        """Split texts into words, unless none would count."""
        return (split_words(text) if len(self.vocabulary) else [] for text in texts)

    @cached_property
    def _column_of(self) -> dict[int, int]:
        return {digest: column for column, digest in enumerate(self.vocabulary.tolist())}

    def place(self, vectors: np.ndarray, counts: sp.csr_array) -> Representation:
        """Place texts whose words are counted already. The points have the type of the counts."""
        dtype, lengths = counts.dtype, np.diff(counts.indptr)
        weights, axes = tfidf(counts, self.idf), self.word_axes.astype(dtype, copy=False)

        def points(rows: slice) -> np.ndarray:
            lexical = _centred(weights[rows] @ axes, self.word_mean)
            lexical[lengths[rows] == 0] = 0
            meaning = _centred(vectors[rows].astype(dtype), self.vector_mean)
            return unit(np.hstack([meaning, self.word_weight * lexical]))

        return Representation(by_rows(points, len(vectors)), scale_rows(counts.sign(), np.sqrt(lengths, dtype=dtype)))

    def points(self, texts: Sequence[str], vectors: np.ndarray) -> np.ndarray:
        """Place whole texts, with their sentence vectors, in the space."""
        return self.transform(vectors, self.words_of(texts)).points

    def without_offset(self, points: np.ndarray) -> np.ndarray:
        """Remove the direction of the fitted texts' mean. All texts far from those share its opposite, however unlike.

        Words are left out if there are vectors, since the vocabulary lacks those that tell unfamiliar texts apart.
        """
        mean = unit((self.vector_mean if len(self.vector_mean) else self.word_mean)[None])
        own = points[:, : mean.shape[1]]
        return unit(own - own @ mean.T @ mean)

    def state(self) -> State:
        arrays = {name: getattr(self, name) for name in ("vector_mean", "idf", "word_mean")}
        values = {"word_weight": self.word_weight, "vocabulary": self.vocabulary}
        return values | arrays | {"word_axes": self.word_axes.astype(np.float16)}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(**state | {"word_axes": state["word_axes"].astype(np.float32)})


def _centred(rows: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """The direction from the mean; none for a row that differs from it only by rounding."""
    offsets = unit(rows) - mean
    offsets[np.einsum("ij,ij->i", offsets, offsets) < 1e-8] = 0
    return unit(offsets)


def _truncated_svd(weights: sp.csr_array) -> np.ndarray:
    """Find the leading right singular vectors by subspace iteration, sparing scikit-learn's slow import."""
    (n, terms), transposed = weights.shape, weights.T.tocsr()
    axes = product(transposed, np.random.default_rng(0).standard_normal((n, min(WORD_AXES, n, terms)), np.float32))
    for _ in range(3):
        axes = _orthonormal(product(transposed, product(weights, axes)))
    return axes


def _orthonormal(axes: np.ndarray) -> np.ndarray:
    def products(rows: slice) -> np.ndarray:
        own = axes[rows].astype(float)
        return own.T @ own

    squares, turn = np.linalg.eigh(sum_by_rows(products, len(axes)))
    kept = squares > 1e-10 * squares.max(initial=0)
    return product(axes, (turn[:, kept] / np.sqrt(squares[kept])).astype(np.float32))
