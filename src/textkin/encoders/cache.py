"""Vectors kept between runs, so that trying another number of clusters is quick."""

import hashlib
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from textkin.encoders.choice import GRAPH_VERSION, EncoderIdentity
from textkin.errors import TextkinError
from textkin.hardware import cache_folder
from textkin.settings import digest

MOST_VECTORS = 1_500_000
"""For one encoder. The oldest make room."""


def vector_folder() -> Path:
    return cache_folder() / "textkin-vectors"


def encoder_folder() -> Path:
    return cache_folder() / "textkin-encoders"


def clear() -> None:
    for folder in _folders():
        shutil.rmtree(folder)


def size() -> int:
    return sum(path.stat().st_size for folder in _folders() for path in folder.rglob("*") if path.is_file())


def _folders() -> list[Path]:
    """Only our own, whatever else the user keeps in TEXTKIN_CACHE."""
    return [folder for folder in (vector_folder(), encoder_folder()) if folder.exists()]


def text_key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


class VectorCache:
    """Holds a digest of each text, never the text. Only its owner can read it."""

    def __init__(self, identity: EncoderIdentity) -> None:
        key = [GRAPH_VERSION, identity.model_dump(exclude={"name"}, exclude_none=True)]
        self.path = vector_folder() / f"{digest(key)}.sqlite"

    def get(self, texts: Sequence[str]) -> list[tuple[bytes, int] | None]:
        """Each text's vector and whether it was only partly read, if known."""
        with self._database() as database:
            database.execute("BEGIN")  # Or each query would lock the file anew.
            query = "SELECT vector, partly FROM vectors WHERE key = ?"
            return [database.execute(query, (text_key(text),)).fetchone() for text in texts]

    def put(self, entries: Sequence[tuple[str, bytes, bool]]) -> None:
        with self._database() as database:
            rows = ((text_key(text), vector, partly) for text, vector, partly in entries)
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", rows)
            database.execute("DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", (MOST_VECTORS,))

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with using_cache(self.path):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB, partly INTEGER)")
                yield database


@contextmanager
def using_cache(path: Path) -> Iterator[None]:
    """Word the errors of a cache that is damaged, full or read-only."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise TextkinError(
            f"The cache {path} cannot be used: {error}. Empty it with `textkin cache --clear`, "
            "or set TEXTKIN_CACHE to another folder."
        ) from error
