"""Texts as one sequence of words, with each word's language, role, stem and usual spelling."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from itertools import count
from typing import Self

import numpy as np
import regex
import Stemmer

from textkin.describe.korean import korean_nouns
from textkin.text.stop_words import stop_words_of
from textkin.text.words import is_unspaced, split_words
from textkin.vectors import distinct

_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|(?<!\S)[^\s@]{0,64}@\S+|</?[a-z][^<>]{0,100}>|&[a-z]{2,6};")
_TOKEN = r"(?:(?<=\w)-)?\w+(?:'[^\W\d]+|[+#]+(?!\w))?|[^\w\s]|\n\n"
_ASCII_TOKEN, _ANY_TOKEN = re.compile(_TOKEN), regex.compile(_TOKEN)
_WORD = regex.compile(
    r"(?=.*\p{L})(?:\D{1,30}|\D{0,2}\d{1,2}\D{0,2}(?<!\d(?:st|nd|rd|th|am|pm)))|\p{Emoji_Presentation}"
)
"""Digits make an id of anything longer than "mp3" or "2fa"."""
_PLACEHOLDER = re.compile(r"x{2,}|_.*|redacted|.*(.)\1{3}.*")
_ELISION = re.compile(r"(?i)^(?:[cdjlmnst]|qu|dell|all|un)'(?=\w\w)")
_ACRONYMS = frozenset(
    ["ai", "api", "atm", "cpu", "css", "dvd", "gps", "hd", "html", "i", "pdf", "sql", "tv", "uk", "usb"]
)
_KANA = regex.compile(r"\p{Hiragana}+")


class Role(IntEnum):
    BREAK = 0
    """No phrase runs across it: punctuation, an id, a placeholder, or a word that the user has excluded."""
    FUNCTION = 1
    CONTENT = 2


@dataclass(frozen=True)
class Tokens:
    """The same letters in two languages are two words. Word 0 and stem 0 stand for none."""

    sequence: np.ndarray
    """The words of all texts, with a break before and after each text."""
    owners: np.ndarray
    """The text of each entry of `sequence`."""
    hyphened: np.ndarray
    """Whether a hyphen joins each entry to the one before."""
    words: list[str]
    """In lower case."""
    spellings: list[str]
    """With capitals only if the word nearly always has them inside a sentence."""
    languages: np.ndarray
    roles: np.ndarray
    stems: np.ndarray
    """A number that the forms of a content word share."""

    @classmethod
    def of(cls, texts: Sequence[str], languages: Sequence[str], excluded: Collection[str]) -> Self:
        """Read texts, each in its language. The words in `excluded` become breaks."""
        written: dict[str, dict[str, int]] = {}
        numbers, sequence, lengths = count(1), [0], []
        for text, language in zip(texts, languages, strict=True):
            known = written.setdefault(language, defaultdict(numbers.__next__))
            lengths.append(len(own := [*map(known.__getitem__, _split(text)), 0]))
            sequence += own
        forms = [("", "")] * next(numbers)
        for language, known in written.items():
            nouns = korean_nouns(known)
            for form, number in known.items():
                bare = _ELISION.sub("", form) if "'" in form else nouns.get(form, form)
                forms[number] = language, bare.lstrip("-")
        keys, word_of = distinct((language, form.lower()) for language, form in forms)
        roles = np.array([_role(word, language, excluded) for language, word in keys])
        hyphens = [number for known in written.values() for form, number in known.items() if form[0] == "-"]
        as_written = np.array(sequence)
        inside = as_written[1:][roles[word_of[as_written[:-1]]] != Role.BREAK]
        words = [word for _, word in keys]
        return cls(
            word_of[as_written],
            np.append(0, np.repeat(np.arange(len(texts)), lengths)),
            np.isin(as_written, hyphens),
            words,
            _spellings(words, [form for _, form in forms], word_of, np.bincount(inside, minlength=len(forms))),
            np.array([language for language, _ in keys]),
            roles,
            _stems(keys, roles),
        )

    @cached_property
    def proper(self) -> np.ndarray:
        """Mark the words that are proper names. Capitals tell nothing in German, or where most words have them."""
        content = self.roles == Role.CONTENT
        capitals = content & np.fromiter(map(str.__ne__, self.words, self.spellings), bool) & (self.languages != "de")
        capitals &= ~self.among(_ACRONYMS)
        return capitals & (capitals[self.sequence].sum() < 0.5 * content[self.sequence].sum())

    def among(self, words: Collection[str]) -> np.ndarray:
        """Mark the words of the vocabulary that are among these English ones."""
        return np.fromiter(map(words.__contains__, self.words), bool) & (self.languages == "en")


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """Find Snowball's stemmer for a language. Without one, a word is its own stem."""
    try:
        return Stemmer.Stemmer(language, 0).stemWord
    except KeyError:
        return str


def is_word(word: str) -> bool:
    """Whether a lower-cased token is a word, and not punctuation, a number, an id or a placeholder."""
    return bool(_WORD.fullmatch(word)) and not _PLACEHOLDER.fullmatch(word)


def _split(text: str) -> list[str]:
    if "@" in text or "/" in text or "www." in text or "&" in text or "<" in text:
        text = _ADDRESS.sub(".", text)
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    tokens = _ANY_TOKEN.findall(unicodedata.normalize("NFKC", text).replace("’", "'"))
    if not is_unspaced(text):
        return tokens
    return [word for token in tokens for word in (split_words(token) if is_unspaced(token) else [token])]


def _role(word: str, language: str, excluded: Collection[str]) -> Role:
    if word in excluded or not is_word(word):
        return Role.BREAK
    lone = len(word) == 1 and word.isalpha()
    return Role.FUNCTION if lone or word in stop_words_of(language) or _KANA.fullmatch(word) else Role.CONTENT


def _stems(keys: list[tuple[str, str]], roles: np.ndarray) -> np.ndarray:
    stemmers = {language: stemmer(language) for language in {language for language, _ in keys}}
    return distinct(
        (language, stemmers[language](word)) if role == Role.CONTENT else None
        for (language, word), role in zip(keys, roles.tolist(), strict=True)
    )[1]


def _spellings(words: list[str], forms: list[str], word_of: np.ndarray, counts: np.ndarray) -> list[str]:
    seen: dict[int, Counter[str]] = defaultdict(Counter)
    totals = np.bincount(word_of, counts)
    for form, word, times in zip(forms, word_of.tolist(), counts.tolist(), strict=True):
        if form != words[word] and (times or form[1:] != words[word][1:]):
            seen[word][form] += times
    spellings = [word.upper() if word in _ACRONYMS else word for word in words]
    in_titles = sum(own.total() for own in seen.values()) > 0.75 * totals[[len(word) > 3 for word in words]].sum()
    for word, capitalised in seen.items():
        usual = max(capitalised, key=capitalised.__getitem__)
        enough = 0.35 if usual.isupper() and len(usual) == 3 and capitalised[usual] > 4 else 0.65
        if capitalised.total() >= (1 if in_titles and usual[1:].islower() else enough) * totals[word]:
            spellings[word] = usual
    return spellings
