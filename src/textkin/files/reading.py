"""Reading a user's file, folder or standard input as a table of strings."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING

from textkin.errors import TextkinError
from textkin.files.batches import joined
from textkin.files.cells import cell_text, check_size, make_table
from textkin.files.content import FORMATS, OPENING, Text, all_bytes, encoding_notes, first_bytes, format_suffix, opened
from textkin.files.decoding import checked_encoding, chunks
from textkin.files.delimited import is_delimited, read_delimited
from textkin.files.folders import read_folder, visible_files
from textkin.files.json_records import is_json, read_json
from textkin.files.lines import is_wrapped, read_lines
from textkin.files.mail import COLUMNS, is_mail, mail_warnings, read_mail
from textkin.files.parts import holds_parts, read_parts

if TYPE_CHECKING:
    import pandas as pd

_FENCED = re.compile(r"```\w*(\n.*\n)```\s*", re.DOTALL)  # as copied from a chat or a Markdown page


def read_table(
    path: Path, *, columns: Sequence[str] = (), encoding: str | None = None, keep_empty: bool = False
) -> pd.DataFrame:
    """Read a file, a folder of texts or parts, or standard input (`-`). Every cell is a string; an empty one is "".

    `columns`, the names that the user asked for, help to find the header and the sheet, and `encoding` replaces the
    detected one. `keep_empty` keeps a CSV file's rows of empty cells. Whatever was skipped or chosen on the user's
    behalf is said in the sentences of the result's `attrs["notes"]`, and what could not be read in `attrs["warnings"]`.
    """
    reader = _Reader(columns, None if encoding is None else checked_encoding(encoding), keep_empty, limited=True)
    with _naming(path):
        return joined(reader.batches(path))


def read_batches(path: Path, *, columns: Sequence[str] = (), encoding: str | None = None) -> Iterator[pd.DataFrame]:
    """Yield what `read_table` returns, in one batch or more. Each has its own notes and warnings.

    CSV, Parquet, lines of text and folders of parts may be of any size. Other formats are one batch, within the limits.
    """
    reader = _Reader(columns, None if encoding is None else checked_encoding(encoding), keep_empty=False, limited=False)
    with _naming(path):
        yield from reader.batches(path)


def read_words(path: Path) -> list[str]:
    """Read a text file as a list of words."""
    with _naming(path), opened(path, limited=True) as stream:
        return Text.of(stream, None).whole().split()


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Say in any error which input it is about."""
    source = "standard input" if str(path) == "-" else cell_text(path)
    try:
        yield
    except OSError as error:
        raise TextkinError(
            f"Cannot read {cell_text(error.filename or source)}: {error.strerror or error}. "
            "Check the path and its permissions."
        ) from error
    except TextkinError as error:
        raise TextkinError(f"Cannot read {source}: {error}") from error


@dataclass(frozen=True)
class _Reader:
    """Tells an input's format, and hands it to that format's module."""

    wanted: Sequence[str]
    encoding: str | None
    keep_empty: bool
    limited: bool
    """Whether all batches will be held, so that a file beyond the limits is best refused before it is parsed."""

    def batches(self, path: Path) -> Iterator[pd.DataFrame]:
        piped = str(path) == "-"
        if piped or not path.is_dir():
            with opened(None if piped else path, self.limited) as stream:
                yield from self._of_stream(stream, format_suffix(path))
        elif holds_parts(files := visible_files(path)):
            yield from self._of_parts(path, files)
        else:
            yield read_folder(path, files, self.encoding)

    def _of_parts(self, root: Path, files: Sequence[Path]) -> Iterator[pd.DataFrame]:
        n_characters = 0
        for batch in read_parts(root, files, self.batches):
            if self.limited:
                n_characters += sum(int(cells.str.len().sum()) for _, cells in batch.items())
                check_size(n_bytes=n_characters)
            yield batch

    def _of_stream(self, stream: IO[bytes], suffix: str) -> Iterator[pd.DataFrame]:
        """Read the formats that settle their own encoding, told by their first bytes, or else decode the text."""
        opening = first_bytes(stream, OPENING)
        if opening.startswith(b"PK\x03\x04"):
            from textkin.files.workbook import read_workbook

            yield read_workbook(all_bytes(stream), self.wanted)
        elif opening.startswith(b"PAR1\x15") or (opening and suffix == ".parquet"):
            from textkin.files.parquet import read_parquet

            yield from read_parquet(stream, self.limited)
        elif is_mail(opening, suffix):
            mails = list(read_mail(all_bytes(stream), self.encoding))
            cells = zip(*(mail.cells for mail in mails), strict=True)
            yield make_table(zip(COLUMNS, cells, strict=False), warnings=mail_warnings(mails))
        else:
            text = Text.of(stream, self.encoding)
            is_ascii = text.encoding == "utf-8" and all(map(bytes.isascii, chunks(stream)))
            for batch in self._of_text(text, suffix):
                batch.attrs["notes"][:0] = encoding_notes({text.encoding}, self.encoding, "the file")
                batch.attrs["encoding"] = "ascii" if is_ascii else text.encoding
                yield batch

    def _of_text(self, text: Text, suffix: str) -> Iterable[pd.DataFrame]:
        """Read a text format, told by the suffix or else by its look."""
        if text.opening.startswith("```") and (fenced := _FENCED.fullmatch(text.whole())) and "\n```" not in fenced[1]:
            text = Text(io.BytesIO(fenced[1].encode()), "utf-8")
        if suffix in {".jsonl", ".ndjson", ".json"} or is_json(text.opening):
            return [read_json(text.whole(), self.wanted)]
        if suffix in {".csv", ".tsv"} or (not is_wrapped(text.opening) and is_delimited(text, self.wanted)):
            return read_delimited(text, self.wanted, self.keep_empty)
        if suffix in {".xls", ".xlsx", ".html", ".xml"} and text.opening.strip():
            raise TextkinError(f"it holds no table in a supported format. Save it as {FORMATS}.")
        return read_lines(text, self.wanted)
