from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from tests.pipeline.test_cli import cluster, rows, table  # noqa: F401
from textkin.cli import main
from textkin.files import workbook_writing, writing

CELLS = {
    "whole": (["1", "", "-20"], [1, None, -20]),
    "price": (["1.50", "2", ""], [1.5, 2, None]),
    "day": (["2026-01-31", "", "2026-02-01 08:30"], [datetime(2026, 1, 31), None, datetime(2026, 2, 1, 8, 30)]),
    "zip": (["007", "12", "13"],) * 2,
    "id": (["12345678901234567890", "1", "2"],) * 2,
    "version": (["1.1", "1.10", "2.0"],) * 2,
    "no day": (["2026-02-30", "2026-01-01", "2026-01-02"],) * 2,
    "=head": (["=1+1", "http://a.example", "{=SUM(A1)}"],) * 2,
    "text": (["1", "2", "3"],) * 2,
}


def test_cells_get_a_type_only_if_nothing_is_lost_and_text_is_never_a_formula(tmp_path):
    path, given = tmp_path / "a.xlsx", pd.DataFrame({name: cells for name, (cells, _) in CELLS.items()})
    assert writing.write_table(path, path, [given], ["text"]) == []
    sheet = openpyxl.load_workbook(path)["Rows"]
    assert {name: cells for name, *cells in zip(*sheet.values, strict=True)} == {n: c for n, (_, c) in CELLS.items()}
    assert not any(cell.data_type == "f" or cell.hyperlink for line in sheet for cell in line)
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:I4")


def test_the_rows_are_those_that_xlsxwriter_writes_and_a_rerun_gives_the_same_file(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_writing, "_CELLS_AT_ONCE", 15)
    texts = [" <b> & 'c' \"d\"", "a\0b", "a\0c\r\n\t", "_x0041_ \uffff", "</sheetData>é😀", "</t></is>", "v" * 40_000]
    moments = pd.date_range("1910-01-01 08:30:01", periods=7, freq="9000D")
    numbers = {"a": range(-3, 4), "b": [1e-20, 1 / 3, 1e20, -0.5, 0, 1, 1], "c": [True, False] * 3 + [True]}
    given = pd.DataFrame({"</sheetData>": pd.Series(texts, dtype=object), **numbers, "day": moments})
    paths = [tmp_path / f"{name}.xlsx" for name in ("ours", "again", "theirs")]
    for path in paths[:2]:
        workbook_writing.write_workbook(path, {"Rows": given})
    with xlsxwriter.Workbook(paths[2], {"constant_memory": True}) as book:
        sheet, dated = book.add_worksheet(), book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        for row, (text, *others, moment) in enumerate(given.itertuples(index=False), 1):
            sheet.write_string(row, 0, text), sheet.write_row(row, 1, others), sheet.write(row, 4, moment, dated)
    ours, theirs = (ZipFile(path).read("xl/worksheets/sheet1.xml").split(b"</sheetData>")[0] for path in paths[::2])
    assert ours[ours.index(b'<row r="2"') :] == theirs[theirs.index(b'<row r="2"') :]
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_rows_beyond_a_sheet_go_on_in_the_next_and_cut_cells_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_writing, "EXCEL_ROWS", 3)
    given = pd.DataFrame({"a": [*"wxyz", "v" * 40_000]})
    (warning,) = workbook_writing.write_workbook(tmp_path / "a.xlsx", {"Rows": given})
    sheets = pd.read_excel(tmp_path / "a.xlsx", sheet_name=None, engine="openpyxl")
    assert [len(sheet) for sheet in sheets.values()] == [2, 2, 1] and warning.endswith("characters: 1.")


@pytest.mark.usefixtures("table")
def test_the_workbook_agrees_with_the_tables_and_an_edited_one_is_kept(capsys):
    assert cluster("--xlsx", "--by=topic", "-q") == 0
    sheets = pd.read_excel("out/clusters.xlsx", sheet_name=None, engine="openpyxl")
    assert list(sheets) == ["Rows", "Themes", "Breakdowns"]
    assert sheets["Rows"]["cluster"].equals(pd.read_csv("out/clustered.csv")["cluster"])
    assert sheets["Themes"]["size"].tolist() == [int(line["size"]) for line in rows("out/levels.csv")]
    assert main(["rename", "out"]) == 0 and not list(Path("out").glob("*edited*"))
    sheets["Rows"].to_excel("out/clusters.xlsx")
    edited = Path("out/clusters.xlsx").read_bytes()
    assert main(["rename", "out"]) == 0 and "is kept as" in capsys.readouterr().out
    assert [path.read_bytes() for path in Path("out").glob("*edited*")] == [edited]
    assert cluster("--overwrite", "-q") == 0 and not Path("out/clusters.xlsx").exists()


@pytest.mark.usefixtures("table")
@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("a.xlsx", lambda n: pd.read_excel(n, engine="openpyxl")),
        ("a.parquet", pd.read_parquet),
        ("a.jsonl", lambda n: pd.read_json(n, lines=True)),
    ],
)
def test_predict_writes_by_extension(name, read):
    assert cluster("-q") == main(["predict", "out", "in.csv", "-o", name, "-q"]) == 0
    written, expected = read(name), pd.read_csv("out/clustered.csv")
    assert list(written) == list(expected) and written["Comment"][6].startswith("=")
    pd.testing.assert_frame_equal(*(one[["cluster", "confidence"]].astype(float) for one in (written, expected)))
