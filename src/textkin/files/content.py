"""A file's content: its bytes, unpacked, and its text. Both can be read in pieces, and more than once."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Self

import numpy as np

from textkin.errors import TextkinError
from textkin.files.cells import MAX_CHARACTERS, check_size
from textkin.files.decoding import CHUNK_BYTES, chunks, decoded, encoding_title, find_encoding

OPENING = 200_000
"""From how many bytes or characters the kind of a file is told."""
LONGEST_LINE = 5 * MAX_CHARACTERS
_UNPACKED_IN_MEMORY = 64_000_000
FORMATS = "CSV (UTF-8), xlsx, JSON, Parquet, plain text, .eml or .mbox"
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an old (.xls), Outlook (.msg) or password-protected Office file",
    b"%PDF-": "a PDF document",
    b"{\\rtf": "a rich text document",
    (b"\x89PNG", b"\xff\xd8\xff"): "an image",
    (b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a"): "compressed, and not with gzip",
}
_PADDING = "\0\x1a"  # with which some programs end a file
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1a]")


class NotText(TextkinError):
    """The bytes are an image, a program or a document of some other kind."""


@dataclass
class Text:
    """A stream's text, with plain line ends. Each reading starts at the top, and ends the one before."""

    stream: IO[bytes]
    encoding: str

    @classmethod
    def of(cls, stream: IO[bytes], named: str | None) -> Self:
        """Find the encoding. Anything that is not text is refused."""
        data = first_bytes(stream, 4096)
        kind = next((kind for opening, kind in _FOREIGN.items() if data.startswith(opening)), None)  # type: ignore[arg-type]
        if not kind:
            encoding = find_encoding(stream, named)
            opening = data.decode(encoding, "replace").rstrip("\0")
            if len(_CONTROL_CHARACTER.findall(opening)) <= 2 + len(opening) / 20:
                return cls(stream, encoding)
        raise NotText(f"it is {kind or 'binary data, not text'}. Save it as {FORMATS}.")

    @cached_property
    def opening(self) -> str:
        text = ""
        for piece in self._pieces():
            if len(text := text + piece) >= OPENING:
                break
        return text[:OPENING].rstrip(_PADDING)

    def whole(self) -> str:
        """All the text, if it is within the limits on what is held in memory."""
        check_content(self.stream)
        return "".join(self._pieces()).rstrip(_PADDING)

    def lines(self) -> Iterator[str]:
        """Each line with its end."""
        return chain.from_iterable(io.StringIO(block, newline="\n") for block in self._whole_lines())

    def _pieces(self) -> Iterator[str]:
        line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        yield from map(line_ends.decode, decoded(self.stream, self.encoding))
        yield line_ends.decode("", final=True)

    def _whole_lines(self) -> Iterator[str]:
        begun = ""
        for piece in self._pieces():
            if end := piece.rfind("\n") + 1:
                yield begun + piece[:end]
                begun = ""
            if len(begun := begun + piece[end:]) > LONGEST_LINE:
                raise TextkinError(f"a line is longer than the limit of {LONGEST_LINE:,} characters. Split it.")
        yield begun.rstrip(_PADDING)


@contextmanager
def opened(path: Path | None, limited: bool) -> Iterator[IO[bytes]]:
    """Open a file, or else standard input, as a stream that can seek. A pipe and gzip go through a temporary file.

    If it is `limited`, content beyond what is held in memory is refused.
    """
    with ExitStack() as stack:

        def copied(source: IO[bytes] | gzip.GzipFile) -> IO[bytes]:
            copy = stack.enter_context(SpooledTemporaryFile(_UNPACKED_IN_MEMORY))
            pieces = iter(lambda: source.read(CHUNK_BYTES), b"")
            for piece in _within_limits(pieces) if limited else pieces:
                copy.write(piece)
            return copy

        stream: IO[bytes] = stack.enter_context(path.open("rb")) if path else sys.stdin.buffer
        if not (path and stream.seekable()):
            stream = copied(stream)
        elif limited:
            check_content(stream)
        if first_bytes(stream, 2) == b"\x1f\x8b":
            try:
                stream = copied(gzip.GzipFile(fileobj=stream, mode="rb"))
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise TextkinError(
                    "its gzip compression is damaged or cut short. Copy or compress it again."
                ) from error
        yield stream


def first_bytes(stream: IO[bytes], count: int = -1) -> bytes:
    """The opening of a stream, or by default all of it. The stream is left at its start."""
    stream.seek(0)
    data = stream.read(count)
    stream.seek(0)
    return data


def all_bytes(stream: IO[bytes]) -> bytes:
    """All that a stream holds, if that is within the limits on what is held in memory."""
    check_content(stream)
    return first_bytes(stream)


def check_content(stream: IO[bytes]) -> None:
    """Refuse more bytes or lines than are held in memory."""
    check_size(n_bytes=stream.seek(0, io.SEEK_END))
    for _ in _within_limits(chunks(stream)):
        pass


def format_suffix(path: Path) -> str:
    """The suffix that tells a file's format: `.csv` for `A.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def encoding_notes(encodings: set[str], named: str | None, subject: str) -> list[str]:
    """Say which legacy encodings were detected, since that can go wrong on little evidence."""
    titles = sorted(encoding_title(name) for name in encodings if name != named and not name.startswith("utf"))
    remedy = "If letters look wrong, name the right encoding with --encoding."
    return [f"Read {subject} as {' and '.join(titles)}. {remedy}"] if titles else []


def _within_limits(pieces: Iterator[bytes]) -> Iterator[bytes]:
    n_bytes = n_lines = 0
    for piece in pieces:
        line_end = ord("\n" if b"\n" in piece else "\r")
        n_bytes += len(piece)
        n_lines += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == line_end))
        check_size(n_bytes=n_bytes, n_lines=n_lines)
        yield piece
