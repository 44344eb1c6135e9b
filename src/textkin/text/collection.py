"""A user's texts, in any sequence, as the distinct ones and where each row is among them."""

import unicodedata
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from textkin.errors import TextkinError
from textkin.files.cells import MAX_CHARACTERS, MAX_ROWS, cell_text
from textkin.text.languages import Language, languages
from textkin.vectors import distinct

BLANK = -1


@dataclass(frozen=True)
class Texts:
    distinct: list[str]
    places: np.ndarray
    """For each row, its place in `distinct`, or BLANK."""
    vectors: np.ndarray | None = None
    """The user's own, for each of `distinct`."""

    @classmethod
    def of(cls, values: Any, vectors: Any = None) -> Self:
        """`values` is read by position. A matrix of numbers stands for vectors without texts."""
        if vectors is None and _is_matrix(values):
            vectors = _checked_vectors(values, len(values))
            texts, filled = [""] * len(vectors), np.arange(len(vectors))
        else:
            texts = _cleaned(values)
            vectors = None if vectors is None else _checked_vectors(vectors, len(texts))
            filled = np.flatnonzero(np.fromiter(map(bool, texts), bool, len(texts)))
        places = np.full(len(texts), BLANK)
        _, places[filled] = distinct(
            texts[row] if vectors is None else (texts[row], vectors[row].tobytes()) for row in filled.tolist()
        )
        first = filled[np.unique(places[filled], return_index=True)[1]]
        return cls([texts[row] for row in first.tolist()], places, None if vectors is None else vectors[first])

    @cached_property
    def copies(self) -> np.ndarray:
        return np.bincount(self.places[self.places != BLANK], minlength=len(self.distinct))

    @cached_property
    def first_rows(self) -> np.ndarray:
        places, rows = np.unique(self.places, return_index=True)
        return rows[places != BLANK]

    @cached_property
    def languages(self) -> list[Language]:
        return languages(self.distinct)

    @property
    def blanks(self) -> int:
        return int((self.places == BLANK).sum())

    def by_row(self, values: np.ndarray, blank: float) -> np.ndarray:
        """From a value for each distinct text, one for each row."""
        return np.append(values, blank)[self.places]


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\ufeff", "").strip()


def _is_matrix(values: Any) -> bool:
    if getattr(values, "ndim", 1) != 2 or values.shape[1] < 2:
        return False
    if hasattr(values, "toarray"):
        raise TextkinError("Got a sparse matrix. Give the texts themselves, or dense vectors.")
    return np.asarray(values[:1]).dtype.kind in "fiu"


def _cleaned(values: Any) -> list[str]:
    import pandas as pd

    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise TextkinError(f"Got one {type(values).__name__}. Give a list, array or Series of texts.")
    shape = getattr(values, "shape", (0,))
    if shape[1:] == (1,):
        values = np.asarray(values)[:, 0]
    elif len(shape) != 1:
        raise TextkinError(f"Got a table of shape {shape}. Give its column of texts alone.")
    texts = []
    for row, value in enumerate(values.tolist() if hasattr(values, "tolist") else values, 1):
        if not (isinstance(value, str | bytes) or value is None or pd.api.types.is_scalar(value)):
            raise TextkinError(f"Row {row} holds a {type(value).__name__}. Give one string a row.")
        texts.append(clean(cell_text(value)) if isinstance(value, str) or not pd.isna(value) else "")
        if len(texts[-1]) > MAX_CHARACTERS or row > MAX_ROWS:
            raise TextkinError(
                f"Row {row:,} is beyond the limits of {MAX_ROWS:,} rows and {MAX_CHARACTERS:,} characters a text. "
                "Take a sample, or split the text."
            )
    return texts


def _checked_vectors(values: Any, rows: int) -> np.ndarray:
    vectors = np.asarray(values)
    if vectors.ndim != 2 or len(vectors) != rows or vectors.dtype.kind not in "fiu" or not vectors.shape[1]:
        raise TextkinError(f"The vectors have shape {vectors.shape}. Give a matrix of numbers with {rows:,} rows.")
    vectors = vectors.astype(np.float32, copy=False)
    if not (finite := np.isfinite(vectors).all(axis=1)).all():
        raise TextkinError(f"The vector in row {finite.argmin() + 1} is not finite. Replace or remove it.")
    return vectors
