"""Whether the texts that share a passage resemble each other in their other words, more than any texts of the file."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from textkin.text.cleaning.tokens import Tokens, firsts
from textkin.text.languages import CHARACTERS, detect_language
from textkin.vectors import membership, scale_rows

_TEXTS_FOR_SPREAD = 400


def relatedness(
    tokens: Tokens, own: np.ndarray, groups: sp.csr_array, texts: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """For each row of `groups`, a matrix of ones by texts, an effect size and its z-score.

    Each text is the TF-IDF vector of its `own` tokens, less the mean vector of its language, since a German footer
    stands under German texts. The effect is the mean product of two of the group's vectors, in units of the root mean
    square product of any two. It is near 0 for a random group, and from about 0.2 for the texts of one theme.
    """
    vectors = _term_weights(tokens, own & (tokens.words > 0), len(texts))
    filled = np.flatnonzero(np.diff(vectors.indptr))
    vectors, groups = vectors[filled], groups[:, filled]
    language = _languages(tokens, own, texts)[filled]
    return group_effects(vectors, np.unique(language, return_inverse=True)[1], groups)


def group_effects(vectors: sp.csr_array, strata: np.ndarray, groups: sp.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The statistics of `relatedness`, for vectors that are centred within their strata without being made dense."""
    members = membership(strata)
    means = scale_rows(members @ vectors, members.sum(axis=1)).toarray()
    with_means, between_means = vectors @ means.T, means @ means.T
    squares = vectors.power(2).sum(axis=1) - 2 * with_means[np.arange(len(strata)), strata]
    squares += between_means[strata, strata]

    mixes = (groups @ members.T).toarray()
    sums = np.concatenate([(groups[at : at + 500] @ vectors).power(2).sum(axis=1) for at in range(0, len(mixes), 500)])
    sums += ((mixes @ between_means - 2 * (groups @ with_means)) * mixes).sum(axis=1)
    pairs = (mixes.sum(axis=1) * (mixes.sum(axis=1) - 1)).clip(1)

    few = np.unique(np.linspace(0, len(strata) - 1, _TEXTS_FOR_SPREAD).astype(int))
    shifts = with_means[few][:, strata[few]]
    products = (
        (vectors[few] @ vectors[few].T).toarray() - shifts - shifts.T + between_means[strata[few]][:, strata[few]]
    )
    spread = np.sqrt(np.mean(products[~np.eye(len(few), dtype=bool)] ** 2))
    effect = (sums - groups @ squares) / pairs / max(spread, 1e-6)
    return effect, effect * np.sqrt(pairs / 2)


def _term_weights(tokens: Tokens, chosen: np.ndarray, n_texts: int) -> sp.csr_array:
    digests, word = np.unique(tokens.digest[chosen], return_inverse=True)
    present = sp.csr_array((np.ones(len(word)), (tokens.text[chosen], word)), shape=(n_texts, len(digests))).sign()
    present.data *= np.log((n_texts + 1) / present.sum(axis=0))[present.indices]
    return scale_rows(present, np.sqrt(present.power(2).sum(axis=1)))


def _languages(tokens: Tokens, own: np.ndarray, texts: Sequence[str]) -> np.ndarray:
    """Each text's language. Those that are unclear or rare count as the commonest."""
    starts = firsts(2 * tokens.segment + own)
    ends = np.append(starts[1:], len(own)) - 1
    messages = [""] * len(texts)
    for text, start, end in np.c_[tokens.text[starts], tokens.start[starts], tokens.end[ends]][own[starts]].tolist():
        if len(messages[text]) < CHARACTERS:
            messages[text] += texts[text][start:end]
    codes = np.array([detect_language(message) or "" for message in messages])
    found, language, counts = np.unique(codes, return_inverse=True, return_counts=True)
    counts[found == ""] = 0
    return np.where(counts[language] >= 20, language, counts.argmax())
