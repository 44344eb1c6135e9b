"""Short, distinct names for clusters."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice

from textkin.describe.keywords import Term

TERMS, LONGEST = 3, 40
PHRASE_SHARE, WEAKEST = 0.5, 0.2
_LETTER = re.compile(r"\w")


def without_repeats(terms: Iterable[Term]) -> Iterator[Term]:
    """Drop each term that has a word, or a form of a word, of an earlier one."""
    kept: list[Term] = []
    for term in terms:
        if not any(_alike(a, b) for other in kept for a in other.words for b in term.words):
            kept.append(term)
            yield term


def naming_terms(terms: list[Term]) -> Iterator[Term]:
    """The best terms first, with a phrase in the place of a word that mostly occurs in it."""

    def fullest(term: Term) -> Term:
        phrases = (other for other in terms if len(other.words) > 1 and set(term.words) <= set(other.words))
        return next((phrase for phrase in phrases if phrase.texts >= PHRASE_SHARE * term.texts), term)

    return without_repeats(map(fullest, terms))


class Spelling:
    """How some texts write their terms."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = f" {' | '.join(texts)} "
        # Only İ grows in lower case, and positions must agree.
        self.plain = self.texts.replace("İ", "I").lower().replace("-", " ")

    def __call__(self, term: Term) -> str:
        """In its commonest form, with capitals only if it nearly always has them."""
        forms = Counter(islice(self._forms(str(term)), 30))
        form = max(forms, key=forms.__getitem__, default=str(term))
        return form if forms[form.lower()] < 0.2 * forms.total() else form.lower()

    def _forms(self, term: str) -> Iterator[str]:
        start = 0
        while (start := self.plain.find(term, start + 1)) > 0:
            end = start + len(term)
            if not _LETTER.search(self.plain[start - 1] + self.plain[end]):
                yield self.texts[start:end]


def distinct_names(options: Sequence[Sequence[tuple[str, float]]], typical: Sequence[str]) -> list[str]:
    """From each cluster's terms and their scores. Without any, a cluster is named after its typical text."""
    names: dict[str, str] = {}
    for number, (terms, text) in enumerate(zip(options, typical, strict=True)):
        words = [word for word, _ in terms]
        strong = sum(score >= WEAKEST * terms[0][1] for _, score in terms[:TERMS])
        length = max((n for n in range(1, max(2, strong) + 1) if len(", ".join(words[:n])) <= LONGEST), default=1)
        fallback = shortened(text, LONGEST) or f"Cluster {number}"
        tried = [shortened(", ".join(words[:n]), 2 * LONGEST) or fallback for n in (length, length + 1)]
        numbered = (f"{tried[0]} ({n})" for n in count(2))
        name = next(name for group in (tried, numbered) for name in group if name.casefold() not in names)
        names[name.casefold()] = name
    return list(names.values())


def shortened(text: str, most: int) -> str:
    line = " ".join(text[: 2 * most].split())
    return line if len(line) <= most and len(text) <= 2 * most else line[: most - 1].rstrip() + "…"


def _alike(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    stem = short[: max(4, len(short) - 1)]
    return long in (short, f"{short}s", f"{short}'s") or (
        len(short) > 3 and long.startswith(stem) and len(long) - len(stem) <= 4
    )
