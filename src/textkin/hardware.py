"""What a result was computed on."""

import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path

import textkin

LIBRARIES = ("numpy", "scipy", "scikit-learn", "torch", "transformers", "sentence-transformers", "nlpaug", "gensim")
INSTRUCTIONS = ("avx2", "avx512f", "avx512_vnni", "avx512_bf16", "amx_bf16")


def versions() -> dict[str, str]:
    own = {"textkin": textkin.__version__, "python": sys.version.split()[0]}
    return own | {name: version(name) for name in LIBRARIES}


def processor() -> str:
    """Its name, its cores, and those of its instruction sets that decide our speed."""
    source = Path("/proc/cpuinfo")
    lines = (line.partition(":") for line in source.read_text().splitlines()) if source.exists() else ()
    facts = {key.strip(): value.strip() for key, _, value in lines}
    instructions = [name for name in INSTRUCTIONS if name in facts.get("flags", "").split()]
    return ", ".join([facts.get("model name", platform.machine()), f"{os.cpu_count()} cores", *instructions])
