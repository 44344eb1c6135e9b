"""Whether the openings of long texts can speak for them, so that the encoder need read no more."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import log
from typing import Literal

from textkin.encoders.choice import SMALL_ENCODER, full_name
from textkin.encoders.windows import WINDOW_CHARACTERS
from textkin.text.words import split_words

LEAST_TEXTS, MOST_TEXTS, RIVALS = 50, 200, 5
TELLING = 0.85
"""News and abstracts score 0.95 or more, and texts below a long standard opening about 0.5."""


def window_count(wanted: int | Literal["auto"], encoder: str, texts: Sequence[str]) -> int:
    """`auto` is one where openings tell, and two where they may be letterheads or too few texts are long to know.

    Only the small encoder is known to lose nothing by that; the multilingual one does lose.
    """
    if wanted != "auto":
        return wanted
    if full_name(encoder) != SMALL_ENCODER:
        return 2
    long = [text for text in texts if len(text) >= 2 * WINDOW_CHARACTERS]
    return 1 if len(long) >= LEAST_TEXTS and telling(long[:: len(long) // MOST_TEXTS + 1]) >= TELLING else 2


def telling(texts: Sequence[str]) -> float:
    """How often a text's middle shares more rare words with its own opening than with another's. Chance is 0.5."""
    openings = [set(split_words(text[:WINDOW_CHARACTERS])) for text in texts]
    middles = [set(split_words(text[len(text) // 2 :][:WINDOW_CHARACTERS])) for text in texts]
    idf = {word: log(len(texts) / count) for word, count in Counter(chain(*openings)).items()}
    wins = 0.0
    for row, middle in enumerate(middles):
        rows = ((row + step * len(texts) // (RIVALS + 1)) % len(texts) for step in range(RIVALS + 1))
        own, *others = (sum(sorted(idf[word] for word in middle & openings[one])) for one in rows)
        wins += sum((own > other) + (own == other) / 2 for other in others)
    return wins / (RIVALS * len(texts))
