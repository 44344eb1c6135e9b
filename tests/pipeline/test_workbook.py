from datetime import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from tests.pipeline.test_cli import cluster, rows, table  # noqa: F401
from textkin.cli import main
from textkin.files import writing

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


def test_rows_beyond_a_sheet_go_on_in_the_next_and_cut_cells_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "EXCEL_ROWS", 3)
    (warning,) = writing.write_workbook(tmp_path / "a.xlsx", {"Rows": pd.DataFrame({"a": [*"wxyz", "v" * 40_000]})})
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
