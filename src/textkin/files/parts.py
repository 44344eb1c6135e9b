"""A folder whose files are the parts of one table, as Spark, DuckDB and BigQuery write them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from textkin.errors import TextkinError
from textkin.files.cells import cell_text
from textkin.files.columns import listed, name_key
from textkin.files.content import format_suffix
from textkin.files.folders import may_be_text

if TYPE_CHECKING:
    import pandas as pd

_TABLE_SUFFIXES = {".parquet", ".csv", ".tsv", ".jsonl", ".ndjson"}
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def holds_parts(files: Sequence[Path]) -> bool:
    """Whether a folder has tables, and no texts or mail apart from a README and markers such as `_SUCCESS`."""
    content = [file for file in files if not _is_marker(file) and file.stem.lower() != "readme"]
    return any(map(_is_table, content)) and not any(may_be_text(file) and not _is_table(file) for file in content)


def read_parts(
    root: Path, files: Sequence[Path], read: Callable[[Path], Iterator[pd.DataFrame]]
) -> Iterator[pd.DataFrame]:
    """Yield the batches of each part in turn, with the first part's spelling and order of the columns."""
    parts = sorted((file for file in files if _is_table(file) and not _is_marker(file)), key=_by_number)
    parts = [part for part in parts if (root / part).stat().st_size] or parts
    notes = [f"Read the folder's tables as the parts of one: {len(parts):,}, from {cell_text(parts[0].as_posix())} on."]
    if skipped := sorted(cell_text(file) for file in files if not (_is_table(file) or _is_marker(file))):
        notes.append(f"Skipped files that are not CSV, Parquet or JSON Lines: {len(skipped):,}, such as {skipped[0]}.")
    names: list[str] = []
    for part in parts:
        title = cell_text(part.as_posix())
        try:
            for batch in read(root / part):
                for name, value in _partition(part).items():
                    if name not in batch:
                        batch[name] = value
                names = names or list(batch.columns)
                batch.attrs["notes"][:0] = notes
                yield _with_columns(batch, names, parts[0])
        except TextkinError as error:
            raise TextkinError(f"in {title}, {error}") from error


def _is_table(file: Path) -> bool:
    return format_suffix(file) in _TABLE_SUFFIXES


def _is_marker(file: Path) -> bool:
    return any(name.startswith("_") and "=" not in name for name in file.parts)


def _by_number(file: Path) -> list[str | int]:
    """Sort part-2 before part-10."""
    return [int(piece) if at % 2 else piece for at, piece in enumerate(re.split(r"([0-9]+)", file.as_posix()))]


def _partition(part: Path) -> dict[str, str]:
    """The columns that the folders above a part stand for, as `year=2026` does."""
    pairs = (cell_text(folder).split("=", 1) for folder in part.parent.parts if "=" in folder[1:])
    return {unquote(name): unquote(value).replace(_NO_VALUE, "") for name, value in pairs}


def _with_columns(batch: pd.DataFrame, names: list[str], first: Path) -> pd.DataFrame:
    if set(batch.columns) == set(names):
        return batch[names]
    own = {name_key(name): name for name in batch.columns}
    if len(batch.columns) != len(own) or sorted(own) != sorted(map(name_key, names)):
        raise TextkinError(
            f"the columns are {listed(list(batch.columns))}, but {cell_text(first.as_posix())} has {listed(names)}. "
            "Give every part the same header, and move other tables out of the folder."
        )
    return batch[[own[name_key(name)] for name in names]].set_axis(names, axis=1)
