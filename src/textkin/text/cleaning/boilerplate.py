"""Learning a file's boilerplate: passages that recur, around a message, in texts that are otherwise unrelated.

Recurring is not enough, for a theme recurs too. So a passage stays if it is often all that a text says, as a repeated
question, a log template or a form letter is, or if the texts that hold it resemble each other in their other words.
"""

from collections.abc import Sequence

import numpy as np

from textkin.text.cleaning.passages import RUN, VALUE, WHOLE
from textkin.text.cleaning.relatedness import relatedness
from textkin.text.cleaning.survey import FEWEST_TEXTS, SHORT_WORDS, Survey
from textkin.text.cleaning.tokens import LOWER, UPPER, Tokens

MESSAGE_WORDS = 2
"""A passage wraps a text that has this many words of its own."""
PHRASE_WORDS, PHRASE_SHARE = 12, 0.05
"""A passage with fewer words, in a smaller share of the texts, may be a mere turn of phrase."""
BANNER_WORDS = 25
"""Longer passages are judged like footers, wherever they stand."""
MESSAGE_SHARES = 0.1, 0.6
"""A passage stays if it is the message of this share of its rows: from a file of free texts to one of stock ones."""
MESSAGE_SHARE_OF_FOOTER = 0.35
"""At least, for one that otherwise stands where footers do: mails with no text hold only their footer."""
SLOT_WORDS = 5
"""An opening that is followed by fewer words, on average, is a template's."""
THEME_SHARE = 0.4
"""Among stock sentences, an opening in a larger share of the rows is taken for a banner."""
RELATED, RELATED_FOOTER, SIGNIFICANT = 0.1, 0.4, 4.0
"""The relatedness that keeps a passage, and its z-score."""
SCRAP_SHARE = 0.03
"""A few words in this share of the texts tell nothing about relatedness."""


