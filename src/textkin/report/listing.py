"""The texts that the page holds: all of them whole if they fit, and otherwise a sample or their openings."""

from typing import Any

import numpy as np

from textkin.describe.names import shortened
from textkin.describe.result import Result
from textkin.describe.totals import Totals

LISTED, LISTED_CHARACTERS, SHORTEST_EXCERPT, LONGEST_EXCERPT = 200_000, 20_000_000, 200, 50_000
MOST_COPIED = 1000


def list_texts(result: Result, totals: Totals) -> tuple[np.ndarray, dict[str, Any]]:
    """Choose distinct texts for the page. Returns their places, and the page's data on them.

    The page shows texts as they were clustered, but searches them as they were written, so it holds both. Several
    written texts may have been cleaned to one. A written text is null where cleaning changed nothing.
    """
    texts, written = result.texts, result.texts.written or result.texts
    chosen = _chosen(result)
    places = texts.places[written.first_rows[chosen]]
    listed, cleaned_to = np.unique(places, return_inverse=True)
    shown = [texts.distinct[place] for place in listed.tolist()]
    pairs = zip(chosen.tolist(), places.tolist(), strict=True)
    originals = ["" if written.distinct[a] == texts.distinct[b] else written.distinct[a] for a, b in pairs]
    lengths = np.array([len(text) for text in shown + originals])
    longest = longest_excerpt(lengths)
    return listed, {
        "texts": [shortened(text, longest) for text in shown],
        "copies": texts.copies[listed].tolist(),
        "confidence": np.nan_to_num(result.found.confidence[listed]).astype(float).round(2).tolist(),
        "written": {
            "texts": [shortened(text, longest) if text else None for text in originals],
            "cleaned_to": cleaned_to.tolist(),
            "rows": totals.row_numbers(written.first_rows[chosen]),
            "copies": written.copies[chosen].tolist(),
        },
        "held": int(written.copies[chosen].sum()),
        "cut": longest if lengths.max(initial=0) > longest else None,
    }


def longest_excerpt(lengths: np.ndarray) -> int:
    """Find the greatest length to cut texts to, such that all fit in the page."""
    ascending = np.sort(lengths)
    room = (LISTED_CHARACTERS - ascending.cumsum() + ascending) // np.arange(len(ascending), 0, -1)
    return max(SHORTEST_EXCERPT, min([LONGEST_EXCERPT, *room[room < ascending][:1].tolist()]))


def _chosen(result: Result) -> np.ndarray:
    """Take all written texts or a sample, with the themes' examples, the mapped texts and the most copied."""
    texts, written = result.texts, result.texts.written or result.texts
    themes = (theme for level in result.description.levels for theme in level)
    examples = np.array([place for theme in themes for place in theme.typical + theme.borderline], int)
    needed = np.concatenate([examples, result.description.mapped, np.argsort(-texts.copies)[:MOST_COPIED]])
    sample = np.random.default_rng(0).permutation(len(written.distinct))[:LISTED]
    return np.union1d(sample, written.places[texts.first_rows[needed]])
