"""Which tokens of a text the encoder reads."""

import os
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer
from tokenizers.normalizers import BertNormalizer

from textkin.encoders.source import Source
from textkin.errors import TextkinError
from textkin.hardware import granted_cores

WINDOW_TOKENS = 128
"""The length on which sentence encoders are commonly trained."""
WINDOW_CHARACTERS = 4 * WINDOW_TOKENS
"""About what a window holds."""
TOKENISED_CHARACTERS = 1500
"""More than a window can hold, so that a huge text need not be tokenised whole."""


class Windows(NamedTuple):
    contents: list[list[int]] | list[str]
    """Each window's tokens, special ones included, or else its characters."""
    owners: np.ndarray
    """The text that each window comes from."""
    partly_read: np.ndarray
    """For each text, whether its windows leave some of it out."""


def excerpts(texts: Sequence[str], most: int) -> Windows:
    """Windows of characters, about as long as those of tokens."""
    room, contents, owners = WINDOW_CHARACTERS, [], []
    for row, text in enumerate(texts):
        for start, end in _stretches(len(text), room, most):
            contents.append(text[start:end])
            owners.append(row)
    return Windows(contents, np.array(owners), np.array([len(text) > most * room for text in texts]))


def _stretches(length: int, room: int, most: int) -> list[tuple[int, int]]:
    """A length is cut into equal parts, up to the most allowed, and a stretch is the start of a part."""
    parts = min(most, max(1, -(-length // room)))
    ends = [length * part // parts for part in range(parts + 1)]
    return [(start, min(end, start + room)) for start, end in pairwise(ends)]


class Windower:
    """Cuts each text into at most `most` windows of token ids, each of which opens with the `prefix`."""

    def __init__(self, source: Source, most: int, prefix: str = "", lower_case: bool | None = None) -> None:
        os.environ.setdefault("RAYON_NUM_THREADS", str(granted_cores()))  # The tokenizer has no other such setting.
        self.tokenizer = Tokenizer.from_file(str(source.folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        if lower_case is not None and isinstance(self.tokenizer.normalizer, BertNormalizer):
            self.tokenizer.normalizer.lowercase = lower_case
        example = self.tokenizer.encode("a")
        content = np.flatnonzero(np.logical_not(example.special_tokens_mask))
        self.opening, self.closing = example.ids[: content[0]], example.ids[content[-1] + 1 :]
        self.most, self.lower = most, source.read("sentence_bert_config.json").get("do_lower_case", False)
        self.prefix = prefix.lower() if self.lower else prefix
        self.prefix_tokens = len(self.tokenizer.encode(self.prefix.rstrip(), add_special_tokens=False))
        self.room = min(WINDOW_TOKENS, source.max_tokens) - len(self.opening + self.closing) - self.prefix_tokens
        if self.room < self.prefix_tokens:
            raise TextkinError(f"The prefix has {self.prefix_tokens} tokens, over half of a window. Shorten it.")

    def __call__(self, texts: Sequence[str]) -> Windows:
        pieces = [(row, piece) for row, text in enumerate(texts) for piece in self._pieces(text)]
        prefixed = [self.prefix + piece for _, piece in pieces]  # A prefix's last space may join the first word.
        encodings = self.tokenizer.encode_batch_fast(prefixed, add_special_tokens=False)
        ids, owners, partly_read = [], [], np.zeros(len(texts), bool)
        for (row, piece), encoding in zip(pieces, encodings, strict=True):
            tokens, whole = encoding.ids, len(piece) >= len(texts[row])
            opening, tokens = self.opening + tokens[: self.prefix_tokens], tokens[self.prefix_tokens :]
            for start, end in _stretches(len(tokens), self.room, self.most if whole else 1):
                ids.append(opening + tokens[start:end] + self.closing)
                owners.append(row)
            if not whole or len(tokens) > self.most * self.room:
                partly_read[row] = True
        return Windows(ids, np.array(owners), partly_read)

    def _pieces(self, text: str) -> list[str]:
        text = text.lower() if self.lower else text
        if len(text) <= self.most * TOKENISED_CHARACTERS:
            return [text]
        return [text[start:end] for start, end in _stretches(len(text), TOKENISED_CHARACTERS, self.most)]
