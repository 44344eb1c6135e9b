from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest

from tests.files.saving import as_rows, edited, parquet, workbook
from textkin.errors import TextkinError

FORMULAS = workbook([["text", "total"], ["Hi", "=1+1"], ["Bye", '=IF(1<2,"","x")']])


def test_a_merged_cell_holds_for_all_its_rows(read):
    rows = [["Tickets"], ["text", "team"], ["a", "billing"], ["b"], ["c"]]
    table = read("a.xlsx", workbook(rows, merged=["A1:B1", "B3:B4"]))
    assert as_rows(table) == [["text", "team"], ["a", "billing"], ["b", "billing"], ["c", ""]]


@pytest.mark.parametrize("result", ["<v/>", "", "<v></v>", "<v>0</v>"])
def test_formulas_without_results_are_shown_and_reported(read, result):
    data = edited(FORMULAS, "<v ?/>|<v></v>", result)
    table = read("a.xlsx", data)
    assert table["total"].tolist() == ["=1+1", '=IF(1<2,"","x")']
    assert "2, first at B2" in table.attrs["warnings"][0]
    with pytest.raises(TextkinError, match="'total' holds formulas that were never calculated"):
        read("a.xlsx", data, "total")


def test_calculated_formulas_give_their_results(read):
    data = edited(edited(FORMULAS, r"1\+1</f>(<v ?/>|<v></v>)", "1+1</f><v>2</v>"), '<c r="B3"', '<c r="B3" t="str"')
    table = read("a.xlsx", data)
    assert (table["total"].tolist(), table.attrs["warnings"]) == (["2", ""], [])


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        ("</row>", '<c r="XFD9" s="0"/></row>'),
        (r' r="\w+"', ""),
        (r'<c (r="\w+") ([^>]*)>', r"<c \2 \1>"),
        (r"<(/?)(\w)", r"<\1x:\2"),
        ("><", ">\n  <"),
    ],
    ids=["styled far cell", "no references", "attribute order", "prefixes", "indented"],
)
def test_sheets_of_other_writers(read, pattern, replacement):
    data = edited(workbook([["text", "id"], ["Hi", 7]], formats=[("B2", "000")]), pattern, replacement)
    data = edited(data, '<x:worksheet xmlns="', '<x:worksheet xmlns:x="')
    assert as_rows(read("a.xlsx", data)) == [["text", "id"], ["Hi", "007"]]


def test_a_value_far_outside_the_table_is_named(read):
    data = edited(workbook([["text"]]), "</sheetData>", '<row r="99999"><c r="XFD99999"><v>1</v></c></row></sheetData>')
    with pytest.raises(TextkinError, match="XFD99999"):
        read("a.xlsx", data)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (pa.array([12345678901.0, 1e-7, float("nan"), 1e300]), ["12345678901", "0.0000001", "", "1E+300"]),
        (pa.array([Decimal(0), Decimal("1.5")], pa.decimal128(12, 8)), ["0.00000000", "1.50000000"]),
        (pa.array(pd.Series(pd.PeriodIndex(["2024-01", None], freq="M"))), ["2024-01", ""]),
        (pa.array([datetime(2024, 1, 2, 3, 4), None]), ["2024-01-02 03:04:00", ""]),
        (pa.array([253402300799], pa.timestamp("s", "Europe/Berlin")), ["10000-01-01 00:59:59+01:00"]),
        (pa.array([0], pa.timestamp("s", "UTC")), ["1970-01-01 00:00:00+00:00"]),
        (pa.array([[253402300800]], pa.list_(pa.timestamp("s"))), ['["10000-01-01 00:00:00.000"]']),
        (pa.array([date(2024, 1, 2)]), ["2024-01-02"]),
        (pa.array(["é".encode(), b"\xff", None]), ["é", "\\xff", ""]),
        (pa.array([["a", "b"], None, []]), ['["a", "b"]', "", "[]"]),
        (pa.array([{"body": "Hi"}, None]), ["Hi", ""]),
        (pa.array([[{"role": "user"}]] * 2), ['[{"role": "user"}]'] * 2),
        (pa.array([[("k", "v")]] * 2, pa.map_(pa.string(), pa.string())), ['[["k", "v"]]'] * 2),
        (pa.array(["a", None, "a"], pa.large_string()), ["a", "", "a"]),
        (pa.array(["a", "b", "a"]).dictionary_encode(), ["a", "b", "a"]),
        (pa.array([None, None]), ["", ""]),
    ],
    ids=lambda value: str(getattr(value, "type", "")),
)
@pytest.mark.parametrize("group", [1, 100])
def test_parquet_values_are_as_people_write_them(read, values, expected, group):
    assert read("a.parquet", parquet(values, row_group_size=group)).iloc[:, 0].tolist() == expected
