"""Finding known passages in texts, and cutting them out.

A passage is known by digests, its keys: of a whole segment, of a segment with its names left open, and of shingles,
which are runs of four words. Learning and cleaning find passages in the same way, and differ in the keys they know.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from textkin.text.cleaning.tokens import LOWER, NUMBER, UPPER, VERBATIM, Tokens, firsts, mix, sequence_digests

SHINGLE = 4
LONGEST_NAME = 3
"""In words, as are the next four."""
LONGEST_VALUE = 4
SHORTEST_SENTENCE = 3
SHORTEST_AT_EDGE = 6
SHORTEST_WITHIN = 10

WHOLE, NAMED, VALUE, TAIL, RUN, NAMED_RUN = range(6)
"""The sorts of key: a segment; one with names left open; a name after a given segment; a short
sentence that runs on from the one before; a shingle; one with a name."""
_EDGE, _NAME, _LABEL = np.uint64(101), np.uint64(102), np.uint64(103)


@dataclass(frozen=True)
class Keys:
    """Every key of some texts, with the tokens from `first` to before `last` that it stands for."""

    tokens: Tokens
    digest: np.ndarray
    sort: np.ndarray
    first: np.ndarray
    last: np.ndarray

    @classmethod
    def of(cls, tokens: Tokens) -> "Keys":
        parts = [*_segment_keys(tokens), _tails(tokens), _shingles(tokens), _named_shingles(tokens)]
        sort = np.repeat([WHOLE, NAMED, VALUE, TAIL, RUN, NAMED_RUN], [len(part[0]) for part in parts])
        digest, first, last = map(np.concatenate, zip(*parts, strict=True))
        return cls(tokens, digest, sort, first, last)

    @cached_property
    def text(self) -> np.ndarray:
        return self.tokens.text[self.first]

    def covered(self, chosen: np.ndarray) -> np.ndarray:
        """For each token, whether one of the chosen keys stands for it."""
        size = len(self.tokens.text) + 1
        steps = np.bincount(self.first[chosen], minlength=size) - np.bincount(self.last[chosen], minlength=size)
        return np.cumsum(steps)[:-1] > 0

    def passages(self, known: np.ndarray, with_names: bool = True) -> np.ndarray:
        """For each token, whether it lies in a passage that the known keys make up."""
        tokens, is_run = self.tokens, self.sort >= RUN
        found = self.covered(known & (~is_run if with_names else self.sort == WHOLE))
        found |= _runs(tokens, self.covered(known & is_run), with_names)
        return found & ~_phrases(tokens, found) & (tokens.shape != VERBATIM)


def without_passages(texts: Sequence[str], digests: np.ndarray, spared: np.ndarray) -> list[str]:
    """The texts without the passages that `digests` make up, but for the segments in `spared`. Both are sorted."""
    cleaned = list(texts)
    if not len(digests) or (tokens := Tokens.of(texts)) is None:
        return cleaned
    keys = Keys.of(tokens)
    known, open_to_cuts = _among(keys.digest, digests), ~keys.covered(_among(keys.digest, spared))
    found = keys.passages(known) & open_to_cuts
    # Where nothing would be left, what passed for a name was the message.
    if (emptied := np.bincount(tokens.text, ~found * tokens.words)[tokens.text] == 0).any():
        found[emptied] = (keys.passages(known, with_names=False) & open_to_cuts)[emptied]
    starts = firsts(2 * tokens.text + found)
    ends = np.append(starts[1:], len(found)) - 1
    kept: dict[int, list[str]] = {text: [] for text in np.unique(tokens.text[found]).tolist()}
    starts, ends = starts[~found[starts]], ends[~found[starts]]
    for text, start, end in np.c_[tokens.text[starts], tokens.start[starts], tokens.end[ends]].tolist():
        if text in kept:
            kept[text].append(texts[text][start:end])
    for text, pieces in kept.items():
        cleaned[text] = " ".join(pieces)
    return cleaned


def _among(values: np.ndarray, digests: np.ndarray) -> np.ndarray:
    """As `np.isin`, but a table of the low bits rules out most values first."""
    if not len(digests):
        return np.zeros(len(values), bool)
    low = np.uint64(2**18 - 1)
    table = np.zeros(2**18, bool)
    table[digests & low] = True
    found = table[values & low]
    found[found] = digests[np.searchsorted(digests, values[found]) % len(digests)] == values[found]
    return found


def _segment_keys(tokens: Tokens) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    first = firsts(tokens.segment)
    last = np.append(first[1:], len(tokens.segment))
    whole = sequence_digests(tokens.digest, first)

    is_name, shown = _names(tokens)
    named = sequence_digests(np.where(is_name, _NAME, tokens.digest)[shown], firsts(tokens.segment[shown]))
    names = np.add.reduceat(is_name * tokens.words, first)
    has_names = (names > 0) & (names <= 2 * LONGEST_NAME)

    words = np.add.reduceat(tokens.words, first)
    is_value = (words <= LONGEST_VALUE) & ~np.logical_or.reduceat(tokens.shape == LOWER, first)
    return [
        (whole, first, last),
        (named[has_names], first[has_names], last[has_names]),
        (value_keys(tokens, whole)[is_value], first[is_value], last[is_value]),
    ]


def value_keys(tokens: Tokens, whole: np.ndarray) -> np.ndarray:
    """For each segment, its key if it were a name. It depends on the segment before, but for a speaker's label."""
    follows = np.diff(tokens.text[firsts(tokens.segment)], prepend=-1) == 0
    return mix(np.where(tokens.is_label, _LABEL, np.where(follows, np.roll(whole, 1), _EDGE)) + _NAME)


