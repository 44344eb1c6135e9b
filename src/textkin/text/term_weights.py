"""Counting words of any script against a vocabulary that can be saved."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import count

import numpy as np
import scipy.sparse as sp


def count_shared_words(texts: Iterable[Iterable[str]], most: int) -> tuple[list[str], sp.csr_array]:
    """The words that occur in at least two texts, commonest first and then alphabetically, and their counts."""
    column_of: dict[str, int] = defaultdict(count().__next__)
    counts = _count((map(column_of.__getitem__, words) for words in texts), column_of.__len__)
    texts_with = np.bincount(counts.indices, minlength=len(column_of)).tolist()
    shared = sorted((-n, word) for word, n in zip(column_of, texts_with, strict=True) if n > 1)
    vocabulary = [word for _, word in shared[:most]]
    return vocabulary, counts[:, [column_of[word] for word in vocabulary]].sorted_indices()


def count_words(texts: Iterable[Iterable[str]], column_of: Mapping[str, int]) -> sp.csr_array:
    known = (map(column_of.__getitem__, filter(column_of.__contains__, words)) for words in texts)
    return _count(known, column_of.__len__)


def _count(texts: Iterable[Iterable[int]], width: Callable[[], int]) -> sp.csr_array:
    columns, ends = array("i"), array("q", [0])
    for own in texts:
        columns.extend(own)
        ends.append(len(columns))
    ones = np.ones(len(columns), np.float32)
    counts = sp.csr_array((ones, np.array(columns), np.array(ends)), shape=(len(ends) - 1, width()))
    counts.sum_duplicates()
    return counts
