"""Which languages a collection is written in."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import pycld2
import regex

SAMPLE, CHARACTERS = 1000, 400
FOREIGN_SHARE = 0.04
"""The detector takes up to 1.5% of short English texts for another language."""
_UNPRINTABLE = regex.compile(r"\p{C}+")
"""The detector refuses these."""


class Language(NamedTuple):
    code: str
    name: str
    texts: int
    share: float


def languages(texts: Sequence[str]) -> list[Language]:
    """Those of an even sample, commonest first. Texts too short to tell are judged together."""
    found: Counter[tuple[str, str]] = Counter()
    unclear: list[str] = []
    for text in texts[:: len(texts) // SAMPLE + 1]:
        text = _UNPRINTABLE.sub(" ", text[:CHARACTERS])
        if language := _detect(text):
            found[language] += 1
        else:
            unclear.append(text)
    if len(unclear) > found.total() and (language := _detect(". ".join(unclear))):
        found[language] += len(unclear)
    return [Language(*language, count, count / found.total()) for language, count in found.most_common()]


def is_english(found: Sequence[Language]) -> bool:
    """Whether an English encoder will do. One stray text among ten or more does not count."""
    foreign = [language for language in found if language.code != "en"]
    share, texts = sum(language.share for language in foreign), sum(language.texts for language in foreign)
    return share < FOREIGN_SHARE or (texts == 1 and share <= 0.1)


def listing(found: Sequence[Language]) -> str:
    names = [language.name for language in found if language.share >= FOREIGN_SHARE / 2][:4]
    if names in ([], ["English"]):
        return "several languages"
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _detect(text: str) -> tuple[str, str] | None:
    reliable, _, ((name, code, *_), *_) = pycld2.detect(text, isPlainText=True)
    if not reliable or code == "un":
        return None
    return code.partition("-")[0].replace("iw", "he"), name.title().replace("Chineset", "Chinese")
