"""Reading a user's file, folder or standard input as a table of strings."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from textkin.errors import TextkinError
from textkin.files.cells import cell_text, make_table
from textkin.files.content import FORMATS, as_text, encoding_notes, read_bytes, read_stream
from textkin.files.decoding import checked_encoding
from textkin.files.delimited import is_delimited, read_delimited
from textkin.files.folders import read_folder
from textkin.files.json_records import is_json, read_json
from textkin.files.lines import is_wrapped, read_lines
from textkin.files.mail import COLUMNS, is_mail, mail_warnings, read_mail

if TYPE_CHECKING:
    import pandas as pd

_FENCED = re.compile(r"```\w*(\n.*\n)```\s*", re.DOTALL)  # as copied from a chat or a Markdown page


def read_table(
    path: Path, *, columns: Sequence[str] = (), encoding: str | None = None, keep_empty: bool = False
) -> pd.DataFrame:
    """Read a file, a folder of text files or standard input (`-`). Every cell is a string; an empty one is "".

    `columns`, the names that the user asked for, help to find the header and the sheet, and `encoding` replaces the
    detected one. `keep_empty` keeps a CSV file's rows of empty cells. Whatever was skipped or chosen on the user's
    behalf is said in the sentences of the result's `attrs["notes"]`, and what could not be read in `attrs["warnings"]`.
    """
    piped = str(path) == "-"
    source = "standard input" if piped else cell_text(path)
    encoding = None if encoding is None else checked_encoding(encoding)
    try:
        if not piped and path.is_dir():
            return read_folder(path, encoding)
        data = read_stream(sys.stdin.buffer) if piped else read_bytes(path)
        return _read_data(data, Path(path.name.lower().removesuffix(".gz")).suffix, columns, encoding, keep_empty)
    except OSError as error:
        raise TextkinError(
            f"Cannot read {cell_text(error.filename or source)}: {error.strerror or error}. "
            "Check the path and its permissions."
        ) from error
    except TextkinError as error:
        raise TextkinError(f"Cannot read {source}: {error}") from error


def read_words(path: Path) -> list[str]:
    """Read a text file as a list of words."""
    try:
        return as_text(read_bytes(path), None)[0].split()
    except TextkinError as error:
        raise TextkinError(f"Cannot read {cell_text(path)}: {error}") from error


def _read_data(data: bytes, suffix: str, wanted: Sequence[str], encoding: str | None, keep_empty: bool) -> pd.DataFrame:
    """Read the formats that settle their own encoding, told by their first bytes, or else decode the text."""
    if data.startswith(b"PK\x03\x04"):
        from textkin.files.workbook import read_workbook

        return read_workbook(data, wanted)
    if data.startswith(b"PAR1\x15") or (data and suffix == ".parquet"):
        from textkin.files.parquet import read_parquet

        return read_parquet(data)
    if is_mail(data, suffix):
        mails = list(read_mail(data, encoding))
        cells = zip(*(mail.cells for mail in mails), strict=True)
        return make_table(zip(COLUMNS, cells, strict=False), warnings=mail_warnings(mails))
    text, taken = as_text(data, encoding)
    table = _read_text(text, suffix, wanted, keep_empty)
    table.attrs["notes"][:0] = encoding_notes({taken}, encoding, "the file")
    table.attrs["encoding"] = "ascii" if data.isascii() and taken == "utf-8" else taken
    return table


def _read_text(text: str, suffix: str, wanted: Sequence[str], keep_empty: bool) -> pd.DataFrame:
    """Read a text format, told by the suffix or else by its look."""
    if (fenced := _FENCED.fullmatch(text)) and "\n```" not in fenced[1]:
        text = fenced[1]
    if suffix in {".jsonl", ".ndjson", ".json"} or is_json(text):
        return read_json(text, wanted)
    if suffix in {".csv", ".tsv"} or (not is_wrapped(text) and is_delimited(text, wanted)):
        return read_delimited(text, wanted, keep_empty)
    if suffix in {".xls", ".xlsx", ".html", ".xml"} and text.strip():
        raise TextkinError(f"it holds no table in a supported format. Save it as {FORMATS}.")
    return read_lines(text, wanted)
