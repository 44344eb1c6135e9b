import numpy as np
import pytest
from scipy.stats import ttest_1samp, ttest_ind, ttest_rel

from textkin.evaluation.differences import Difference, between, overall


def interval(difference):
    return pytest.approx((difference.mean - difference.reach, difference.mean + difference.reach))


def compared(a, b, paired=False):
    return between(dict(enumerate(a)), dict(enumerate(b)), paired)


def test_intervals_are_scipys(rng):
    a, b = rng.normal(size=4).tolist(), rng.normal(2, 3, size=7).tolist()
    assert tuple(ttest_ind(a, b, equal_var=False).confidence_interval()) == interval(compared(a, b))
    assert tuple(ttest_rel(a, b[:4]).confidence_interval()) == interval(compared(a, b, paired=True))
    assert tuple(ttest_ind(a, b[:1]).confidence_interval()) == interval(compared(a, b[:1], paired=True))
    assert compared(a[:1], b[:1]).reach is None
    assert interval(compared([3, 3], [1, 1])) == (2, 2)


def test_pairs_are_matched_by_seed_where_one_failed():
    assert interval(between({0: 1, 1: 11, 2: 21}, {0: 0, 2: 20}, paired=True)) == (1, 1)


def test_the_interval_over_datasets_covers_the_truth_nineteen_times_in_twenty(rng):
    leads, spreads, covered = np.array([0, 1, 5, -2]), np.array([1, 2, 1, 3]), []
    for sample in rng.normal(leads, spreads, (600, 3, 4)):
        found = overall([compared(column.tolist(), [0, 0, 0], paired=True) for column in sample.T])
        covered.append(abs(found.mean - leads.mean()) < found.reach)
    assert 0.93 < np.mean(covered) < 0.98


def test_single_runs_are_judged_by_the_spread_between_datasets():
    found = overall([compared([lead], [0]) for lead in (1, 2, 4)])
    assert tuple(ttest_1samp([1, 2, 4], 0).confidence_interval()) == interval(found)
    assert overall([compared([1], [0])]).reach is None


@pytest.mark.parametrize(
    ("mean", "parts", "expected"),
    [
        (4, [(1, 99)], "holds"),
        (2, [(1, 99)], "unclear"),
        (-2, [(1, 99)], "fails"),
        (1, [(0, 2)], "fails"),
        (9, [], "untested"),
    ],
)
def test_verdicts_against_a_margin_of_one(mean, parts, expected):
    assert Difference(mean, "", tuple(parts)).verdict(1) == expected
