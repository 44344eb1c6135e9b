"""Term counts and TF-IDF weights."""

import numpy as np
import scipy.sparse as sp
from pydantic import PositiveInt

from textkin.errors import TextkinError
from textkin.features.base import Feature, Inputs


class Counts(Feature):
    """Counts of the most frequent lower-cased terms other than English stop words, in alphabetical order."""

    stage = "terms"
    max_terms: PositiveInt

    def compute(self, inputs: Inputs) -> sp.csr_array:
        from sklearn.feature_extraction.text import CountVectorizer

        texts = inputs.texts
        try:
            counts = CountVectorizer(stop_words="english", dtype=np.float32).fit_transform(texts)
        except ValueError as error:
            raise TextkinError("The texts have no words but stop words. Check the text column.") from error
        # A stable sort, since scikit-learn's own cut breaks ties differently from one processor to the next.
        frequent = np.argsort(-np.asarray(counts.sum(axis=0, dtype=np.float64)).ravel(), kind="stable")
        return sp.csr_array(counts[:, np.sort(frequent[: self.max_terms])]).sorted_indices()


class Tfidf(Feature):
    """(1 + ln tf)·(1 + ln((1 + N)/(1 + df))), with rows scaled to length √d so that the mean squared entry is 1.

    A ready feature matrix is only scaled.
    """

    stage = "terms"
    max_terms: PositiveInt

    def needs(self) -> list[Feature]:
        return [Counts(max_terms=self.max_terms)]

    def compute(self, inputs: Inputs) -> sp.csr_array:
        from sklearn.feature_extraction.text import TfidfTransformer
        from sklearn.preprocessing import normalize

        weights = inputs.corpus.matrix
        if weights is None:
            weights = TfidfTransformer(sublinear_tf=True, norm=None).fit_transform(inputs[self.needs()[0]])
        return sp.csr_array(normalize(weights) * np.sqrt(weights.shape[1]), dtype=np.float32)
