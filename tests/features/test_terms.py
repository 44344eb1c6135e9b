import math

import numpy as np
import pytest
import scipy.sparse as sp

from textkin.corpus.store import Corpus
from textkin.errors import NotAvailable, TextkinError
from textkin.features.base import Inputs
from textkin.features.terms import Counts, Tfidf

TEXTS = ["Cat cat dog", "the dog bird", "cat fish fish fish", "of the"]


def test_weights_follow_the_recipe():
    counts = [{"cat": 2, "dog": 1}, {"dog": 1, "bird": 1}, {"cat": 1, "fish": 3}]
    expected = np.zeros((4, 4))
    for row, text in enumerate(counts):
        for column, term in enumerate(["bird", "cat", "dog", "fish"]):
            if term in text:
                frequency = sum(term in other for other in counts)
                expected[row, column] = (1 + math.log(text[term])) * (1 + math.log(5 / (1 + frequency)))
        expected[row] *= 2 / np.linalg.norm(expected[row])
    np.testing.assert_allclose(Inputs(Corpus(2, TEXTS))[Tfidf(max_terms=10)].toarray(), expected, rtol=1e-6)


def test_rows_have_squared_length_d_and_empty_rows_stay_zero():
    x = Inputs(Corpus(2, TEXTS))[Tfidf(max_terms=3)].toarray()
    np.testing.assert_allclose(np.square(x).sum(axis=1), [3, 3, 3, 0], rtol=1e-6)


def test_the_most_frequent_terms_are_kept_and_ties_go_by_alphabet():
    assert Inputs(Corpus(2, TEXTS))[Counts(max_terms=1)].toarray().ravel().tolist() == [2, 0, 1, 0]


def test_only_stop_words_is_a_plain_error():
    with pytest.raises(TextkinError, match="no words but stop words"):
        Inputs(Corpus(2, ["the", "of"]))[Counts(max_terms=5)]


def test_a_ready_matrix_is_only_scaled_and_has_no_counts():
    inputs = Inputs(Corpus(2, matrix=sp.csr_array([[3.0, 4.0], [0.0, 2.0]])))
    np.testing.assert_allclose(inputs[Tfidf(max_terms=1)].toarray(), np.sqrt(2) * np.array([[0.6, 0.8], [0, 1]]), 1e-6)
    with pytest.raises(NotAvailable, match="raw texts"):
        inputs[Counts(max_terms=5)]


def test_a_stored_feature_is_read_back_and_not_computed_again(tmp_path):
    feature, path = Tfidf(max_terms=10), tmp_path / "feature.npz"
    first = Inputs(Corpus(2, TEXTS))
    first.store(feature, path)
    assert (Inputs(Corpus(2, ["other"]), {feature.name: path})[feature] != first[feature]).nnz == 0
