"""A prepared dataset on disk. What methods may see and the true labels are separate files."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import scipy.sparse as sp

from textkin.storage import read_bundle, sparse_arrays, sparse_matrix, write_bundle, write_text
from textkin.text.collection import Texts


@dataclass(frozen=True)
class Corpus:
    """The texts, or else a ready feature matrix, and how many clusters to find."""

    n_clusters: int
    texts: list[str] = field(default_factory=list)
    matrix: sp.csr_array | None = None
    given: Texts | None = None
    """The collection that `texts` came from, where that knows more than they tell."""

    @classmethod
    def of(cls, collection: Texts, n_clusters: int) -> "Corpus":
        """Wrap a collection that has each text once, keeping its counts of copies and its vectors."""
        return cls(n_clusters, collection.distinct, given=collection)

    @cached_property
    def collection(self) -> Texts:
        """The distinct texts, with their copies and languages."""
        return self.given or Texts.of(self.texts)

    @cached_property
    def cleaned(self) -> Texts:
        """The collection after cleaning. One that was given has been through that stage already."""
        return self.given or self.collection.cleaned(self.n_clusters)

    def __len__(self) -> int:
        return len(self.texts) if self.matrix is None else self.matrix.shape[0]

    def save(self, path: Path | str) -> None:
        arrays = {} if self.matrix is None else sparse_arrays(self.matrix)
        write_bundle(path, {"n_clusters": self.n_clusters, "texts": self.texts}, arrays)

    @classmethod
    def load(cls, path: Path | str) -> "Corpus":
        notes, arrays = read_bundle(path)
        return cls(**notes, matrix=sparse_matrix(arrays) if arrays else None)


def save_labels(path: Path | str, labels: list[str]) -> None:
    write_text(path, json.dumps(labels))


def load_labels(path: Path | str) -> list[str]:
    return json.loads(Path(path).read_bytes())
