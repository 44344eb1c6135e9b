"""Choosing the device and the floating-point precision that PyTorch computes with."""

import torch

from textkin.errors import TextkinError
from textkin.hardware import TorchPrecision


def choose_device(name: str) -> torch.device:
    """`auto` takes a working GPU if there is one. `cuda` insists on it, so that no GPU job crawls along on a CPU."""
    if name == "cuda" and not torch.cuda.is_available():
        raise TextkinError("The setting device=cuda asks for a GPU, but PyTorch finds none here. Set device=cpu.")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def reduced_precision(device: torch.device) -> torch.dtype | None:
    """bfloat16 where the processor computes it natively. Emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else None


def compute_dtype(device: torch.device, precision: TorchPrecision) -> torch.dtype:
    """The type of matrix products under the `precision` setting."""
    return (reduced_precision(device) if precision == "auto" else None) or torch.float32
