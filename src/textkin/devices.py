"""Choosing the device and the floating-point precision that PyTorch computes with."""

import logging

import torch

from textkin.errors import TextkinError
from textkin.hardware import TorchPrecision

log = logging.getLogger(__name__)


def choose_device(name: str) -> torch.device:
    """`auto` takes a working GPU if there is one. `cuda` insists on it, so that no GPU job crawls along on a CPU."""
    if name == "cuda" and not torch.cuda.is_available():
        raise TextkinError("The setting device=cuda asks for a GPU, but PyTorch finds none here. Set device=cpu.")
    if name == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    try:  # A card counts as available even if this build of PyTorch has no kernels for it.
        square = torch.ones(2, 2, device="cuda")
        (square @ square).sum().item()
    except RuntimeError as error:
        cause = str(error).partition("\n")[0]
        problem = f"PyTorch {torch.__version__} cannot compute on this GPU ({cause})."
        if name == "cuda":
            raise TextkinError(f"{problem} Install a build that supports the card, or set device=cpu.") from error
        log.warning("%s Using the CPU.", problem)
        return torch.device("cpu")
    return torch.device("cuda")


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
