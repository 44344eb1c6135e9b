"""The base of every typed setting: strict, immutable, and portable between processes as plain values."""

import hashlib
import json
import reprlib
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from textkin.errors import TextkinError, unknown_name

_SHIPPED = Path(__file__).parent / "workflow/files"
HOME = _SHIPPED if _SHIPPED.is_dir() else Path(__file__).parents[2]
"""Where `config/` and the Snakefile are: inside an installed package, or at the top of a checkout."""


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _reject_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, Mapping) else ():
            if key not in cls.model_fields:
                raise unknown_name("setting", str(key), cls.model_fields)
        return values

    @classmethod
    def parse(cls, values: Any, where: str) -> Self:
        """Validate `values` (a mapping, or JSON bytes), or say in plain words what is wrong in `where`."""
        try:
            return cls.model_validate_json(values) if isinstance(values, bytes) else cls.model_validate(values)
        except ValidationError as error:
            raise TextkinError(f"In {where}: {' '.join(map(_explain, error.errors()))}") from None

    def describe(self) -> dict[str, Any]:
        """Plain values from which `restore` builds an equal object."""
        return {"type": f"{type(self).__module__}:{type(self).__name__}", "settings": self.model_dump(mode="json")}


def restore(description: Mapping[str, Any]) -> Any:
    return resolve_name(description["type"]).model_validate(description["settings"])


def digest(value: Any, length: int = 16) -> str:
    """A short name for JSON values that does not depend on the order of keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


def read_yaml(path: Path) -> Any:
    """Read a YAML file, without the top-level keys that begin with a dot and only hold anchors."""
    import yaml

    try:
        content = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as error:
        raise TextkinError(f"{path} is not valid YAML: {error}") from error
    return {key: value for key, value in content.items() if not key.startswith(".")}


def _explain(problem: Any) -> str:
    place = ".".join(map(str, problem["loc"]))
    if problem["type"] == "value_error":
        message = str(problem["ctx"]["error"])
    elif problem["type"] == "missing":
        message = "This setting is required."
    else:
        message = f"{problem['msg']}, not {reprlib.repr(problem['input'])}."
    return f"{place}: {message}" if place else message
