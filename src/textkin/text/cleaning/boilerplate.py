"""Learning a file's boilerplate: passages that recur, around a message, in texts that are otherwise unrelated.

Recurring is not enough, for a theme recurs too. So a passage stays if it is often all that a text says, as a repeated
question, a log template or a form letter is, or if the texts that hold it resemble each other in their other words.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from textkin.text.cleaning.passages import RUN, SHORTEST_AT_EDGE, VALUE, WHOLE, Keys, value_keys
from textkin.text.cleaning.relatedness import relatedness
from textkin.text.cleaning.tokens import LOWER, UPPER, Tokens, firsts

FEWEST_TEXTS, SMALLEST_SHARE = 5, 0.003
"""Of the texts, which a passage must recur in."""
SHORT_WORDS, SMALLEST_SHORT_SHARE = 3, 0.01
"""Segments of so few words recur by chance, and must do so more often."""
PHRASE_WORDS, SMALLEST_PHRASE_SHARE = 12, 0.05
"""The same for passages that the message goes on after."""
MESSAGE_WORDS = 2
"""A passage wraps a text that has this many words of its own."""
MESSAGE_SHARES = 0.1, 0.6
"""A passage stays if it is the message of this share of its rows: from a file of free texts to one of stock ones."""
MESSAGE_SHARE_OF_FOOTER = 0.35
"""At least, for one that otherwise stands where footers do: mails with no text hold only their footer."""
SLOT_WORDS = 5
"""The opening of a sentence that others end in fewer words, on average, is a template's."""
RELATED, RELATED_FOOTER, SIGNIFICANT = 0.1, 0.4, 4.0
"""The relatedness that keeps a passage, and its z-score. One after the message, or as long as a banner, needs more."""
BANNER_WORDS = 25
SCRAP_SHARE = 0.03


