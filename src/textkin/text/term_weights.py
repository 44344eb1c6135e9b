"""Word counts and TF-IDF weights."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import count

import numpy as np
import scipy.sparse as sp

from textkin.vectors import scale_rows


def count_all_words(texts: Iterable[Iterable[str]]) -> tuple[list[str], sp.csr_array]:
    """Count each text's words. Returns the vocabulary, in order of appearance, and a matrix of texts by words."""
    column_of: dict[str, int] = defaultdict(count().__next__)
    counts = _count((map(column_of.__getitem__, words) for words in texts), column_of.__len__)
    return list(column_of), counts


def count_shared_words(texts: Iterable[Iterable[str]], most: int) -> tuple[list[str], sp.csr_array]:
    """Count the words that occur in at least two texts. They are listed commonest first, then alphabetically."""
    words, counts = count_all_words(texts)
    texts_with = np.bincount(counts.indices, minlength=len(words)).tolist()
    kept = sorted((-n, words[column], column) for column, n in enumerate(texts_with) if n > 1)[:most]
    return [word for _, word, _ in kept], counts[:, [column for *_, column in kept]].sorted_indices()


def inverse_document_frequency(counts: sp.csr_array) -> np.ndarray:
    """Compute 1 + ln((1 + N) / (1 + df)) for each word, where df of the N texts have it."""
    return 1 + np.log((1 + counts.shape[0]) / (1 + counts.sign().sum(axis=0)), dtype=np.float32)


def tfidf(counts: sp.csr_array, idf: np.ndarray) -> sp.csr_array:
    """Weigh counts as (1 + ln tf)·idf, and scale each text to length 1."""
    weights = counts.copy()
    weights.data = (1 + np.log(counts.data)) * idf[counts.indices]
    return scale_rows(weights, np.sqrt(weights.power(2).sum(axis=1)))


def count_words(texts: Iterable[Iterable[str]], column_of: Mapping[str, int]) -> sp.csr_array:
    """Count the words of a given vocabulary, and ignore all others."""
    known = (map(column_of.__getitem__, filter(column_of.__contains__, words)) for words in texts)
    return _count(known, column_of.__len__)


def _count(texts: Iterable[Iterable[int]], width: Callable[[], int]) -> sp.csr_array:
    columns, ends = array("i"), array("q", [0])
    for own in texts:
        columns.extend(own)
        ends.append(len(columns))
    ones = np.ones(len(columns), np.float32)
    counts = sp.csr_array(
        (ones, np.array(columns), np.array(ends, sp.get_index_dtype(maxval=len(columns)))),
        shape=(len(ends) - 1, width()),
    )
    counts.sum_duplicates()
    return counts
