"""Starting the workflow from an installed package or a checkout, in any folder."""

import sys
from collections.abc import Sequence
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path

from textkin.errors import needing_extra
from textkin.settings import HOME


def requirements() -> list[str]:
    """Those of the package and its research extra, but for PyTorch, which conda supplies."""
    entries = (entry.partition(";") for entry in requires("textkin") or ())
    return [name for name, _, extra in entries if (not extra or "research" in extra) and not name.startswith("torch")]


def snakemake_command(arguments: Sequence[str]) -> list[str]:
    """A profile may be named as in a checkout. Without one, and without `--cores`, the run takes all cores."""
    with needing_extra("The workflow"):
        for package in ("snakemake", "torch"):
            if not find_spec(package):
                raise ModuleNotFoundError(name=package)
    shipped = {f"profiles/{path.name}": str(path) for path in (HOME / "profiles").iterdir()}
    arguments = [word if Path(word).exists() else shipped.get(word, word) for word in arguments]
    sized = any(word.startswith(("-c", "-j", "--cores", "--jobs", "--profile")) for word in arguments)
    return [
        sys.executable,
        "-m",
        "snakemake",
        *([] if sized else ["--cores=all"]),
        f"--snakefile={HOME / 'Snakefile'}",
        *arguments,
    ]
