"""The workbook: the rows, the themes and the breakdowns in one file for Excel."""

import hashlib
import shutil
from pathlib import Path

import pandas as pd

from textkin.files.column_types import column_types, with_types
from textkin.files.writing import write_workbook

WORKBOOK, WRITTEN = "clusters.xlsx", ".textkin/workbook.sha256"


def write_sheets(
    folder: Path, rows: pd.DataFrame, text_columns: list[str], themes: pd.DataFrame, breakdowns: pd.DataFrame | None
) -> list[str]:
    """Write a folder's workbook, note its digest, and return warnings."""
    sheets = {"Rows": with_types(rows, column_types([rows], text_columns)), "Themes": themes}
    warnings = write_workbook(folder / WORKBOOK, sheets | ({} if breakdowns is None else {"Breakdowns": breakdowns}))
    (folder / WRITTEN).parent.mkdir(exist_ok=True)
    (folder / WRITTEN).write_text(_digest(folder / WORKBOOK))
    return warnings


def keep_edited_workbook(folder: Path) -> list[str]:
    """Copy a workbook that the user has saved since it was written, before it is replaced. Returns a note on that."""
    if not all((folder / name).exists() for name in (WORKBOOK, WRITTEN)):
        return []
    if (digest := _digest(folder / WORKBOOK)) == (folder / WRITTEN).read_text():
        return []
    kept = shutil.copy2(folder / WORKBOOK, folder / f"clusters-edited-{digest[:8]}.xlsx")
    return [f"{WORKBOOK} was edited, and is kept as {Path(kept).name}. Only edits in the CSV files are applied."]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
