"""The sample of texts whose words are counted, and what each of them stands for."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy.sparse as sp

from textkin.describe.phrases import Phrases, incidence
from textkin.describe.tokens import Role, Tokens
from textkin.text.collection import Texts
from textkin.text.languages import Language, detect_language

TEXTS_A_THEME, CHARACTERS_A_THEME, CHARACTERS_IN_ALL, MOST_CHARACTERS = 500, 20_000, 1_000_000, 8_000_000
SHORTEST_OPENING, LONGEST_OPENING = 700, 20_000
FEWEST_TEXTS, FEWEST_TEXTS_A_WORD, FEWEST_TEXTS_A_PROPER_NAME = 3, 4, 8
"""In how many different texts a name's phrase must be, and each of its words."""
STOCK_ROWS, STOCK_WORDS = 10, 3
LANGUAGE_SHARE = 0.004
"""A rarer language is taken for the detector's mistake."""


@dataclass(frozen=True)
class Sample:
    """Each array has an entry for each sampled text."""

    places: np.ndarray
    """Among the distinct texts."""
    weights: np.ndarray
    """How many of the user's rows it stands for."""
    sources: np.ndarray
    """As how many different texts it counts."""
    languages: np.ndarray
    main_language: str
    phrases: Phrases

    @classmethod
    def of(cls, texts: Texts, groups: Sequence[np.ndarray], excluded: Collection[str]) -> Self:
        """Read the openings of the first texts of each group, within a fixed amount of reading."""
        budget = max(CHARACTERS_IN_ALL // len(groups), min(CHARACTERS_A_THEME, MOST_CHARACTERS // len(groups)))
        main = _main_language(texts.languages)
        spoken = {main} | {
            one.code for one in texts.languages if one.share >= LANGUAGE_SHARE and one.rows >= FEWEST_TEXTS
        }
        openings: list[str] = []
        places, weights, languages = [], [], []
        for rows in groups:
            length = int(np.clip(budget // max(1, len(rows)), SHORTEST_OPENING, LONGEST_OPENING))
            repeated = most_repeated(texts, rows)
            rest = rows[~np.isin(rows, repeated)]
            sizes = [min(length, len(texts.distinct[row])) for row in rest[:TEXTS_A_THEME].tolist()]
            some = rest[: np.searchsorted(np.cumsum(sizes), budget) + 1][:TEXTS_A_THEME]
            scale = texts.copies[rest].sum() / max(1, texts.copies[some].sum())
            places += [*repeated, *some.tolist()]
            weights += [*texts.copies[repeated], *scale * texts.copies[some]]
            own = [texts.distinct[place][:length] for place in places[len(openings) :]]
            openings += own
            languages += _languages(own, spoken, main) if len(spoken) > 1 else [main] * len(own)
        sources = np.array([STOCK_ROWS if _is_stock(texts, place) else 1 for place in places], int)
        phrases = Phrases.of(Tokens.of(openings, languages, excluded), sources > 1)
        return cls(np.array(places, int), np.array(weights), sources, np.array(languages, str), main, phrases)

    @cached_property
    def stems_in_texts(self) -> sp.csr_array:
        """A matrix of texts by stems, with 1 where the text has a form of the stem."""
        tokens = self.phrases.tokens
        stems = tokens.stems[tokens.sequence]
        return incidence(tokens.owners[stems > 0], stems[stems > 0], (len(self.places), tokens.stems.max() + 1))

    @cached_property
    def wordiness(self) -> float:
        """From 0 for texts of a sentence to 1 for articles, which have many words beside their subject."""
        stems = self.stems_in_texts.nnz / max(1, len(self.places))
        return float(np.clip(np.log(max(1, stems) / 10) / np.log(5), 0, 1))

    @cached_property
    def shareable(self) -> np.ndarray:
        """Mark the phrases that may go into a name. Names are saved in the model, which people share."""
        phrases, tokens, stems = self.phrases, self.phrases.tokens, self.stems_in_texts.tocsc()
        fewest = np.where(tokens.proper, FEWEST_TEXTS_A_PROPER_NAME, FEWEST_TEXTS_A_WORD)
        common = ((self.sources @ stems)[tokens.stems] >= fewest) | (tokens.roles != Role.CONTENT)
        sources, common = self.sources @ phrases.in_texts, common[phrases.words].all(axis=1)
        # "reset my password" and "password resets" count for "password reset".
        short = common & (sources == FEWEST_TEXTS - 1) & (phrases.lengths <= 3)
        short &= np.count_nonzero(phrases.stems, axis=1) == 2
        one, other = np.sort(phrases.stems[short], axis=1)[:, -2:].T
        sources[short] = self.sources @ (stems[:, one] * stems[:, other])
        return common & ((sources >= FEWEST_TEXTS) | (phrases.lengths == 1))


def most_repeated(texts: Texts, rows: np.ndarray) -> list[int]:
    """Find those of a theme's texts whose copies are a tenth of its rows or more, commonest first."""
    copies = texts.copies[rows]
    many = rows[copies >= max(5, copies.sum() / 10)]
    return many[np.argsort(-texts.copies[many], kind="stable")].tolist()


def _is_stock(texts: Texts, place: int) -> bool:
    """Whether a text comes from many sources, and is not one person's text in many copies.

    It is a template that many rows fill differently, or a much-repeated short answer that is not a person's name.
    """
    if texts.copies[place] < STOCK_ROWS:
        return False
    words = texts.distinct[place].split(maxsplit=STOCK_WORDS)
    short = len(words) <= STOCK_WORDS and sum(map(len, words)) <= 30 and not any(map(str.istitle, words[1:]))
    return short or (texts.variants is not None and texts.variants[place] >= STOCK_ROWS)


def _main_language(found: Sequence[Language]) -> str:
    """Take the commonest language, or English if it comes close."""
    close = [language.code for language in found if language.share >= 0.7 * found[0].share]
    return "en" if "en" in close or not close else close[0]


def _languages(texts: list[str], spoken: set[str], main: str) -> list[str]:
    """Detect the language of each text of a group. An unclear text takes that of most others."""
    codes = [code if code in spoken else None for code in map(detect_language, texts)]
    usual = next((code for code, n in Counter(codes).most_common(2) if code and 4 * n >= len(codes)), main)
    return [code or usual for code in codes]
