import csv
import gzip
import io
import json
import sys
from datetime import date, datetime
from pathlib import Path

import pandas as pd
import pytest

from tests.files.saving import as_bytes, as_rows, delimited, workbook
from textkin.errors import TextkinError
from textkin.files import cells
from textkin.files.reading import read_table

ROWS = [
    ["id", "text", "team"],
    ["007", 'He said "no", twice;\nthen left', "NA"],
    ["12345678901234567890", "Where is my £5 refund?", "-5"],
    ["1.50", "", "Café"],
]


CSV = delimited(ROWS)
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
SAVED = {
    "clean.csv": CSV,
    "capitals.CSV.GZ": gzip.compress(CSV.encode()),
    "semicolons.csv": delimited(ROWS, delimiter=";"),
    "pipes.csv": delimited(ROWS, delimiter="|"),
    "tabs.tsv": delimited(ROWS, delimiter="\t"),
    "declared.csv": "sep=;\n" + delimited(ROWS, delimiter=";"),
    "quoted.csv": delimited(ROWS, quoting=csv.QUOTE_ALL),
    "bom.csv": CSV.encode("utf-8-sig"),
    "windows.csv": CSV.replace("\n", "\r\n").encode("cp1252"),
    "fenced.csv": f"```csv\n{CSV}```\n",
    "mac.csv": CSV.replace("\n", "\r"),
    "unicode-text.txt": delimited(ROWS, delimiter="\t").encode("utf-16"),
    "unmarked.csv": CSV.encode("utf-16-le"),
    "blank-rows.csv": delimited([[], *ROWS[:2], ["  "], ["", "", ""], *ROWS[2:], []]),
    "title.csv": "Tickets, all teams\n" + delimited(ROWS, delimiter=";"),
    "details.csv": "Export,,\nDate:,2024-01-02,\n,,\n" + CSV,
    "trailing.csv": delimited([[*row, ""] for row in ROWS]),
    "trailing-in-rows.csv": delimited([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "array.json": json.dumps(RECORDS, indent=2),
    "clean.xlsx": workbook(ROWS),
    "offset.xlsx": workbook([["Notes"]], [["Tickets"], [], *([None, *row] for row in ROWS)]),
    "clean.parquet": pd.DataFrame(RECORDS, index=[5, 9, 2]).to_parquet(),
}


@pytest.mark.parametrize("columns", [(), ("TEXT",)])
@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_table(read, name, columns):
    assert as_rows(read(name, SAVED[name], *columns)) == ROWS


@pytest.mark.parametrize("name", SAVED)
def test_standard_input(monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(as_bytes(SAVED[name]))))
    assert as_rows(read_table(Path("-"))) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "text\nHi, you\nBye, now\n", [["text"], ["Hi, you"], ["Bye, now"]]),
        ("a.csv", "text\nred,green,blue\na,b,c\n", [["text"], ["red,green,blue"], ["a,b,c"]]),
        ("a.csv", "text\n\nHi,you\n\nBye,now\n", [["text"], ["Hi,you"], ["Bye,now"]]),
        ("a.csv", 'Anliegen\nHi, you\n"a,\nb"\nx; y\n', [["Anliegen"], ["Hi, you"], ["a,\nb"], ["x; y"]]),
        ("a.csv", "Anliegen\nHi,you\nBye,now\nok\n", [["Anliegen"], ["Hi,you"], ["Bye,now"], ["ok"]]),
        ("a.csv", "# Exported: today\n# Rows: 1\ntext\nHi\n", [["text"], ["Hi"]]),
        ("a.csv", "My export\n\ntext\nHi\n", [["text"], ["Hi"]]),
        ("a.csv", "Umfrage 2024\nNr;Anliegen\n1;a, b\n", [["Nr", "Anliegen"], ["1", "a, b"]]),
        ("a.csv", "Feedback\nid,comment\n1,Hi\n", [["id", "comment"], ["1", "Hi"]]),
        ("a.csv", ",Anliegen\na,Hi\nb,Bye\n", [["column 1", "Anliegen"], ["a", "Hi"], ["b", "Bye"]]),
        ("a.csv", "was,art\nHi,bug\n\nBye,comment\n", [["was", "art"], ["Hi", "bug"], ["Bye", "comment"]]),
        ("a.csv", 'id, text\n1, "a, b"\n', [["id", "text"], ["1", "a, b"]]),
        ("a.csv", "text ,text\na,b\n", [["text", "text (column 2)"], ["a", "b"]]),
        ("a.csv", "id,text\n", [["id", "text"]]),
        ("a.tsv", 'id\ttext\n1\t"Great" app\n', [["id", "text"], ["1", '"Great" app']]),
        ("a.tsv", 'id\ttext\n1\t"Hi\n2\tsize 5"\n', [["id", "text"], ["1", '"Hi'], ["2", 'size 5"']]),
        ("a.txt", 'Hi, you\n\n"Bye, now\u2028x\n', [["text"], ["Hi, you"], ['"Bye, now\u2028x']]),
        ("a.txt", "Comment\nHi\n", [["Comment"], ["Hi"]]),
        ("a.jsonl", '"Hi"\nnull\n"cut \\ud83d"', [["text"], ["Hi"], [""], ["cut \ufffd"]]),
        ("a.jsonl", '{"a": 1.50, "b": [1.5]}\n{"c": true}', [["a", "b", "c"], ["1.50", "[1.5]", ""], ["", "", "true"]]),
    ],
)
def test_awkward_files(read, name, content, expected):
    assert as_rows(read(name, content)) == expected


