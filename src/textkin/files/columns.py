"""Finding the column that the user means."""

from __future__ import annotations

import difflib
import re
import unicodedata
from typing import TYPE_CHECKING

from textkin.errors import TextkinError

if TYPE_CHECKING:
    import pandas as pd

TEXT_NAMES = frozenset(
    noun + plural
    for noun in (
        *("text", "comment", "message", "body", "content", "description", "review", "feedback", "sentence", "tweet"),
        *("utterance", "question", "answer", "response", "abstract", "document", "complaint", "verbatim", "query"),
    )
    for plural in ("", "s")
)
_PROSE = re.compile(r"[^\W\d][,.:;!?]?\s+[^\W\d]|[\u0e00-\u0eff\u3040-\u9fff]")  # two words, or an unspaced script
_SAMPLE = 2000
_LISTED = 30


def name_key(name: object) -> str:
    """The form in which column names are compared: letter case, spacing and Unicode form do not count."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def find_column(table: pd.DataFrame, name: str) -> str:
    """The table's own spelling of the column `name`."""
    if name in table.columns:
        return name
    matches = [column for column in table.columns if name_key(column) == name_key(name)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise TextkinError(f"'{name}' could be any of the columns {_listed(matches)}. Spell it exactly.")
    spellings = {name_key(column): column for column in table.columns}
    nearest = difflib.get_close_matches(name_key(name), spellings, n=1, cutoff=0.5)
    guess = f"; did you mean '{spellings[nearest[0]]}'?" if nearest else "."
    raise TextkinError(f"There is no column '{name}'{guess} The columns are {_listed(list(table.columns))}.")


def text_column(table: pd.DataFrame, name: str | None) -> str:
    """The named column or, without a name, the one that evidently holds the texts."""
    if name is not None:
        return find_column(table, name)
    columns = list(table.columns)
    for evident in (columns, [column for column in columns if name_key(column) == "text"]):
        if len(evident) == 1:
            return evident[0]
    sample = table.iloc[:: len(table) // _SAMPLE + 1]
    prose = {column: sum(len(cell) for cell in map(str, sample[column]) if _PROSE.search(cell)) for column in columns}
    most = max(prose.values(), default=0)
    rivals = [column for column in columns if 3 * prose[column] >= most]
    for evident in (rivals, [column for column in rivals if name_key(column) in TEXT_NAMES]):
        if len(evident) == 1:
            return evident[0]
    raise TextkinError(
        f"It is not evident which column holds the texts. Name one of {_listed(columns)} with --text-column."
    )


def _listed(columns: list[str]) -> str:
    more = f" and {len(columns) - _LISTED:,} more" if len(columns) > _LISTED else ""
    return ", ".join(f"'{column}'" for column in columns[:_LISTED]) + more
