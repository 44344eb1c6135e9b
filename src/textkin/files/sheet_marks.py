"""What an xlsx file says about its cells besides their values, which calamine does not pass on."""

from __future__ import annotations

import html
import posixpath
import re
from dataclasses import dataclass, field
from functools import cache
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

Place = tuple[int, int]
"""A cell's row and column, counted from 0."""

_PREFIX = rb"(?:\w+:)?"
_ROW_OR_CELL = re.compile(
    rb"<%s(?:row\b([^<>]*)>|c(?:\s+r=\"([A-Z]+)\d+\")?((?:\s[^<>]*?)?)(?:/>|>\s*" % _PREFIX
    + rb"(?:<%sf\b[^<>]*?(?:/>|>([^<]*)<[^<>]*>)()\s*)?" % _PREFIX
    + rb"(?:<%s(?:v\b[^<>/]*>([^<]{1,10})|(is)\b))?))" % _PREFIX
)
_ATTRIBUTE = re.compile(rb"(\w+)\s*=\s*[\"']([^\"']*)")
_SHARED_STRING = re.compile(rb"<%ssi[\s>/]" % _PREFIX)
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_TELLING_FORMAT = re.compile(r"[0#.,]+ ?%|00+")


@dataclass
class Marks:
    """The facts about one sheet."""

    formats: dict[Place, str] = field(default_factory=dict)
    """The number formats that change what a value means: percentages and leading zeros."""
    uncalculated: dict[Place, str] = field(default_factory=dict)
    """The formulas that were saved without a result."""
    hidden_rows: int = 0
    n_cells: int = 0
    shared_bytes: int = 0
    """The size of the strings that the cells refer to, each counted as often as it is used."""
    last_row: int = 0
    last_column: int = 0


class Package:
    """The parts of an xlsx file."""

    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        book = self._xml("xl/workbook.xml")
        links = list(self._xml("xl/_rels/workbook.xml.rels"))
        paths = {link.get("Id"): posixpath.join("/xl", link.attrib["Target"])[1:] for link in links}
        kinds = {posixpath.basename(link.attrib["Type"]): paths[link.get("Id")] for link in links}
        self.sheets = {
            sheet.attrib["name"]: paths[next(value for key, value in sheet.items() if key.endswith("}id"))]
            for sheet in book.iterfind("{*}sheets/{*}sheet")
        }
        self.recalculates = any(one.get("fullCalcOnLoad") in ("1", "true") for one in book.iterfind("{*}calcPr"))
        strings = self._read(kinds.get("sharedStrings", ""))
        self.string_sizes = [len(string) for string in _SHARED_STRING.split(strings)[1:]]
        styles = fromstring(self._read(kinds.get("styles", "")) or b"<none/>")
        codes = _BUILT_IN_FORMATS | {
            one.attrib["numFmtId"]: one.attrib["formatCode"] for one in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        used = (codes.get(one.get("numFmtId", ""), "") for one in styles.iterfind("{*}cellXfs/{*}xf"))
        self.formats = {b"%d" % style: code for style, code in enumerate(used) if _TELLING_FORMAT.fullmatch(code)}

    def marks(self, title: str) -> Marks:
        """Go through the tags of a sheet's rows and cells. A pattern does so many times as fast as an XML parser."""
        marks, row, column = Marks(), -1, -1
        zeros: dict[Place, str] = {}
        calculated = False
        attributes, column_number = cache(_attributes), cache(_column_number)
        for tag in _ROW_OR_CELL.finditer(self._read(self.sheets[title])):
            row_tag, letters, cell_tag, formula, has_formula, value, inline = tag.groups()
            if row_tag is not None:
                own = _attributes(row_tag)
                row, column = int(own.get(b"r", row + 2)) - 1, -1
                marks.hidden_rows += own.get(b"hidden") in (b"1", b"true")
                continue
            own = attributes(cell_tag)
            letters = letters or own.get(b"r")
            column = column_number(letters) if letters else column + 1
            if has_formula is not None:
                written = "=" + html.unescape((formula or b"").decode())
                if not value and not inline and own.get(b"t") != b"str":
                    marks.uncalculated[row, column] = written
                elif value == b"0":
                    zeros[row, column] = written
                else:
                    calculated = True
            elif not value and not inline:
                continue
            if own.get(b"t") == b"s":
                marks.shared_bytes += self.string_sizes[int(value)]
            elif own.get(b"s") in self.formats:
                marks.formats[row, column] = self.formats[own[b"s"]]
            marks.n_cells += 1
            if row > marks.last_row:
                marks.last_row = row
            if column > marks.last_column:
                marks.last_column = column
        if self.recalculates and not calculated:  # XlsxWriter, and so pandas, stores 0 for every result
            marks.uncalculated |= zeros
        return marks

    def _read(self, path: str) -> bytes:
        names = {name.replace("\\", "/").lower(): name for name in self.archive.namelist()}
        return self.archive.read(names[path.lower()]) if path.lower() in names else b""

    def _xml(self, path: str) -> Element:
        return fromstring(self._read(path))


def cell_name(place: Place) -> str:
    """A cell as Excel calls it, such as B7."""
    letters, number = "", place[1] + 1
    while number:
        number, letter = divmod(number - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{place[0] + 1}"


def _attributes(tag: bytes) -> dict[bytes, bytes]:
    return dict(_ATTRIBUTE.findall(tag))


def _column_number(reference: bytes) -> int:
    number = 0
    for letter in reference.rstrip(b"0123456789").upper():
        number = 26 * number + letter - ord("A") + 1
    return number - 1
