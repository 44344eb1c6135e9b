"""Features are described by their settings, so equal requests from different methods share one result."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import scipy.sparse as sp

from textkin.corpus.store import Corpus
from textkin.errors import NotAvailable
from textkin.settings import Settings, digest
from textkin.storage import read_bundle, sparse_arrays, sparse_matrix, write_bundle
from textkin.text.collection import Texts


class Feature(Settings):
    """Something derived from a corpus: an array, a sparse matrix or a list of texts."""

    stage: ClassVar[str]
    """The workflow rule that computes it."""

    @property
    def name(self) -> str:
        return f"{type(self).__name__.lower()}-{digest(self.model_dump(mode='json'), 8)}"

    def needs(self) -> list["Feature"]:
        return []

    def models(self) -> list[str]:
        """The pretrained models that `compute` may load."""
        return []

    @abstractmethod
    def compute(self, inputs: "Inputs") -> Any: ...


class Inputs:
    """A corpus and its features. Those in `stored` are read from their files; others are computed when first used."""

    def __init__(self, corpus: Corpus, stored: Mapping[str, Path] | None = None, device: str = "auto") -> None:
        self.corpus, self.device = corpus, device
        self._stored = stored or {}
        self._values: dict[str, Any] = {}

    @classmethod
    def from_files(cls, corpus: Path | str, features: Iterable[Path | str], device: str) -> "Inputs":
        """Each feature's file is named after it."""
        return cls(Corpus.load(corpus), {Path(path).stem: Path(path) for path in features}, device)

    @property
    def texts(self) -> list[str]:
        return self._of_texts().texts

    def collection(self, clean: bool) -> Texts:
        corpus = self._of_texts()
        return corpus.cleaned if clean else corpus.collection

    def _of_texts(self) -> Corpus:
        if self.corpus.matrix is not None:
            raise NotAvailable("It needs raw texts, and this dataset is a feature matrix.")
        return self.corpus

    def __getitem__(self, feature: Feature) -> Any:
        name = feature.name
        if name not in self._values:
            self._values[name] = load_feature(self._stored[name]) if name in self._stored else feature.compute(self)
        return self._values[name]

    def store(self, feature: Feature, path: Path | str) -> None:
        """Write a feature. If it cannot be had, the file keeps the reason, for the runs that need it to report."""
        try:
            value = self[feature]
        except NotAvailable as reason:
            write_bundle(path, {"not_available": str(reason)}, {})
            return
        if isinstance(value, np.ndarray):
            write_bundle(path, {}, {"dense": value})
        elif sp.issparse(value):
            write_bundle(path, {}, sparse_arrays(value))
        else:
            write_bundle(path, {"texts": value}, {})


def load_feature(path: Path | str) -> Any:
    notes, arrays = read_bundle(path)
    if "not_available" in notes:
        raise NotAvailable(notes["not_available"])
    if "texts" in notes:
        return notes["texts"]
    return arrays["dense"] if "dense" in arrays else sparse_matrix(arrays)
