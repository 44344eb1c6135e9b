"""The user's table, and the part that each of its columns plays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from textkin.describe.breakdowns import Grouping, groupings
from textkin.errors import TextkinError
from textkin.files.cells import cell_text
from textkin.files.columns import find_column, joined_texts, text_columns
from textkin.text.collection import Texts

ADDED = ("cluster", "cluster_name", "confidence")


@dataclass(frozen=True)
class Columns:
    """The names of the columns that play a part."""

    text: tuple[str, ...] = ()
    """Those whose cells, joined in this order, are a row's text."""
    label: str | None = None
    by: tuple[str, ...] = ()
    date_format: str | None = None
    added: tuple[str, ...] = ()
    """Those of the table's columns that an earlier run of ours wrote, if it is a result that is reopened."""

    @classmethod
    def restore(cls, record: dict[str, Any]) -> Self:
        """Read the columns of a run's record. In format 1, `text` and `by` are one name or none."""

        def names(key: str) -> tuple[str, ...]:
            return (record[key],) if isinstance(record[key], str) else tuple(record[key] or ())

        return replace(cls(**record), text=names("text"), by=names("by"), added=names("added"))

    def found_in(self, table: pd.DataFrame, with_subject: bool = True) -> Self:
        """Spell the names as the table does, and choose the text columns if need be."""
        label = self.label and find_column(table, self.label)
        by = tuple(dict.fromkeys(find_column(table, name) for name in self.by))
        unlabelled = table.drop(columns=label) if label and not self.text and len(table.columns) > 1 else table
        text = tuple(text_columns(unlabelled, self.text, with_subject))
        if label in text:
            raise TextkinError(f"'{label}' cannot hold both the texts and their labels. Name another column for one.")
        return replace(self, text=text, label=label, by=by)


@dataclass(frozen=True)
class Source:
    """Where a result's texts came from. Texts that were given in Python have only a title."""

    title: str
    table: pd.DataFrame
    columns: Columns = Columns()
    groupings: tuple[Grouping, ...] = ()
    """The rows' groups in each of the columns `by`."""

    @classmethod
    def of(cls, title: str, table: pd.DataFrame, columns: Columns) -> Self:
        """Group the rows at once, so that a doubtful date is refused before anything is fitted."""
        return cls(title, table, columns, groupings([table[name] for name in columns.by], columns.date_format))

    @classmethod
    def of_values(cls, title: str, by: Any, rows: int, date_format: str | None = None) -> Self:
        """Take columns to break down by from Python: none, one sequence, or several by name. All go by position."""
        named = by if isinstance(by, Mapping | pd.DataFrame) else {getattr(by, "name", None) or "group": by}
        table = pd.DataFrame()
        for name, values in () if by is None else named.items():
            if np.ndim(values) != 1 or len(values) != rows:
                raise TextkinError(f"`by` needs a value for each of the {rows:,} rows. Give the columns themselves.")
            table[str(name)] = ["" if pd.isna(value) else cell_text(value) for value in values]
        return cls.of(title, table, Columns(by=tuple(table.columns), date_format=date_format))

    def names_for(self, ours: Iterable[str]) -> list[str]:
        """Name our columns so that the user's own keep theirs. The three of `ADDED` always share their prefix."""
        taken = set(self.table.columns) - set(self.columns.added)

        def free(names: Sequence[str]) -> Sequence[str]:
            return names if taken.isdisjoint(names) else free([f"new_{name}" for name in names])

        prefix = free(ADDED)[0].removesuffix(ADDED[0])
        return [free([prefix + name])[0] for name in ours]

    def text_columns(self, added: Iterable[str]) -> list[str]:
        """List the columns that hold words whatever they look like: the texts, and the names among those `added`."""
        return [*self.columns.text, *(name for name in added if name.endswith(("_name", "also")))]

    def texts(self, vectors: Any = None) -> Texts:
        return Texts.of(joined_texts(self.table, self.columns.text), vectors)
