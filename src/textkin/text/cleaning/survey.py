"""Finding the passages that recur in a sample of texts, whether they are boilerplate or not."""

from functools import cached_property

import numpy as np
import scipy.sparse as sp

from textkin.text.cleaning.passages import RUN, SHORTEST_AT_EDGE, VALUE, WHOLE, Keys, value_keys
from textkin.text.cleaning.tokens import UPPER, Tokens, firsts

FEWEST_TEXTS, SMALLEST_SHARE = 5, 0.003
"""Of the texts, which a passage must recur in."""
SHORT_WORDS, SMALLEST_SHORT_SHARE = 3, 0.01
"""Segments of so few words recur by chance, and must do so more often."""
FAR_COMMONER = 5


class Survey:
    """The recurring passages of distinct texts. An occurrence is one key at one place.

    Attributes:
        digests: The different keys. Arrays by key follow this order.
        key: For each occurrence, its place in `digests`.
        found: For each token, whether it is in a recurring passage.
        used: For each occurrence, whether it is part of one.
        holders: A matrix of keys by texts, with 1 where the key is part of one of the text's passages.
        counts, rows: For each key, the number of those texts, and of their copies.
    """

    def __init__(self, tokens: Tokens, copies: np.ndarray) -> None:
        self.tokens, self.copies, self.n_texts = tokens, copies, len(copies)
        self.fewest = max(FEWEST_TEXTS, SMALLEST_SHARE * self.n_texts)
        keys = Keys.of(tokens)
        self._segments = keys.digest[keys.sort == WHOLE]
        self._contexts = np.sort(value_keys(tokens, self._segments))
        _, key, counts = np.unique(keys.digest, return_inverse=True, return_counts=True)
        often = counts[key] >= self.fewest
        self.keys = Keys(tokens, keys.digest[often], keys.sort[often], keys.first[often], keys.last[often])
        self.digests, self.key = np.unique(self.keys.digest, return_inverse=True)
        self.found, self.used = np.zeros(len(tokens.text), bool), np.zeros(len(self.key), bool)
        for recurring in self._recurring():
            found = self.keys.passages(recurring)
            self.found |= found
            self.used |= recurring & found[self.keys.first] & found[self.keys.last - 1]
        self.holders = self.texts_by_key(self.used)
        self.counts, self.rows = self.holders.sum(axis=1), self.holders @ copies

    def _recurring(self) -> tuple[np.ndarray, np.ndarray]:
        """The occurrences of keys that are in enough texts: the commonest of their segments, and those far rarer.

        Each lot must make passages alone, or a message's usual opening would join the banner that runs into it.
        """
        keys, words, is_run = self.keys, self.sum_over(self.tokens.words), self.keys.sort >= RUN
        counts = self.texts_by_key(np.ones(len(self.key), bool)).sum(axis=1)[self.key]
        is_short = ~is_run & (words <= SHORT_WORDS)
        recurring = (counts >= self.fewest) & (counts >= SMALLEST_SHORT_SHARE * self.n_texts * is_short)

        # A key far rarer than a shingle at one of its ends reaches from a footer into the message.
        # One that ends in a capital need not be much rarer, as many messages open with the same word.
        peak = self.token_maximum(counts, is_run)
        factor = np.where(is_run & (self.tokens.shape[keys.last - 1] == UPPER), 2, FAR_COMMONER)
        straddles = np.maximum(peak[keys.first], peak[keys.last - 1]) > factor * counts
        recurring &= (self.mean_by_key(straddles & (is_run | (words > SHORTEST_AT_EDGE))) < 0.5)[self.key]

        # A place holds names only if most of what stands there looks like a name.
        places = np.searchsorted(self._contexts, self.digests, "right") - np.searchsorted(self._contexts, self.digests)
        recurring &= (np.bincount(self.key) > places / 2)[self.key] & ~self._headings()[self.key]

        commonest = np.maximum.reduceat(peak, firsts(self.tokens.segment))[self.tokens.segment[keys.first]]
        is_minor = is_run & (commonest > FAR_COMMONER * counts)
        return recurring & ~is_minor, recurring & is_minor

    def _headings(self) -> np.ndarray:
        """For each key, whether it stands for labels that are headings, as in "LidarScout: Rendering point clouds".

        A speaker's label comes again, or another speaker answers. A heading is its text's only label, and its own.
        """
        tokens, segment = self.tokens, self.tokens.segment[self.keys.first]
        is_label = (self.keys.sort == VALUE) & tokens.is_label[segment]
        _, same, counts = np.unique(self._segments, return_inverse=True, return_counts=True)
        alone = np.bincount(self.keys.text, is_label, self.n_texts)[self.keys.text] == 1
        return self.mean_by_key(is_label & alone & (counts[same][segment] == 1)) > 0.5

    @cached_property
    def extent(self) -> tuple[np.ndarray, np.ndarray]:
        """The `extents` of the recurring passages."""
        return self.extents(self.found)

    def extents(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each occurrence, the words in its stretch of chosen tokens, and whether that ends within a segment."""
        start = firsts(2 * self.tokens.text + chosen)
        stretch = np.searchsorted(start, self.keys.first, side="right") - 1
        following = np.append(start[1:], 0)[stretch]
        runs_on = self.tokens.segment[following] == self.tokens.segment[following - 1]
        return np.add.reduceat(self.tokens.words, start)[stretch], runs_on

    @cached_property
    def _plain_words(self) -> np.ndarray:
        return self.tokens.words * np.where(self.tokens.shape == UPPER, 0.5, 1)

    def words_by_text(self, chosen: np.ndarray) -> np.ndarray:
        """How many words the chosen tokens make in each text. A capitalised one, which may be a name, counts half."""
        return np.bincount(self.tokens.text, chosen * self._plain_words, self.n_texts)

    def words_around(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each occurrence, how many of those words stand before it in its text, and how many after."""
        totals, text = self.words_by_text(chosen), self.keys.text
        before = np.cumsum(chosen * self._plain_words)[self.keys.first] - (np.cumsum(totals) - totals)[text]
        return before, totals[text] - before

    def texts_by_key(self, chosen: np.ndarray) -> sp.csr_array:
        """A matrix of keys by texts, with 1 where a text holds one of the chosen occurrences."""
        entries = np.ones(chosen.sum()), (self.key[chosen], self.keys.text[chosen])
        return sp.csr_array(entries, shape=(len(self.digests), self.n_texts)).sign()

    def sum_over(self, values: np.ndarray) -> np.ndarray:
        """For each occurrence, the sum of its tokens' values."""
        sums = np.append(0, np.cumsum(values))
        return sums[self.keys.last] - sums[self.keys.first]

    def mean_by_key(self, values: np.ndarray, chosen: np.ndarray | None = None) -> np.ndarray:
        """For each key, the mean over its occurrences, or over the chosen ones."""
        weights = np.ones(len(self.key)) if chosen is None else chosen
        return np.bincount(self.key, values * weights) / np.bincount(self.key, weights).clip(1)

    def token_maximum(self, values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """For each token, the largest value among the chosen occurrences that stand for it."""
        first, lengths = self.keys.first[chosen], (self.keys.last - self.keys.first)[chosen]
        places = np.repeat(first - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
        maximum = np.zeros(len(self.tokens.text))
        np.maximum.at(maximum, places, np.repeat(values[chosen], lengths))
        return maximum

    def text_maximum(self, values: np.ndarray) -> np.ndarray:
        """For each token, the largest value in its text."""
        maximum = np.zeros(self.n_texts)
        np.maximum.at(maximum, self.tokens.text, values)
        return maximum[self.tokens.text]
