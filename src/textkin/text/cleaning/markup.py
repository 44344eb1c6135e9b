"""Turning HTML into plain text, while a text that only mentions a tag, `List<String>` or `x < 5` stays as it is."""

import html
import re
from html.parser import HTMLParser

from textkin.text.cleaning.verbatim import Verbatim

_BLOCKS = frozenset(
    """address article aside blockquote body br center dd div dl dt figcaption figure footer form h1 h2 h3 h4 h5 h6
    header hr html li main nav ol p section table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_UNSEEN = frozenset(["head", "script", "style", "title", "xml"])
_CODE = frozenset(["code", "pre"])
_INLINE = frozenset(
    """a abbr b big button cite col colgroup del em font i img input ins label link mark meta s small span strike
    strong sub sup tt u wbr""".split()  # noqa: SIM905
)
_NAMES = "|".join(sorted(_BLOCKS | _UNSEEN | _CODE | _INLINE)) + r"|[ovw]:\w+"
_STRAY_BRACKET = re.compile(rf"<(?!/?(?:{_NAMES})(?:\s[^<>]*|/)?>|!doctype[^<>]*>)", re.I)
_TAG = re.compile(rf"</?(?i:{_NAMES}|!doctype)[\s/>]")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->|<!\[(?:end)?if[^<>]*>|<\?xml[^<>]*>", re.S)
_IN_USE = re.compile(
    rf"^<(?:!doctype|html|body|div|p)\b[^<>]*>\S|[^\s>]\s*+</(?:{_NAMES})>"
    r"|\S<br ?/?>|<br ?/?>[^\s.,?]|<br ?/>|<img [^<>]*src=",
    re.I,
)
_ENTITY = re.compile(r"&(?:amp;)?(?:#\d{2,6}|#x[\da-fA-F]{2,5}|[a-zA-Z]{2,8});")
_FORUM_TAG = re.compile(r"\[(b|i|u|url|color|size|font)(?:=[^\[\]]{1,200})?\]([^\[\]]*)\[/\1\]", re.I)
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]{0,200})\]\((?:https?://|mailto:)[^\s()]*\)")
_BOLD = re.compile(r"\*\*(?<![\w*]\*\*)(\w[^*\n]{0,200})\*\*(?!\w)")
_SPACE = re.compile(r"[ \t\r\xa0]+")


def without_markup(text: str, verbatim: Verbatim) -> str:
    """The text that a reader of the page would see. Quotations become lines that open with ">"."""
    if "&lt;/" in text and "<" not in text:
        text = html.unescape(text)
    if "<" in text and _TAG.search(text) and _IN_USE.search(text):
        reader = _Reader(verbatim)
        reader.feed(_STRAY_BRACKET.sub("&lt;", _COMMENT.sub("", text)))
        reader.close()
        text = "".join(reader.pieces).strip()
    if "<!--" in text and "\n" in text:
        text = _COMMENT.sub("", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(html.unescape(entity[0])).replace("\xa0", " "), text)
    if "](" in text or "[/" in text:
        text = _MARKDOWN_LINK.sub(r"\1", _FORUM_TAG.sub(r"\2", text))
    return _BOLD.sub(r"\1", text) if "**" in text else text


class _Reader(HTMLParser):
    """Collects a page's text in one pass. It builds no tree, so that deep nesting costs nothing."""

    def __init__(self, verbatim: Verbatim) -> None:
        super().__init__()
        self.verbatim = verbatim
        self.pieces: list[str] = []
        self.unseen = self.code = self.quoted = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._enter(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        if tag != "br":
            self._enter(tag, -1)

    def handle_data(self, data: str) -> None:
        if self.code:
            self.pieces.append(self.verbatim.mark(data))
        elif not self.unseen:
            self.pieces.append(_SPACE.sub(" ", data).replace("\n", self._line_break()))

    def _enter(self, tag: str, step: int) -> None:
        if tag in _UNSEEN:
            self.unseen = max(0, self.unseen + step)
        elif tag in _CODE:
            self.code = max(0, self.code + step)
        elif tag == "blockquote":
            self.quoted = max(0, self.quoted + step)
        elif tag == "body":
            self.unseen = 0
        if tag in _BLOCKS or tag == "pre":
            self.pieces.append(self._line_break())

    def _line_break(self) -> str:
        return "\n> " if self.quoted else "\n"
