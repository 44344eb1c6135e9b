"""What a method is given and what it returns.

A method's own module imports PyTorch only inside `fit`, so that settings are validated without loading it.
"""

from abc import abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
from pydantic import PositiveInt

from textkin.errors import NotAvailable, Remarks
from textkin.features.base import Feature, Inputs
from textkin.features.terms import Tfidf
from textkin.settings import Settings
from textkin.storage import State

if TYPE_CHECKING:
    from textkin.clustering.predictor import Assignment, Predictor, Tree
    from textkin.features.sentence_vectors import SentenceVectors


@dataclass(frozen=True)
class Snapshot:
    """The assignments at one point of training."""

    step: int
    seconds: float
    labels: np.ndarray


@dataclass
class Run:
    """One fit: its circumstances, and what training notes down on the way. It holds no true labels."""

    n_clusters: int
    """0 leaves the number to a method that `predicts`."""
    seed: int = 0
    device: str = "auto"
    checkpoints: Path | None = None
    """A folder for pre-trained weights, which runs share, and for the state of unfinished training."""
    key: str = ""
    """Identifies this run's data, settings and code, so that it resumes only from its own state."""
    trace: bool = False
    """Whether to take snapshots. They change neither the result nor the time reported."""
    other_counts: tuple[int, ...] = ()
    """For a method that `predicts`: the numbers of themes of further levels. If given, there are exactly these."""
    most_levels: int = 1
    """For a method that `predicts`: how many nested levels it may form, unless `other_counts` fixes them."""

    snapshots: list[Snapshot] = field(default_factory=list)
    notes: dict[str, float | int | str] = field(default_factory=dict)
    extra_seconds: float = 0
    """Time spent on work restored from checkpoints, less the time spent on snapshots."""


@dataclass(frozen=True)
class Clustering:
    """What a fit returns: each text's cluster and, from a method that `predicts`, the means to assign new texts."""

    labels: np.ndarray
    confidence: np.ndarray
    """In [0, 1]; higher is surer."""
    representation: Any
    """The space in which the texts were clustered, a row a text: an array, a sparse matrix, or any `Rows`."""
    predictor: "Predictor | None" = None
    tree: "Tree | None" = None
    """The levels of themes over the predictor's leaves."""
    assignment: "Assignment | None" = None
    """Each text's leaf in that tree, with its confidence and novelty."""
    evidence: State | None = None
    """The record of the evidence, if the method chose the number of clusters."""
    remarks: Remarks = field(default_factory=Remarks)

    @classmethod
    def from_probabilities(cls, probabilities: np.ndarray, representation: np.ndarray) -> "Clustering":
        return cls(probabilities.argmax(axis=1), probabilities.max(axis=1), representation)


class Method(Settings):
    """A clustering method; its fields are its settings."""

    uses_gpu: ClassVar[bool] = False
    most_texts: ClassVar[int] = 1_000_000
    predicts: ClassVar[bool] = False
    """Whether `fit` takes any sentence vectors, can choose the number of clusters, and returns a predictor."""

    @property
    def sentence_vectors(self) -> "SentenceVectors | None":
        """How a method that `predicts` wants texts embedded, if they come without vectors."""
        return None

    @property
    def quick(self) -> bool:
        """Whether a fit is so short that seeds should share a process."""
        return not self.uses_gpu

    def check_size(self, n_texts: int) -> None:
        if n_texts > self.most_texts:
            raise NotAvailable(f"This method takes up to {self.most_texts:,} texts, not {n_texts:,}; kin takes more.")

    @property
    def fine_tunes(self) -> bool:
        return False

    def models(self) -> list[str]:
        """The pretrained models that `fit` itself loads."""
        return []

    def caveats(self) -> list[str]:
        """What a caption must say wherever this method's scores appear."""
        return []

    @abstractmethod
    def needs(self) -> list[Feature]:
        """The features that `fit` reads."""

    @abstractmethod
    def fit(self, inputs: Inputs, run: Run) -> Clustering: ...


class NeuralMethod(Method):
    uses_gpu = True
    most_texts = 200_000

    precision: Literal["auto", "float32"] = "auto"
    """`auto` multiplies matrices in bfloat16 where the processor can; weights and losses stay float32."""


class TermMethod(Method):
    """A method that reads TF-IDF weights."""

    max_terms: PositiveInt = 10_000
    """The size d of the vocabulary."""
    restarts: PositiveInt = 20
    """Restarts of k-means; the lowest inertia wins."""

    @property
    def tfidf(self) -> Tfidf:
        return Tfidf(max_terms=self.max_terms)

    def needs(self) -> list[Feature]:
        return [self.tfidf]
