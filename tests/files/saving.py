"""Tables as programs save them."""

import csv
import io
import re
from zipfile import ZipFile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from tests.samples import tickets

TEXTS = [text for text in tickets()["text"] if text.isascii()][:30]


def delimited(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n", **dialect).writerows(rows)
    return out.getvalue()


def workbook(*sheets, formats=(), merged=()):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for cell, number_format in formats:
        sheet[cell].number_format = number_format
    for cells in merged:
        sheet.merge_cells(cells)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def as_rows(table):
    return [list(table.columns), *table.to_numpy().tolist()]


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def edited(book, pattern, replacement):
    """A workbook with a pattern replaced in its sheets' XML."""
    out = io.BytesIO()
    with ZipFile(io.BytesIO(book)) as old, ZipFile(out, "w") as new:
        for name in old.namelist():
            part = old.read(name).decode()
            new.writestr(name, re.sub(pattern, replacement, part) if "worksheets/" in name else part)
    return out.getvalue()


def parquet(values, **options):
    out = io.BytesIO()
    pq.write_table(pa.table({"text": values}), out, **options)
    return out.getvalue()
