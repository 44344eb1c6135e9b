"""Bytes to text, in the encoding that the user names or chardet finds."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

from textkin.errors import TextkinError

# Those that spreadsheets and editors save in. Rarer ones, such as ISO 8859-15, would win files from Windows-1252.
CANDIDATES = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp874"),
    *("cp932", "euc_jis_2004", "cp949", "gb18030", "big5hkscs"),
    *("iso8859-1", "iso8859-2", "koi8-r", "koi8-u", "mac-roman", "mac-cyrillic", "cp850", "cp866"),
)
CHUNK_BYTES = 1 << 20
_TELLING_BYTES = 16_000_000
_QUOTED = 30  # characters before a bad byte
_BYTE_ORDER_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE
_UTF8_SHARE_OF_LINES = 0.2  # legacy text is valid UTF-8 by chance only on lines with a letter or two


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of `data`, in the given encoding or else the detected one. A byte that does not fit is an error."""
    stream = io.BytesIO(data)
    return "".join(decoded(stream, encoding or find_encoding(stream)))


def decoded(stream: IO[bytes], encoding: str) -> Iterator[str]:
    """Yield a stream's text from its start, in pieces. A byte that does not fit is an error that names its line."""
    stream.seek(0)
    codec = encoding
    if encoding in ("utf-16", "utf-32"):  # Only the first piece has the mark that tells the byte order.
        codec += "-be" if stream.read(4).startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
    decoder = codecs.getincrementaldecoder(codec)()
    line, tail = 1, ""
    for chunk in chain(chunks(stream), [b""]):
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            before = tail + error.object[: error.start].decode(codec, "replace").lstrip("\ufeff")
            words = re.split(r"[\r\n]", before[-_QUOTED:])[-1]
            place = f"after '{words}'" if words else "at its start"
            raise TextkinError(
                f"line {line + _line_ends(before) - _line_ends(tail)} has a byte (0x{error.object[error.start]:02X}, "
                f"{place}) that is not valid {encoding_title(encoding)}. The file is damaged or mixes encodings: "
                "correct that line in an editor, or export the file again. If all of it is in another encoding, name "
                "that with --encoding."
            ) from error
        text = text if tail else text.lstrip("\ufeff")
        line += _line_ends(tail + text) - _line_ends(tail)
        tail = (tail + text[-_QUOTED:])[-_QUOTED:]
        yield text


def chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """Yield a stream's bytes from its start, in pieces."""
    stream.seek(0)
    while chunk := stream.read(CHUNK_BYTES):
        yield chunk


def find_encoding(stream: IO[bytes], named: str | None = None) -> str:
    """The encoding to read a stream in. A byte order mark outranks the one that the user `named`."""
    stream.seek(0)
    if named and not stream.read(4).startswith(_BYTE_ORDER_MARKS):
        return named
    import chardet

    sample = _telling_lines(stream)
    found = chardet.detect(
        sample, max_bytes=_TELLING_BYTES, include_encodings=CANDIDATES, prefer_superset=True, compat_names=False
    )["encoding"]
    return found if found and (found.startswith("utf") or not _is_damaged_utf8(sample)) else "utf-8"


def checked_encoding(name: str) -> str:
    """Python's own name for the text encoding `name`, which must exist."""
    try:
        b"text".decode(name, "replace")
    except (LookupError, ValueError):
        raise TextkinError(
            f"Unknown encoding '{name}'. Give a name such as utf-8, windows-1252, windows-1251, shift-jis or gb18030."
        ) from None
    return codecs.lookup(name).name


def encoding_title(encoding: str) -> str:
    """The name by which people know an encoding, and which --encoding accepts."""
    name = codecs.lookup(encoding).name.removesuffix("-sig").upper()
    return name.replace("CP125", "Windows-125").replace("ISO8859", "ISO-8859").replace("MAC-ROMAN", "Mac-Roman")


def _line_ends(text: str) -> int:
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


def _telling_lines(stream: IO[bytes]) -> bytes:
    """The first runs of whole lines that are not plain ASCII. chardet weighs only the opening of what it is given."""
    stream.seek(0)
    sample = bytearray()
    while len(sample) <= _TELLING_BYTES and (block := stream.read(1024) + stream.readline(_TELLING_BYTES)):
        if not block.isascii() or b"\0" in block:
            sample += block
    return bytes(sample)


def _is_damaged_utf8(data: bytes) -> bool:
    """Whether so much is valid UTF-8, among the characters or the lines beyond ASCII, that chance cannot explain it."""
    lines = [line for line in data[:1_000_000].splitlines() if not line.isascii()]
    valid = invalid = intact = 0
    for line in lines:
        text = line.decode("utf-8", "ignore")
        lost = len(line) - len(text.encode())
        valid, invalid = valid + len(text) - len(text.encode("ascii", "ignore")), invalid + lost
        intact += not lost
    return valid >= invalid or intact >= _UTF8_SHARE_OF_LINES * len(lines)
