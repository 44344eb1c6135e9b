"""Batches that need no padding."""

import numpy as np


def equal_length_batches(lengths: np.ndarray, tokens: int) -> list[np.ndarray]:
    """Row numbers, grouped so that a batch has one length and at most so many tokens, or else one row."""
    batches = []
    for length in np.unique(lengths):
        rows, size = np.flatnonzero(lengths == length), max(1, tokens // length)
        batches += [rows[start : start + size] for start in range(0, len(rows), size)]
    return batches
