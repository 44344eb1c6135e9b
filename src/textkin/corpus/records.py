"""Where a dataset comes from: a record of a benchmark set, or a user's own file."""

from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, model_validator

from textkin.errors import TextkinError
from textkin.files.cells import MAX_ROWS
from textkin.files.decoding import checked_encoding
from textkin.settings import Settings


class RemoteFile(Settings):
    url: str
    checksum: str
    """`sha256:HEX`, or `git:HEX` for the file's blob id in a Git repository."""

    @property
    def name(self) -> str:
        return PurePosixPath(self.url).name


class Listings(Settings):
    """The recipe of a set that is built from daily arXiv listings."""

    url: str
    """The folder that holds the listings."""
    index: str
    """A file under `config/` with each listing's sha256 and name."""
    limits: dict[str, PositiveInt]
    """The first-listed categories to keep, and how many abstracts of each."""
    checksum: str
    """Of the finished table, uncompressed."""


class DatasetRecord(Settings):
    title: str
    format: Literal["labelled_lines", "folders_zip", "table", "matrix"]
    files: list[RemoteFile] = []
    listings: Listings | None = None
    bundled: str | None = None
    """A file under `config/`."""
    keep_labels: list[str] | None = None
    rows: PositiveInt
    classes: PositiveInt
    terms: PositiveInt | None = None
    """The size of the vocabulary, where a paper states one."""
    licence: str
    credit: str
    caveat: str = ""
    """Printed in every caption that shows the set."""

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if sum(map(bool, (self.files, self.listings, self.bundled))) != 1:
            raise TextkinError("A record needs exactly one of files, listings and bundled.")
        return self


class UserCorpus(Settings):
    path: Path
    """A table, a text file, a mailbox, a folder of texts, or a feature matrix (`.mat`, `.npz`)."""
    text_column: str | list[str] | None = None
    """May be left out where it is evident. Several, such as `[subject, body]`, are joined."""
    encoding: Annotated[str, AfterValidator(checked_encoding)] | None = None
    """The file's encoding, such as `windows-1251`, in place of the detected one."""
    label_column: str | None = None
    """True classes, used for scoring only."""
    n_clusters: Annotated[PositiveInt | None, BeforeValidator(lambda n: None if n == "auto" else n)] = None
    """By default kin chooses; where methods are compared and there are labels, it is the number of those."""
    shards: PositiveInt = 1
    """Among how many jobs the target `clusters` shares out embedding and assigning."""
    sample_rows: int = Field(default=250_000, ge=100, le=MAX_ROWS)
    """The most rows that a job of `clusters` holds; [fewer if texts are long](cluster.md#large-corpora)."""
    paper: Literal["documents", "short_texts"] = "documents"
    """The paper whose methods run on it, unless `methods` names others."""

    @property
    def sample_bytes(self) -> int:
        return 400 * self.sample_rows

    @property
    def text_columns(self) -> tuple[str, ...]:
        return (self.text_column,) if isinstance(self.text_column, str) else tuple(self.text_column or ())

    @property
    def format(self) -> str:
        return "matrix" if self.path.suffix.lower() in {".mat", ".npz"} else "table"

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if not self.path.exists():
            raise TextkinError(f"There is no file or folder {self.path.absolute()}. Correct the path.")
        return self
