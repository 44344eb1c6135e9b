"""Bytes to text, in the encoding that the user names or chardet finds."""

import codecs
import io
import re
from collections.abc import Iterator

from textkin.errors import TextkinError

# Those that spreadsheets and editors save in. Rarer ones, such as ISO 8859-15, would win files from Windows-1252.
CANDIDATES = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp874"),
    *("cp932", "euc_jis_2004", "cp949", "gb18030", "big5hkscs"),
    *("iso8859-1", "iso8859-2", "koi8-r", "koi8-u", "mac-roman", "mac-cyrillic", "cp850", "cp866"),
)
_BYTE_ORDER_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE
_UTF8_SHARE_OF_LINES = 0.2  # legacy text is valid UTF-8 by chance only on lines with a letter or two


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of `data`, in the given encoding or else the detected one. A byte that does not fit is an error."""
    encoding = encoding or find_encoding(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        number = 1 + before.count("\n") + before.count("\r") - before.count("\r\n")
        words = re.split(r"[\r\n]", before[-30:])[-1]
        place = f"after '{words}'" if words else "at its start"
        raise TextkinError(
            f"line {number} has a byte (0x{error.object[error.start]:02X}, {place}) that is not valid "
            f"{encoding_title(encoding)}. The file is damaged or mixes encodings: correct that line in an editor, or "
            "export the file again. If all of it is in another encoding, name that with --encoding."
        ) from error


def find_encoding(data: bytes, named: str | None = None) -> str:
    """The encoding to read `data` in. A byte order mark outranks the one that the user `named`."""
    if named and not data.startswith(_BYTE_ORDER_MARKS):
        return named
    import chardet

    sample = b"".join(_telling_blocks(data))
    found = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=CANDIDATES, prefer_superset=True, compat_names=False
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


def _telling_blocks(data: bytes) -> Iterator[bytes]:
    """Runs of whole lines that are not plain ASCII. chardet weighs only the opening of what it is given."""
    stream = io.BytesIO(data)
    while block := stream.read(1024) + stream.readline():
        if not block.isascii() or b"\0" in block:
            yield block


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
