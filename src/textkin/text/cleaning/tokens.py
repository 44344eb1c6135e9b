"""Many texts as flat arrays of words and segments, so that boilerplate is found without a loop over words.

A segment is a line, a sentence, a label before a colon, or a field between bars, brackets or dashes.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Self

import numpy as np

from textkin.text.cleaning.verbatim import FIRST_MARK, LAST_MARK
from textkin.text.words import is_unspaced

# Classes of characters. Those from LOWER on make words, and those from IDEOGRAPH on are each a word alone.
OTHER, SPACE, BREAK, STOP, DASH, COMMA, LOWER, UPPER, CASELESS, NUMBER, IDEOGRAPH, UNSPACED, VERBATIM = range(13)
_PUNCTUATION = (
    dict.fromkeys("\n\t|[]【】•·。！？：；｜।؟۔", BREAK)
    | dict.fromkeys(".!?:;…", STOP)
    | dict.fromkeys("-–—/*=_~>", DASH)
    | dict.fromkeys(',"”', COMMA)
)
_CLOSING = [ord(character) for character in "\"'”’»)"]
_WORDS_PER_TOKEN = np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0.5, 0.25, 1])
_BASE = 0x9E3779B97F4A7C15


def mix(values: np.ndarray) -> np.ndarray:
    """Scrambles 64-bit numbers with SplitMix64's finaliser. Saved models depend on it."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def sequence_digests(values: np.ndarray, starts: np.ndarray, ends: np.ndarray | None = None) -> np.ndarray:
    """The polynomial hash of each stretch of `values`, scrambled. Without `ends`, each runs up to the next."""
    powers, inverses = _powers(len(values).bit_length())
    sums = np.zeros(len(values) + 1, np.uint64)
    np.cumsum(values * powers[: len(values)], out=sums[1:])
    ends = np.append(starts[1:], len(values)) if ends is None else ends
    return mix((sums[ends] - sums[starts]) * inverses[starts])


@lru_cache(4)
def _powers(bits: int) -> tuple[np.ndarray, np.ndarray]:
    """Those of the base and of its inverse, modulo 2⁶⁴."""
    return np.cumprod(np.full(2**bits, _BASE, np.uint64)), np.cumprod(
        np.full(2**bits, pow(_BASE, -1, 2**64), np.uint64)
    )


def firsts(groups: np.ndarray) -> np.ndarray:
    """Where each stretch of equal values begins."""
    return np.flatnonzero(np.append(True, groups[1:] != groups[:-1]))


