"""A sentence encoder that works on token ids, so that texts are tokenised once and noise can act on tokens."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Self, cast

import numpy as np
import torch
from torch import Tensor, nn

from textkin.devices import choose_device, compute_dtype
from textkin.encoders.batches import equal_length_batches
from textkin.encoders.torch_runtime import BATCH_TOKENS, load_model
from textkin.features.embeddings import Embeddings
from textkin.progress import reporting
from textkin.vectors import distinct

log = logging.getLogger(__name__)


class Tokens(NamedTuple):
    """Texts as B×L tensors, padded on the right."""

    ids: Tensor
    present: Tensor
    """Not padding."""
    content: Tensor
    """Neither padding nor a special token."""
    erased: Tensor
    """Tokens whose word embedding is to be zero."""

    def take(self, rows: np.ndarray) -> "Tokens":
        """Some rows, without the padding that all of them share."""
        width = int(self.present[rows].sum(1).max())
        return Tokens(*(tensor[rows, :width] for tensor in self))


class Encoder(nn.Module):
    def __init__(self, name: str, max_tokens: int, device: torch.device) -> None:
        super().__init__()
        self.model = load_model(name, device)
        self.max_tokens = min(max_tokens, self.model.max_seq_length or max_tokens)
        self.width = cast(int, self.model.get_embedding_dimension())
        tokenizer = self.model.tokenizer
        self.ordinary_ids = torch.from_numpy(np.setdiff1d(np.arange(len(tokenizer)), tokenizer.all_special_ids))

    @classmethod
    def frozen(cls, settings: Embeddings, device_name: str) -> Self:
        device = choose_device(device_name)
        encoder = cls(settings.encoder, settings.max_tokens, device)
        return encoder.to(compute_dtype(device, settings.precision)).eval().requires_grad_(False)

    def tokenise(self, texts: Sequence[str]) -> Tokens:
        ids = np.full((len(texts), self.max_tokens), self.model.tokenizer.pad_token_id or 0, np.int32)
        present, content = np.zeros((2, *ids.shape), bool)
        for start in range(0, len(texts), 2048):
            block = list(texts[start : start + 2048])
            found = self.model.tokenizer(
                block, truncation=True, max_length=self.max_tokens, return_special_tokens_mask=True
            )
            for row, (tokens, special) in enumerate(
                zip(found.input_ids, found.special_tokens_mask, strict=True), start
            ):
                ids[row, : len(tokens)], present[row, : len(tokens)] = tokens, True
                content[row, : len(tokens)] = np.logical_not(special)
        log.info("%d of %d texts reach the limit of %d tokens", present[:, -1].sum(), len(texts), self.max_tokens)
        return Tokens(*map(torch.from_numpy, (ids, present, content, np.zeros_like(present))))

    def forward(self, tokens: Tokens) -> Tensor:
        device = self.model.device
        with self._erasing(tokens.erased.to(device)):
            features = {"input_ids": tokens.ids.to(device).long(), "attention_mask": tokens.present.to(device).long()}
            return self.model(features)["sentence_embedding"].float()

    @torch.no_grad()
    def embed(self, texts: Sequence[str], disturb: Callable[[Tokens], Tokens] | None = None) -> np.ndarray:
        """A vector for each text. A batch holds texts of one length, so nothing is spent on padding.

        Copies of a text are embedded once, unless noise is to make them differ.
        """
        texts, places = (texts, np.arange(len(texts))) if disturb else distinct(texts)
        tokens = self.tokenise(texts)
        tokens = disturb(tokens) if disturb else tokens
        batches = equal_length_batches(tokens.present.sum(1).numpy(), BATCH_TOKENS[self.model.device.type])
        vectors = np.empty((len(texts), self.width), np.float32)
        for rows in reporting(batches, "Embedding the texts"):
            vectors[rows] = self(tokens.take(rows)).cpu().numpy()
        return vectors[places]

    @contextmanager
    def _erasing(self, erased: Tensor) -> Iterator[None]:
        words = cast(Any, self.model.transformers_model).get_input_embeddings()
        with words.register_forward_hook(lambda _layer, _ids, vectors: vectors.masked_fill(erased[..., None], 0)):
            yield
