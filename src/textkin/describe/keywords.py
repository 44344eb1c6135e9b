"""The words and phrases that set a theme's texts apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import scipy.sparse as sp

from textkin.describe.sample import FEWEST_TEXTS, Sample

KEYWORDS, PHRASES = 10, 5
SMOOTHING = 0.01
SIBLING_WEIGHT = 0.5


@dataclass(frozen=True)
class Profile:
    """How one theme uses words. A share is of the theme's rows in the word's language."""

    language: str
    """The one to name it in."""
    sources: int
    """How many different texts were read."""
    phrases: np.ndarray
    """Those that its texts have."""
    phrase_shares: np.ndarray
    phrase_sources: np.ndarray
    """How many of its texts have each of `phrases`."""
    shares: np.ndarray
    """For every stem, the share p of its rows with it."""
    scores: np.ndarray
    """For every stem, p·log(p / q), where q is the share outside the theme."""
    exclusive: np.ndarray
    """For every stem, the share of the rows with it that are the theme's."""
    language_shares: np.ndarray
    """For every stem, the share of the theme's rows that are in its language."""


def score(inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """Compute p·log(p / q) from the shares inside and outside a theme."""
    return inside * np.log((inside + SMOOTHING) / (outside + SMOOTHING))


def profiles(sample: Sample, labels: np.ndarray, parents: np.ndarray) -> Iterator[Profile]:
    """Profile each theme of a level, given the theme of each sampled text.

    For a theme that has siblings under a parent of 0 or more, half of the outside is those siblings, or less if they
    are less of the parent.
    """
    tokens, shape = sample.phrases.tokens, (len(parents), len(labels))
    rows, sources = (
        sp.csr_array((values, (labels, np.arange(len(labels)))), shape=shape)
        for values in (sample.weights, sample.sources)
    )
    codes, spoken = np.unique([*sample.languages, sample.main_language, ""], return_inverse=True)
    in_language, language_of = np.eye(len(codes))[spoken[:-2]], np.zeros(tokens.stems.max() + 1, int)
    language_of[tokens.stems] = np.searchsorted(codes, tokens.languages)
    sizes, text_counts, stems = rows @ in_language, sources @ in_language, rows @ sample.stems_in_texts
    phrase_rows, phrase_sources = ((by @ sample.phrases.in_texts).sorted_indices() for by in (rows, sources))
    everywhere, all_sizes = stems.sum(axis=0), sizes.sum(axis=0)

    def share(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
        return counts.clip(0) / totals.clip(1e-3)[language_of]

    for theme, parent in enumerate(parents.tolist()):
        own, size, span = np.zeros(stems.shape[1]), sizes[theme], slice(*stems.indptr[theme : theme + 2])
        own[stems.indices[span]] = stems.data[span]
        inside, outside = share(own, size), share(everywhere - own, all_sizes - size)
        if parent >= 0 and (family := parents == parent).sum() > 1:
            siblings = family @ sizes - size
            weight = min(SIBLING_WEIGHT, siblings.sum() / max(1e-3, siblings.sum() + size.sum()))
            outside += weight * (share(family @ stems - own, siblings) - outside)
        span = slice(*phrase_rows.indptr[theme : theme + 2])
        phrases = phrase_rows.indices[span]
        usual = all_sizes[spoken[-2]] / max(1, all_sizes.sum())
        enough = text_counts[theme, spoken[-2]] >= FEWEST_TEXTS and size[spoken[-2]] >= min(0.2, usual / 2) * size.sum()
        yield Profile(
            sample.main_language if enough or not size.any() else str(codes[size.argmax()]),
            int(text_counts[theme].sum()),
            phrases,
            phrase_rows.data[span] / size[np.searchsorted(codes, tokens.languages[sample.phrases.words[phrases, 0]])],
            phrase_sources.data[span],
            inside,
            score(inside, outside),
            own / everywhere.clip(1e-9),
            size[language_of] / max(1, size.sum()),
        )


def keywords(sample: Sample, profile: Profile) -> tuple[list[str], list[str]]:
    """List a theme's best words, each in its commonest form only, and its best phrases of two or three words."""
    phrases, own = sample.phrases, profile.phrases
    stems, lengths = phrases.stems[own], phrases.lengths[own]
    scores, telling = profile.scores * profile.language_shares, stems > 0
    shared = profile.phrase_sources >= min(2, profile.phrase_sources.max(initial=0))
    word_scores = scores[stems[:, 0]] * (shared & (lengths == 1))
    whole = (lengths > 1) & (lengths <= 3) & (profile.phrase_sources > 1) & (phrases.closes[own] >= 0.5)
    phrase_scores = np.zeros(len(own))
    lifts = (scores / profile.shares.clip(1e-9))[stems[whole]].sum(axis=1) * (telling[whole].sum(axis=1) > 1)
    phrase_scores[whole] = profile.phrase_shares[whole] * lifts / lengths[whole]

    def best(values: np.ndarray) -> Iterator[str]:
        seen: set[frozenset[int]] = set()
        useful = np.flatnonzero(values > 0)
        for place in useful[np.lexsort((-profile.phrase_shares[useful], -values[useful]))].tolist():
            if (key := frozenset(stems[place].tolist())) not in seen:
                seen.add(key)
                yield phrases.written(own[place])

    return list(islice(best(word_scores), KEYWORDS)), list(islice(best(phrase_scores), PHRASES))
