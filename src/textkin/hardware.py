"""What this machine offers, and what a result was computed on."""

import atexit
import gc
import os
import platform
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Literal

import textkin

LIBRARIES = (
    *("numpy", "scipy", "scikit-learn", "onnxruntime", "tokenizers", "icu4py"),
    *("torch", "transformers", "sentence-transformers", "nlpaug"),
)
INSTRUCTIONS = ("avx2", "avx512f", "avx512_vnni", "avx512_bf16", "amx_bf16")

TorchPrecision = Literal["auto", "float32"]
"""The values of `precision` that PyTorch serves. As for every encoder, `auto` is the quickest arithmetic at hand."""


def versions() -> dict[str, str]:
    """Of the libraries that decide results, those that are installed."""
    from importlib.metadata import distributions

    own = {"textkin": textkin.__version__, "python": sys.version.split()[0]}
    return own | {name: found.version for name in LIBRARIES for found in distributions(name=name)}


@cache
def has_usable_gpu() -> bool:
    """Asks PyTorch in a process of its own, and only where there is a driver, so that planning stays quick."""
    probe = [sys.executable, "-c", "from textkin.devices import choose_device; choose_device('cuda')"]
    return bool(shutil.which("nvidia-smi")) and subprocess.run(probe, capture_output=True).returncode == 0


def granted_cores() -> int:
    """The cores that a container, Slurm and Snakemake leave to this process."""
    from joblib import cpu_count

    stated = [os.environ.get(name, "") for name in ("OMP_NUM_THREADS", "SLURM_CPUS_PER_TASK")]
    return max(1, min([cpu_count(), *(int(value) for value in stated if value.isdecimal())]))


def collect_garbage_rarely() -> None:
    """For processes of our own. Imports and word lists make many objects but few cycles, and the exit frees all."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("TEXTKIN_CACHE") or user_cache_path("textkin"))


def processor() -> str:
    """Its name, its cores, and those of its instruction sets that decide our speed."""
    source = Path("/proc/cpuinfo")
    lines = (line.partition(":") for line in source.read_text().splitlines()) if source.exists() else ()
    facts = {key.strip(): value.strip() for key, _, value in lines}
    instructions = [name for name in INSTRUCTIONS if name in facts.get("flags", "").split()]
    return ", ".join([facts.get("model name", platform.machine()), f"{os.cpu_count()} cores", *instructions])