@pytest.mark.parametrize(
    ("content", "column", "expected"),
    [
        ("Umfrage\nAnliegen\nHi\n", "anliegen", [["Anliegen"], ["Hi"]]),
        ("Well, how was it?\nGood, thanks\n", "Well, how was it?", [["Well, how was it?"], ["Good, thanks"]]),
        ("Grund,2024\nHi,5\n", "Grund", [["Grund", "2024"], ["Hi", "5"]]),
        ("text,kind\nHi,comment\nBye,bug\n", "comment", [["text", "kind"], ["Hi", "comment"], ["Bye", "bug"]]),
    ],
)
def test_a_wanted_column_settles_the_header(read, content, column, expected):
    assert as_rows(read("a.csv", content, column)) == expected


def test_excel_values_are_as_shown(read):
    values = [7, 0.25, 0.1 + 0.2, True, date(2024, 1, 2), datetime(2024, 1, 2, 3, 4), "#N/A", "a_x000D_\nb"]
    table = read("a.xlsx", workbook([list("abcdefgh"), values], formats=[("A2", "000"), ("B2", "0%")]))
    assert as_rows(table)[1] == ["007", "25%", "0.3", "TRUE", "2024-01-02", "2024-01-02 03:04:00", "#N/A", "a\nb"]


def test_parquet_values_keep_their_digits(read):
    frame = pd.DataFrame({"id": pd.array([2**60, None], "Int64"), "x": pd.array([0.1, None], "Float32")})
    assert as_rows(read("a.parquet", frame.to_parquet())) == [["id", "x"], [str(2**60), "0.1"], ["", ""]]


def test_choices_are_noted(read):
    table = read("a.xlsx", workbook(ROWS, [["Survey"], [], ["who", "why"], ["Ann", "Slow"]]), "why")
    assert as_rows(table) == [["who", "why"], ["Ann", "Slow"]]
    assert table.attrs["notes"] == [
        "Read the sheet 'Sheet2', not 'Sheet1'.",
        "Took line 3 as the header and skipped what is above it.",
    ]


def test_a_folder(tmp_path):
    for name, data in {"b/1.TXT": b"\xa35\r\nx", "a.md": b"", "c.png": b"\x89PNG", ".git/x.txt": b"x"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    table = read_table(tmp_path)
    assert as_rows(table) == [["file", "folder", "text"], ["a.md", "", ""], ["b/1.TXT", "b", "£5\nx"]]
    assert "c.png" in table.attrs["notes"][0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("unclosed.csv", 'id,text\n1,"a\nb"\n2,"open\n3,c\n', "quotation mark on line 4"),
        ("reopened.csv", 'id,text\n1,"open\n2,"b"\n', "quotation mark on line 2"),
        ("long.csv", "id,text\n1,a\n2,b, c\n", "line 3 has 3 cells"),
        ("shifted.csv", "id,text,note\n1,a,\n2,b, c,\n", "line 3 has 4 cells"),
        ("short.csv", "sep=,\nid,text\n1,a\nb\n", "line 4 has 1 cell,"),
        ("headless.csv", "1,Hi\n2,Bye\n", "line 1 looks like data"),
        ("labelled.csv", "Hi,a\nBye,a\n", "line 1 looks like data"),
        ("sentences.csv", "Where is my card?\nHi\n", "line 1 looks like data"),
        ("broken.jsonl", '{"text": "a"}\n\n{"text": \n', "line 3 is not valid JSON"),
        ("number.jsonl", '{"text": "a"}\n5\n', "line 2 is neither"),
        ("cut.csv.gz", SAVED["capitals.CSV.GZ"][:-9], "gzip"),
        ("cut.xlsx", SAVED["clean.xlsx"][:-99], "not an intact Excel"),
        ("cut.parquet", SAVED["clean.parquet"][:-9], "not an intact Parquet"),
        ("old.xls", b"\xd0\xcf\x11\xe0", "password-protected"),
        *((f"empty.{suffix}", "", "is empty") for suffix in ("csv", "txt", "jsonl", "xlsx", "parquet")),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_damaged_or_ambiguous_files_are_refused(read, name, content, message):
    with pytest.raises(TextkinError, match=f"{name}: .*{message}"):
        read(name, content)


def test_missing_input(tmp_path):
    with pytest.raises(TextkinError, match="Check the path"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(TextkinError, match="no text files"):
        read_table(tmp_path)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_CELLS", "MAX_CHARACTERS"])
@pytest.mark.parametrize("name", ["clean.csv", "lines.jsonl", "clean.xlsx", "clean.parquet"])
def test_limits(read, monkeypatch, name, limit):
    monkeypatch.setattr(cells, limit, 2)
    with pytest.raises(TextkinError, match="limit of 2 "):
        read(name, SAVED[name])


def test_a_huge_cell(read):
    text = "word, " * 1_700_000
    assert read("a.csv", f'id,text\n1,"{text}"\n')["text"][0] == text


def test_a_folder_skips_binary_files_of_any_name(tmp_path):
    for name, data in {"1": b"Hi", "logo": b"GIF89a" + bytes(range(256)), "scan.txt": b"%PDF-1.4"}.items():
        (tmp_path / name).write_bytes(data)
    table = read_table(tmp_path)
    assert table["text"].tolist() == ["Hi"]
    assert table.attrs["notes"] == ["Skipped files that are not plain text: 2, such as logo."]


def test_a_damaged_file_in_a_folder_is_named(tmp_path):
    (tmp_path / "a.txt").write_bytes("Déjà vu\n".encode() + b"caf\xe9")
    with pytest.raises(TextkinError, match=r"in a\.txt, line 2"):
        read_table(tmp_path)
