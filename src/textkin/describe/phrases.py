"""The words and phrases of a sample of the texts, counted once for all levels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from textkin.describe import grammar
from textkin.describe.tokens import Role, Tokens
from textkin.text.words import is_unspaced

LONGEST, LONGEST_FOREIGN = 7, 4


class Run(NamedTuple):
    """All occurrences of the runs of words of one length."""

    length: int
    starts: np.ndarray
    """Where each occurrence begins in the sequence of tokens."""
    numbers: np.ndarray
    """Which run each is."""


@dataclass(frozen=True)
class Phrases:
    """Runs of one or more words within a clause that could stand alone. Each array has a row for each phrase."""

    tokens: Tokens
    words: np.ndarray
    """Padded with 0."""
    in_texts: sp.csr_array
    """A matrix of texts by phrases, with 1 where the text has the phrase."""
    opens: np.ndarray
    """The share of its occurrences that no content word precedes."""
    closes: np.ndarray
    """The share that no content word follows."""
    ends: np.ndarray
    """The share that ends a clause."""
    negated: np.ndarray
    """The share that stands under a negation."""
    bound: np.ndarray
    """The share that the same word follows, as "up" follows "top"."""

    @classmethod
    def of(cls, tokens: Tokens, repeated: np.ndarray) -> Self:
        """Find all content words, and the phrases that occur twice or in one of the `repeated` texts."""
        sequence, content = tokens.sequence, tokens.roles == Role.CONTENT
        lone = (tokens.roles == Role.FUNCTION) & np.isin(tokens.languages, ["zh", "ja"])
        lone[lone] = [max(tokens.words[word]) > "\u3400" for word in np.flatnonzero(lone)]
        leads, continues = content | tokens.among(grammar.QUESTIONS), content | tokens.among(grammar.PARTICLES)
        first, last = content | lone | tokens.among(grammar.OPENERS), continues | lone
        longest = np.where(tokens.languages == "en", LONGEST, LONGEST_FOREIGN)
        said, negated, parts = np.cumsum((content + 0.5 * lone)[sequence]), grammar.negated(tokens), []
        for length, starts, numbers in _runs(tokens, repeated):
            ends = starts + length - 1
            kept = first[sequence[starts]] & last[sequence[ends]] & (length <= longest[sequence[starts]])
            kept &= said[ends] - said[starts - 1] >= 1
            starts = starts[kept]
            _, examples, numbers, counts = np.unique(numbers[kept], True, True, True)
            words = np.zeros((len(counts), LONGEST), np.int32)
            words[:, :length] = sequence[starts[examples, None] + np.arange(length)]
            after = sequence[starts + length]
            marks = ~leads[sequence[starts - 1]], ~continues[after], tokens.roles[after] == Role.BREAK, negated[starts]
            in_texts = incidence(tokens.owners[starts], numbers, (len(repeated), len(counts)))
            shares = [np.bincount(numbers, mark, len(counts)) / counts for mark in marks]
            bound = _commonest(numbers[~marks[2]], after[~marks[2]], len(counts)) / (counts + 1)
            parts.append((in_texts, words, *shares, bound))
        matrices, *columns = zip(*parts, strict=True)
        words, *shares = map(np.concatenate, columns)
        return cls(tokens, words, sp.hstack(matrices, format="csr"), *shares)

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.count_nonzero(self.words, axis=1)

    @cached_property
    def stems(self) -> np.ndarray:
        """The stems of each phrase's content words, with 0 for its other words."""
        return self.tokens.stems[self.words]

    @cached_property
    def last_words(self) -> np.ndarray:
        return self.words[np.arange(len(self.words)), self.lengths - 1]

    def written(self, phrase: int) -> str:
        """Write a phrase with the capitals and hyphens that the texts usually give it."""
        words, spellings = self.words[phrase, : self.lengths[phrase]].tolist(), self.tokens.spellings
        text = spellings[words[0]]
        for before, word in pairwise(words):
            unspaced = not text.isascii() and is_unspaced(text[-1]) and is_unspaced(spellings[word])
            text += ("" if unspaced else "-" if (before, word) in self._hyphened else " ") + spellings[word]
        return text

    @cached_property
    def _hyphened(self) -> set[tuple[int, int]]:
        sequence, size = self.tokens.sequence, len(self.tokens.words)
        pairs, hyphened = sequence[:-1] * size + sequence[1:], self.tokens.hyphened[1:]
        joined, counts = np.unique(pairs[hyphened], return_counts=True)
        totals = np.unique(pairs[np.isin(pairs, joined)], return_counts=True)[1]
        return {divmod(pair, size) for pair in joined[2 * counts >= totals].tolist()}


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sp.csr_array:
    """Make a matrix with 1 at the given places, however often each is given."""
    return sp.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape).sign()


def _commonest(phrases: np.ndarray, words: np.ndarray, count: int) -> np.ndarray:
    """Count how often each of `count` phrases goes with its commonest word."""
    size, most = words.max(initial=0) + 1, np.zeros(count, int)
    pairs, times = np.unique(phrases * size + words, return_counts=True)
    np.maximum.at(most, pairs // size, times)
    return most


def _runs(tokens: Tokens, repeated: np.ndarray) -> Iterator[Run]:
    """Lengthen the runs a word at a time, and drop those that have become unique."""
    sequence, unbroken = tokens.sequence, tokens.roles[tokens.sequence] != Role.BREAK
    starts = np.flatnonzero(unbroken)
    numbers = sequence[starts]
    yield Run(1, starts, numbers)
    for length in range(2, LONGEST + 1):
        going = unbroken[starts + length - 1]
        starts = starts[going]
        longer = numbers[going] * len(tokens.words) + sequence[starts + length - 1]
        _, numbers, counts = np.unique(longer, return_inverse=True, return_counts=True)
        shared = (counts[numbers] > 1) | repeated[tokens.owners[starts]]
        starts, numbers = starts[shared], numbers[shared]
        yield Run(length, starts, numbers)
