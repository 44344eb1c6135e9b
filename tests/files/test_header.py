import pandas as pd
import pytest

from tests.files.saving import TEXTS, as_rows, delimited, workbook
from textkin.errors import TextkinError

NAMES = ["Respondent", "Start Date", "Spent", "What could we do better?"]
ANSWERS = [[str(100 + n), f"2026-01-{n + 1:02}", f"{n}.5", text] for n, text in enumerate(TEXTS)]
SAVERS = [("a.csv", delimited), ("a.xlsx", workbook)]


@pytest.mark.parametrize(("name", "save"), SAVERS)
@pytest.mark.parametrize(
    "further",
    [
        [["", "", "Response", "Open-Ended Response"]],
        [["", "", "Beantwortung", "Offene Antwort"]],
        [["Number", "Day", "How much did you spend?", "Please tell us in your own words"]],
        [["", "", "[EUR]", ""]],
        [["", "", "$", ""]],
        [["Response ID", "StartDate", "How much?", "Why?"], [f'{{"ImportId":"QID{n}"}}' for n in range(4)]],
    ],
)
def test_further_header_rows_are_not_answers(read, name, save, further):
    table = read(name, save([NAMES, *further, *ANSWERS]))
    assert as_rows(table) == [NAMES, *ANSWERS]
    assert table.attrs["notes"] == [f"Took lines 1 to {1 + len(further)} as the header."]


def test_the_second_header_row_names_what_the_first_leaves_blank(read):
    rows = [["Respondent", "Rate us", "", "Why?"], ["", "Speed", "Price", "Open-Ended Response"], *ANSWERS]
    assert as_rows(read("a.csv", delimited(rows))) == [["Respondent", "Rate us", "Price", "Why?"], *ANSWERS]


@pytest.mark.parametrize(
    "first",
    [
        ["", "Don't know", "Don't know", "Nothing"],
        ["99", "", "", "Nothing"],
        ["", "n/a", "-", TEXTS[0]],
        ["", "", "", TEXTS[0]],
        ["99", "today", "a lot", "No"],
    ],
)
def test_an_incomplete_first_answer_is_kept(read, first):
    assert as_rows(read("a.csv", delimited([NAMES, first, *ANSWERS]))) == [NAMES, first, *ANSWERS]


@pytest.mark.parametrize(("name", "save"), SAVERS)
@pytest.mark.parametrize(
    "key", ["{}", "T-{}", "INC00{}", "user{}@example.org", "2026-01-01T10:00:{}Z", "Jan {}, 2026", "9f3c{}ab-77e0"]
)
def test_rows_without_a_header_are_all_kept(read, name, save, key):
    rows = [[key.format(10 + n), text, ("question", "bug")[n % 2]] for n, text in enumerate(TEXTS)]
    assert as_rows(read(name, save(rows))) == [["column 1", "column 2", "column 3"], *rows]


def test_a_first_row_that_may_be_data_is_refused(read):
    rows = [[f"Customer {'ABCDEFGHIJ'[n]}", f"{text} Please help."] for n, text in enumerate(TEXTS[:10])]
    with pytest.raises(TextkinError, match="line 1 looks like data"):
        read("a.csv", delimited(rows))


@pytest.mark.parametrize("names", [["Nr", "Please tell us what we could do better here."], ["Q1", "Q2"], ["", "Why"]])
def test_unusual_names_above_values_are_a_header(read, names):
    table = read("a.csv", delimited([names, *([f"T-{n}", text] for n, text in enumerate(TEXTS))]))
    assert table[names[1]].tolist() == TEXTS


def test_exports_that_were_put_end_to_end_have_one_header(read):
    assert as_rows(read("a.csv", delimited([NAMES, *ANSWERS]) * 2)) == [NAMES, *ANSWERS * 2]


def test_an_empty_cell_of_a_single_column_keeps_its_row(read):
    texts = ["", "Hi, you", "", "Bye"]
    assert read("a.csv", pd.DataFrame({"text": texts}).to_csv(index=False))["text"].tolist() == texts
    assert read("a.xlsx", workbook([["text"], *([text or None] for text in texts)]))["text"].tolist() == texts
