"""The words and phrases that set a cluster's texts apart."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import regex

from textkin.text.words import is_unspaced, split_words

TEXTS_A_CLUSTER, CHARACTERS_IN_ALL = 500, 1_200_000
SHORTEST_OPENING, LONGEST_OPENING = 700, 20_000
KEPT = 40
SMOOTHING = 0.01
PARTICLES, NEGATIONS = {"up", "out", "in", "off", "down"}, {"not", "no"}
_ADDRESS = regex.compile(
    r"(?:https?://|www\.)\S+|(?<!\S)[^\s@]{1,64}@\S+|</?[a-z][^<>]{0,100}>|&[a-z]{2,6};|\b\d{1,9}-\w+"
)
_CLAUSE_END = regex.compile(r"[^\w\p{Emoji_Presentation} '’+#-]+|\B-|-\B")


class Term(NamedTuple):
    words: tuple[str, ...]
    texts: int
    """How many of the cluster's sampled texts have it."""
    score: float

    def __str__(self) -> str:
        return ("" if all(map(is_unspaced, self.words)) else " ").join(self.words)


def samples(texts: Sequence[str], members: Sequence[np.ndarray]) -> list[list[str]]:
    """The openings of evenly spaced texts of each cluster, within a fixed amount of reading."""
    budget, found = max(40_000, CHARACTERS_IN_ALL // len(members)), []
    for rows in members:
        length = np.clip(budget // max(1, len(rows)), SHORTEST_OPENING, LONGEST_OPENING)
        openings = [texts[row][:length] for row in rows[:: len(rows) // TEXTS_A_CLUSTER + 1]]
        found.append(openings[:: sum(map(len, openings)) // budget + 1])
    return found


def rank_terms(sampled: list[list[str]], sizes: np.ndarray, stop_words: Collection[str]) -> list[list[Term]]:
    """By p·log(p / q), where p and q are the shares of texts with the term inside and outside the cluster."""
    counts = [Counter(chain.from_iterable(set(_terms(text, stop_words)) for text in texts)) for texts in sampled]
    everywhere: Counter[tuple[str, ...]] = Counter()
    for found, texts, size in zip(counts, sampled, sizes.tolist(), strict=True):
        everywhere.update({term: count * size / len(texts) for term, count in found.items()})
    ranked = []
    for found, texts, size in zip(counts, sampled, sizes.tolist(), strict=True):
        least = min(2, max(found.values(), default=0))
        terms = sorted(term for term, count in found.items() if count >= (least if len(term) == 1 else 2))
        inside = np.array([found[term] for term in terms]) / len(texts)
        outside = (np.array([everywhere[term] for term in terms]) - inside * size) / max(1, sizes.sum() - size)
        scores = inside * np.log((inside + SMOOTHING) / (outside.clip(0) + SMOOTHING))
        best = [Term(terms[i], found[terms[i]], scores[i]) for i in np.argsort(-scores, kind="stable")[: 2 * KEPT]]
        ranked.append([term for term in best if term.score > 0 and _holds_together(term, found)][:KEPT])
    return ranked


def _terms(text: str, stop_words: Collection[str]) -> Iterator[tuple[str, ...]]:
    """Words that say something, and pairs of them within a clause."""
    for clause in _CLAUSE_END.split(_ADDRESS.sub(".", text)):
        before, told = "", False
        for word in split_words(clause):
            tells = word not in stop_words and (len(word) > 1 or not word.isascii()) and not word[0].isdigit()
            if tells and not _is_syllable(word):
                yield (word,)
            if word != before and ((told and (tells or word in PARTICLES)) or (tells and before in NEGATIONS)):
                yield before, word
            before, told = word, tells


def _is_syllable(word: str) -> bool:
    """A lone character of an unspaced script, or a Japanese ending, says something only beside another word."""
    return (
        not word.isascii()
        and is_unspaced(word)
        and (len(word) == 1 or (len(word) < 4 and max(word) < "\u30a0" and min(word) > "\u3040"))
    )


def _holds_together(term: Term, counts: Counter[tuple[str, ...]]) -> bool:
    """ "top up" is a phrase where "top" is seldom anything else."""
    return term.words[-1] not in PARTICLES or term.texts >= 0.6 * counts[term.words[:1]]
