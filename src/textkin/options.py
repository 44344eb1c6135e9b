"""What a user can ask for."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from textkin.encoders.choice import AUTO
from textkin.errors import TextkinError
from textkin.settings import Settings

MOST_CLUSTERS = 2000
Device = Literal["auto", "cpu", "cuda"]


def _count(value: Any) -> int | None:
    if value is None or str(value).lower() == AUTO:
        return None
    if not str(value).isdecimal() or not 1 <= int(value) <= MOST_CLUSTERS:
        raise TextkinError(f"Give 'auto' or a whole number from 1 to {MOST_CLUSTERS:,}, not {value!r}.")
    return int(value)


class Options(Settings):
    n_clusters: Annotated[int | None, BeforeValidator(_count)] = None
    method: str = "kin"
    encoder: str = AUTO
    seed: int = Field(default=0, ge=0, lt=2**32)
    min_confidence: float = Field(default=0.0, ge=0, le=1)
    stop_words: list[str] = []
    method_settings: dict[str, Any] = {}
    device: Device = "auto"
    cache: bool = True


def parse_settings(pairs: Sequence[str]) -> dict[str, Any]:
    """From `KEY=VALUE`, where a value is YAML."""
    if not pairs:
        return {}
    import yaml

    try:
        return {key.strip(): yaml.safe_load(value) for key, value in (pair.split("=", 1) for pair in pairs)}
    except (ValueError, yaml.YAMLError) as error:
        raise TextkinError("Write each setting as KEY=VALUE, such as windows=4 or shapes=[even].") from error
