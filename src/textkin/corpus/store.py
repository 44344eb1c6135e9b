"""A prepared dataset on disk. What methods may see and the true labels are separate files."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from textkin.storage import read_bundle, write_bundle, write_text


@dataclass(frozen=True)
class Corpus:
    """The texts, or else a ready feature matrix, and how many clusters to find."""

    n_clusters: int
    texts: list[str] = field(default_factory=list)
    matrix: sp.csr_array | None = None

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


def sparse_arrays(matrix: sp.csr_array) -> dict[str, np.ndarray]:
    return {name: np.asarray(getattr(matrix, name)) for name in ("data", "indices", "indptr", "shape")}


def sparse_matrix(arrays: dict[str, np.ndarray]) -> sp.csr_array:
    return sp.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), shape=tuple(arrays["shape"]))
