"""The sheet of rows to review, and reading the answers in it or in a file like it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from textkin.describe.names import shortened
from textkin.errors import TextkinError
from textkin.files.columns import find_column, name_key
from textkin.files.reading import read_table
from textkin.files.spreadsheet import is_saved_as, unescape
from textkin.guidance.claims import Claim, Edits, row_list
from textkin.guidance.sorting import Sorting
from textkin.model.answers import answer_key
from textkin.model.themes import Themes, theme_key
from textkin.outputs.cells import as_numbers
from textkin.text.collection import BLANK, Texts
from textkin.text.words import split_words

REVIEW = "review.csv"
COLUMNS = ("row", "text", "cluster_name", "answer", "level", "cluster")
LONGEST_TEXT, COMPARED, LEAST_SHARED = 10_000, 2000, 0.7


class Sheet(NamedTuple):
    """The lines of a sheet that have an answer, with all of `COLUMNS`."""

    lines: pd.DataFrame
    encoding: str

    @classmethod
    def read(cls, path: Path, encoding: str | None = None) -> "Sheet":
        return cls.of(read_table(path, columns=["answer"], encoding=encoding).map(unescape))

    @classmethod
    def given(cls, answers: pd.DataFrame | Mapping[str, str] | str | Path, level: int | None) -> "Sheet":
        """Take answers as they come in Python. `level` is that of the lines which name none."""
        if isinstance(answers, Mapping) and all(isinstance(text, str) for text in answers):
            answers = pd.DataFrame({"text": list(answers), "answer": list(answers.values())})
        if not isinstance(answers, pd.DataFrame | str | Path):
            raise TextkinError("Give the answers as a table like that of `review`, or map texts to names.")
        sheet = cls.of(answers) if isinstance(answers, pd.DataFrame) else cls.read(Path(answers))
        if sheet.lines.empty:
            raise TextkinError("There is nothing to learn. Fill in the column `answer`.")
        return sheet._replace(lines=sheet.lines.replace({"level": {"": "" if level is None else str(level)}}))

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Sheet":
        find_column(table, "answer")
        cells = table.rename(columns=name_key).reindex(columns=COLUMNS).astype(object).reset_index(drop=True)
        cells = cells.where(cells.notna(), "").map(lambda cell: str(cell).strip())
        return cls(cells[cells["answer"] != ""], table.attrs.get("encoding", "utf-8"))

    @property
    def digests(self) -> list[str]:
        """Digest each line: first what it is about, then its answer."""
        return [
            answer_key(repr((line.row, split_words(line.text)[:9], line.level, line.cluster))) + answer_key(line.answer)
            for line in self.lines.itertuples()
        ]

    def without(self, applied: Sequence[str]) -> "Sheet":
        """Leave out the lines that were learned with the answer that they still have."""
        latest = set({digest[: len(digest) // 2]: digest for digest in applied}.values())
        return self._replace(lines=self.lines[np.array([digest not in latest for digest in self.digests], bool)])

    def edits(self, sorting: Sorting, written: np.ndarray) -> tuple[Edits, list[str]]:
        """Read the lines as renamings and claims, with notes. `written` has the place of each row as it was written."""
        themes, names, claims, gone = sorting.model.themes, dict[tuple[int, int], str](), [], []
        rows = _Rows(sorting, written, self.lines["text"].tolist())
        numbers = zip(*(as_numbers(self.lines[name]).tolist() for name in ("row", "level", "cluster")), strict=True)
        for at, (line, (row, level, number)) in enumerate(zip(self.lines.itertuples(), numbers, strict=True)):
            if any(cell and value % 1 != 0 for cell, value in ((line.row, row), (line.level, level))) or (
                not line.row and not line.text and number % 1 != 0
            ):
                raise TextkinError(
                    f"The answer '{line.answer}' is about no row or theme. Give it a whole number in `row`, or in "
                    "`level` and `cluster`, or a `text`."
                )
            level = themes.level_index(int(level) if line.level else None)
            answer = next((name for name in themes.names[level] if self._is(name, line.answer)), line.answer)
            if not line.row and not line.text:
                key = level + 1, self._theme(themes, level, int(number), line.cluster_name)
                if names.setdefault(key, answer) != answer:
                    raise TextkinError(f"The {themes.title(level, key[1])} is given two names. Keep one of its lines.")
            elif (place := rows.place(at, int(row) if line.row else None)) == BLANK:
                gone.append(int(row))
            else:
                claims.append(Claim(place, level, answer, int(row) if line.row else rows.first(place)))
        notes = [f"The answers for {row_list(gone)} were not used, since those have no text now."] * bool(gone)
        return Edits(names, claims), notes

    def _is(self, name: str, cell: str) -> bool:
        return not self.encoding.startswith("utf") and is_saved_as(name, cell, self.encoding)

    def _theme(self, themes: Themes, level: int, number: int, name: str) -> int:
        """Find the theme that a line renames. Its name outranks its number, which a merge may have changed."""
        own = themes.names[level]
        named = [at for at in themes.numbers(level) if theme_key(own[at]) == theme_key(name) or self._is(own[at], name)]
        if not name or number in named:
            return themes.locate((level + 1, number))[1]
        if len(named) != 1:
            raise TextkinError(
                f"The {themes.title(level, number)} is no longer called '{name}', so the answers are for earlier "
                "results. Remove that line, or make the change again."
            )
        return named[0]


def review_table(sorting: Sorting, places: np.ndarray, level: int, as_written: Texts) -> pd.DataFrame:
    """Tabulate texts to be answered. `as_written` has the same rows, perhaps before cleaning."""
    themes, rows = sorting.model.themes, sorting.texts.first_rows[places]
    texts = (as_written.distinct[place] for place in as_written.places[rows].tolist())
    cells = [text if len(text) <= LONGEST_TEXT else shortened(text, LONGEST_TEXT) for text in texts]
    names = np.array([*themes.names[level], ""], object)[sorting.model.labels(sorting.found, level)[places]]
    table = pd.DataFrame({"row": rows + 1, "text": cells, "cluster_name": names, "answer": ""})
    return table if level == themes.tree.main else table.assign(level=level + 1)


class _Rows:
    """Finds the text that a line means, from a row number that may be stale and a text that may be an excerpt."""

    def __init__(self, sorting: Sorting, written: np.ndarray, cells: list[str]) -> None:
        self.texts, self.written, self.cells = sorting.texts, written, cells
        cleaned = Texts.of(cells).cleaned_by(sorting.model.cleaner)
        self.cleaned = [cleaned.distinct[place] if place != BLANK else "" for place in cleaned.places.tolist()]
        self.place_of = {text: place for place, text in enumerate(self.texts.distinct)}

    def first(self, place: int) -> int:
        return int(self.texts.first_rows[place]) + 1

    def place(self, line: int, row: int | None) -> int:
        """Give the text's place, or −1 if its row is blank or was deleted."""
        cell, cleaned, texts = self.cells[line], self.cleaned[line], self.texts.distinct
        numbered = [int(own[row - 1]) for own in (self.written, self.texts.places) if row and 0 < row <= len(own)]
        if numbered and not cell:
            return numbered[0]
        likely = [place for place in numbered if place != BLANK]
        searches = (
            (place for place in likely if texts[place] in (cell, cleaned) or _opens(cell, texts[place])),
            (self.place_of[text] for text in (cleaned, cell) if text in self.place_of),
            (place for place in numbered[:1] if place == BLANK or _resembles(cleaned, texts[place])),
            (place for place, text in enumerate(texts) if _opens(cell, text) or _opens(cleaned, text)),
        )
        if (found := next((place for search in searches for place in search), None)) is not None:
            return found
        what = f"Row {row:,} of the results does not hold" if row is not None else "No row of the results holds"
        raise TextkinError(
            f"{what} the text '{shortened(cell, 60)}'. Check that the answers are for these results. "
            "Examples from elsewhere go into `--themes`."
        )


def _opens(excerpt: str, text: str) -> bool:
    """Tell whether an excerpt is the start of a text, but for spacing and a closing ellipsis."""
    start = " ".join(excerpt[:COMPARED].split()).removesuffix("…")
    return bool(start) and " ".join(text[: 2 * COMPARED].split()).startswith(start)


def _resembles(excerpt: str, text: str) -> bool:
    one, other = set(split_words(excerpt[:COMPARED])), set(split_words(text))
    return len(one & other) >= LEAST_SHARED * min(len(one), len(other))
