"""The validated records from which every table and figure is built."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, model_validator

from textkin.errors import TextkinError
from textkin.settings import Settings
from textkin.storage import write_text

FORMAT = 1
Percent = Annotated[float, Field(ge=-100.001, le=100.001)]


class Record(Settings):
    format: int = FORMAT
    dataset: str

    @model_validator(mode="before")
    @classmethod
    def _readable(cls, values: Any) -> Any:
        if isinstance(values, dict) and values.get("format", FORMAT) != FORMAT:
            raise TextkinError(f"This record has format {values['format']}, not {FORMAT}. Upgrade textkin to read it.")
        return values

    @classmethod
    def read(cls, paths: Iterable[Path | str]) -> list[Self]:
        """All records in files of one JSON object a line."""
        return [cls.parse(line, str(path)) for path in paths for line in Path(path).read_bytes().splitlines()]


def write_records(path: Path | str, records: Iterable[Record]) -> None:
    write_text(path, "".join(f"{record.model_dump_json()}\n" for record in records))


class CurvePoint(Settings):
    step: NonNegativeInt
    seconds: float
    clusters: NonNegativeInt
    acc: Percent | None = None
    nmi: Percent | None = None


class RunRecord(Record):
    """One method on one dataset with one seed. Scores are absent without labels, and where the run gave no result."""

    method: str
    """The method's name; for a variant, followed by `~` and the settings that differ."""
    seed: NonNegativeInt
    status: Literal["ok", "collapsed", "failed", "not run"]
    problem: str = ""
    acc: Percent | None = None
    nmi: Percent | None = None
    nmi_max: Percent | None = None
    """NMI divided by the larger entropy, not by the mean of both."""
    ari: Percent | None = None
    ami: Percent | None = None
    acc_before: Percent | None = None
    nmi_before: Percent | None = None
    """For a method that trains on a sentence encoder, the scores of k-means on its vectors before the first step."""
    clusters: NonNegativeInt | None = None
    """How many are not empty."""
    seconds: NonNegativeFloat | None = None
    """Of fitting, shared pre-training included, cached features not."""
    alone: bool = False
    """Whether the workflow held back its other computing jobs while this one was timed."""
    curve: list[CurvePoint] = []
    settings: dict[str, Any]
    paper_settings: dict[str, Any] = {}
    """The `paper` preset's values of those settings that differ from it."""
    caveats: list[str] = []
    notes: dict[str, int | float | str] = {}
    device: str | None = None
    processor: str
    threads: NonNegativeInt
    versions: dict[str, str]
    source: str
    """A fingerprint of the code that fitted it."""
    commit: str | None = None
    """The Git commit of that code, with `-dirty` after it if there were changes. An installed copy has none."""

    @property
    def swing(self) -> float | None:
        """The mean change of ACC between neighbouring snapshots, over the second half of training."""
        late = [point.acc for point in self.curve[len(self.curve) // 2 :] if point.acc is not None]
        return sum(abs(b - a) for a, b in pairwise(late)) / (len(late) - 1) if len(late) > 1 else None


class DatasetFacts(Record):
    texts: int
    classes: int
    imbalance: float | None
    """The size of the largest class over that of the smallest."""
    words: float | None
    """The mean number of white-space separated words in a text."""
    vocabulary: int | None
    terms: int
    """The width d of the TF-IDF matrix."""


class MapRecord(Record):
    """The t-SNE positions of the texts in the representation that one run learned."""

    method: str
    seed: NonNegativeInt
    x: list[int]
    y: list[int]
    """Positions on a grid of 1,000 by 1,000."""
    clusters: list[int]
    classes: list[int]
    """Indices into `class_names`."""
    class_names: list[str]
