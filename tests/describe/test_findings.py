from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.results import made_up_result
from textkin.describe.breakdowns import break_down, grouping
from textkin.describe.findings import largest, standing_out
from textkin.describe.statistics import difference_interval, log_p_of_excess, mean_intervals, share_interval

ROWS = 2400
DAYS = np.datetime64("2026-01-01") + np.arange(ROWS) * 181 // ROWS


def groupings(**columns):
    return [grouping(pd.Series(cells, name=name).astype(str)) for name, cells in columns.items()]


def findings(result, columns):
    return [one.record() for one in standing_out(result.model.themes, [break_down(result, by) for by in columns])]


def told(found):
    return [(one["name"], one["kind"]) for one in found]


def test_the_bound_is_never_below_fishers_p_and_is_close_where_that_is_small(rng):
    total = rng.integers(2, 3000, 500)
    size, marked = rng.integers(0, total + 1), rng.integers(0, total + 1)
    count = np.minimum(rng.hypergeometric(marked, total - marked, size) + rng.integers(0, 40, 500), size).clip(
        0, marked
    )
    exact, bound = stats.hypergeom.logsf(count - 1, total, marked, size), log_p_of_excess(count, size, marked, total)
    assert (bound >= exact - 1e-8).all() and (exact < -6).sum() > 100 and (bound - exact)[exact < -6].max() < 0.12


def test_intervals_agree_with_scipy_and_with_newcombes_example(rng):
    for count, total in [(0, 9), (7, 30), (5, 5)]:
        assert share_interval(count, total) == pytest.approx(
            stats.binomtest(count, total).proportion_ci(0.95, "wilson")
        )
    assert difference_interval(np.array([48, 56]), np.array([80, 70])) == pytest.approx((0.0524, 0.3339), abs=1e-4)
    values = rng.normal(size=13)
    means = mean_intervals(values, np.arange(13) // 12, 3)
    assert means[0] == pytest.approx([values[:12].mean(), *stats.ttest_1samp(values[:12], 0).confidence_interval()])
    assert means[1, 0] == values[12] and np.isnan(means[1, 1:]).all() and np.isnan(means[2]).all()


def test_the_largest_themes_pass_over_non_answers_and_admit_ties():
    themes = made_up_result(np.arange(5)).model.themes
    found = [one.record() for one in largest(themes, [40, 20, 20, 15, 5], 100, [True, *[False] * 4])]
    assert [one["sentence"].split(":")[0] for one in found] == [
        "“1.1” is jointly the largest theme",
        "“1.2” is jointly the largest theme",
        "“1.3” is the third largest",
    ]
    assert found[2]["detail"] == "15.0% of rows (15; 95% interval 9.3% to 23.3%)"


def test_a_rise_a_fall_and_a_peak_are_found_with_their_true_figures(rng):
    time, march = np.linspace(0, 1, ROWS), DAYS.astype("datetime64[M]") == np.datetime64("2026-03")
    weights = np.column_stack([0.2 + time, 1.2 - time, 0.1 + 0.5 * march, *np.ones((5, ROWS))])
    labels = rng.multinomial(1, weights / weights.sum(axis=1, keepdims=True)).argmax(axis=1)
    found = findings(made_up_result(labels), groupings(day=DAYS))
    assert told(found) == [("1.0", "rise"), ("1.1", "fall"), ("1.2", "peak")]
    early, late = (labels[days] == 0 for days in (np.datetime64("2026-03") > DAYS, np.datetime64("2026-05") <= DAYS))
    assert f"from {early.mean():.1%} of rows in Jan–Feb 2026 to {late.mean():.1%} in May–Jun 2026" in found[0]["detail"]
    assert found[0]["interval"][0] < found[0]["estimate"] == pytest.approx(late.mean() - early.mean())
    assert found[2]["claim"] == "stands out in Mar 2026"


def test_more_rows_of_every_theme_are_no_rise(rng):
    days = np.datetime64("2026-01-01") + (180 * np.sqrt(rng.random(ROWS))).astype(int)
    assert not findings(made_up_result(np.arange(ROWS) % 6), groupings(day=days))


def test_a_group_and_a_low_score_are_told_once_and_a_sub_theme_only_if_its_cluster_is_not(rng):
    leaves = np.arange(ROWS) % 12
    result = made_up_result(leaves, [[leaf // 4, leaf // 2, leaf] for leaf in range(12)], main=1)
    channel = np.where(rng.random(ROWS) < np.array([0.08, 0.08, 0.16, 0, 0.7, 0.7, *[0.08] * 6])[leaves], "app", "web")
    score = rng.normal(size=ROWS) + np.array([-1, 1, *[0] * 10])[leaves]
    found = findings(result, groupings(channel=channel))
    assert found[0]["sentence"].startswith("“2.2” is more common where channel is “app”")
    assert found[0]["estimate"] == pytest.approx((leaves[channel == "app"] // 2 == 2).mean())
    assert not {"1.1", "3.4", "3.5"} & {one["name"] for one in found}
    found = findings(result, groupings(score=score))
    assert told(found) == [("3.0", "low"), ("3.1", "high")] and found[0]["claim"] == "has the lowest score"
    assert found[0]["estimate"] == pytest.approx(score[leaves == 0].mean())


def test_ordinary_themes_are_not_high_because_one_is_low(rng):
    labels = np.arange(ROWS) % 6
    score = np.repeat(rng.normal(size=ROWS // 6), 6) - 3 * (labels == 0)
    assert told(findings(made_up_result(labels), groupings(score=score))) == [("1.0", "low")]


def test_one_outlier_or_one_value_makes_no_finding(rng):
    amounts = np.append(1e9, rng.random(ROWS - 1))
    assert not findings(made_up_result(np.arange(ROWS) % 6), groupings(a=amounts, b=[3] * ROWS, c=[""] * ROWS))


@pytest.mark.parametrize("names", [["day"], ["shop"], ["stars"], ["amount"], ["day", "shop", "stars", "amount"]])
def test_with_shuffled_columns_at_most_one_run_in_twenty_has_a_finding(names):
    rng = np.random.default_rng(0)
    leaves = np.sort(np.append(np.arange(24), rng.geometric(0.15, ROWS - 24) % 24))
    result = made_up_result(leaves, [[leaf // 3, leaf] for leaf in range(24)])
    columns = {"day": DAYS, "shop": np.sort([f"s{shop}" for shop in rng.geometric(0.2, ROWS)])}
    columns |= {"stars": np.sort(rng.geometric(0.6, ROWS)), "amount": np.sort(rng.lognormal(0, 2, ROWS))}
    ordered = groupings(**{name: columns[name] for name in names})
    assert {one["column"] for one in findings(result, ordered)} == set(names)

    def shuffled(by):
        order = rng.permutation(ROWS)
        return replace(by, of_row=by.of_row[order], values=None if by.values is None else by.values[order])

    assert np.mean([bool(findings(result, map(shuffled, ordered))) for _ in range(400)]) <= 0.05
