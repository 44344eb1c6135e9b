"""Mail: single messages (.eml) and mailboxes (.mbox)."""

from __future__ import annotations

import codecs
import email.policy
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage, Message
from email.utils import parsedate_to_datetime
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

from textkin.files.cells import cell_text, plain_line_ends
from textkin.files.decoding import find_encoding

COLUMNS = ("date", "from", "to", "subject", "text")

_ENVELOPE = re.compile(rb"^From \S.{0,300}\d\d:\d\d.{0,50}\n(?=[!-9;-~]+:)", re.MULTILINE)
_PADDED_BREAK = re.compile(rb"=[ \t]+(?=\r?\n)")  # servers may pad lines, which the standard library does not undo
_QUOTED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_HEADERS = re.compile(rb"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*+)++\r?\n")
_MAIL_HEADER = re.compile(rb"^(from|to|subject|date|message-id|received|mime-version):", re.IGNORECASE | re.MULTILINE)
# Mail programs put these names on the wider encodings of Windows.
_WIDER = {"iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932"}
_BLOCKS = ["p", "div", "br", "tr", "li", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "pre", "blockquote"]

_header_types = HeaderRegistry()
for _name in ("from", "to", "date"):  # as they are written, since the parsers of addresses fail on sloppy ones
    _header_types.map_to_type(_name, UnstructuredHeader)  # type: ignore[arg-type]
_POLICY = email.policy.default.clone(header_factory=lru_cache(256)(_header_types))


class Mail(NamedTuple):
    """One message: its cells in the order of COLUMNS, and whether some of its bytes could not be read."""

    cells: tuple[str, ...]
    damaged: bool = False


def is_mail(data: bytes, suffix: str) -> bool:
    """Whether a file is mail: by its suffix or, if that is no text file's, by the headers that it opens with."""
    if suffix in {".eml", ".mbox"} or _ENVELOPE.match(data):
        return True
    headers = suffix not in {".txt", ".text", ".md", ".rst", ".csv", ".tsv"} and _HEADERS.match(data[:200_000])
    return bool(headers and len({name.lower() for name in _MAIL_HEADER.findall(headers[0])}) >= 3)


def read_mail(data: bytes, encoding: str | None) -> Iterator[Mail]:
    """Each message of a mailbox, or the single one. `encoding` serves for those that state none."""
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    if data.count(b"\r") > 2 * data.count(b"\n"):  # the line ends of old Macs
        data = data.replace(b"\r", b"\n")
    if _ENVELOPE.match(data):
        yield from (_message(_QUOTED_FROM.sub(rb"\1", part), encoding) for part in _ENVELOPE.split(data)[1:])
    elif data:
        yield _message(data, encoding)


def mail_warnings(mails: Sequence[Mail]) -> list[str]:
    """Say which messages were damaged. One of them does not stop the others from being read."""
    rows = [row for row, mail in enumerate(mails, 1) if mail.damaged]
    return (
        [f"Damaged messages, with � for what is unreadable: {len(rows):,}, first in row {rows[0]:,}."] if rows else []
    )


def _message(data: bytes, encoding: str | None) -> Mail:
    """The usual headers and what the sender wrote, without attachments."""
    if b"quoted-printable" in data.lower():
        data = _PADDED_BREAK.sub(b"=", data)
    try:
        message = email.message_from_bytes(data, policy=_POLICY)
        parts = [part for kind in ("plain", "html") if (part := message.get_body((kind,))) is not None]
        body = next((part for part in parts if part.get_payload(decode=True).strip()), EmailMessage())  # type: ignore[union-attr]
        raw = {name.lower(): value for name, value in reversed(list(message.raw_items()))}
        charset = _stated_encoding(body) or encoding
        headers = [_header(raw.get(name, ""), charset) for name in COLUMNS[:-1]]
    except (ValueError, LookupError, AttributeError, RecursionError):  # how the parser fails on malformed headers
        return Mail(("", "", "", "", "\N{REPLACEMENT CHARACTER}"), damaged=True)
    with suppress(ValueError, OverflowError):
        headers[0] = str(parsedate_to_datetime(headers[0]))
    text = plain_line_ends(_text(body.get_payload(decode=True) or b"", charset))  # type: ignore[arg-type]
    cells = (*headers, (_html_text(text) if body.get_content_subtype() == "html" else text).strip())
    return Mail(cells, any("\N{REPLACEMENT CHARACTER}" in cell for cell in cells))


def _stated_encoding(part: Message) -> str | None:
    with suppress(LookupError, ValueError):
        name = codecs.lookup(part.get_content_charset("ascii")).name
        return None if name == "ascii" else _WIDER.get(name, name)
    return None


def _header(value: str, encoding: str | None) -> str:
    written = value if value.isascii() else _text(value.encode("ascii", "surrogateescape"), encoding)
    return " ".join(cell_text(_header_types("subject", " ".join(written.split()))).split())


def _text(data: bytes, encoding: str | None) -> str:
    return cell_text(data.decode(find_encoding(BytesIO(data), encoding), "replace"))


def _html_text(markup: str) -> str:
    """The visible text of an HTML body, with quoted passages marked as in plain mail."""
    from bs4 import BeautifulSoup

    page = BeautifulSoup(f"<div>{' '.join(markup.split())}</div>", "html.parser")
    for tag in page(["style", "script", "title"]):
        tag.extract()
    for tag in page([*_BLOCKS, "td"]):
        tag.insert(0, " " if tag.name == "td" else "\n")
        tag.append("" if tag.name in ("td", "br") else "\n")
    for quote in reversed(page("blockquote")):
        quote.string = re.sub(r"\n+", "\n> ", quote.get_text().rstrip()) + "\n"
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip() for line in page.get_text().split("\n")))
