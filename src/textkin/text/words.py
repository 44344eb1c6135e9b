"""Splitting text into words, in any script."""

import re
import unicodedata

import regex
from icu4py.breakers import WordBreaker

MAX_CHARACTERS = 100_000
"""Words are read from this much of a text."""
PAPERS_WORD, PAPERS_TERM = re.compile(r"\w+"), re.compile(r"\w\w+")
"""What the papers' methods take for a word when they learn word vectors, and when they count terms."""
_ASCII_WORD = re.compile(r"[a-z0-9_]+(?:'[a-z]+|[+#]+(?![a-z0-9]))?")
_WORD = regex.compile(r"\w+(?:'\p{L}+|[+#]+(?!\w))?|\p{Emoji_Presentation}")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")


def split_words(text: str, pattern: re.Pattern[str] | None = None) -> list[str]:
    """Split a text into lower-cased words and emoji. Scripts without spaces are cut by ICU's dictionaries.

    With a `pattern`, the words are simply its matches in the whole text.
    """
    if pattern:
        return pattern.findall(text.lower())
    text = text[:MAX_CHARACTERS]
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    runs = _WORD.findall(text)
    if not _UNSPACED.search(text):
        return runs
    return [word for run in runs for word in (WordBreaker(run, "und") if is_unspaced(run) else [run])]


def is_unspaced(word: str) -> bool:
    return bool(_UNSPACED.search(word))
