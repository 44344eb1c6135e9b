"""What a user can ask for."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from textkin.encoders.choice import AUTO
from textkin.errors import TextkinError
from textkin.settings import Settings

MOST_CLUSTERS, MOST_LEVELS = 2000, 4
Device = Literal["auto", "cpu", "cuda"]


def _counts(value: Any) -> list[int]:
    """Read `auto`, a number of clusters, or the numbers of several levels, in a sequence or between commas."""
    if value is None or str(value).lower() == AUTO:
        return []
    words = [str(part).strip() for part in (value if isinstance(value, list | tuple) else str(value).split(","))]
    if not all(word.isdecimal() and 1 <= int(word) <= MOST_CLUSTERS and word[0] != "0" for word in words):
        raise TextkinError(
            f"n_clusters: Give 'auto' or a whole number from 1 to {MOST_CLUSTERS:,}, or one for each level such as "
            f"8,40; not {value!r}."
        )
    if len(set(words)) < len(words) or len(words) > MOST_LEVELS:
        raise TextkinError(
            f"n_clusters: Give up to {MOST_LEVELS} different numbers, one for each level; not {value!r}."
        )
    return list(map(int, words))


class Options(Settings):
    """The options of a fit, as the command line and the estimator take them."""

    n_clusters: int | None = None
    other_counts: tuple[int, ...] = ()
    """The numbers of themes of further levels, where `n_clusters` was given as several."""
    levels: int = Field(default=MOST_LEVELS, ge=1, le=MOST_LEVELS)
    """The most levels."""
    method: str = "kin"
    encoder: str = AUTO
    seed: int = Field(default=0, ge=0, lt=2**32)
    min_confidence: float = Field(default=0.0, ge=0, le=1)
    stop_words: list[str] = []
    method_settings: dict[str, Any] = {}
    device: Device = "auto"
    cache: bool = True
    several: bool = False
    """Whether to look for each text's further clusters."""
    xlsx: bool = False
    """Whether to write a workbook too."""
    clean: bool = True
    namer: str | None = None
    """The address of an OpenAI-compatible server, which is sent some of the texts and names the themes."""
    namer_model: str | None = None
    namer_timeout: float = Field(default=60, gt=0)

    @model_validator(mode="before")
    @classmethod
    def _split_counts(cls, values: dict[str, Any]) -> dict[str, Any]:
        counts = _counts(values.get("n_clusters"))
        return (
            values
            | {"n_clusters": counts[0] if counts else None}
            | ({"other_counts": counts[1:]} if counts[1:] else {})
        )

    @model_validator(mode="after")
    def _enough_levels(self) -> Self:
        if len(self.other_counts) >= self.levels:
            raise TextkinError(
                f"Numbers of clusters were given for more than {self.levels} levels. Leave out `levels`."
            )
        return self

    @model_validator(mode="after")
    def _namer_given(self) -> Self:
        if self.namer_model and not self.namer:
            raise TextkinError("A namer's model was given, but no namer. Give its server's address too.")
        return self


def parse_settings(pairs: Sequence[str]) -> dict[str, Any]:
    """Read settings from `KEY=VALUE` pairs, where a value is YAML."""
    if not pairs:
        return {}
    import yaml

    try:
        settings = [(key.strip(), yaml.safe_load(value)) for key, value in (pair.split("=", 1) for pair in pairs)]
    except (ValueError, yaml.YAMLError) as error:
        raise TextkinError("Write each setting as KEY=VALUE, such as windows=4 or shapes=[even].") from error
    key, count = Counter(key for key, _ in settings).most_common(1)[0]
    if count > 1:
        raise TextkinError(f"The setting '{key}' was given twice. Keep the value that you mean.")
    return dict(settings)
