"""Training state on disk, as tensors and plain values."""

import io
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from textkin.storage import atomic


def save(path: Path, state: dict[str, Any]) -> None:
    """Through memory, since PyTorch's own writer hides a full disk behind an obscure error."""
    packed = io.BytesIO()
    torch.save(state, packed)
    with atomic(path) as scratch:
        scratch.write_bytes(packed.getbuffer())


def load(path: Path | None) -> dict[str, Any] | None:
    return torch.load(path, map_location="cpu", weights_only=True) if path and path.exists() else None


def random_state(device: torch.device) -> list[Tensor]:
    return [torch.get_rng_state(), *([torch.cuda.get_rng_state(device)] if device.type == "cuda" else [])]


def set_random_state(state: list[Tensor], device: torch.device) -> None:
    torch.set_rng_state(state[0])
    if device.type == "cuda":
        torch.cuda.set_rng_state(state[1], device)
