"""Texts as sequences of word ids, and word vectors trained on the corpus itself."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import PositiveInt

from textkin.errors import TextkinError
from textkin.features.base import Feature, Inputs
from textkin.text.words import PAPERS_WORD, split_words


def word_ids(texts: Sequence[str]) -> list[list[int]]:
    """Lower-cased words, numbered from 1 in order of falling frequency."""
    sentences = [split_words(text, PAPERS_WORD) for text in texts]
    counts = Counter(word for sentence in sentences for word in sentence)
    if not counts:
        raise TextkinError("The texts have no words. Check the text column.")
    number = {word: index for index, (word, _) in enumerate(counts.most_common(), 1)}
    return [[number[word] for word in sentence] for sentence in sentences]


class WordVectors(Feature):
    """Skip-gram vectors, a row for each id of `word_ids`. Row 0, for padding, is zero."""

    stage = "terms"
    width: PositiveInt = 48
    window: PositiveInt = 10
    epochs: PositiveInt = 30

    def compute(self, inputs: Inputs) -> np.ndarray:
        from gensim.models import Word2Vec

        sentences = word_ids(inputs.texts)
        # One worker, because several would make the result depend on their timing.
        model = Word2Vec(
            sentences, vector_size=self.width, window=self.window, epochs=self.epochs, sg=1, min_count=1, workers=1
        )
        vectors = np.zeros((len(model.wv) + 1, self.width), np.float32)
        vectors[model.wv.index_to_key] = model.wv.vectors
        return vectors
