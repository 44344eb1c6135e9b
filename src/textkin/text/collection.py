"""A user's texts, in any sequence, as the distinct ones and where each row is among them."""

import unicodedata
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from textkin.errors import TextkinError
from textkin.files.cells import MAX_CHARACTERS, MAX_ROWS, cell_text
from textkin.text.cleaning import Cleaner, Kind
from textkin.text.languages import Language, languages
from textkin.vectors import Rows, distinct

BLANK = -1


@dataclass(frozen=True)
class Texts:
    """A collection of rows of text, in which copies are held once."""

    distinct: list[str]
    places: np.ndarray
    """For each row, its place in `distinct`, or BLANK."""
    copies: np.ndarray
    """For each of `distinct`, how many of the user's rows have it."""
    vectors: Rows | None = None
    """A vector for each of `distinct`, if they came with vectors."""
    cleaner: Cleaner | None = None
    """What made `distinct` from the rows, if they were cleaned."""
    set_aside: dict[Kind, int] = field(default_factory=dict)
    """From how many rows it took each kind of text."""
    variants: np.ndarray | None = None
    """For each of `distinct`, how many different texts cleaning made into it."""
    written: "Texts | None" = None
    """The same rows before cleaning, if they were cleaned."""

    @classmethod
    def of(cls, values: Any, vectors: Any = None) -> Self:
        """Collect any sequence of texts, read by position. A matrix of numbers stands for vectors without texts."""
        if vectors is None and _is_matrix(values):
            vectors = _checked_vectors(values, len(values))
            texts, filled = [""] * len(vectors), np.arange(len(vectors))
        else:
            texts = _strings(values)
            vectors = None if vectors is None else _checked_vectors(vectors, len(texts))
            filled = np.flatnonzero(np.fromiter(map(bool, texts), bool, len(texts)))
        places = np.full(len(texts), BLANK)
        _, places[filled] = distinct(
            texts[row] if vectors is None else (texts[row], vectors[row].tobytes()) for row in filled.tolist()
        )
        _, first, copies = np.unique(places[filled], return_index=True, return_counts=True)
        rows = filled[first]
        return cls([texts[row] for row in rows.tolist()], places, copies, None if vectors is None else vectors[rows])

    @cached_property
    def first_rows(self) -> np.ndarray:
        """The row in which each distinct text first occurs."""
        places, rows = np.unique(self.places, return_index=True)
        return rows[places != BLANK]

    @cached_property
    def languages(self) -> list[Language]:
        return languages(self.distinct, self.copies)

    @property
    def blanks(self) -> int:
        return int((self.places == BLANK).sum())

    def cleaned(self, fewest: int = 1) -> "Texts":
        """Learn to clean these texts, and do so. Ids, or even all else, stay if `fewest` distinct texts need them."""
        learned = Cleaner.learn(self.distinct, self.copies)
        for cleaner in learned, replace(learned, removes_ids=False):
            if len((texts := self.cleaned_by(cleaner)).distinct) >= fewest:
                return texts
        return self

    def cleaned_by(self, cleaner: Cleaner | None) -> "Texts":
        """Clean the texts, unless that is done. Those that come out alike are copies."""
        if cleaner is None or self.cleaner is not None:
            return self
        cleaned, vectors = cleaner.clean(self.distinct), None if self.vectors is None else self.vectors[:]
        _, merged = distinct(cleaned.texts if vectors is None else zip(cleaned.texts, map(bytes, vectors), strict=True))
        first, copies = np.unique(merged, return_index=True)[1], np.bincount(merged, self.copies).astype(int)
        texts, vectors = [cleaned.texts[place] for place in first.tolist()], None if vectors is None else vectors[first]
        set_aside = cleaned.counts(self.copies)
        return Texts(texts, self.by_row(merged, BLANK), copies, vectors, cleaner, set_aside, np.bincount(merged), self)

    def take(self, places: np.ndarray) -> "Texts":
        """Collect some of the distinct texts, a row each, with their counts of copies and their vectors."""
        some, vectors = [self.distinct[place] for place in places.tolist()], self.vectors
        vectors = None if vectors is None else vectors[places]
        return Texts(some, np.arange(len(some)), self.copies[places], vectors, self.cleaner)

    def by_row(self, values: np.ndarray, blank: float) -> np.ndarray:
        """Spread a value for each distinct text over the rows."""
        return np.append(values, blank)[self.places]


def normalised(text: str) -> str:
    """Give a text one spelling in Unicode, and no space at its ends."""
    return unicodedata.normalize("NFC", text).replace("\ufeff", "").strip()


def _is_matrix(values: Any) -> bool:
    if getattr(values, "ndim", 1) != 2 or values.shape[1] < 2:
        return False
    if hasattr(values, "toarray"):
        raise TextkinError("Got a sparse matrix. Give the texts themselves, or dense vectors.")
    return np.asarray(values[:1]).dtype.kind in "fiu"


def _strings(values: Any) -> list[str]:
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
        texts.append(normalised(cell_text(value)) if isinstance(value, str) or not pd.isna(value) else "")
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
