"""How well a run of words reads as a name, judged by the company that its words keep in the texts.

It takes the place of a part-of-speech tagger. Only English has cues; in other languages all words count as nouns.
"""

import re

import numpy as np

from textkin.describe.tokens import Role, Tokens

NEGATION_REACH = 5
_MEASURE = re.compile(r"\d+(?:[kmg]?[bglmw]|cm|hrs?|h|x)")


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


NEGATIONS = _words(
    "not no never nothing none cannot without can't cant don't dont doesn't doesnt didn't didnt won't wont isn't isnt "
    "wasn't aren't weren't haven't hasn't couldn't wouldn't"
)
OPENERS = _words("how what why where when who which no not cannot can't nothing everything get getting")
"""Function words that may begin a name."""
PARTICLES = _words("up out off down after")
"""Function words that may end one."""
QUESTIONS = _words("how what why where when who which")
NUMBERS = _words("two three four five six seven eight nine ten twenty thirty hundred thousand")
DURATIONS = _words("minute minutes hour hours day days week weeks month months year years")
PERSONS = _words("i me you we us he she they them it this that i'm i've it's there please any some your our")
EMPTY = _words(
    "make makes made give gives gave given take takes took taken need needs want wants like use uses go goes went gone "
    "come comes came try tried trying know think see seen look tell told ask asked put keep keeps find found seems "
    "better best good great new old back well right long last next first lot bit way thing things people peoples "
    "ago today called using tomorrow tonight yesterday hey"
)
"""Content words that name nothing by themselves."""
ARTICLES = _words("a an the")
ASKING = _words("need needs want wants know tell like try trying use")
"""Words that open a request, and add nothing to it."""
VERBS = _words(
    "accept add allow appear apply arrive become begin believe born bring build buy cancel choose confirm connect "
    "consider continue create delete die eat explain fail feel felt follow forget forgot happen hear help improve "
    "include install kill learn leave listen live lose lost meet met open paid play prevent provide read receive "
    "reduce remember remind remove repeat run seem sell send sent serve set sit sold speak spend stop suggest talk "
    "turn understand verify wait wake win won write wrote"
)
_ADJECTIVES = _words(
    "able amazing available bad big brilliant busy clean clear different difficult early easy efficient excellent "
    "expensive extra fantastic fast fine free full happy hard high important kind large late little low nice ok okay "
    "perfect poor possible quick ready real recent rude safe second short simple slow small sorry sure third true "
    "worse worst wrong"
)
"""These two lists hold common words that are seldom nouns, even where their company suggests it."""
_BEFORE_NOUN = _words("a an the my your our their his its any some no of for with about from in on at")
_BEFORE_OTHER = _words(
    "to i you we they he she it who not can could will would should do did does please be is are was were been am very "
    "so too really always how don't can't didn't"
)


def noun_shares(tokens: Tokens) -> np.ndarray:
    """Estimate how often each word is a noun, which ends a run of content words after "the", "my", "of" or the like."""
    sequence, size = tokens.sequence, len(tokens.words)
    content = tokens.roles[sequence] == Role.CONTENT
    opener = sequence[np.maximum.accumulate(np.where(content, 0, np.arange(len(sequence))))]
    in_noun_phrase, last = tokens.among(_BEFORE_NOUN)[opener], ~np.roll(content, -1)
    after_cue = np.roll(tokens.among(_BEFORE_OTHER)[sequence], 1)
    nouns = np.bincount(sequence, in_noun_phrase & last, size)
    others = np.bincount(sequence, after_cue + 0.25 * (in_noun_phrase & ~last), size)
    prior = np.array([0.1 if _is_seldom_a_noun(word) else 0.6 for word in tokens.words])
    shares = (nouns + 2 * prior) / (nouns + others + 2) * ~tokens.among(EMPTY)
    shares = np.where(tokens.among(VERBS | {f"{verb}s" for verb in VERBS}), shares.clip(0, 0.6), shares)
    return np.where(tokens.languages == "en", np.where(prior < 0.5, shares**2, shares), 1) * (
        tokens.roles == Role.CONTENT
    )


def _is_seldom_a_noun(word: str) -> bool:
    return (
        word in _ADJECTIVES
        or word.removesuffix("s") in VERBS
        or word.endswith(("ed", "ly", "ful", "ous", "ular", "ical", "ible"))
    )


def verbs(tokens: Tokens) -> np.ndarray:
    """Mark the words that often follow "to" or "I"."""
    sequence, size = tokens.sequence, len(tokens.words)
    cued = np.bincount(sequence[1:], tokens.among({"to", "i"})[sequence[:-1]], size)
    return tokens.among(VERBS) | (cued > 0.3 * np.bincount(sequence, minlength=size) + 1)


def plurals(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Give 1 to the English plurals of things that are counted, and −1 to other plurals, such as "foods".

    A thing is counted if its plural is not rare, or if it often follows "a" or "an". Also returns the singulars.
    """
    sequence, size = tokens.sequence, len(tokens.words)
    uses = np.bincount(sequence, minlength=size)
    after_a = np.bincount(sequence[1:], tokens.among({"a", "an"})[sequence[:-1]], size)
    english, marks = np.flatnonzero(tokens.languages == "en").tolist(), np.zeros(size)
    singulars = np.zeros(size, int)
    places = {tokens.words[place]: place for place in english}
    for word, place in places.items():
        if word.endswith("s") and (one := places.get(word[:-3] + "y" if word.endswith("ies") else word[:-1])):
            marks[place], singulars[place] = 1 if uses[place] + after_a[one] >= 0.06 * uses[one] else -1, one
    return marks, singulars


def quantities(tokens: Tokens) -> np.ndarray:
    """Mark the numbers in words, and the units: words that mostly follow a figure."""
    sequence, size = tokens.sequence, len(tokens.words)
    figures = np.array([word[-1:].isdigit() for word in tokens.words])
    units = np.bincount(sequence[1:], figures[sequence[:-1]], size) > 0.6 * np.bincount(sequence, minlength=size) + 1
    return tokens.among(NUMBERS | set(filter(_MEASURE.fullmatch, tokens.words))) | (
        units & (tokens.roles == Role.CONTENT)
    )


def negated(tokens: Tokens) -> np.ndarray:
    """Mark the entries of the sequence that closely follow a negation in their clause."""
    sequence, places = tokens.sequence, np.arange(len(tokens.sequence))
    negation = np.maximum.accumulate(np.where(tokens.among(NEGATIONS)[sequence], places, -1))
    clause = np.maximum.accumulate(np.where(tokens.roles[sequence] == Role.BREAK, places, -1))
    return (negation > clause) & (places > negation) & (places - negation <= NEGATION_REACH)
