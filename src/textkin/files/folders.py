"""A folder of text files or mail, read as one table."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from textkin.errors import TextkinError
from textkin.files.cells import cell_text, check_size, make_table
from textkin.files.content import NotText, Text, encoding_notes, first_bytes, opened
from textkin.files.mail import COLUMNS, Mail, is_mail, mail_warnings, read_mail

if TYPE_CHECKING:
    import pandas as pd

_TEXT_SUFFIXES = {".txt", ".text", ".md", ".rst", ".eml", ".mbox"}
_NO_SUFFIX = re.compile(r"\.?\d*")
_MAILDIR_FOLDERS = {"cur", "new"}
_SYSTEM_FILES = {"table_of_contents", "Icon\r"}  # of Apple Mail and the Finder


def read_folder(root: Path, found: Sequence[Path], encoding: str | None) -> pd.DataFrame:
    """One row for each text file or message among the files `found` below `root`."""
    files = [file for file in found if may_be_text(file) and (root / file).is_file()]
    check_size(n_rows=len(files), n_bytes=sum((root / file).stat().st_size for file in files))
    rows: list[tuple[Path, Mail]] = []
    encodings, n_bytes = set(), 0
    for file in files:
        try:
            with opened(root / file, limited=True) as stream:
                data = first_bytes(stream)
            check_size(n_bytes=(n_bytes := n_bytes + len(data)), n_rows=len(rows))
            if is_mail(data, file.suffix.lower()):
                rows += ((file, mail) for mail in read_mail(data, encoding))
            elif file.suffix.lower() in _TEXT_SUFFIXES or _NO_SUFFIX.fullmatch(file.suffix):
                text = Text.of(io.BytesIO(data), encoding)
                rows.append((file, Mail(("",) * (len(COLUMNS) - 1) + (text.whole(),))))
                encodings.add(text.encoding)
        except NotText:
            continue
        except TextkinError as error:
            raise TextkinError(f"in {cell_text(file.as_posix())}, {error}") from error
    if not rows:
        raise TextkinError(
            "the folder has no text files (.txt, .md), mail (.eml, .mbox) or parts of a table (.csv, .parquet, "
            ".jsonl). To read another table in it, give its path."
        )
    names, mails = [cell_text(file.as_posix()) for file, _ in rows], [mail for _, mail in rows]
    columns = [("file", names), ("folder", [name.rpartition("/")[0] for name in names])]
    for name, cells in zip(COLUMNS, zip(*(mail.cells for mail in mails), strict=True), strict=True):
        if name == "text" or any(cells):
            columns.append((name, list(cells)))
    notes = encoding_notes(encodings, encoding, "the files that are not Unicode")
    if skipped := sorted(map(cell_text, set(found) - {file for file, _ in rows})):
        notes.insert(0, f"Skipped files that are not plain text: {len(skipped):,}, such as {skipped[0]}.")
    return make_table(columns, notes, mail_warnings(mails))


def visible_files(root: Path) -> list[Path]:
    """The visible files below `root`, relative to it. Links are followed, but not in circles."""

    def fail(error: OSError) -> None:
        raise error

    found: list[Path] = []
    for folder, folders, names in os.walk(root, onerror=fail, followlinks=True):
        above = Path(folder).resolve()
        folders[:] = [n for n in folders if n[0] != "." and not above.is_relative_to(Path(folder, n).resolve())]
        found += (
            Path(folder, name).relative_to(root) for name in names if name[0] != "." and name not in _SYSTEM_FILES
        )
    return sorted(found)


def may_be_text(file: Path) -> bool:
    """Whether a file's name or place is that of a text or of mail."""
    suffix = file.suffix.lower()
    return suffix in _TEXT_SUFFIXES or bool(_NO_SUFFIX.fullmatch(suffix)) or file.parent.name in _MAILDIR_FOLDERS