def learn_boilerplate(texts: Sequence[str], copies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The digests that make up the boilerplate of distinct texts, and those of recurring segments that must stay."""
    nothing = np.empty(0, np.uint64)
    if len(texts) < FEWEST_TEXTS or (tokens := Tokens.of(texts)) is None:
        return nothing, nothing
    survey = _Survey(Keys.of(tokens), len(texts))
    if not survey.found.any():
        return nothing, nothing
    is_boilerplate, has_meaning = survey.verdicts(texts, copies)
    return survey.digests[is_boilerplate], survey.digests[survey.endangered(is_boilerplate) & has_meaning]


class _Survey:
    """The recurring passages of a sample. An occurrence is one key at one place; arrays by key follow `digests`."""

    def __init__(self, keys: Keys, n_texts: int) -> None:
        self.tokens, self.n_texts = keys.tokens, n_texts
        self.fewest = max(FEWEST_TEXTS, SMALLEST_SHARE * n_texts)
        _, key, counts = np.unique(keys.digest, return_inverse=True, return_counts=True)
        often = counts[key] >= self.fewest
        self.keys = Keys(keys.tokens, keys.digest[often], keys.sort[often], keys.first[often], keys.last[often])
        self.digests, self.key = np.unique(self.keys.digest, return_inverse=True)
        self.words = self.tokens.words
        self.contexts = np.sort(value_keys(keys.tokens, keys.digest[keys.sort == WHOLE]))
        self.found, self.used = np.zeros(len(self.words), bool), np.zeros(len(self.key), bool)
        for recurring in self._recurring():
            found = self.keys.passages(recurring)
            self.found |= found
            self.used |= recurring & found[self.keys.first] & found[self.keys.last - 1]
        self.holders = self._texts_by_key(self.used)
        self.counts = self.holders.sum(axis=1)

    def verdicts(self, texts: Sequence[str], copies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each key, whether it is boilerplate, and whether it is known to carry meaning."""
        is_bare = self._own_words(~self.found) < 1
        message = self._recurring_messages(is_bare, copies)
        own = ~self.found | message
        before, after = self._own_words_around(own)
        words, runs_on = self._extent
        is_like_footer = self._mean_by_key((before > after) | (words > BANNER_WORDS), ~is_bare[self.keys.text]) > 0.7

        rows_as_message = self._texts_by_key(self.used & (self._sum_over(message) > 0)) @ copies
        enough = np.interp(is_bare.mean(), [0, 1], MESSAGE_SHARES).clip(MESSAGE_SHARE_OF_FOOTER * is_like_footer)
        has_meaning = rows_as_message >= enough * (self.holders @ copies).clip(1)

        own_words = self._own_words(own)
        has_message = own_words >= MESSAGE_WORDS
        wraps = self.holders @ has_message >= np.maximum(self._needed(before, after), self.counts / 3)
        is_frame = ~is_like_footer & (self.holders @ own_words < SLOT_WORDS * self.counts)
        wraps &= ~(is_frame & (self._mean_by_key(runs_on) > 0.5))
        wraps &= ~has_meaning & ~self._is_vocabulary(own)
        if wraps.any():
            telling = (message | self._free_words()) & has_message[self.tokens.text]
            effect, z = relatedness(self.tokens, telling, self.holders[wraps], texts)
            limit = np.where(is_like_footer, RELATED_FOOTER, RELATED)[wraps]
            has_meaning[wraps] = (effect >= limit) & (z >= SIGNIFICANT)
        return wraps & ~has_meaning, has_meaning

    def endangered(self, is_boilerplate: np.ndarray) -> np.ndarray:
        """For each key, whether it is that of a whole segment which other keys would cut out."""
        cut = self._sum_over(~self.keys.passages(is_boilerplate[self.key])) == 0
        return self._mean_by_key(cut & (self.keys.sort == WHOLE)) > 0

    def _recurring(self) -> tuple[np.ndarray, np.ndarray]:
        """The occurrences of keys that are in enough texts: the commonest of their segments, and those far rarer.

        Each lot must make passages alone, or a message's usual opening would join the banner that runs into it.
        """
        keys = self.keys
        counts = self._texts_by_key(np.ones(len(self.key), bool)).sum(axis=1)[self.key]
        short = (keys.sort < RUN) & (self._sum_over(self.words) <= SHORT_WORDS)
        recurring = counts >= np.where(short, max(self.fewest, SMALLEST_SHORT_SHARE * self.n_texts), self.fewest)

        # A shingle far rarer than one that it overlaps reaches from a footer into the message.
        is_run = keys.sort >= RUN
        peak = self._token_maximum(counts, is_run)
        straddles = (is_run | (self._sum_over(self.words) > SHORTEST_AT_EDGE)) & (
            np.maximum(peak[keys.first], peak[keys.last - 1]) > 5 * counts
        )

        recurring &= (self._mean_by_key(straddles) < 0.5)[self.key]

        # A place holds names only if most that stand there look like names.
        places = np.searchsorted(self.contexts, self.digests, "right") - np.searchsorted(self.contexts, self.digests)
        recurring &= (np.bincount(self.key) > places / 2)[self.key]

        commonest = np.maximum.reduceat(peak, firsts(self.tokens.segment))[self.tokens.segment[keys.first]]
        is_minor = is_run & (commonest > 5 * counts)
        return recurring & ~is_minor, recurring & is_minor

    def _needed(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """For each key, the texts that it must wrap. A few words amid the message may be a mere turn of phrase."""
        words, runs_on = self._extent
        is_phrase = (words < PHRASE_WORDS) & (after >= MESSAGE_WORDS) & ((before >= MESSAGE_WORDS) | runs_on)
        often = max(2 * FEWEST_TEXTS, SMALLEST_PHRASE_SHARE * self.n_texts)
        return np.where(self._mean_by_key(is_phrase) > 0.6, often, self.fewest)

    @cached_property
    def _extent(self) -> tuple[np.ndarray, np.ndarray]:
        """For each occurrence, the words of the unbroken passages that it is in, and whether those end mid-segment."""
        start = firsts(2 * self.tokens.text + self.found)
        stretch = np.searchsorted(start, self.keys.first, side="right") - 1
        following = np.append(start[1:], 0)[stretch]
        runs_on = self.tokens.segment[following] == self.tokens.segment[following - 1]
        return np.add.reduceat(self.words, start)[stretch], runs_on

    def _free_words(self) -> np.ndarray:
        """The tokens outside passages, less names and scraps of boilerplate, which would relate a channel's texts."""
        tokens = self.tokens
        counts = np.bincount(self.key)[self.key]
        is_stock = self.keys.covered(
            (self.keys.sort != VALUE) & (counts >= max(self.fewest, SCRAP_SHARE * self.n_texts))
        )
        in_prose = np.bincount(tokens.segment, self.words * (tokens.shape != UPPER)) > 0
        has_prose = np.bincount(tokens.text, in_prose[tokens.segment] & ~self.found) > 0
        return ~self.found & ~is_stock & (in_prose[tokens.segment] | ~has_prose[tokens.text])

    def _recurring_messages(self, is_bare: np.ndarray, copies: np.ndarray) -> np.ndarray:
        """For each token, whether it is in the passage that serves as the message of a text with no words of its own.

        That is the passage which is most often found in such texts and, among equals, far from the commonest.
        """
        tokens, used = self.tokens, self.used & (self.keys.sort != VALUE)
        bare_share = self.holders @ is_bare / self.counts.clip(1)
        count = self._token_maximum((self.holders @ copies)[self.key], used)
        share = self._token_maximum(bare_share[self.key], used)
        is_name = (tokens.shape == UPPER) & (np.bincount(tokens.segment, tokens.shape == LOWER) > 0)[tokens.segment]
        is_literal = self.keys.covered(used & np.isin(self.keys.sort, [WHOLE, RUN]))
        standing = is_bare[tokens.text] & is_literal & ~is_name & (self.words > 0) & ~tokens.is_label[tokens.segment]
        standing &= share >= 0.7 * self._text_maximum(share * standing)
        rarity = standing / count.clip(1)
        standing &= rarity >= 0.7 * self._text_maximum(rarity)

        # The rest of the sentence belongs to it, up to where a much commoner passage begins with a capital.
        begins = (count > 3 * np.roll(count, 1)) & (tokens.shape != LOWER) | (np.diff(tokens.segment, prepend=-1) > 0)
        sentence = np.cumsum(begins)
        return (np.bincount(sentence, standing) > 0)[sentence]

    def _is_vocabulary(self, own: np.ndarray) -> np.ndarray:
        """For each key, whether it stands for words that the messages use, as "Visual Studio:" does.

        This protects subjects that pass for names, and short passages too rare for their relatedness to show.
        """
        digests, word = np.unique(self.tokens.digest, return_inverse=True)
        uses = np.bincount(word, own, len(digests))[word]
        is_word = self.words > 0
        familiar = self._sum_over(is_word & (uses >= 2)) / self._sum_over(is_word).clip(1)
        is_rare = (self.counts < SMALLEST_PHRASE_SHARE * self.n_texts)[self.key] & (self._extent[0] < PHRASE_WORDS)
        return self._mean_by_key(np.where(self.keys.sort == VALUE, familiar, is_rare & (familiar == 1))) > 0.5

    def _own_words_around(self, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each occurrence, how many of its text's own words stand before it and after it."""
        totals = self._own_words(own)
        before = (np.cumsum(own * self._plain_words) - (np.cumsum(totals) - totals)[self.tokens.text])[self.keys.first]
        return before, totals[self.keys.text] - before

    @property
    def _plain_words(self) -> np.ndarray:
        """As `words`, but a capitalised one, which may be a name, counts for less."""
        return self.words * np.where(self.tokens.shape == UPPER, 0.5, 1)

    def _own_words(self, own: np.ndarray) -> np.ndarray:
        return np.bincount(self.tokens.text, own * self._plain_words, self.n_texts)

    def _texts_by_key(self, chosen: np.ndarray) -> sp.csr_array:
        """A matrix of keys by texts, with 1 where a text holds one of the chosen occurrences."""
        entries = np.ones(chosen.sum()), (self.key[chosen], self.keys.text[chosen])
        return sp.csr_array(entries, shape=(len(self.digests), self.n_texts)).sign()

    def _sum_over(self, values: np.ndarray) -> np.ndarray:
        """For each occurrence, the sum of its tokens' values."""
        sums = np.append(0, np.cumsum(values))
        return sums[self.keys.last] - sums[self.keys.first]

    def _mean_by_key(self, values: np.ndarray, chosen: np.ndarray | None = None) -> np.ndarray:
        """For each key, the mean over its occurrences, or over the chosen ones."""
        weights = np.ones(len(self.key)) if chosen is None else chosen
        return np.bincount(self.key, values * weights) / np.bincount(self.key, weights).clip(1)

    def _token_maximum(self, values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """For each token, the largest value among the chosen occurrences that stand for it."""
        first, lengths = self.keys.first[chosen], (self.keys.last - self.keys.first)[chosen]
        places = np.repeat(first - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
        maximum = np.zeros(len(self.words))
        np.maximum.at(maximum, places, np.repeat(values[chosen], lengths))
        return maximum

    def _text_maximum(self, values: np.ndarray) -> np.ndarray:
        """For each token, the largest value in its text."""
        maximum = np.zeros(self.n_texts)
        np.maximum.at(maximum, self.tokens.text, values)
        return maximum[self.tokens.text]
