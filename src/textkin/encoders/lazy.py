"""The vectors of many texts, made only for the rows that are asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from textkin.encoders.encoder import TextEncoder


@dataclass
class LazyVectors:
    encoder: TextEncoder | None
    """Without one the vectors have no width."""
    texts: Sequence[str]
    known: dict[int, np.ndarray] = field(default_factory=dict)
    """By row."""
    keeps: bool = False
    """Whether the vectors that are made become known."""
    partly_read: int = 0
    """Of the texts that were embedded here."""

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        wanted = range(len(self.texts))[rows] if isinstance(rows, slice) else rows.tolist()
        if self.encoder is None:
            return np.empty((len(wanted), 0))
        found = self.known if self.keeps else {row: self.known[row] for row in wanted if row in self.known}
        if missing := sorted(set(wanted) - found.keys()):
            vectors, partly_read = self.encoder.embed([self.texts[row] for row in missing])
            found.update(zip(missing, vectors, strict=True))
            self.partly_read += partly_read
        return np.array([found[row] for row in wanted])
