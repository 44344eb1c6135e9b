from collections import Counter
from math import log

import numpy as np

from tests.corpora import THEMES
from textkin.corpus.store import Corpus
from textkin.features.base import Inputs
from textkin.features.words import WordVectors, cooccurrences, positive_pmi, word_ids


def test_the_information_agrees_with_loops(rng):
    sentences = [rng.integers(1, 9, length).tolist() for length in (0, 1, 2, 7, 12)]
    pairs, totals = Counter(), Counter()
    for sentence in sentences:
        for i, word in enumerate(sentence):
            for j, context in enumerate(sentence):
                if 1 <= abs(i - j) <= 3:
                    pairs[word, context] += (4 - abs(i - j)) / 3
                    totals[word] += (4 - abs(i - j)) / 3
    found = positive_pmi(cooccurrences(sentences, 3)).toarray()
    expected, scale = np.zeros_like(found), sum(total**0.75 for total in totals.values())
    for (word, context), count in pairs.items():
        expected[word, context] = max(0, log(count / totals[word] / (totals[context] ** 0.75 / scale)))
    np.testing.assert_allclose(found, expected, atol=1e-9)


def test_a_words_nearest_neighbour_is_of_its_theme(inputs):
    ids = dict(zip(" ".join(inputs.texts).split(), np.concatenate(word_ids(inputs.texts)), strict=True))
    vectors = WordVectors(width=4).compute(inputs)[[ids[word] for theme in THEMES[:3] for word in theme]]
    theme_of = np.repeat(range(3), [len(theme) for theme in THEMES[:3]])
    assert (theme_of[np.argsort(-vectors @ vectors.T)[:, 1]] == theme_of).all()


def test_words_without_neighbours_have_zeros():
    vectors = WordVectors().compute(Inputs(Corpus(2, ["one", "two", ""]), device="cpu"))
    assert vectors.shape == (3, 48) and not vectors.any()