@dataclass(frozen=True)
class Tokens:
    """One entry for each word, in reading order. Numbers next to each other are one word, and all numbers are alike."""

    text: np.ndarray
    segment: np.ndarray
    digest: np.ndarray
    shape: np.ndarray
    """The class of the word's first character, or NUMBER if it holds a digit."""
    start: np.ndarray
    end: np.ndarray
    """Within the word's text. They take in the punctuation and space around it, so that words tile the text."""
    is_label: np.ndarray
    """For each segment, whether it ends in a colon."""

    @cached_property
    def words(self) -> np.ndarray:
        """How much of a word each is: numbers are none, and scripts without spaces take several characters."""
        return _WORDS_PER_TOKEN[self.shape]

    @cached_property
    def in_title_case(self) -> np.ndarray:
        """Whether a word's whole text has capitals on all but short words, so that a capital marks no name."""
        is_lower, is_upper = self.shape == LOWER, self.shape == UPPER
        has_prose = np.bincount(self.text, is_lower & (self.end - self.start > 6)) > 0
        return (~has_prose & (np.bincount(self.text, is_upper) > np.bincount(self.text, is_lower)))[self.text]

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self | None:
        """None if the texts hold no word."""
        points = np.frombuffer(("\n" + "\n".join(texts) + "\n\n").encode("utf-32-le", "surrogatepass"), np.uint32)
        classes, folded = _classify(points)
        inside, alone = classes >= LOWER, classes >= IDEOGRAPH
        joined = inside[1:] & inside[:-1] & ~alone[1:] & ~alone[:-1]
        start, end = np.flatnonzero(inside[1:] & ~joined) + 1, np.flatnonzero(inside[:-1] & ~joined) + 1
        if not len(start):
            return None
        digest, shape = sequence_digests(folded, start, end), classes[start]
        shape[np.searchsorted(start, np.flatnonzero(classes == NUMBER), side="right") - 1] = NUMBER
        digest[shape == NUMBER], digest[shape == VERBATIM] = NUMBER, VERBATIM

        breaks = _breaks(points, classes)
        following = np.searchsorted(start, breaks, side="right")
        is_last = np.diff(following, append=len(start)) > 0
        opens = np.zeros(len(start), bool)
        opens[following[is_last]] = True
        kept = opens | (shape != NUMBER) | (np.roll(shape, 1) != NUMBER)
        colon = np.isin(points[breaks[np.searchsorted(breaks, start[opens])]], [ord(":"), ord("：")])
        start[opens] = breaks[is_last] + ~np.isin(points[breaks[is_last]], [ord("["), ord("【")])
        start = start[kept]

        text_starts = np.cumsum([1] + [len(text) + 1 for text in texts])
        text = np.repeat(np.arange(len(texts)), np.diff(np.searchsorted(start, text_starts)))
        end = np.minimum(np.append(start[1:], len(points)), text_starts[text + 1] - 1)
        start[firsts(text)] = text_starts[text[firsts(text)]]
        segment = np.cumsum(opens[kept]) - 1
        return cls(text, segment, digest[kept], shape[kept], start - text_starts[text], end - text_starts[text], colon)


def _breaks(points: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Where segments end. A stop must be followed by space and not end an abbreviation; a dash must stand free.

    A comma or quotation mark before a capital counts too: it is often all that is left of a line break.
    """
    marks = np.flatnonzero((classes == STOP) | (classes == DASH))
    before, earlier = classes[marks - 1], classes[marks - 2]
    is_initial, is_title = (before == UPPER) & (earlier < LOWER), (earlier == UPPER) & (before == LOWER)
    abbreviation = (points[marks] == ord(".")) & (is_initial | is_title)
    marks = marks[np.where(classes[marks] == STOP, ~abbreviation, np.isin(before, [SPACE, DASH, BREAK]))]
    marks += np.isin(points[marks + 1], _CLOSING)
    ends = classes == BREAK
    ends[marks[np.isin(classes[marks + 1], [SPACE, BREAK, IDEOGRAPH])]] = True
    ends[:-2] |= (classes[:-2] == COMMA) & (classes[1:-1] == SPACE) & (classes[2:] == UPPER)
    ends[1:] |= (points[:-1] == ord('"')) & (points[1:] == ord(","))
    return np.flatnonzero(ends)


def _classify(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each character's class, and its lower case."""
    points = points.astype(np.intp)
    present = np.zeros(int(points.max()) + 1, bool)
    present[points] = True
    classes, folded = np.zeros(len(present), np.uint8), np.zeros(len(present), np.uint32)
    classes[present], folded[present] = zip(*map(_character, np.flatnonzero(present).tolist()), strict=True)
    return classes.take(points), folded.take(points)


@cache
def _character(point: int) -> tuple[int, int]:
    character = chr(point)
    category = unicodedata.category(character)
    if character in _PUNCTUATION:
        kind = _PUNCTUATION[character]
    elif FIRST_MARK <= point <= LAST_MARK:
        kind = VERBATIM
    elif category == "Nd":
        kind = NUMBER
    elif category == "So" and point > 0x2600:
        kind = IDEOGRAPH
    elif category[0] not in "LM":
        kind = SPACE if character.isspace() else OTHER
    elif is_unspaced(character) or character == "ー":
        kind = IDEOGRAPH if point > 0x2E7F else UNSPACED
    else:
        kind = {"Lu": UPPER, "Ll": LOWER}.get(category, CASELESS)
    return kind, ord(character.lower()[0])
