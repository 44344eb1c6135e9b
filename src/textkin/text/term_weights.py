"""Word counts and TF-IDF weights."""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count

import numpy as np
import scipy.sparse as sp

from textkin.vectors import scale_rows


def count_all_words(texts: Iterable[Iterable[str]]) -> tuple[list[str], sp.csr_array]:
    """Count each text's words. Returns the vocabulary, in order of appearance, and a matrix of texts by words."""
    column_of: dict[str, int] = defaultdict(count().__next__)
    columns, ends = array("i"), [0]
    for words in texts:
        columns.extend(map(column_of.__getitem__, words))
        ends.append(len(columns))
    entries = np.ones(len(columns), np.float32), np.array(columns), np.array(ends, sp.get_index_dtype(maxval=ends[-1]))
    counts = sp.csr_array(entries, shape=(len(ends) - 1, len(column_of)))
    counts.sum_duplicates()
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


def word_digests(words: Iterable[str]) -> np.ndarray:
    """Digest words to 64 bits each, by which they can be recognised but not read."""
    digests = (hashlib.blake2b(word.encode(errors="surrogatepass"), digest_size=8).digest() for word in words)
    return np.frombuffer(b"".join(digests), "<u8")


def count_words(texts: Iterable[Iterable[str]], column_of: Mapping[int, int]) -> tuple[sp.csr_array, np.ndarray]:
    """Count the words of a vocabulary, given as each one's column by its digest. Also counts a text's other words."""
    words, counts = count_all_words(texts)
    columns = np.array([column_of.get(digest, len(column_of)) for digest in word_digests(words).tolist()], np.int32)
    moved = sp.csr_array((counts.data, columns[counts.indices], counts.indptr), (counts.shape[0], len(column_of) + 1))
    known = moved[:, :-1].sorted_indices()
    return known, np.diff(counts.indptr) - np.diff(known.indptr)
