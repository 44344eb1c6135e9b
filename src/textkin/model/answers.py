"""The answers that a user gave for single texts. A model holds them by digest, and they overrule its predictor."""

from collections.abc import Mapping
from typing import NamedTuple

from textkin.clustering.predictor import Assignment
from textkin.encoders.cache import text_key
from textkin.text.collection import Texts


class Answer(NamedTuple):
    leaf: int
    """−1 for a text that is set aside."""
    level: int | None
    """The finest level at which the user chose its theme. None if it is only held, and teaches nothing."""
    learned: bool = False
    """Whether similar texts have followed yet."""


def answer_key(text: str, vector_digest: str = "") -> str:
    """Digest a text. With the user's own vectors, one text may have several, and an answer for each."""
    return text_key(text).hex() + vector_digest


def vector_digests(texts: Texts) -> list[str]:
    """Digest the vector that came with each distinct text; without one, the digest is empty."""
    if texts.vectors is None:
        return [""] * len(texts.distinct)
    return [text_key(vector.tobytes().hex()).hex() for vector in texts.vectors[:]]


def answer_keys(answers: Mapping[str, Answer], texts: list[str], digests: list[str]) -> dict[int, str]:
    """Find the texts that have an answer, for their own vector or for any. Returns its key by the text's place."""
    keys = {}
    for place, plain in enumerate(map(answer_key, texts) if answers else ()):
        if (key := plain + digests[place]) in answers or (key := plain) in answers:
            keys[place] = key
    return keys


def overruled(found: Assignment, answers: Mapping[int, Answer]) -> Assignment:
    """Put the answered texts, given by place, in their leaves, with full confidence."""
    leaves, confidence, places = found.leaves.copy(), found.confidence.copy(), list(answers)
    leaves[places], confidence[places] = [answer.leaf for answer in answers.values()], 1
    return found._replace(leaves=leaves, confidence=confidence)
