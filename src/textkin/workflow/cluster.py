"""The Slurm site, as the profile describes it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from textkin.errors import TextkinError

GPU_OPTIONS = ("gpus", "gres")
PLUGIN_GPU_TYPE = re.compile(r"[\w.]*", re.ASCII)
"""The types that Snakemake's Slurm plugin accepts in its own resources `gpu_model` and `gres`."""


@dataclass(frozen=True)
class Site:
    partition: str
    gpu_partition: str | None = None
    gpu_type: str | None = None
    gpu_option: str = "gpus"
    """The option of sbatch that asks for a GPU."""
    extra: str | None = None
    """The profile's own `slurm_extra`."""

    def __post_init__(self) -> None:
        if self.gpu_option not in GPU_OPTIONS:
            raise TextkinError(f"The profile's gpu_option is '{self.gpu_option}'. Set it to gpus or gres.")
        if not re.fullmatch(r"[\w.+-]*", self.gpu_type or ""):
            raise TextkinError(
                f"The profile's gpu_type is '{self.gpu_type}'. Give the type alone: "
                "a100-80gb, where `sinfo -o %G` shows gpu:a100-80gb:4."
            )

    @classmethod
    def of(cls, default_resources: Iterable[str]) -> Self | None:
        """From Snakemake's `name=value` pairs, which it also hands to every job. Nothing without a partition."""
        values = {name: _unquoted(value) for name, _, value in (pair.partition("=") for pair in default_resources)}
        if "slurm_partition" not in values:
            return None
        gpu = values.get("gpu_partition"), values.get("gpu_type"), values.get("gpu_option", "gpus")
        return cls(values["slurm_partition"], *gpu, values.get("slurm_extra"))

    def request(self, gains_from_gpu: bool) -> dict[str, int | str | None]:
        """Give the resources that place a job. All jobs get the same names, since a rule fixes those."""
        gpu = self._gpu_request()
        if gains_from_gpu and self.gpu_partition:
            return {**gpu, "slurm_partition": self.gpu_partition}
        without: dict[str, int | str | None] = {"gpu": 0, "slurm_extra": self.extra}
        return {**{name: without.get(name) for name in gpu}, "slurm_partition": self.partition}

    def _gpu_request(self) -> dict[str, int | str | None]:
        if not PLUGIN_GPU_TYPE.fullmatch(self.gpu_type or ""):  # To Slurm, this is the same request as --gres.
            return {"slurm_extra": f"{self.extra or ''} --gpus-per-node={self.gpu_type}:1".lstrip()}
        if self.gpu_option == "gres":
            return {"gres": f"gpu:{self.gpu_type}:1" if self.gpu_type else "gpu:1"}
        return {"gpu": 1, "gpu_model": self.gpu_type}


def _unquoted(value: str) -> str:
    """Remove the quotes around a value, and keep those within it."""
    return re.sub(r"""^(['"])(.*)\1$""", r"\2", value)
