import gzip
import io
import json
from zipfile import ZipFile

import pandas as pd
import pyarrow as pa
import pytest

from tests.files.saving import edited, parquet, workbook
from textkin.errors import TextkinError
from textkin.files import cells, spreadsheet
from textkin.files.spreadsheet import write_csv, write_csv_batches

SCHEMAS, SHARED = "http://schemas.openxmlformats.org", "sharedStrings.xml"
LONG = "word " * 2000


def with_shared_string(rows):
    """A workbook that stores LONG once, as Excel does, and uses it in every row."""
    book = edited(workbook([["text"], *[[0]] * rows]), 't="n"', 't="s"')
    link = f'<Relationship Id="s" Type="{SCHEMAS}/officeDocument/2006/relationships/sharedStrings" Target="{SHARED}"/>'
    out = io.BytesIO()
    with ZipFile(io.BytesIO(book)) as old, ZipFile(out, "w") as new:
        for name in {*old.namelist()} - {f"xl/{SHARED}"}:
            new.writestr(name, old.read(name).replace(b"</Relationships>", f"{link}</Relationships>".encode()))
        new.writestr(f"xl/{SHARED}", f'<sst xmlns="{SCHEMAS}/spreadsheetml/2006/main"><si><t>{LONG}.</t></si></sst>')
    return out.getvalue()


PACKED = {
    "a.txt.gz": gzip.compress(LONG.encode() * 200),
    "dictionary.parquet": parquet(pa.array([LONG] * 200)),
    "nested.parquet": parquet(pa.array([[{"text": LONG}]] * 200)),
    "plain.parquet": parquet(pa.array([LONG] * 200), use_dictionary=False, compression="zstd"),
    "delta.parquet": parquet(pa.array([LONG] * 200), use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"),
    "repeated.xlsx": workbook([["text"], *[[LONG]] * 200]),
    "shared.xlsx": with_shared_string(200),
    "merged.xlsx": workbook([["id", "text"], [0, LONG], *[[1]] * 199], merged=["B2:B201"]),
}


@pytest.mark.parametrize("name", PACKED)
def test_the_limit_holds_for_the_unpacked_size(read, monkeypatch, name):
    assert len(PACKED[name]) < 100_000 < 1_900_000 < sum(map(len, read(name, PACKED[name]).iloc[:, -1]))
    monkeypatch.setattr(cells, "MAX_BYTES", 1_000_000)
    with pytest.raises(TextkinError, match="limit of 1,000,000 bytes"):
        read(name, PACKED[name])


def test_lines_are_counted_while_unpacking(read, monkeypatch):
    monkeypatch.setattr(cells, "MAX_LINES", 1000)
    with pytest.raises(TextkinError, match="limit of 1,000 lines"):
        read("a.txt.gz", gzip.compress(b"a\n" * 2_000_000)[:-100])


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.txt", lambda n: "Hi\n\n" * n),
        ("a.csv", lambda n: "id,text\n" + '1,"a\nb"\n' * n),
        ("a.jsonl", lambda n: '{"text": "a"}\n' * n),
        ("a.json", lambda n: json.dumps([{"id": 1, "text": "a"}] * n, indent=1)),
    ],
)
def test_the_limit_counts_rows_and_not_lines(read, monkeypatch, name, save):
    monkeypatch.setattr(cells, "MAX_ROWS", 50)
    assert len(read(name, save(50))) == 50
    for rows in (51, 500):
        with pytest.raises(TextkinError, match="limit of 50 rows"):
            read(name, save(rows))


def test_output_beyond_excel_is_reported(monkeypatch, tmp_path):
    monkeypatch.setattr(spreadsheet, "EXCEL_ROWS", 3)
    monkeypatch.setattr(spreadsheet, "EXCEL_COLUMNS", 1)
    assert write_csv(tmp_path / "a.csv", pd.DataFrame({"text": ["a" * 32_767, "b"]})) == []
    table = pd.DataFrame({"n": [1, 2, 3], "text": ["a", "😀" * 16_384, "b" * 32_768]})
    rows, columns, long = write_csv_batches(tmp_path / "a.csv", [table[:1], table[1:2], table[2:]], "a.csv")
    assert "3 rows, and Excel opens only the first 2" in rows
    assert "2 columns" in columns
    assert "2 cells over Excel's limit of 32,767 characters, the first in row 2 of 'text'" in long
