"""The presets: settings for the papers' methods, which suit a demonstration, a CPU or a GPU."""

from typing import Any, Literal

from pydantic import Field, PositiveInt

from textkin.hardware import has_usable_gpu
from textkin.settings import HOME, Settings, read_yaml

MethodSettings = dict[str, dict[str, Any]]


class Preset(Settings):
    summary: str
    device: Literal["auto", "cpu"]
    seeds: PositiveInt
    seeds_by_method: dict[str, PositiveInt] = {}
    variant_seeds: int = Field(ge=0)
    """With 0, variants run only on request."""
    example: str | None = None
    """A dataset that takes the place of all the papers' own."""
    methods: list[str] | None = None
    method_settings: MethodSettings = {}


def preset_settings(method: str, device: str) -> dict[str, Any]:
    """Read a method's settings from the `paper` preset if a GPU is to be used, and otherwise from `cpu`."""
    path = HOME / "config/presets" / ("paper.yaml" if device != "cpu" and has_usable_gpu() else "cpu.yaml")
    return dict(Preset.parse(read_yaml(path), str(path)).method_settings.get(method, {}))
