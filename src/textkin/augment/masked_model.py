"""A batched back end for nlpaug's contextual augmenter."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForMaskedLM, AutoTokenizer

from textkin.augment.vocabulary import whole_words
from textkin.devices import compute_dtype
from textkin.encoders.batches import equal_length_batches
from textkin.progress import reporting

# A processor is fastest while a batch's activations fit its cache; an accelerator needs far more work at once.
CPU_BATCH_TOKENS = 1024
ACCELERATOR_BATCH_TOKENS = 16384


class Cloze(NamedTuple):
    """A text's token ids, and the positions among them, in rising order, of the masks to fill."""

    ids: list[int]
    gaps: list[int]


class Prediction(NamedTuple):
    """The likeliest tokens for each gap of one cloze, best first; both arrays are (gaps, top_k)."""

    tokens: NDArray[np.int64]
    logits: NDArray[np.float32]


class MaskedModel:
    """A masked language model that fills all of a text's gaps in one pass."""

    def __init__(self, name: str, device: torch.device, top_k: int) -> None:
        self.device = device
        self.top_k = top_k
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.words = whole_words(self.tokenizer)
        self.mask_id: int = self.tokenizer.mask_token_id
        self.network = AutoModelForMaskedLM.from_pretrained(name, dtype=compute_dtype(device, "auto"))
        self.network.to(device).eval()

    def get_max_num_token(self) -> int:
        """Return the longest input, special tokens included. RoBERTa reserves two of its positions."""
        return int(min(self.tokenizer.model_max_length, self.network.config.max_position_embeddings - 2))

    def predict(self, clozes: Sequence[Cloze]) -> Iterator[tuple[int, Prediction]]:
        """Yield the index and prediction of each cloze that has a gap, shortest first."""
        budget = CPU_BATCH_TOKENS if self.device.type == "cpu" else ACCELERATOR_BATCH_TOKENS
        indices = np.flatnonzero([bool(cloze.gaps) for cloze in clozes])
        batches = equal_length_batches(np.array([len(clozes[index].ids) for index in indices.tolist()]), budget)
        for rows in reporting(batches, f"Rewriting the texts with {self.network.name_or_path}"):
            batch = indices[rows].tolist()
            yield from zip(batch, self._predict_batch([clozes[index] for index in batch]), strict=True)

    @torch.inference_mode()
    def _predict_batch(self, clozes: Sequence[Cloze]) -> list[Prediction]:
        rows = [row for row, cloze in enumerate(clozes) for _ in cloze.gaps]
        columns = [gap for cloze in clozes for gap in cloze.gaps]

        def keep_gaps(_encoder: torch.nn.Module, _inputs: Any, output: Any) -> None:
            output.last_hidden_state = output.last_hidden_state[rows, columns]

        # Each architecture names its vocabulary head differently, but all feed it the encoder's output.
        with self.network.base_model.register_forward_hook(keep_gaps):
            logits = self.network(input_ids=torch.tensor([cloze.ids for cloze in clozes], device=self.device)).logits
        best = logits.float().topk(min(self.top_k, logits.shape[1]))
        sizes = [len(cloze.gaps) for cloze in clozes]
        return [
            Prediction(tokens.numpy(), scores.numpy())
            for tokens, scores in zip(best.indices.cpu().split(sizes), best.values.cpu().split(sizes), strict=True)
        ]
