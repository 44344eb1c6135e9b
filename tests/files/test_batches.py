"""A file gives the same table, or the same error, wherever its batches and chunks of bytes end."""

import csv
import gzip
import io
from itertools import pairwise
from tempfile import TemporaryFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tests.files.saving import TEXTS, as_bytes, as_rows, delimited, parquet
from tests.files.test_decoding import JAPANESE
from tests.files.test_reading import ROWS, SAVED
from textkin.errors import TextkinError
from textkin.files import batches, cells, column_types, decoding
from textkin.files import delimited as csv_reader
from textkin.files.reading import read_batches, read_table
from textkin.files.spool import Spool
from textkin.files.spreadsheet import escape, write_csv
from textkin.files.writing import write_table

LONG = [["id", "text"], *([str(row), TEXTS[row % len(TEXTS)]] for row in range(300))]
CSV = delimited(LONG)


@pytest.fixture
def streamed(tmp_path, monkeypatch):
    """Reads a row and seven bytes at a time."""
    monkeypatch.setattr(batches, "BATCH_BYTES", 1)
    monkeypatch.setattr(decoding, "CHUNK_BYTES", 7)

    def write_and_read(name, content, weight=1):
        monkeypatch.setattr(batches, "BATCH_BYTES", weight)
        (tmp_path / name).write_bytes(as_bytes(content))
        with TemporaryFile() as file:
            spool = Spool.write(file, read_batches(tmp_path / name))
            return spool.take(range(len(spool)))

    return write_and_read


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_streams_to_the_same_table(streamed, name):
    assert as_rows(streamed(name, SAVED[name])) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp932"])
def test_characters_and_line_ends_may_straddle_chunks(streamed, encoding):
    rows = [["id", "text"], *([str(row), f"{text}\n{text}"] for row, text in enumerate(JAPANESE))]
    text = "\ufeff" * (encoding == "utf-16-be") + delimited(rows).replace("\n", "\r\n")
    assert as_rows(streamed("a.csv", text.encode(encoding))) == rows


def test_what_shows_only_in_the_last_batch_holds_for_all(streamed):
    table = streamed(
        "a.csv", delimited([*([*row, "", ""] for row in LONG), [*LONG[0], "", ""], ["x", "£", "", "!"]]), 9999
    )
    assert as_rows(table) == [["id", "text", "column 4"], *([*row, ""] for row in LONG[1:]), ["x", "£", "!"]]
    assert table.attrs["notes"] == ["Skipped rows that repeat the header: 1."]


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        (b"1,a,b\n", "line 303 has 3 cells, but line 1 has 2"),
        (b'1,"a\n', "quotation mark on line 303"),
        (b"1,caf\xe9 \n", r"line 303 has a byte \(0xE9, after '1,caf'\)"),
        (b"1," + b"a" * 999, "row 302 of column 'text' is longer"),
        (b'1,"a\n' + b"2,b\n" * 999, "a cell on line 303 is longer than the limit of 500"),
    ],
    ids=range(5),
)
def test_a_late_fault_is_refused_with_its_place_in_the_file(streamed, monkeypatch, ending, message):
    for module in (cells, csv_reader):
        monkeypatch.setattr(module, "MAX_CHARACTERS", 500)
    with pytest.raises(TextkinError, match=message):
        streamed("a.csv", (CSV + "0,Größe für Ä\n").replace("\n", "\r\n").encode() + ending, 9999)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv.gz", gzip.compress(CSV.encode())),
        ("a.txt", "\n".join(row[1] for row in LONG)),
        ("a.parquet", parquet(pa.array([row[1] for row in LONG[1:]]), row_group_size=70)),
    ],
    ids=["csv", "txt", "parquet"],
)
def test_batches_are_small_and_pass_the_limits_on_a_whole_table(tmp_path, monkeypatch, name, content):
    for limit in ("MAX_ROWS", "MAX_LINES", "MAX_BYTES", "MAX_CELLS"):
        monkeypatch.setattr(cells, limit, 100)
    monkeypatch.setattr(batches, "BATCH_BYTES", 10_000)
    (tmp_path / name).write_bytes(as_bytes(content))
    read = list(read_batches(tmp_path / name))
    assert max(map(len, read)) < 70 and pd.concat(read)["text"].tolist() == [row[1] for row in LONG[1:]]
    with pytest.raises(TextkinError, match="limit of 100"):
        read_table(tmp_path / name)


