"""The cells that textkin wrote in `clustered.csv`, as they are now, and what the user changed in them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from textkin.errors import TextkinError
from textkin.files.columns import name_key
from textkin.files.spreadsheet import is_saved_as
from textkin.guidance.claims import Claim, Edits
from textkin.model.themes import Themes, theme_key
from textkin.text.collection import BLANK

NEARLY_ALL = 0.9


class Pair(NamedTuple):
    """The columns of numbers and of names that show one level. One that was deleted or emptied is None."""

    level: int
    numbers: pd.Series | None
    names: pd.Series | None


@dataclass(frozen=True)
class Cells:
    pairs: list[Pair]
    """The clusters' columns first, then each level's."""
    marks: np.ndarray
    confidence: np.ndarray
    """NaN in a row that the user added; 0 throughout if the column is gone."""
    novelty: np.ndarray

    @classmethod
    def of(cls, table: pd.DataFrame, added: tuple[str, ...], themes: Themes) -> Self:
        """Find our columns, whose names are `added`. Names get back the letters that a legacy encoding lost."""
        spelled, encoding = {name_key(name): name for name in table.columns}, table.attrs.get("encoding", "utf-8")

        def column(name: str) -> pd.Series | None:
            found = name if name in table.columns else spelled.get(name_key(name))
            cells = None if found is None else table[found].str.strip()
            return cells if cells is not None and (cells != "").any() else None

        def names(cells: pd.Series | None, level: int) -> pd.Series | None:
            if cells is None or encoding.startswith("utf"):
                return cells
            wide = [name for name in themes.names[level] if not name.isascii()]
            whole = {cell: [name for name in wide if is_saved_as(name, cell, encoding)] for cell in cells.unique()}
            return cells.map(lambda cell: whole[cell][0] if len(whole[cell]) == 1 else None if whole[cell] else cell)

        shown = [(themes.tree.main, added[0], added[1])]
        for level in themes.levels:
            ours = [name for name in added if name.endswith((f"level_{level + 1}", f"level_{level + 1}_name"))]
            shown += [(level, ours[0], ours[1])] if len(ours) == 2 else []
        pairs = [Pair(level, column(number), names(column(name), level)) for level, number, name in shown]
        figures = column(added[2]), column(next((name for name in added if name.endswith("novelty")), added[2]))
        return cls(
            pairs,
            row_marks(table, added),
            *(np.zeros(len(table)) if cells is None else as_numbers(cells) for cells in figures),
        )

    def numbers(self, pair: Pair) -> np.ndarray:
        """Read a level's numbers; NaN where a cell holds none."""
        return np.full(len(self.confidence), np.nan) if pair.numbers is None else as_numbers(pair.numbers)


class _Change(NamedTuple):
    """Rows whose cells changed alike. A cell that is as it was written is None, and a cleared one is empty."""

    was: int
    number: str | None
    name: str | None
    rows: np.ndarray


def row_marks(table: pd.DataFrame, ours: Sequence[str]) -> np.ndarray:
    """Hash the user's own cells in each row."""
    return pd.util.hash_pandas_object(table.drop(columns=list(ours), errors="ignore"), index=False).to_numpy()


def as_numbers(cells: pd.Series) -> np.ndarray:
    """Read numbers as any spreadsheet may have saved them."""
    places, different = cells.factorize()
    return pd.to_numeric(pd.Series(different).str.replace(",", "."), errors="coerce").to_numpy(float)[places]


