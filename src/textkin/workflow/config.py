"""The workflow's settings, and the preset and paper files under `config/`."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt

from textkin.corpus.records import UserCorpus
from textkin.errors import TextkinError
from textkin.evaluation.exhibits import Exhibit, Remark
from textkin.methods.presets import MethodSettings
from textkin.settings import Settings, read_yaml

Kind = TypeVar("Kind", bound=Settings)


def _file_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name):
        raise TextkinError(f"'{name}' will be a folder's name, so use only letters and digits, joined by '_' or '-'.")
    return name


def _as_list(names: Any) -> Any:
    return [name.strip() for name in names.split(",")] if isinstance(names, str) else names


Names = Annotated[list[str], BeforeValidator(_as_list), Field(min_length=1)]


class WorkflowSettings(Settings):
    preset: str | None = None
    """`demo`, `cpu` or `paper`. By default `paper` with a usable GPU or on Slurm, otherwise `cpu`."""
    datasets: Names | None = None
    """Run on these alone. By default the preset's datasets or, if there are `corpora`, those."""
    methods: Names | None = None
    """Run these alone. If `datasets` or `corpora` are named too, each method runs on each, whatever its paper."""
    seeds: PositiveInt | None = None
    """How many seeds, counted from 0, for every method. By default the preset's."""
    variants: bool | None = None
    """Whether to run the sweeps and other variants of methods. By default yes, unless `methods` is given."""
    corpora: dict[Annotated[str, AfterValidator(_file_name)], UserCorpus] = {}
    """Your own files, by name."""
    further_corpora: Path | None = None
    """For the target `kin_quality`, a folder of `.csv` or `.csv.gz` files with the columns `text` and `label`."""
    method_settings: MethodSettings = {}
    """Method → setting → value. These override the preset's."""
    mirror: str | None = None
    """A URL or folder that replaces the download host. By default the variable `TEXTKIN_MIRROR`."""
    device: Literal["auto", "cpu", "cuda"] | None = None
    """By default `auto` for `paper` and on Slurm, otherwise `cpu`. `cuda` fails where no GPU works."""
    threads: PositiveInt = 1
    """Of a numerical job. One keeps results independent of `--cores`. Unset, a local `clusters` takes all cores."""
    results: Path = Path("results")
    """The folder for everything that the workflow writes."""


class Paper(Settings):
    title: str
    summary: str
    datasets: list[str]
    names: dict[str, str] = {}
    """What the paper calls its datasets."""
    remarks: list[Remark] = []
    by_dataset: dict[str, MethodSettings] = {}
    """Settings that the paper itself states for single datasets."""
    exhibits: dict[str, Exhibit]


def read_folder(kind: type[Kind], folder: Path) -> dict[str, Kind]:
    return {path.stem: kind.parse(read_yaml(path), str(path)) for path in sorted(folder.glob("*.yaml"))}
