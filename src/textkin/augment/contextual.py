"""Replace words by others that a masked language model finds plausible in their place."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

import nlpaug.augmenter.word as naw
import numpy as np
import torch

from textkin.augment.masked_model import Cloze, MaskedModel, Prediction

# Contractions and combining accents belong to their word, so that a replacement leaves no fragment behind.
WORD = re.compile(r"\w[\w\u0300-\u036f]*(?:['\u2019]\w+)*")
SHORTLIST = 10


def substitute(texts: Sequence[str], *, model: str, rate: float, seed: int, device: torch.device) -> list[str]:
    """Replace the share `rate` of each text's words, at least one and at most ten, and keep all else as it is."""
    return list(ContextualWordEmbsAug(model, rate=rate, seed=seed, device=device).augment(list(texts)))


class Word(NamedTuple):
    """Where a word lies among a text's characters and among its tokens."""

    characters: slice
    tokens: slice


class Draft(NamedTuple):
    """A text whose words to replace have been chosen, with the source of its remaining random draws."""

    text: str
    chosen: list[Word]
    cloze: Cloze
    rng: np.random.Generator


class ContextualWordEmbsAug(naw.ContextualWordEmbsAug):
    """nlpaug's contextual substitution, with one forward pass a text and edits made in the original string.

    The class keeps its parent's name because nlpaug hands over whole lists only to classes so named.
    """

    model: MaskedModel

    def __init__(self, model: str, *, rate: float, seed: int, device: torch.device) -> None:
        super().__init__(model_path=model, action="substitute", aug_p=rate, device=device)
        self.seed = seed
        self._special = set(self.model.tokenizer.all_special_ids)
        self._tokenizer = self.model.tokenizer.backend_tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.max_num_token)

    @classmethod
    def get_model(cls, model_path: str, device: torch.device, top_k: int, **_: Any) -> MaskedModel:
        """Load the batched back end in place of nlpaug's."""
        return MaskedModel(model_path, device, top_k)

    @classmethod
    def clean(cls, data: str | list[str]) -> str | list[str]:
        """Keep the surrounding space that nlpaug would strip."""
        return data

    def substitute(self, data: str | list[str]) -> list[str]:
        """Return one variant of each text. Equal texts share theirs, and are computed once."""
        texts = [data] if isinstance(data, str) else data
        drafts = [self._draft(text) for text in dict.fromkeys(texts)]
        variants = {
            drafts[index].text: self._fill(drafts[index], prediction)
            for index, prediction in self.model.predict([draft.cloze for draft in drafts])
        }
        return [variants.get(text, text) for text in texts]

    def _draft(self, text: str) -> Draft:
        """Choose the words to replace and put one mask in place of each, however many tokens it has."""
        ids, words = self._replaceable_words(text)
        # Seeding by content frees a text from its companions, and keeps different models' choices apart.
        rng = np.random.default_rng([self.seed, *ids])
        count = self.generate_aug_cnt(len(words), self.aug_p)
        chosen = [words[index] for index in sorted(rng.permutation(len(words))[:count])]

        cloze, position = Cloze([], []), 0
        for word in chosen:
            cloze.ids.extend(ids[position : word.tokens.start])
            cloze.gaps.append(len(cloze.ids))
            cloze.ids.append(self.model.mask_id)
            position = word.tokens.stop
        cloze.ids.extend(ids[position:])
        return Draft(text, chosen, cloze, rng)

    def _replaceable_words(self, text: str) -> tuple[list[int], list[Word]]:
        """Return a text's token ids, and the words that the model knows and that lie within its length limit."""
        # Byte-level vocabularies recognise a word's start by the space before it, so the first word gets one too.
        encoding = self._tokenizer.encode(f" {text}")
        ids, words = encoding.ids, []
        for match in WORD.finditer(text):
            first, last = encoding.char_to_token(match.start() + 1), encoding.char_to_token(match.end())
            if first is None or last is None or ids[first] not in self.model.words:
                continue
            if self._special.isdisjoint(ids[first : last + 1]):
                words.append(Word(slice(*match.span()), slice(first, last + 1)))
        return ids, words

    def _fill(self, draft: Draft, prediction: Prediction) -> str:
        """Write into each gap a uniform pick from ten candidates drawn by probability, without replacement."""
        # Sorting by logit plus Gumbel noise is the same as drawing from the softmax one token after another.
        order = np.argsort(-(prediction.logits + draft.rng.gumbel(size=prediction.logits.shape)))
        drawn = np.take_along_axis(prediction.tokens, order, axis=1).tolist()
        pieces, position = [], 0
        for word, tokens in zip(draft.chosen, drawn, strict=True):
            original = draft.text[word.characters]
            candidates = self._shortlist(original, tokens)
            replacement = candidates[draft.rng.integers(len(candidates))] if candidates else original
            pieces += [draft.text[position : word.characters.start], self.align_capitalization(original, replacement)]
            position = word.characters.stop
        return "".join(pieces) + draft.text[position:]

    def _shortlist(self, original: str, tokens: list[int]) -> list[str]:
        """Return the first tokens that are whole words and differ from the original by more than case."""
        normalizer = self._tokenizer.normalizer
        same = (normalizer.normalize_str(original) if normalizer else original).lower()
        words = (self.model.words[token] for token in tokens if token in self.model.words)
        return list(islice((word for word in words if word.lower() != same), SHORTLIST))
