"""A file's content: its bytes, unpacked and within the limits, and its text."""

import gzip
import io
import re
import zlib
from pathlib import Path
from typing import IO

import numpy as np

from textkin.errors import TextkinError
from textkin.files.cells import check_size, plain_line_ends
from textkin.files.decoding import decode, encoding_title, find_encoding

FORMATS = "CSV (UTF-8), xlsx, JSON, Parquet, plain text, .eml or .mbox"
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an old (.xls), Outlook (.msg) or password-protected Office file",
    b"%PDF-": "a PDF document",
    b"{\\rtf": "a rich text document",
    (b"\x89PNG", b"\xff\xd8\xff"): "an image",
    (b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a"): "compressed, and not with gzip",
}
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1a]")


class NotText(TextkinError):
    """The bytes are an image, a program or a document of some other kind."""


def read_bytes(path: Path) -> bytes:
    """The content of a file or named pipe."""
    check_size(n_bytes=path.stat().st_size)
    with path.open("rb") as stream:
        return read_stream(stream)


def read_stream(stream: IO[bytes]) -> bytes:
    """All that a stream holds, unpacked if it is gzipped."""
    data = io.BytesIO()
    _measure(stream, data)
    packed = data.getvalue()
    if not packed.startswith(b"\x1f\x8b"):
        return packed
    try:
        _measure(gzip.GzipFile(fileobj=io.BytesIO(packed)))
        return gzip.GzipFile(fileobj=io.BytesIO(packed)).read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise TextkinError("its gzip compression is damaged or cut short. Copy or compress it again.") from error


def as_text(data: bytes, named: str | None) -> tuple[str, str]:
    """The text with plain line ends, and its encoding. Anything that is not text is refused."""
    kind = next((kind for opening, kind in _FOREIGN.items() if data.startswith(opening)), None)  # type: ignore[arg-type]
    if not kind:
        encoding = find_encoding(data, named)
        opening = data[:4096].decode(encoding, "replace").rstrip("\0")
        if len(_CONTROL_CHARACTER.findall(opening)) <= 2 + len(opening) / 20:
            return plain_line_ends(decode(data, encoding).rstrip("\0\x1a")), encoding
    raise NotText(f"it is {kind or 'binary data, not text'}. Save it as {FORMATS}.")


def encoding_notes(encodings: set[str], named: str | None, subject: str) -> list[str]:
    """Say which legacy encodings were detected, since that can go wrong on little evidence."""
    titles = sorted(encoding_title(name) for name in encodings if name != named and not name.startswith("utf"))
    remedy = "If letters look wrong, name the right encoding with --encoding."
    return [f"Read {subject} as {' and '.join(titles)}. {remedy}"] if titles else []


def _measure(stream: IO[bytes] | gzip.GzipFile, copy: io.BytesIO | None = None) -> None:
    """Read to the end, or until a limit is passed. Nothing is kept, unless in `copy`."""
    n_bytes = n_lines = 0
    while chunk := stream.read(1 << 20):
        line_end = ord("\n" if b"\n" in chunk else "\r")
        n_bytes += len(chunk)
        n_lines += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == line_end))
        check_size(n_bytes=n_bytes, n_lines=n_lines)
        if copy:
            copy.write(chunk)
