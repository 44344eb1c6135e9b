"""What the workflow asks of the machine that it starts on."""

import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from textkin.errors import TextkinError


@cache
def has_usable_gpu() -> bool:
    """Asks PyTorch in a process of its own, and only where there is a driver, so that planning stays quick."""
    probe = [sys.executable, "-c", "import torch; torch.ones(1, device='cuda').sum().item()"]
    return bool(shutil.which("nvidia-smi")) and subprocess.run(probe, capture_output=True).returncode == 0


@cache
def claim(folder: Path) -> FileLock:
    """Keep other runs out of `folder` while this process lives. Unlike Snakemake's lock, it ends with a killed run."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise TextkinError(f"Another run is writing to {folder}. Wait for it, or set `results` elsewhere.") from None
    return lock
