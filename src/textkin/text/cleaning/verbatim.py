"""Keeping code and error codes out of cleaning's reach, by swapping each piece for one private-use character."""

import re

from textkin.text.cleaning.anchored import sub_near

FIRST_MARK, LAST_MARK = 0xF0000, 0xFFFFD
MARKS = f"{chr(FIRST_MARK)}-{chr(LAST_MARK)}"
"""For a character class."""
OPENING, CLOSING = 100_000, 10_000
"""Characters that are cleaned at the two ends of a very long text."""

_MARK = re.compile(f"[{MARKS}]")
_FENCED = re.compile(r"```.*?```|`(?<!\w`)[^`\n]{1,200}`(?!\w)", re.S)
_CODE_LINE = re.compile(
    r"""^[ \t]{0,40}(?:
        >>>\ [\w.]+(?:\(|\ =).* | (?:>>>\ )?(?:import\ [\w.]+(?:\ as\ \w+)?;?|from\ [\w.]+\ import\ .+)$
      | \#include\ ?[<"].* | (?:def|class)\ \w+[(:].* | return\b.{0,80};$ | @[A-Za-z.]+\(.*
      | Traceback\ \(most.* | File\ ".* | at\ [\w$<>]+\.[\w.$<>]+\ ?\(.* | [\w.]+(?:Error|Exception):.*
      | (?=[^>\n].{0,200}[;{]$).*[=(].* | [a-z_][\w.]*(?:\ =\ [\w.]+)?\(.*\)$
    )""",
    re.M | re.X,
)
_DIGIT = re.compile(r"[0-9]")
_CODE_NUMBER = re.compile(r"[0-9](?:(?<=[A-Z_-].)[0-9-]{2}|x)")
_ERROR_WORDS = "error", "errno", "erreur", "status", "exit", "http", "fehler", "fault", "ошибк", "错误", "エラー"
_ERROR_CODES = [
    re.compile(
        rf"{word}(?<![a-z]{word})[аиe]?(?:[ _]?(?:code|number|no\.|代码|码|コード))?[ :=#(：]{{1,3}}"
        r"(?:[a-z]{1,6}[-_]?|-|0x[a-f]{0,7})?\d[\da-f]{0,9}(?![a-z\d]|[-:./]\d)"
    )
    for word in _ERROR_WORDS
]
"""For lower-case text. One pattern for each word is quicker than one for all."""
_KNOWN_CODE = re.compile(r"\b(?:0x[08cC][\da-fA-F]{7}|(?:ORA|PLS|CVE|ERR|SQL|RFC|ISO|KB|TS|CS|E)[-_]?\d[\d-]{2,10})\b")


class Verbatim:
    """The pieces of one text that must stay as they are."""

    __slots__ = ("pieces",)

    def __init__(self) -> None:
        self.pieces: list[str] = []

    def mark(self, piece: str) -> str:
        """The character that stands for `piece` from now on; the piece itself once the characters run out."""
        if len(self.pieces) > LAST_MARK - FIRST_MARK:
            return piece
        self.pieces.append(self.restore(piece))
        return chr(FIRST_MARK + len(self.pieces) - 1)

    def hide_fenced(self, text: str) -> str:
        """Hides code between backticks. Comes first, as it also drops characters that would pass for marks."""
        if not text.isascii():
            text = _MARK.sub(" ", text)
        return self._hide(_FENCED, text) if "`" in text else text

    def hide_code(self, text: str) -> str:
        """Hides lines of code, error codes, and the middle of a very long text."""
        if len(text) > OPENING + CLOSING:
            text = f"{text[:OPENING]} {self.mark(text[OPENING:-CLOSING])} {text[-CLOSING:]}"
        if "\n" in text:
            text = self._hide(_CODE_LINE, text)
        if not _DIGIT.search(text):
            return text
        return sub_near(_CODE_NUMBER, _KNOWN_CODE, self.mark, self._hide_error_codes(text), 4)

    def restore(self, text: str) -> str:
        return _MARK.sub(self._piece, text) if self.pieces else text

    def _piece(self, mark: re.Match[str]) -> str:
        place = ord(mark[0]) - FIRST_MARK
        return self.pieces[place] if place < len(self.pieces) else ""

    def _hide_error_codes(self, text: str) -> str:
        lower = text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
        pieces: list[str] = []
        done = 0
        for start, end in sorted(match.span() for pattern in _ERROR_CODES for match in pattern.finditer(lower)):
            if start >= done:
                pieces += text[done:start], self.mark(text[start:end])
                done = end
        return "".join([*pieces, text[done:]])

    def _hide(self, pattern: re.Pattern[str], text: str) -> str:
        return pattern.sub(lambda match: self.mark(match[0]), text)