def read_edits(
    cells: Cells, shown: np.ndarray, places: np.ndarray, themes: Themes, renamed: dict[tuple[int, int], str]
) -> Edits:
    """Compare the cells with the leaves that they showed, −1 for none. `renamed` are the names edited elsewhere.

    A theme is renamed, or merged into another, if all its rows were changed, nearly all alike, and most are still
    there. Any other change is a claim about its row.
    """
    changes = [(pair.level, list(_changes(cells, pair, shown, places, themes))) for pair in cells.pairs]
    names, claims = dict(renamed), []
    present = [Counter(themes.at(level, shown[places != BLANK]).tolist()) for level in themes.levels]
    for by_number in (False, True):
        for level, found in changes:
            for number, name in _whole_themes(found, level, present[level], themes, names, by_number):
                if theme_key(earlier := names.setdefault((level + 1, number), name)) != theme_key(name):
                    raise TextkinError(
                        f"The {themes.title(level, number)} is renamed to '{earlier}' in one place, but to '{name}' "
                        "in all its rows of clustered.csv. Make the two agree."
                    )
    for level, found in changes:
        new_numbers = {change.number: change.name for change in found if change.name}
        for change in found:
            for theme in _claimed(change, level, themes, names, new_numbers):
                claims += [Claim(int(places[row]), level, theme, row + 1) for row in change.rows.tolist()]
    return Edits(names, claims)


def _changes(cells: Cells, pair: Pair, shown: np.ndarray, places: np.ndarray, themes: Themes) -> Iterator[_Change]:
    was = themes.at(pair.level, shown)
    number = name = unchanged = np.full(len(was), None, object)
    if pair.numbers is not None:
        values, typed = cells.numbers(pair), pair.numbers.to_numpy(object)
        typed = np.where(values == BLANK, "", typed)
        number = np.where((values == was) | ((typed == "") & (was == BLANK)), unchanged, typed)
    if pair.names is not None:
        typed = pair.names.to_numpy(object, na_value=None)
        name = np.where(typed == np.array([*themes.names[pair.level], ""], object)[was], unchanged, typed)
    groups = defaultdict(list)
    for row in np.flatnonzero((pd.notna(number) | pd.notna(name)) & (places != BLANK)).tolist():
        if number[row] or name[row] or not np.isnan(cells.confidence[row]):
            groups[int(was[row]), number[row], name[row]].append(row)
    return (_Change(*key, np.array(rows)) for key, rows in groups.items())


def _existing(cell: str | None, level: int, themes: Themes) -> int | None:
    """Give the theme whose number a cell holds."""
    value = as_numbers(pd.Series([cell]))[0] if cell else None
    return int(value) if value is not None and value in themes.numbers(level) else None


def _whole_themes(
    changes: list[_Change],
    level: int,
    present: Counter[int],
    themes: Themes,
    names: dict[tuple[int, int], str],
    by_number: bool,
) -> Iterator[tuple[int, str]]:
    """Find the themes that were given another name, or another theme's number, throughout."""
    changed: Counter[int] = Counter()
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for change in changes:
        changed[change.was] += len(change.rows)
        other = _existing(change.number, level, themes)
        if by_number and other is not None and level <= themes.tree.main:
            name = names.get((level + 1, other), themes.names[level][other])
            votes[change.was][name] += len(change.rows)
        elif not by_number and change.name and other is None:
            votes[change.was][change.name] += len(change.rows)
    sizes = themes.sizes(level)
    for number, ((name, count),) in ((number, own.most_common(1)) for number, own in votes.items()):
        if number != BLANK and changed[number] == present[number] and count >= NEARLY_ALL * present[number]:
            yield from [(number, name)] * (count > sizes[number] / 2)


def _claimed(
    change: _Change, level: int, themes: Themes, names: dict[tuple[int, int], str], new_numbers: dict[str | None, str]
) -> list[int | str]:
    """List the themes that some rows' cells ask for: none if they only follow a renaming, two if both were edited."""
    claimed: list[int | str] = [change.name] if change.name else []
    if (number := _existing(change.number, level, themes)) is not None:
        claimed.append(number)
    elif change.number and not change.name:
        numeric = not np.isnan(as_numbers(pd.Series([change.number]))[0])
        claimed.append(new_numbers.get(change.number) or "Cluster " * numeric + change.number)
    if not claimed:
        return [BLANK]
    renamed = theme_key(names.get((level + 1, change.was), ""))

    def key(theme: int | str) -> str:
        return theme_key(theme if isinstance(theme, str) else names.get((level + 1, theme), themes.names[level][theme]))

    if number is not None and theme_key(change.name or "") == renamed != key(number):
        return [number]  # The name was replaced throughout, and then the number of this row.
    return [] if all(key(theme) == renamed for theme in claimed) else claimed