def learn_boilerplate(texts: Sequence[str], copies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the digests that make up the boilerplate of distinct texts, and those of segments to spare all the same."""
    tokens = Tokens.of(texts) if len(texts) >= FEWEST_TEXTS else None
    if tokens is None or not (survey := Survey(tokens, copies)).found.any():
        return np.empty(0, np.uint64), np.empty(0, np.uint64)
    is_boilerplate, has_meaning = _verdicts(survey, texts)
    would_go = survey.sum_over(~survey.keys.passages(is_boilerplate[survey.key])) == 0
    is_spared = has_meaning & (survey.mean_by_key(would_go & (survey.keys.sort == WHOLE)) > 0)
    return survey.digests[is_boilerplate], survey.digests[is_spared]


def _verdicts(survey: Survey, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """For each key, whether it is boilerplate, and whether it is known to carry meaning."""
    is_bare = survey.words_by_text(~survey.found) < 1
    message = _stock_messages(survey, is_bare)
    own = ~survey.found | message
    before, after = survey.words_around(own)
    wrapping = (before + after > 0) & ~own[survey.keys.first]
    is_footer = survey.mean_by_key((before > after) | (survey.extents(~own)[0] > BANNER_WORDS), wrapping) > 0.7

    rows_as_message = survey.texts_by_key(survey.used & (survey.sum_over(message) > 0)) @ survey.copies
    enough = np.interp(is_bare.mean(), [0, 1], MESSAGE_SHARES).clip(MESSAGE_SHARE_OF_FOOTER * is_footer)
    has_meaning = rows_as_message >= enough * survey.rows.clip(1)

    has_message = survey.words_by_text(own) >= MESSAGE_WORDS
    wraps = survey.holders @ has_message >= _texts_needed(survey, before, after)
    wraps &= ~has_meaning & ~_is_vocabulary(survey, own)
    wraps &= ~_opens_a_template(survey, wraps & ~is_footer, own, is_bare)
    if wraps.any():
        telling = (message | _free_words(survey)) & has_message[survey.tokens.text]
        effect, z = relatedness(survey.tokens, telling, survey.holders[wraps], texts)
        has_meaning[wraps] = (effect >= np.where(is_footer, RELATED_FOOTER, RELATED)[wraps]) & (z >= SIGNIFICANT)
    return wraps & ~has_meaning, has_meaning


def _stock_messages(survey: Survey, is_bare: np.ndarray) -> np.ndarray:
    """For each token, whether it is in the sentence that serves as the message of a text with no words of its own.

    That is the sentence which is most often found in such texts and, among equals, the rarest.
    """
    tokens, used = survey.tokens, survey.used & (survey.keys.sort != VALUE)
    is_name = (tokens.shape == UPPER) & (np.bincount(tokens.segment, tokens.shape == LOWER) > 0)[tokens.segment]
    is_literal = survey.keys.covered(used & np.isin(survey.keys.sort, [WHOLE, RUN]))
    standing = is_bare[tokens.text] & is_literal & ~is_name & (tokens.words > 0) & ~tokens.is_label[tokens.segment]
    share = survey.token_maximum((survey.holders @ is_bare / survey.counts.clip(1))[survey.key], used)
    rows = survey.token_maximum(survey.rows[survey.key], used)
    for merit in share, 1 / rows.clip(1):
        standing &= merit >= 0.7 * survey.text_maximum(merit * standing)

    # A sentence also begins where a much commoner passage follows with a capital.
    begins = (rows > 3 * np.roll(rows, 1)) & (tokens.shape != LOWER) | (np.diff(tokens.segment, prepend=-1) > 0)
    sentence = np.cumsum(begins)
    return (np.bincount(sentence, standing) > 0)[sentence]


def _texts_needed(survey: Survey, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """For each key, how many texts it must wrap. A few words that the message goes on after need many."""
    words, runs_on = survey.extent
    is_phrase = (words < PHRASE_WORDS) & (after >= MESSAGE_WORDS) & ((before >= MESSAGE_WORDS) | runs_on)
    many = max(2 * FEWEST_TEXTS, PHRASE_SHARE * survey.n_texts)
    return np.where(survey.mean_by_key(is_phrase) > 0.6, many, survey.fewest).clip(survey.counts / 3)


def _is_vocabulary(survey: Survey, own: np.ndarray) -> np.ndarray:
    """For each key, whether it stands for words that the messages use, as "Visual Studio:" does.

    This protects subjects that pass for names, and short passages too rare for their relatedness to show.
    """
    word, is_word = np.unique(survey.tokens.digest, return_inverse=True)[1], survey.tokens.words > 0
    familiar = survey.sum_over(is_word & (np.bincount(word, own)[word] >= 2)) / survey.sum_over(is_word).clip(1)
    is_rare = (survey.counts < PHRASE_SHARE * survey.n_texts)[survey.key] & (survey.extent[0] < PHRASE_WORDS)
    return survey.mean_by_key(np.where(survey.keys.sort == VALUE, familiar, is_rare & (familiar == 1))) > 0.5


def _opens_a_template(survey: Survey, openings: np.ndarray, own: np.ndarray, is_bare: np.ndarray) -> np.ndarray:
    """For each of the keys that are `openings`, whether too little follows it to tell a banner from a theme.

    It may be a sentence that a few words complete, or one of several that between them open the texts of stock phrases.
    """
    tokens, own_words = survey.tokens, survey.words_by_text(own)
    little_follows = survey.holders @ own_words < SLOT_WORDS * survey.counts
    is_unfinished = little_follows & (survey.mean_by_key(survey.extent[1]) > 0.5)

    is_sentence = (np.bincount(tokens.segment, tokens.words) >= SHORT_WORDS) & ~tokens.is_label
    may_be_theme = openings & (survey.mean_by_key(is_sentence[tokens.segment[survey.keys.first]]) > 0.5)
    may_be_theme &= survey.rows < THEME_SHARE * survey.copies.sum()
    may_be_theme &= little_follows | (survey.holders @ is_bare > survey.counts / 2)
    is_stock = is_bare | (own_words < SLOT_WORDS)
    open_nearly_all = (is_stock & (may_be_theme @ survey.holders > 0)).sum() > 0.8 * is_stock.sum()
    return (openings & is_unfinished) | (may_be_theme & open_nearly_all)


def _free_words(survey: Survey) -> np.ndarray:
    """The tokens outside passages, less names and scraps of boilerplate, which would relate a channel's texts."""
    tokens, keys = survey.tokens, survey.keys
    is_common = np.bincount(survey.key)[survey.key] >= SCRAP_SHARE * survey.n_texts
    in_prose = (np.bincount(tokens.segment, tokens.words * (tokens.shape != UPPER)) > 0)[tokens.segment]
    has_prose = (np.bincount(tokens.text, in_prose & ~survey.found) > 0)[tokens.text]
    return ~survey.found & ~keys.covered(is_common & (keys.sort != VALUE)) & (in_prose | ~has_prose)
