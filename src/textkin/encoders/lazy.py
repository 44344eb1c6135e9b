"""The vectors of many texts, made only for the rows that are asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from textkin.encoders.protocol import Encoder


@dataclass
class LazyVectors:
    """Stands for a matrix with a row for each text, and embeds the rows when they are read."""

    encoder: Encoder | None
    """Without one the vectors have no width."""
    texts: Sequence[str]
    cached: bool = False
    """Whether to use the cache on disk."""
    known: dict[int, np.ndarray] = field(default_factory=dict)
    """The vectors that need not be made again, by row."""
    keeps: bool = False
    """Whether the vectors that are made become known."""
    partly_read: int = 0
    """How many of the texts embedded here were too long to be read whole."""
    whole: np.ndarray | None = None
    """All rows, once `fill` has made them."""

    def fill(self) -> None:
        """Embed all texts now, in one pass and into one matrix."""
        if self.encoder:
            self.whole, self.partly_read = self.encoder.embed(self.texts, self.cached)

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        if self.whole is not None:
            return self.whole[rows]
        wanted = range(len(self.texts))[rows] if isinstance(rows, slice) else rows.tolist()
        if self.encoder is None:
            return np.empty((len(wanted), 0))
        found = self.known if self.keeps else {row: self.known[row] for row in wanted if row in self.known}
        if missing := sorted(set(wanted) - found.keys()):
            vectors, partly_read = self.encoder.embed([self.texts[row] for row in missing], self.cached)
            found.update(zip(missing, vectors, strict=True))
            self.partly_read += partly_read
        return np.array([found[row] for row in wanted])
