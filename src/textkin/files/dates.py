"""Reading a column as dates."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from textkin.errors import TextkinError

if TYPE_CHECKING:
    import pandas as pd

LEAST_SHARE = 0.8
_YEAR_FIRST = r"^(?P<year>\d{4})[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?(?:$|[ T])"
_YEAR_LAST = r"^(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)[-/.](?P<year>\d{4}|\d\d)(?:$|[ ,T])"
_MONTH_NAMED = r"(?i)^(?=.*\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b)(?=.*\b\d{4}\b).{8,40}$"


def read_dates(cells: pd.Series, date_format: str | None = None) -> pd.Series | None:
    """The day of each cell as written, if most filled cells are dates."""
    import pandas as pd

    cells = cells.astype(object).str.strip()
    kinds = pd.Series(cells.unique(), dtype=object)
    needed = max(1, LEAST_SHARE * (cells != "").sum())

    def for_cells(days: pd.Series) -> pd.Series:
        return pd.Series(days.set_axis(kinds).reindex(cells).to_numpy())

    def day(year: pd.Series, month: pd.Series, number: pd.Series) -> pd.Series:
        written = year.str.replace(r"^(\d\d)$", r"20\1", regex=True) + "-" + month + "-" + number.fillna("1")
        return for_cells(pd.to_datetime(written, format="%Y-%m-%d", errors="coerce"))

    def parsed(pattern: str, texts: pd.Series) -> pd.Series:
        return for_cells(pd.to_datetime(texts, format=pattern, errors="coerce", utc=True).dt.tz_localize(None))

    if date_format:
        try:
            if (dates := parsed(date_format, kinds)).count() >= needed:
                return dates
        except ValueError:
            pass
        raise TextkinError(f"The format '{date_format}' does not fit dates such as '{kinds.max()}'. Correct it.")
    iso, other = kinds.str.extract(_YEAR_FIRST), kinds.str.extract(_YEAR_LAST)
    day_first, month_first = (
        day(other["year"], other[a], other[b]) for a, b in [("second", "first"), ("first", "second")]
    )
    dotted = (other["mark"].dropna() == ".").all()
    if day_first.count() == month_first.count() >= needed and not dotted and not day_first.equals(month_first):
        example = cells[(day_first.notna() & (day_first != month_first)).to_numpy()].iloc[0]
        raise TextkinError(
            f"Dates such as '{example}' could begin with the day or the month. "
            "Say which with --date-format, such as %d/%m/%Y or %m/%d/%Y."
        )
    named = parsed("mixed", kinds.where(kinds.str.match(_MONTH_NAMED)))
    dates = (
        max(day_first, month_first, key=pd.Series.count)
        .fillna(day(iso["year"], iso["month"], iso["day"]))
        .fillna(named)
    )
    return dates if dates.count() >= needed else None


def numbers_as_dates(numbers: np.ndarray) -> pd.Series | None:
    """Read numbers as dates, if all but NaN are years from 1950 to 2099, or days of those written like 20260131."""
    import pandas as pd

    given = numbers[np.isfinite(numbers)]
    for pattern, scale in (("%Y", 1), ("%Y%m%d", 10_000)):
        if ((given >= 1950 * scale) & (given < 2100 * scale) & (given % 1 == 0)).all():
            dates = pd.to_datetime(pd.Series(numbers).map("{:.0f}".format), format=pattern, errors="coerce")
            return dates if dates.count() == len(given) else None
    return None