def _names(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Which tokens may be names or numbers, and which remain if each row of those counts as one."""
    is_name = ((tokens.shape == UPPER) & ~tokens.in_title_case) | (tokens.shape == NUMBER)
    is_name[firsts(tokens.segment)] = False
    return is_name, ~(is_name & np.roll(is_name, 1))


def _tails(tokens: Tokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A capitalised word other than "I" and one or two in lower case, at the end of a longer segment."""
    opening = firsts(tokens.segment)
    last = np.append(opening[1:], len(tokens.segment))
    last, opening = last[last - opening > 3], opening[last - opening > 3]
    first = last - 2 - (tokens.shape[last - 2] == LOWER)
    chosen = (tokens.shape[first] == UPPER) & (tokens.shape[last - 1] == LOWER) & (tokens.end - tokens.start > 2)[first]
    first, last = first[chosen], last[chosen]
    return ~sequence_digests(tokens.digest, first, last), first, last


def _shingles(tokens: Tokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    second, words = _windows(tokens.segment, tokens.digest)
    return _digests(words), second - (words[0] != _EDGE), second + 2 + (words[3] != _EDGE)


def _named_shingles(tokens: Tokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Shingles with a name left open between two other words, as in "Posted by … through"."""
    is_name, shown = _names(tokens)
    places = np.append(np.flatnonzero(shown), [len(shown)] * 2)
    second, words = _windows(tokens.segment[shown], np.where(is_name, _NAME, tokens.digest)[shown])
    chosen = ((words[1] == _NAME) | (words[2] == _NAME)) & (words[3] != _NAME)
    second, words = second[chosen], [word[chosen] for word in words]
    opens = words[0] == _EDGE
    first = places[second] - ~opens
    words[0] = np.where(opens, _EDGE, tokens.digest[first])
    last = places[second + 2 + (words[3] != _EDGE)]
    short = last - first <= SHINGLE + LONGEST_NAME + 1
    return _digests(words)[short], first[short], last[short]


def _windows(segment: np.ndarray, digest: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
    """The place of each shingle's second word, and its four words. A segment's two edges each count as a word."""
    within = segment[:-1] == segment[1:]
    second = np.flatnonzero(within)
    before = np.append(_EDGE, np.where(within, digest[:-1], _EDGE))
    after = np.append(np.where(within, digest[1:], _EDGE), _EDGE)
    return second, [before[second], digest[second], digest[second + 1], after[second + 1]]


def _digests(words: list[np.ndarray]) -> np.ndarray:
    return mix(reduce(lambda digest, word: digest * np.uint64(0x100000001B3) + word, words))


def _runs(tokens: Tokens, covered: np.ndarray, with_names: bool) -> np.ndarray:
    """Of the tokens under known shingles, those that make a whole segment but for names, or a long run within one."""
    if not covered.any():
        return covered
    start, words, opens, closes = _stretches(tokens, covered)
    is_known, lengths = covered[start], np.diff(start, append=len(covered))
    known_words = np.bincount(tokens.segment, covered * tokens.words)[tokens.segment[start]]
    in_lower_case = np.logical_or.reduceat(tokens.shape == LOWER, start)
    longest = np.minimum(
        LONGEST_NAME - (in_lower_case & (opens | closes)), known_words / np.where(in_lower_case, 2.5, 1)
    )
    filled = np.repeat(is_known | ((words <= longest * with_names) & (known_words > 0)), lengths)

    start, words, opens, closes = _stretches(tokens, filled)
    shape, length = tokens.shape[start], np.diff(start, append=len(covered))
    begins = np.isin(shape, [UPPER, NUMBER]) & (length > SHORTEST_SENTENCE)
    begins |= (
        (shape != LOWER) & (tokens.shape[start - 1] == LOWER) & ~np.isin(shape, [UPPER, NUMBER])
    )  # Another script.
    sentence = closes & (opens | begins)
    long = words >= np.where(opens | closes, SHORTEST_AT_EDGE, SHORTEST_WITHIN)
    return np.repeat(filled[start] & (sentence | long), length)


def _phrases(tokens: Tokens, found: np.ndarray) -> np.ndarray:
    """The tokens of short finds that are part of a sentence in the midst of a text, where no footer stands."""
    start = firsts(2 * tokens.text + found)
    is_first = np.diff(tokens.text[start], prepend=-1) > 0
    splits = tokens.segment[start] == tokens.segment[start - 1]
    is_inner = ~is_first & ~np.roll(is_first, -1)
    is_phrase = is_inner & (splits | np.roll(splits, -1)) & (np.add.reduceat(tokens.words, start) < SHORTEST_WITHIN)
    return np.repeat(is_phrase, np.diff(start, append=len(found)))


def _stretches(tokens: Tokens, flags: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Of each stretch of equal flags within a segment: its start, its words, and whether it opens and closes it."""
    start = firsts(2 * tokens.segment + flags)
    opens = np.diff(tokens.segment[start], prepend=-1) > 0
    return start, np.add.reduceat(tokens.words, start), opens, np.roll(opens, -1)
