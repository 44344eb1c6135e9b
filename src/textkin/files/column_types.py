"""Giving columns of strings the type of numbers or dates, where every filled cell is one and nothing is lost."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

import numpy as np
import pandas as pd

WHOLE, DECIMAL, MOMENT = "Int64", "float64", "datetime64[us]"
PATTERNS = {
    WHOLE: r"0|-?[1-9][0-9]{0,10}",  # Longer ones are ids, which Excel would show with an exponent.
    DECIMAL: r"-?(?:0|[1-9][0-9]{0,10})(?:\.[0-9]{1,17})?",
    MOMENT: r"(?:19[1-9]|2[01][0-9])[0-9]-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2})?)?",
}
NUMBERS_AT_ONCE = 2_000_000


def column_types(batches: Iterable[pd.DataFrame], text_columns: Collection[str] = ()) -> dict[str, str]:
    """Find the type of each column that has one in all batches, which may be read more than once."""
    possible: dict[str, list[str]] = {}
    counts = Counter[str]()
    for batch in batches:
        for name, cells in batch.items():
            is_open = possible.get(name, name not in text_columns) and pd.api.types.is_string_dtype(cells)
            if is_open and len(values := _values(cells)):
                possible[name] = [kind for kind in possible.get(name, PATTERNS) if _all_are(kind, values)]
                counts[name] += len(values)
    best = {name: kinds[0] for name, kinds in possible.items() if kinds}
    return {name: kind for name, kind in best.items() if kind != DECIMAL or _stay_apart(batches, name, counts[name])}


def with_types(table: pd.DataFrame, types: Mapping[str, str]) -> pd.DataFrame:
    """Convert some columns of a table or batch. Their empty cells become missing values."""

    def converted(cells: pd.Series, kind: str) -> pd.Series:
        filled = cells[cells != ""]
        return (_moments(filled) if kind == MOMENT else filled).astype(kind).reindex(cells.index)

    return pd.DataFrame(
        {name: converted(cells, types[name]) if name in types else cells for name, cells in table.items()}
    )


def _values(cells: pd.Series) -> pd.Series:
    return cells[cells != ""].drop_duplicates()


def _moments(values: pd.Series) -> pd.Series:
    return pd.to_datetime(values, format="ISO8601", errors="coerce")


def _all_are(kind: str, values: pd.Series) -> bool:
    matching = re.fullmatch(PATTERNS[kind], values.iloc[0]) and values.str.fullmatch(PATTERNS[kind]).all()
    return bool(matching and (kind != MOMENT or _moments(values).notna().all()))


def _stay_apart(batches: Iterable[pd.DataFrame], name: str, count: int) -> bool:
    """Whether different cells give different numbers. Versions such as 1.1 and 1.10 do not.

    Of very many, one share is compared at a time. Equal numbers fall in the same share.
    """
    shares = count // NUMBERS_AT_ONCE + 1
    for share in range(shares):
        found = []
        for batch in batches:
            values = _values(batch[name])
            found.append(values[pd.util.hash_array(np.abs(values.to_numpy(float))) % shares == share])
        if not pd.concat(found).drop_duplicates().astype(float).is_unique:
            return False
    return True
