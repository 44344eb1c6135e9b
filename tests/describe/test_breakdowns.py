import numpy as np
import pandas as pd
import pytest

from textkin.describe.breakdowns import categories, confused_pairs, grouping, groupings
from textkin.errors import TextkinError


def grouped(cells, name="column"):
    return grouping(pd.Series(list(map(str, cells)), name=name))


def test_categories_are_counted_from_the_commonest():
    by = grouped(["2026", "b", "b ", "b", "", "2026"])
    assert by.groups == ["b", "2026", "(empty)"]
    assert by.count(np.array([0, 1, 1, -1, 0, 0]), 2).tolist() == [[0, 2, 1], [2, 0, 0]]
    many = grouped(f"shop {number}" for number in range(40))
    assert many.pooled and many.groups[-1] == "(25 others)" and (many.of_row == 15).sum() == 25


@pytest.mark.parametrize(
    ("cells", "groups"),
    [
        (["4", "3", "5.0", "10", "", "n/a", "N/A", "4"], ["3", "4", "5", "10"]),
        (["1,5", "−2", "1.200,25"], ["-2", "1.5", "1200.25"]),
        (["$1,200", "$ 3.50", "12%"], ["3.5", "12", "1200"]),
        (range(1, 101), ["1 to 19", "20 to 39", "40 to 59", "60 to 79", "80 to 100"]),
        ([0] * 200 + [*range(1, 21)], ["0", "1 to 20"]),
    ],
)
def test_numbers_are_grouped_in_their_order(cells, groups):
    by = grouped(cells)
    assert (by.kind, by.groups) == ("numbers", groups)
    for group, name in enumerate(groups):
        own = by.values[by.of_row == group]
        assert (own.min(), own.max()) == (float(name.split()[0]), float(name.split()[-1]))


@pytest.mark.parametrize(("name", "cell"), [("shop", "007"), ("store_id", "12"), ("ZIP", "90210"), ("a", "inf")])
def test_codes_have_no_mean(name, cell):
    assert grouped([cell, "13"], name).kind == "categories"


@pytest.mark.parametrize(
    ("days", "rows", "period", "first"),
    [
        (3, 30, "day", "2026-01-01"),
        (180, 1500, "month", "Jan 2026"),
        (180, 5000, "week", "2025-12-29"),
        (1000, 300, "quarter", "Q1 2026"),
    ],
)
def test_a_period_is_long_enough_for_steady_shares_and_stray_dates_are_left_out(days, rows, period, first):
    dates = np.datetime64("2026-01-01") + np.arange(rows) % days * (days // min(days, rows))
    by = grouped([*dates, *dates, "1900-01-01", "soon"][rows * (rows > 100) :])
    assert (by.period, by.groups[0]) == (period, first) and (by.of_row < 0).sum() == 2


def test_years_and_months_are_dates():
    assert grouped(["2024", "2026", ""]).groups == ["2024", "2025", "2026"]
    assert grouped(["2026-01", "2026-02"]).groups == ["Jan 2026", "Feb 2026"]
    assert grouped(["20260131", "20260201"]).groups == ["2026-01-31", "2026-02-01"]
    assert grouped(["20260131", "20260299"]).kind == "numbers"


def test_a_date_format_must_fit_one_column_and_leaves_the_others_alone():
    days, stars = pd.Series(["01/02/2026", "03/04/2026"], name="day"), pd.Series(["1", "2"], name="stars")
    assert [by.kind for by in groupings([stars, days], "%d/%m/%Y")] == ["numbers", "dates"]
    with pytest.raises(TextkinError, match="does not fit"):
        groupings([stars], "%d/%m/%Y")
    with pytest.raises(TextkinError, match="day or the month"):
        groupings([stars, days])


def test_the_most_confused_labels_are_those_in_clusters_that_another_leads():
    classes = categories(pd.Series(["a", "a", "a", "b", "b", "c"]), 10)
    pairs = confused_pairs(classes, np.array([[50, 10, 0], [40, 30, 0], [1, 0, 9]]))
    assert [(pair["label"], pair["among"], pair["rows"], pair["cluster"]) for pair in pairs] == [
        ("b", "a", 40, 1),
        ("a", "c", 1, 2),
    ]
    assert pairs[0]["share"] == 1
