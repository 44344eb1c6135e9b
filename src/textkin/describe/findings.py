"""A few true sentences on a result: the largest themes, and those that stand out against the user's other columns.

Each claim on a column rests on Fisher's exact test of a 2×2 table. One chance in twenty of a false claim is shared out
equally among the columns, then the levels, then the tests (Bonferroni), so that it holds for a whole run.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textkin.describe.breakdowns import EMPTY, Breakdown, Grouping
from textkin.describe.statistics import difference_interval, log_p_of_excess, share_interval
from textkin.model.themes import Themes

FALSE_ALARMS = 0.05
LARGEST = ("the largest theme", "the second largest", "the third largest")
MOST = {"rise": 2, "fall": 2, "peak": 1, "group": 3, "low": 2, "high": 1}
"""How many findings of each kind a column gets, in the order in which they are told."""
LEAST_RATIO = 1.2
"""With many rows even a trifling difference is certain, so the odds of two shares must differ by this factor too."""


class Claim(NamedTuple):
    """What is said of a theme, with the figure that it rests on and that figure's 95% interval."""

    kind: str
    claim: str
    detail: str
    rows: int
    estimate: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Finding:
    """A claim on one theme."""

    level: int
    """Counted from 1."""
    cluster: int
    name: str
    column: str | None
    said: Claim
    aside: str = ""
    """Follows the name of a theme that is not a cluster."""

    def record(self) -> dict[str, object]:
        """Give its fields and its whole sentence as JSON values."""
        fields = {key: value for key, value in vars(self).items() if key not in ("said", "aside")}
        sentence = f"“{self.name}”{self.aside} {self.said.claim}: {self.said.detail}."
        return {"sentence": sentence, **fields, **self.said._asdict()}


class Tests(NamedTuple):
    """The tests of one level's themes against one column."""

    log_p: np.ndarray
    """themes×tests, one-sided."""
    word: Callable[[int, int], Claim | None]
    """Words a theme's significant test, unless the difference is not worth telling."""


def largest(themes: Themes, sizes: Sequence[int], total: int, non_answers: Sequence[bool]) -> list[Finding]:
    """State the shares of the largest clusters, of `total` rows with a text. Non-answers are no theme."""
    ranked = sorted((n for n, size in enumerate(sizes) if size and not non_answers[n]), key=lambda n: -sizes[n])
    ordered, found = [sizes[number] for number in ranked], []
    for number in ranked[: min(len(LARGEST), len(ranked) - 1)]:
        size = sizes[number]
        claim = f"is {'jointly ' * (ordered.count(size) > 1)}{LARGEST[ordered.index(size)]}"
        low, high = map(float, share_interval(size, total))
        detail = f"{_percent(size / total)} of rows ({size:,}; 95% interval {_percent(low)} to {_percent(high)})"
        said = Claim("size", claim, detail, size, size / total, (low, high))
        found.append(Finding(themes.tree.main + 1, number, themes.cluster_names[number], None, said))
    return found


def standing_out(themes: Themes, breakdowns: Sequence[Breakdown]) -> list[Finding]:
    """State which themes rise or fall, differ between groups, or lie low or high on a number."""
    return [found for one in breakdowns for found in _on_column(themes, one, FALSE_ALARMS / len(breakdowns))]


def _on_column(themes: Themes, breakdown: Breakdown, allowance: float) -> list[Finding]:
    """Take the surest claims on clusters, and then on themes of other levels that share no rows with those."""
    families = {"categories": [_groups], "dates": [_trends, _peaks], "numbers": [_extremes]}[breakdown.grouping.kind]
    if np.count_nonzero(breakdown.totals) < 2:
        return []
    found: list[Finding] = []
    told, spoken_of = Counter[str](), np.zeros(len(themes.tree.paths), bool)
    for family in families:
        for level in sorted(themes.levels, key=lambda level: abs(level - themes.tree.main)):
            share = allowance / len(families) / len(themes.levels)
            for number, said in _significant(family(breakdown, level), share):
                leaves = themes.tree.paths[:, level] == number
                if told[said.kind] < MOST[said.kind] and not spoken_of[leaves].any():
                    told[said.kind] += 1
                    spoken_of |= leaves
                    aside = f", a theme of level {level + 1}," * (level != themes.tree.main)
                    name = themes.names[level][number]
                    found.append(Finding(level + 1, number, name, breakdown.grouping.column, said, aside))
    sign = {"low": 1, "high": -1}
    return sorted(
        found, key=lambda one: (list(MOST).index(one.said.kind), sign.get(one.said.kind, 0) * one.said.estimate)
    )


def _significant(tests: Tests, allowance: float) -> Iterator[tuple[int, Claim]]:
    passed = np.argwhere(tests.log_p < np.log(allowance / tests.log_p.size))
    for number, test in passed[np.argsort(tests.log_p[tuple(passed.T)], kind="stable")].tolist():
        if said := tests.word(number, test):
            yield number, said


