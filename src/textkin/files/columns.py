"""Finding the column that the user means."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Sequence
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
_SUBJECT_NAMES = frozenset(
    {"subject", "subject line", "title", "headline", "summary", "short description", "betreff", "titel", "objet"}
    | {
        "sujet",
        "titre",
        "asunto",
        "assunto",
        "título",
        "oggetto",
        "titolo",
        "onderwerp",
        "тема",
        "件名",
        "标题",
        "제목",
    }
)
_ITEM_NAMES = frozenset({"ticket", "case", "issue", "review", "email", "mail", "message", "post", "article"})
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
        raise TextkinError(f"'{name}' could be any of the columns {listed(matches)}. Spell it exactly.")
    spellings = {name_key(column): column for column in table.columns}
    nearest = difflib.get_close_matches(name_key(name), spellings, n=1, cutoff=0.5)
    guess = f"; did you mean '{spellings[nearest[0]]}'?" if nearest else "."
    raise TextkinError(f"There is no column '{name}'{guess} The columns are {listed(list(table.columns))}.")


def text_columns(table: pd.DataFrame, names: Sequence[str] = (), with_subject: bool = True) -> list[str]:
    """The named columns or, without names, the one that evidently holds the texts, after its subject if it has one."""
    if names:
        return list(dict.fromkeys(find_column(table, name) for name in names))
    body, sample = text_column(table), _sample(table)
    subjects = [name for name in table.columns if name != body and _is_subject(sample[name], sample[body])]
    return [*subjects, body] if with_subject and len(subjects) == 1 else [body]


def joined_texts(table: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    """Each row's text: its filled cells in `columns`, a paragraph each."""
    texts = table[columns[0]]
    for column in columns[1:]:
        texts = (texts.str.rstrip() + "\n\n" + table[column].str.lstrip()).str.strip()
    return texts


def describe_columns(columns: Sequence[str]) -> str:
    """The sentence that tells the user where the texts came from."""
    if len(columns) == 1:
        return f"The texts are those of the column '{columns[0]}'."
    return f"Each text joins the columns {listed(columns[:-1])} and '{columns[-1]}'."


def text_column(table: pd.DataFrame) -> str:
    """The column that evidently holds the texts."""
    columns = list(table.columns)
    for evident in (columns, [column for column in columns if name_key(column) == "text"]):
        if len(evident) == 1:
            return evident[0]
    sample = _sample(table)
    prose = {column: sum(len(cell) for cell in map(str, sample[column]) if _PROSE.search(cell)) for column in columns}
    most = max(prose.values(), default=0)
    rivals = [column for column in columns if 3 * prose[column] >= most]
    named = [column for column in rivals if name_key(column) in TEXT_NAMES]
    for evident in (rivals, named, [column for column in rivals if _role(column) not in _SUBJECT_NAMES]):
        if len(evident) == 1:
            return evident[0]
    raise TextkinError(
        f"It is not evident which column holds the texts. Name one of {listed(columns)} with --text-column."
    )


def telling_rows(n_rows: int) -> range:
    """The evenly spaced rows by which the text columns are chosen. A table of only those gives the same choice."""
    return range(0, n_rows, max(0, n_rows - 1) // _SAMPLE + 1)


def _sample(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[telling_rows(len(table))]


def _role(column: str) -> str:
    """A column's name without its path or the kind of item: "subject" for "Ticket Subject" and "fields.subject"."""
    words = re.findall(r"[^\W_]+", name_key(column).rpartition(".")[2])
    return " ".join(word for word in words if word not in _ITEM_NAMES)


def _is_subject(cells: pd.Series, bodies: pd.Series) -> bool:
    """Whether a column is named like a subject line and is one: free text, no category, and not part of the body."""
    if _role(str(cells.name)) not in _SUBJECT_NAMES:
        return False
    pairs = [(cell.strip(), body) for cell, body in zip(cells, bodies, strict=True) if cell.strip()]
    written = {cell for cell, _ in pairs if _PROSE.search(cell)}
    repeated = sum(body.lstrip().startswith(cell.rstrip(".…")) for cell, body in pairs)
    return 3 * len(written) > len(pairs) and repeated < 0.9 * len(pairs)


def listed(columns: Sequence[str]) -> str:
    """Quote the names of columns for a message."""
    more = f" and {len(columns) - _LISTED:,} more" if len(columns) > _LISTED else ""
    return ", ".join(f"'{column}'" for column in columns[:_LISTED]) + more
