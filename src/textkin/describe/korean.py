"""The nouns of Korean text, which writes particles and endings as part of the word."""

from collections.abc import Collection

import regex

_MARKS_NOUN = regex.compile(r"(\p{Hangul}{2,}?)들?(?:의|를|을|에|에서|에는|에서는|에게|가|이|으로|와|과|입니다)")
"""Particles that follow nouns. Those that also end verbs, such as 는, are no evidence."""
_FOLLOWS_NOUN = regex.compile(r"[의를을에가이으로와과은는도만들입인적하한할합해했되된될됩돼됐부까보처].*|")
_PREDICATE = regex.compile(r".*[있없않았었였했됐겠하되같많좋지기]")


def korean_nouns(words: Collection[str]) -> dict[str, str]:
    """Map each Korean word to the noun that it begins with, or to "" if it has none.

    A noun is whatever these words show before a case particle.
    """
    korean = [word for word in words if "가" <= word[-1] <= "힣"]
    marked = {match[1] for match in map(_MARKS_NOUN.fullmatch, korean) if match}
    bare = set(korean)
    nouns = {noun for noun in marked if noun in bare or not _PREDICATE.fullmatch(noun)}

    def noun_of(word: str) -> str:
        fitting = (end for end in range(len(word), 1, -1) if word[:end] in nouns and _FOLLOWS_NOUN.fullmatch(word, end))
        return word[: next(fitting, 0)]

    return {word: noun_of(word) for word in korean}
