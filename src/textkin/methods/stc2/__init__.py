"""STC²-LPI (Xu et al., 2017): a convolutional network learns binary codes of TF-IDF; k-means clusters its features."""

from pydantic import PositiveFloat, PositiveInt

from textkin.features.base import Feature, Inputs
from textkin.features.neighbours import TermNeighbours
from textkin.features.words import WordVectors
from textkin.methods.base import Clustering, NeuralMethod, Run, TermMethod


class Stc2(NeuralMethod, TermMethod):
    most_texts = 30_000

    word_vectors: WordVectors = WordVectors()
    neighbours: PositiveInt = 15
    directions: PositiveInt = 500
    """The width of the truncated SVD that precedes locality-preserving indexing."""
    bits: PositiveInt | None = None
    """The length of the codes; by default K, but at least 20."""
    max_words: PositiveInt = 64
    epochs: PositiveInt = 10
    batch_size: PositiveInt = 200
    learning_rate: PositiveFloat = 0.01
    restarts: PositiveInt = 10
    """Restarts of k-means; the lowest inertia wins."""

    @property
    def graph(self) -> TermNeighbours:
        return TermNeighbours(max_terms=self.max_terms, k=self.neighbours + 1)

    def needs(self) -> list[Feature]:
        return [self.tfidf, self.graph, self.word_vectors]

    def caveats(self) -> list[str]:
        return ["word vectors from the dataset alone, by SVD in place of skip-gram"]

    def fit(self, inputs: Inputs, run: Run) -> Clustering:
        from textkin.methods.stc2.training import fit

        return fit(self, inputs, run)