def _trends(breakdown: Breakdown, level: int) -> Tests:
    """Compare each theme's share of about the first third of the rows, by date, with that of the last third."""
    counts, totals = breakdown.counts[level], breakdown.totals
    filled = np.flatnonzero(totals)
    before = totals[filled].cumsum()[:-1] / totals.sum()
    first, last = (int(np.abs(before - third).argmin()) for third in (1 / 3, 2 / 3))
    spans = [filled[: first + 1], filled[last + 1 :]]
    ends = np.column_stack([counts[:, span].sum(axis=1) for span in spans])
    rows = np.array([totals[span].sum() for span in spans])

    def word(number: int, fuller: int) -> Claim | None:
        shares, (low, high) = ends[number] / rows, difference_interval(ends[number], rows)
        early, late = (_during(breakdown.grouping, span[0], span[-1]) for span in spans)
        change, size = float(shares[1] - shares[0]), int(ends[number].sum())
        detail = (
            f"from {_percent(shares[0])} of rows {early} to {_percent(shares[1])} {late} ({ends[number, 0]:,} rows, "
            f"then {ends[number, 1]:,}; {_points(change)} points, 95% interval {_points(low)} to {_points(high)})"
        )
        kind, claim = (("fall", "is falling"), ("rise", "is rising"))[fuller]
        return Claim(kind, claim, detail, size, change, (low, high)) if _matters(*sorted(shares)) else None

    return Tests(log_p_of_excess(ends, ends.sum(axis=1, keepdims=True), rows, rows.sum()), word)


def _peaks(breakdown: Breakdown, level: int) -> Tests:
    def claim(period: int) -> str:
        return f"stands out {_during(breakdown.grouping, period, period)}"

    return _against_the_rest(breakdown, level, "peak", claim, ("then", "at other times"))


def _groups(breakdown: Breakdown, level: int) -> Tests:
    def claim(group: int) -> str:
        value = breakdown.grouping.groups[group]
        return f"is more common where {breakdown.grouping.column} is {'empty' if value == EMPTY else f'“{value}”'}"

    return _against_the_rest(breakdown, level, "group", claim, ("there", "elsewhere"))


def _against_the_rest(
    breakdown: Breakdown, level: int, kind: str, claim: Callable[[int], str], places: tuple[str, str]
) -> Tests:
    """Compare each theme's share of each group with its share of all other rows."""
    counts, totals, by = breakdown.counts[level], breakdown.totals, breakdown.grouping
    sizes, total, named = counts.sum(axis=1), totals.sum(), len(by.groups) - by.pooled

    def word(number: int, group: int) -> Claim | None:
        count, rows = int(counts[number, group]), int(totals[group])
        share, rest = count / rows, (sizes[number] - count) / (total - rows)
        low, high = map(float, share_interval(count, rows))
        detail = (
            f"{_percent(share)} of rows {places[0]} ({count:,} of {rows:,}; 95% interval {_percent(low)} to "
            f"{_percent(high)}), against {_percent(rest)} {places[1]}"
        )
        said = Claim(kind, claim(group), detail, count, share, (low, high))
        return said if _matters(rest, share) else None

    return Tests(log_p_of_excess(counts[:, :named], sizes[:, None], totals[:named], total), word)


def _extremes(breakdown: Breakdown, level: int) -> Tests:
    """Test whether a theme has too many rows below, or above, a cut between values. Outliers cannot sway that.

    The claim is on the mean, so its interval must lie on the same side of the other rows' mean, and of the median
    theme's: where a few themes are very low, the ordinary ones are not therefore high.
    """
    counts, totals, means = breakdown.counts[level], breakdown.totals, breakdown.means[level]
    sizes, total, filled = counts.sum(axis=1, keepdims=True), totals.sum(), np.flatnonzero(totals)[:-1]
    below = totals.cumsum()[filled] / total
    cuts = filled[np.unique([np.abs(below - quartile).argmin() for quartile in (0.25, 0.5, 0.75)])]
    under, all_under = counts.cumsum(axis=1)[:, cuts], totals.cumsum()[cuts]
    spread = np.nanstd(np.asarray(breakdown.grouping.values))
    beyond, all_beyond = np.hstack([under, sizes - under]), np.append(all_under, total - all_under)

    def word(number: int, test: int) -> Claim | None:
        (mean, low, high), size, count = means[number].tolist(), int(sizes[number, 0]), beyond[number, test]
        rest = ((breakdown.mean or 0) * total - mean * size) / (total - size)
        usual = np.nanmedian(means[:, 0])
        kind, extreme = ("low", np.nanmin) if test < len(cuts) else ("high", np.nanmax)
        clear = high < min(rest, usual) if kind == "low" else low > max(rest, usual)
        if not (clear and _matters((all_beyond[test] - count) / (total - size), count / size)):
            return None
        finest = min(spread / 10, abs(mean - rest), high - low or np.inf)
        digits = int(np.clip(-np.floor(np.log10(finest)), 0, 12))
        own, others, start, end = (f"{value:,.{digits}f}" for value in (mean, rest, low, high))
        claim = (
            f"{f'has the {kind}est' if mean == extreme(means[:, 0]) else f'is {kind} on'} {breakdown.grouping.column}"
        )
        detail = f"a mean of {own} ({size:,} rows; 95% interval {start} to {end}), against {others} elsewhere"
        return Claim(kind, claim, detail, size, mean, (low, high))

    return Tests(log_p_of_excess(beyond, sizes, all_beyond, total), word)


def _matters(smaller: float, larger: float) -> bool:
    return larger * (1 - smaller) >= LEAST_RATIO * smaller * (1 - larger)


def _during(by: Grouping, first: int, last: int) -> str:
    start, end = by.groups[first], by.groups[last]
    if first == last:
        return {"day": f"on {start}", "week": f"in the week of {start}"}.get(by.period or "", f"in {start}")
    if by.period in ("day", "week"):
        return f"in the {last - first + 1} {by.period}s from {start}"
    return f"in {start.removesuffix(end[-5:])}–{end}"


def _percent(share: float) -> str:
    return f"{share:.{2 if 0 < share < 0.001 else 1}%}"


def _points(change: float) -> str:
    return f"{100 * change:+.{2 if abs(change) < 0.001 else 1}f}".replace("-", "−")
