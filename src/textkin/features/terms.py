"""Term counts and TF-IDF weights."""

import numpy as np
import scipy.sparse as sp
from pydantic import PositiveInt

from textkin.errors import TextkinError
from textkin.features.base import Feature, Inputs
from textkin.text.term_weights import count_all_words, inverse_document_frequency, tfidf
from textkin.text.words import PAPERS_TERM, split_words


class Counts(Feature):
    """Counts of the most frequent lower-cased terms other than English stop words, in alphabetical order."""

    stage = "terms"
    max_terms: PositiveInt

    def compute(self, inputs: Inputs) -> sp.csr_array:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        split = (split_words(text, PAPERS_TERM) for text in inputs.texts)
        terms, counts = count_all_words((word for word in words if word not in ENGLISH_STOP_WORDS) for words in split)
        if not terms:
            raise TextkinError("The texts have no words but stop words. Check the text column.")
        totals = counts.sum(axis=0, dtype=np.float64).tolist()
        frequent = sorted(range(len(terms)), key=lambda column: (-totals[column], terms[column]))[: self.max_terms]
        return counts[:, sorted(frequent, key=terms.__getitem__)].sorted_indices()


class Tfidf(Feature):
    """(1 + ln tf)·(1 + ln((1 + N)/(1 + df))), with rows scaled to length √d so that the mean squared entry is 1.

    A ready feature matrix is only scaled.
    """

    stage = "terms"
    max_terms: PositiveInt

    def needs(self) -> list[Feature]:
        return [Counts(max_terms=self.max_terms)]

    def compute(self, inputs: Inputs) -> sp.csr_array:
        from sklearn.preprocessing import normalize

        weights = inputs.corpus.matrix
        if weights is None:
            counts = inputs[self.needs()[0]]
            weights = tfidf(counts, inverse_document_frequency(counts))
        return sp.csr_array(normalize(weights) * np.sqrt(weights.shape[1]), dtype=np.float32)
