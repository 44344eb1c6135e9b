"""What a folder of results remembers apart from its tables, which the user may edit."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np

from textkin.clustering.predictor import Assignment
from textkin.encoders.cache import text_key
from textkin.errors import TextkinError
from textkin.model.answers import vector_digests
from textkin.outputs.history import Earlier
from textkin.outputs.own_columns import OwnColumns
from textkin.storage import State, read_state, write_state
from textkin.text.collection import BLANK, Texts


def text_digests(texts: Iterable[str]) -> np.ndarray:
    """Digest each text to 16 bytes."""
    return np.frombuffer(b"".join(map(text_key, texts)), "V16")


@dataclass(frozen=True)
class Carried:
    """What a folder keeps from one writing to the next, besides its result. `Ledger` explains the fields."""

    own_columns: dict[str, OwnColumns] = field(default_factory=dict)
    """By the name of their table's file."""
    vector_digests: list[str] = field(default_factory=list)
    applied: list[str] = field(default_factory=list)
    history: list[Earlier] = field(default_factory=list)


@dataclass(frozen=True)
class Ledger:
    """What each distinct text was given when the tables were written."""

    digests: np.ndarray
    vector_digests: list[str]
    """Those of the user's own vectors; empty if there are none."""
    places: np.ndarray
    """For each row as it was written, its place among the distinct texts, or −1."""
    found: Assignment
    applied: list[str]
    """Digests of the lines of answer sheets that were learned, which must not overrule what the user did since."""
    history: list[Earlier]
    """The states before the latest changes, the latest last."""
    marks: np.ndarray
    """A hash of the user's cells in each text's first row, which tells apart one text with several vectors."""

    @classmethod
    def of(cls, texts: Texts, found: Assignment, carried: Carried, marks: np.ndarray) -> Self:
        own = vector_digests(texts) if texts.vectors is not None else carried.vector_digests
        return cls(
            text_digests(texts.distinct),
            own if any(own) else [],
            texts.places,
            found,
            carried.applied,
            carried.history,
            marks[texts.first_rows],
        )

    @classmethod
    def of_rows(cls, filled: np.ndarray, digests: np.ndarray, marks: np.ndarray, found: Assignment) -> Self:
        """Make a new folder's ledger from the digest, mark and assignment of each row that is `filled` with a text."""
        _, first, kinds = np.unique(digests, return_index=True, return_inverse=True)
        places = np.full(len(filled), BLANK)
        places[filled], first = np.argsort(np.argsort(first))[kinds], np.sort(first)
        return cls(digests[first], [], places, Assignment(*(part[first] for part in found)), [], [], marks[first])

    def state(self) -> State:
        return vars(self) | {"found": self.found._asdict(), "history": [earlier.state() for earlier in self.history]}

    @classmethod
    def restore(cls, state: State) -> Self:
        parts: State = {"found": Assignment(**state["found"]), "history": list(map(Earlier.restore, state["history"]))}
        return cls(**state | parts)

    def write(self, path: Path) -> None:
        write_state(path, self.state())

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """Read a folder's ledger. One of format 1 has none."""
        try:
            return cls.restore(read_state(path)) if path.exists() else None
        except (BadZipFile, EOFError, ValueError, KeyError, TypeError) as error:
            raise TextkinError(f"{path} is damaged. Restore it, or delete it: the model will stand in.") from error
