"""A model's ONNX form in the cache: made once, compared with float32, and checked for damage whenever it is read."""

import logging
import zlib
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from filelock import FileLock

from textkin.encoders.cache import encoder_folder, using_cache
from textkin.encoders.choice import GRAPH_VERSION, Precision
from textkin.encoders.source import Source
from textkin.progress import announce
from textkin.storage import atomic, read_bundle, write_bundle

log = logging.getLogger(__name__)
Result = TypeVar("Result")
GRAPH, WORDS, CHECKS = "graph.onnx", "words.npy", "checks.npz"


class Damaged(Exception):
    """A conversion's file is missing, or is not as it was written."""


class Conversion:
    """A graph, a table of word embeddings, and their checksums.

    The table may take 400 MB, of which a run reads little, so each row has a checksum of its own.
    """

    def __init__(self, source: Source, precision: Precision) -> None:
        self.source, self.precision = source, precision
        self.folder = encoder_folder() / f"{source.revision}-{precision}-{GRAPH_VERSION}"

    @property
    def error(self) -> float:
        """How far its vectors are from those of float32, as `accuracy.relative_error` measures it."""
        return self._mending(lambda: self._checks[0]["error"])

    def graph(self) -> bytes:
        """The serialised graph."""

        def read() -> bytes:
            content = (self.folder / GRAPH).read_bytes()
            if zlib.crc32(content) != self._checks[0]["graph"]:
                raise Damaged
            return content

        return self._mending(read)

    def words(self, ids: np.ndarray) -> np.ndarray:
        """The table of word embeddings, of which the rows `ids` are sure to be sound."""

        def read() -> np.ndarray:
            table, expected = self._table, self._checks[1]["rows"]
            if len(table) != len(expected) or not np.array_equal(_row_sums(table[ids]), expected[ids]):
                raise Damaged
            return table

        return self._mending(read)

    @cached_property
    def _checks(self) -> tuple[Any, dict[str, np.ndarray]]:
        return read_bundle(self.folder / CHECKS)  # A zip file checks itself.

    @cached_property
    def _table(self) -> np.ndarray:
        return np.load(self.folder / WORDS, mmap_mode="r")

    def _mending(self, read: Callable[[], Result]) -> Result:
        """Read something, and if that fails in any way, convert the model and read it again."""
        try:
            return read()
        except Exception as error:  # NumPy and zipfile have many errors for damaged headers.
            if not isinstance(error, FileNotFoundError):
                log.warning("The converted encoder in %s was damaged, and is made again.", self.folder)
        for name in ("_checks", "_table"):
            vars(self).pop(name, None)
        with using_cache(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / "lock"):  # Or the files of two runs could be mixed.
                self._convert()
                return read()

    def _convert(self) -> None:
        from textkin.encoders.accuracy import relative_error
        from textkin.encoders.graph import Graph
        from textkin.encoders.quick_graph import QuickGraph, channel_peaks
        from textkin.encoders.weights import load_transformer
        from textkin.encoders.windows import Windower

        announce("Converting the encoder, once")
        model, windower = load_transformer(self.source), Windower(self.source, 1)
        quick, in_bytes = self.precision == "quick", self.precision != "float32"
        builder = QuickGraph(model, channel_peaks(model, windower)) if quick else Graph(model, in_bytes)
        graph, words = builder.build().SerializeToString(), model.words
        error = relative_error(graph, model, windower, self.source.pooling) if in_bytes else 0.0
        with atomic(self.folder / WORDS) as scratch, scratch.open("wb") as file:
            np.save(file, words)
        with atomic(self.folder / GRAPH) as scratch:
            scratch.write_bytes(graph)
        write_bundle(self.folder / CHECKS, {"graph": zlib.crc32(graph), "error": error}, {"rows": _row_sums(words)})


def _row_sums(rows: np.ndarray) -> np.ndarray:
    return rows.view(np.uint32).sum(axis=1, dtype=np.uint32)
