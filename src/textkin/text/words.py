"""Splitting text into words, in any script."""

import re
import unicodedata

import regex
from icu4py.breakers import WordBreaker

MAX_CHARACTERS = 100_000
"""Words are read from this much of a text."""
_ASCII_WORD = re.compile(r"[a-z0-9_]+(?:'[a-z]+|[+#]+(?![a-z0-9]))?")
_WORD = regex.compile(r"\w+(?:'\p{L}+|[+#]+(?!\w))?|\p{Emoji_Presentation}")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")


def split_words(text: str) -> list[str]:
    """Lower-cased words and emoji. Runs of a script without spaces are cut by ICU's dictionaries."""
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
