"""What the pipeline asks of an encoder."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np


class Embedded(NamedTuple):
    vectors: np.ndarray
    """Of length 1 and in float16, whether they are fresh or come from the cache."""
    partly_read: int
    """How many of the texts were too long to be read whole."""


class Encoder(Protocol):
    """Turns texts into vectors, each of which depends only on its own text."""

    @property
    def identity(self) -> Any:
        """The settings, `name` among them, that a saved model keeps of it."""

    @property
    def takes_any_text(self) -> bool:
        """False for one that can only look up the user's own texts, and so cannot judge a phrase."""

    def embed(self, texts: Sequence[str], cached: bool = False) -> Embedded:
        """Compute a vector for each of one or more texts. `cached` allows the use of the cache on disk."""
