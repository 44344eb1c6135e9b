"""Any sentence-transformers model in PyTorch: for GPUs, for architectures with no ONNX form, and for the papers."""

import logging
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, Self, cast

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import StaticEmbedding, Transformer
from torch import Tensor, nn
from transformers import PreTrainedTokenizerFast

from textkin.devices import choose_device, compute_dtype
from textkin.encoders.batches import equal_length_batches
from textkin.encoders.tokens import Tokens, tokenise
from textkin.errors import NotAvailable, loading_model
from textkin.hardware import TorchPrecision
from textkin.network import with_retries
from textkin.progress import reporting
from textkin.vectors import distinct

log = logging.getLogger(__name__)
BATCH_TOKENS = {"cpu": 768, "cuda": 16_384}
FILLED_TOKENS = 128
"""Few, since a lone text costs a whole batch."""


class TorchEncoder(nn.Module):
    """A trainable sentence encoder, in float32 whatever type it was saved in. `frozen` builds one that only embeds."""

    def __init__(self, name: str, device: torch.device, revision: str | None = None) -> None:
        super().__init__()
        with loading_model(name):
            self.model = with_retries(lambda: SentenceTransformer(name, device=str(device), revision=revision)).float()
        self.width = cast(int, self.model.get_embedding_dimension())

    @classmethod
    def frozen(cls, name: str, device: str, precision: TorchPrecision, revision: str | None = None) -> Self:
        chosen = choose_device(device)
        return cls(name, chosen, revision).to(compute_dtype(chosen, precision)).eval().requires_grad_(False)

    @property
    def transformer(self) -> Any:
        """The model of the transformers library that reads the tokens, or None if they go to something else."""
        return self.model[0].model if isinstance(self.model[0], Transformer) else None

    @cached_property
    def tokenizer(self) -> Any:
        """The tokenizer, with the interface of the transformers library."""
        if self.transformer is not None:
            return self.model.tokenizer
        if not isinstance(self.model[0], StaticEmbedding):
            raise NotAvailable(
                f"The encoder begins with a {type(self.model[0]).__name__} module. "
                "Set `encoder` to a transformer or a static-embedding model."
            )
        return PreTrainedTokenizerFast(tokenizer_object=self.model.tokenizer)

    @cached_property
    def ordinary_ids(self) -> Tensor:
        """The ids of all tokens but the special ones."""
        return torch.from_numpy(np.setdiff1d(np.arange(len(self.tokenizer)), self.tokenizer.all_special_ids))

    def tokenise(self, texts: Sequence[str], max_tokens: int) -> Tokens:
        """Tokenise texts up to `max_tokens`, or up to the model's own limit if that is lower."""
        limit = min(max_tokens, self.model.max_seq_length or max_tokens)
        tokens = tokenise(self.tokenizer, texts, limit, special_tokens=self.transformer is not None)
        log.info("%d of %d texts reach the limit of %d tokens", tokens.present[:, -1].sum(), len(texts), limit)
        return tokens

    def forward(self, tokens: Tokens) -> Tensor:
        """Compute B×width sentence vectors, in float32."""
        ids, present, _, erased = (tensor.to(self.model.device) for tensor in tokens)
        if self.transformer is None:  # A static model averages its word embeddings.
            table = cast(Any, self.model[0]).embedding.weight
            shares = ((present & ~erased) / present.sum(1, keepdim=True).clamp(min=1)).to(table.dtype)
            means = nn.functional.embedding_bag(ids, table, mode="sum", per_sample_weights=shares)
            return self.after_first_module({"sentence_embedding": means})
        words = self.transformer.get_input_embeddings()
        with words.register_forward_hook(lambda _layer, _ids, vectors: vectors.masked_fill(erased[..., None], 0)):
            return self.model({"input_ids": ids.long(), "attention_mask": present.long()})["sentence_embedding"].float()

    def after_first_module(self, features: dict[str, Any]) -> Tensor:
        """Turn the output of the model's first module into sentence vectors, by its pooling and any later layers."""
        for module in list(self.model)[1:]:
            features = module(features)
        return features["sentence_embedding"].float()

    def embed(
        self, texts: Sequence[str], max_tokens: int, disturb: Callable[[Tokens], Tokens] | None = None
    ) -> np.ndarray:
        """Compute a vector for each text's first tokens. Copies are embedded once, unless `disturb` adds noise."""
        texts, places = (texts, np.arange(len(texts))) if disturb else distinct(texts)
        tokens = self.tokenise(texts, max_tokens)
        tokens = disturb(tokens) if disturb else tokens
        return self._in_batches(tokens.lengths, tokens.take, partial(reporting, what="Embedding the texts"))[places]

    def of_tokens(self, windows: list[list[int]]) -> np.ndarray:
        """Compute a vector for each list of token ids."""

        def batch(rows: np.ndarray) -> Tokens:
            ids = torch.tensor([windows[row] for row in rows])
            present = torch.ones_like(ids, dtype=torch.bool)
            return Tokens(ids, present, present, ~present)

        return self._in_batches(np.array([len(ids) for ids in windows]), batch)

    def of_texts(self, windows: list[str], prompt: str | None = None) -> np.ndarray:
        """Let the model tokenise and embed texts.

        On a CPU a text's rounding may depend on its batch's shape. So a batch has texts of one length, and copies fill
        it to the size that goes with that length.
        """
        prompt = self.model.prompts.get(self.model.default_prompt_name or "") if prompt is None else prompt
        encode = partial(self.model.encode, prompt=prompt, show_progress_bar=False)
        if self.model.device.type != "cpu" or isinstance(self.model[0], StaticEmbedding):
            return np.asarray(encode(windows, batch_size=256))
        if self.transformer is None:
            return np.asarray(encode(windows, batch_size=1))
        lengths = np.array([self.model.preprocess([text], prompt)["input_ids"].shape[1] for text in windows]).clip(1)
        vectors = np.empty((len(windows), self.width), np.float32)
        for rows in equal_length_batches(lengths, FILLED_TOKENS):
            filled = np.resize(rows, max(1, FILLED_TOKENS // lengths[rows[0]]))
            vectors[rows] = encode([windows[row] for row in filled], batch_size=len(filled))[: len(rows)]
        return vectors

    @torch.no_grad()
    def _in_batches(
        self, lengths: np.ndarray, batch: Callable[[np.ndarray], Tokens], progress: Callable[[Any], Any] = iter
    ) -> np.ndarray:
        """Embed texts in batches of one length each, so that nothing is spent on padding."""
        vectors = np.empty((len(lengths), self.width), np.float32)
        for rows in progress(equal_length_batches(lengths.clip(1), BATCH_TOKENS[self.model.device.type])):
            vectors[rows] = self(batch(rows)).cpu().numpy()
        return vectors
