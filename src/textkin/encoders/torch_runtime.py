"""Running any sentence-transformers model with PyTorch: on a GPU, or where its architecture cannot be converted."""

from typing import cast

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from textkin.devices import choose_device
from textkin.encoders.batches import equal_length_batches
from textkin.errors import loading_model

BATCH_TOKENS = {"cpu": 768, "cuda": 16_384}


def load_model(name: str, device: torch.device, revision: str | None = None) -> SentenceTransformer:
    with loading_model(name):
        return SentenceTransformer(name, device=str(device), revision=revision)


class TorchRuntime:
    def __init__(self, name: str, revision: str, device: str) -> None:
        self.model = load_model(name, choose_device(device), revision).float().eval()
        self.width = cast(int, self.model.get_embedding_dimension())

    def of_texts(self, windows: list[str]) -> np.ndarray:
        """On a CPU one at a time, since padding would make the rounding depend on the batch."""
        size = 1 if self.model.device.type == "cpu" else 256
        return np.asarray(self.model.encode(windows, batch_size=size, show_progress_bar=False))

    @torch.no_grad()
    def of_tokens(self, windows: list[list[int]]) -> np.ndarray:
        vectors, device = np.empty((len(windows), self.width), np.float32), self.model.device
        for rows in equal_length_batches(np.array([len(ids) for ids in windows]), BATCH_TOKENS[device.type]):
            ids = torch.tensor([windows[row] for row in rows], device=device)
            found = self.model({"input_ids": ids, "attention_mask": torch.ones_like(ids)})
            vectors[rows] = found["sentence_embedding"].cpu().numpy()
        return vectors