def save_parts(folder, parts):
    for name, content in parts.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))


def test_parts_of_any_form_make_one_table_in_the_order_of_their_numbers(tmp_path):
    parts = {
        "part-1.csv": "Export\n" + delimited(ROWS[:2], delimiter=";"),
        "part-2.csv.gz": gzip.compress(delimited([["TEAM", "Text", "id"], ROWS[2][::-1]]).encode("utf-16")),
        "part-3.csv": "",
        "part-10.parquet": pd.DataFrame([ROWS[3]], columns=ROWS[0]).to_parquet(),
    }
    save_parts(tmp_path, parts | {"_SUCCESS": "", "_temporary/part-0.csv": "a\nb", "README.md": "Our export"})
    table = read_table(tmp_path)
    assert as_rows(table) == ROWS
    assert "parts of one: 3" in table.attrs["notes"][0] and "README.md" in table.attrs["notes"][1]


def test_the_folders_of_a_partitioned_table_become_a_column(tmp_path):
    save_parts(tmp_path, {f"city={city}/0.parquet": parquet(["Hi"]) for city in ("New%20York", "Rome")})
    assert as_rows(read_table(tmp_path)) == [["text", "city"], ["Hi", "New York"], ["Hi", "Rome"]]


def test_a_part_with_other_columns_is_named_and_a_table_among_texts_is_no_part(tmp_path):
    save_parts(tmp_path, {"a.csv": "id,text\n1,Hi", "b.csv": "id,comment\n2,Bye"})
    with pytest.raises(TextkinError, match=r"in b\.csv, the columns are 'id', 'comment', but a\.csv has 'id', 'text'"):
        read_table(tmp_path)
    save_parts(tmp_path, {"c.txt": "Hello"})
    assert read_table(tmp_path)["text"].tolist() == ["Hello"]


def test_a_spool_gives_any_rows(rng):
    table = pd.DataFrame({"text": [f"{row:010}" for row in range(100)], "number": rng.random(100)})
    cuts = [0, 0, *np.sort(rng.integers(100, size=5)), 100]
    spool = Spool.write(io.BytesIO(), (table[a:b] for a, b in pairwise(cuts)))
    start, drawn = rng.integers(50), spool.draw(30, 10**6, ["text"])
    assert as_rows(pd.concat(spool.between(start, 77))) == as_rows(table[start:77])
    assert len(set(drawn)) == 30 and as_rows(spool.take(drawn)) == as_rows(table.iloc[drawn])
    assert len(spool.draw(999, 10**6, ["text"])) == 100 and 0 < len(spool.draw(999, 200, ["text"])) <= 20


def test_a_type_must_suit_every_batch(tmp_path, monkeypatch):
    monkeypatch.setattr(column_types, "NUMBERS_AT_ONCE", 1)
    columns = {
        "late": ["", "", "3"],
        "price": ["1", "2.5", "2.5"],
        "zip": ["1", "2", "007"],
        "version": ["1.1", "2", "1.10"],
    }
    table = pd.DataFrame(columns | {"day": ["", "2026-01-31", "2026-02-01 08:30"]})
    for name, given in (("rows", [table[row : row + 1] for row in range(3)]), ("whole", [table])):
        for path in (tmp_path / f"{name}.parquet", tmp_path / f"{name}.jsonl"):
            write_table(path, path, given, ())
    written = pd.read_parquet(tmp_path / "rows.parquet")
    assert [kind.kind for kind in written.dtypes] == [*"ifOOM"]
    pd.testing.assert_frame_equal(written, pd.read_parquet(tmp_path / "whole.parquet"))
    assert (tmp_path / "rows.jsonl").read_bytes() == (tmp_path / "whole.jsonl").read_bytes()


@pytest.mark.parametrize("width", [1, 3])
def test_cells_are_quoted_as_the_csv_module_does(tmp_path, rng, width):
    rows = [["".join(rng.choice([*'a", \r\n;='], rng.integers(4))) for _ in range(width)] for _ in range(99)]
    write_csv(tmp_path / "a.csv", pd.DataFrame(rows[1:], columns=rows[0]))
    csv.writer(expected := io.StringIO()).writerows(map(escape, row) for row in rows)
    assert (tmp_path / "a.csv").read_bytes() == expected.getvalue().encode("utf-8-sig")
