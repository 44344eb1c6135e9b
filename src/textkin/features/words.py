"""Texts as sequences of word ids, and word vectors trained on the corpus itself."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
import scipy.sparse as sp
from pydantic import PositiveInt

from textkin.errors import TextkinError
from textkin.features.base import Feature, Inputs
from textkin.text.words import PAPERS_WORD, split_words
from textkin.vectors import unit

LENGTH = 2.5
"""About that of skip-gram's vectors, for which the networks' learning rates were set."""


def word_ids(texts: Sequence[str]) -> list[list[int]]:
    """Lower-cased words, numbered from 1 in order of falling frequency."""
    sentences = [split_words(text, PAPERS_WORD) for text in texts]
    counts = Counter(word for sentence in sentences for word in sentence)
    if not counts:
        raise TextkinError("The texts have no words. Check the text column.")
    number = {word: index for index, (word, _) in enumerate(counts.most_common(), 1)}
    return [[number[word] for word in sentence] for sentence in sentences]


class WordVectors(Feature):
    """Vectors of one length, a row for each id of `word_ids`. Row 0, for padding, is zero, as is a lone word.

    They factorise the words' positive pointwise mutual information, which skip-gram does implicitly (Levy and
    Goldberg, 2014).
    """

    stage = "terms"
    width: PositiveInt = 48
    window: PositiveInt = 10
    epochs: PositiveInt = 30
    """The passes of the randomised SVD."""

    def compute(self, inputs: Inputs) -> np.ndarray:
        from sklearn.utils.extmath import randomized_svd

        information = positive_pmi(cooccurrences(word_ids(inputs.texts), self.window))
        left, values, _ = randomized_svd(information, self.width, n_iter=self.epochs, random_state=0)
        vectors = np.zeros((len(left), self.width), np.float32)
        vectors[:, : len(values)] = unit(left * np.sqrt(values)) * (information.sum(axis=1) > 0)[:, None]
        return LENGTH * vectors


def cooccurrences(sentences: Sequence[Sequence[int]], window: int) -> sp.coo_array:
    """Count how often two words are near each other. As in skip-gram, distance d counts (window + 1 − d) / window."""
    ids = np.fromiter(chain.from_iterable(sentences), int)
    owners = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    counts = sp.csr_array((ids.max() + 1,) * 2)
    for distance in range(1, window + 1):
        starts = np.flatnonzero(owners[distance:] == owners[:-distance])
        weights = np.full(len(starts), (window + 1 - distance) / window)
        counts += sp.csr_array((weights, (ids[starts], ids[starts + distance])), shape=counts.shape)
    return (counts + counts.T).tocoo()


def positive_pmi(counts: sp.coo_array) -> sp.csr_array:
    """max(0, log P(context | word) / P(context)), with the contexts' counts raised to 0.75, as in skip-gram."""
    totals = counts.sum(axis=1)
    smoothed = totals**0.75
    ratios = counts.data / totals[counts.row] * smoothed.sum() / smoothed[counts.col]
    return sp.csr_array((np.log(ratios).clip(0), counts.coords), shape=counts.shape)
