"""Reading a user's file, folder or standard input as a table of strings."""

from __future__ import annotations

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING

from textkin.errors import TextkinError
from textkin.files.cells import MAX_BYTES, cell_text, check_size, make_table
from textkin.files.decoding import decode
from textkin.files.delimited import is_delimited, read_delimited
from textkin.files.header import is_header
from textkin.files.structured import read_json, read_parquet

if TYPE_CHECKING:
    import pandas as pd

_FORMATS = "CSV (UTF-8), xlsx, JSON Lines, Parquet or plain text"
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an old (.xls) or password-protected Office file",
    b"%PDF-": "a PDF document",
    b"{\\rtf": "a rich text document",
}
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1a]")
_JSON_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"')
_DOCUMENT_SUFFIX = re.compile(r"|\.(txt|text|md|rst|eml|\d+)", re.IGNORECASE)


def read_table(path: Path, *, columns: Sequence[str] = ()) -> pd.DataFrame:
    """Read a file, a folder of text files or standard input (`-`). Every cell is a string; an empty one is "".

    `columns`, the names that the user asked for, help to find the header and the sheet. Whatever was skipped or
    chosen on the user's behalf is said in the sentences of the result's `attrs["notes"]`.
    """
    piped = str(path) == "-"
    source = "standard input" if piped else cell_text(path)
    try:
        if piped:
            return _read_data(_read_stream(sys.stdin.buffer), "", columns)
        if path.is_dir():
            return _read_folder(path)
        return _read_data(_read_file(path), Path(path.name.lower().removesuffix(".gz")).suffix, columns)
    except OSError as error:
        raise TextkinError(
            f"Cannot read {cell_text(error.filename or source)}: {error.strerror or error}. "
            "Check the path and its permissions."
        ) from error
    except TextkinError as error:
        raise TextkinError(f"Cannot read {source}: {error}") from error


def _read_file(path: Path) -> bytes:
    check_size(n_bytes=path.stat().st_size)
    with path.open("rb") as stream:
        return _read_stream(stream)


def _read_stream(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    data = io.BytesIO()
    while data.tell() <= MAX_BYTES and (chunk := stream.read(1 << 20)):
        data.write(chunk)
    check_size(n_bytes=data.tell())
    return data.getvalue()


def _read_data(data: bytes, suffix: str, wanted: Sequence[str]) -> pd.DataFrame:
    """Binary formats are told by their first bytes; text formats by the suffix, or else by their look."""
    if data.startswith(b"\x1f\x8b"):
        try:
            data = _read_stream(gzip.GzipFile(fileobj=io.BytesIO(data)))
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise TextkinError("its gzip compression is damaged or cut short. Copy or compress it again.") from error
    if data.startswith(b"PK\x03\x04"):
        from textkin.files.workbook import read_workbook

        return read_workbook(data, wanted)
    if data.startswith(b"PAR1\x15") or (data and suffix == ".parquet"):
        return read_parquet(data)
    text = _as_text(data, "it")
    if suffix in {".jsonl", ".ndjson", ".json"} or _JSON_OPENING.match(text):
        return read_json(text)
    if suffix in {".csv", ".tsv"} or is_delimited(text, wanted):
        return read_delimited(text, wanted)
    if suffix in {".xls", ".xlsx", ".html", ".xml"} and text.strip():
        raise TextkinError(f"it holds no table in a supported format. Save it as {_FORMATS}.")
    return _read_lines(text, wanted)


def _as_text(data: bytes, subject: str) -> str:
    """Decoded text with plain line ends; anything that is not text is refused."""
    kind = next((kind for opening, kind in _FOREIGN.items() if data.startswith(opening)), None)
    text = "" if kind else decode(data)
    opening = text[:4096]
    if kind or len(_CONTROL_CHARACTER.findall(opening)) > 2 + len(opening) / 20:
        kind = kind or "binary data, or UTF-16 without a byte order mark"
        raise TextkinError(f"{subject} is {kind}. Save it as {_FORMATS}.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read_lines(text: str, wanted: Sequence[str]) -> pd.DataFrame:
    """One text a line, below a column name if there is one."""
    lines = [line for line in text.split("\n") if line.strip()]
    if lines and is_header(lines[:1], wanted):
        return make_table([(lines[0], lines[1:])], [f"Took the first line, '{lines[0].strip()}', as the header."])
    return make_table([("text", lines)] if lines else [])


def _read_folder(root: Path) -> pd.DataFrame:
    """One row for each text file at any depth; hidden files and folders are ignored."""

    def fail(error: OSError) -> None:
        raise error

    found: list[Path] = []
    for folder, folders, names in os.walk(root, onerror=fail, followlinks=True):
        above = Path(folder).resolve()
        folders[:] = [n for n in folders if n[0] != "." and not above.is_relative_to(Path(folder, n).resolve())]
        found += (Path(folder, name).relative_to(root) for name in names if name[0] != ".")
    files = sorted(file for file in found if _DOCUMENT_SUFFIX.fullmatch(file.suffix) and (root / file).is_file())
    if not files:
        raise TextkinError("the folder has no text files (.txt, .md). To read a table in it, give that file's path.")
    check_size(n_rows=len(files), n_bytes=sum((root / file).stat().st_size for file in files))
    skipped = sorted(map(cell_text, set(found) - set(files)))
    names = [cell_text(file.as_posix()) for file in files]
    texts = [_as_text(_read_file(root / file), name) for file, name in zip(files, names, strict=True)]
    return make_table(
        [("file", names), ("folder", [name.rpartition("/")[0] for name in names]), ("text", texts)],
        [f"Skipped files that are not plain text: {len(skipped):,}, such as {skipped[0]}."] if skipped else [],
    )
