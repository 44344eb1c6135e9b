"""kin, the default method: merges neighbourhoods in a space of meaning and words, and ends as a linear classifier."""

from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt

from textkin.clustering.distillation import student_can_pay
from textkin.clustering.kin import Fitted, TrainingSample, fill_empty_leaves
from textkin.clustering.levels import plan_levels
from textkin.clustering.predictor import Assignment
from textkin.encoders.choice import AUTO, NONE, Precision, encoder_name, words_divide
from textkin.encoders.lazy import LazyVectors
from textkin.errors import Remarks
from textkin.features.base import Feature, Inputs
from textkin.features.sentence_vectors import SentenceVectors
from textkin.files.cells import MAX_ROWS
from textkin.methods.base import Clustering, Method, Run
from textkin.text.collection import Texts
from textkin.vectors import Rows

TEXTS_A_CLUSTER = 30


class Kin(Method):
    most_texts = MAX_ROWS
    predicts = True

    encoder: str = AUTO
    """A sentence-transformers model's name or folder; `auto` to choose by language; `none` for words alone."""
    precision: Literal["auto", Precision] = "auto"
    """The encoder's. `auto` is float32 on a GPU, and else [the fastest that keeps the vectors](kin.md#the-encoder)."""
    windows: PositiveInt | Literal["auto"] = "auto"
    """How many stretches of 128 tokens the encoder reads of a long text. `auto` is two, or one if that will do."""
    prefix: str = AUTO
    """What the encoder reads before each text. `auto` is the model's default prompt, or `query: ` for the e5 family."""
    sample: int = Field(default=20_000, ge=100)
    """The most distinct texts to learn from, or 30 a cluster if that is more. All are assigned."""
    student: bool = True
    """Whether, in a large file, [a student of the encoder](kin.md#the-student) settles the obvious texts."""
    clean: bool = True
    """Whether to set aside markup, quoted replies, signatures, recurring footers, links and ids."""
    words: bool | Literal["auto"] = "auto"
    """Whether the texts' words count beside their vectors. With `auto` they do, unless the file mixes languages."""
    sharpen: bool = True
    """Whether to stretch the directions that neighbours share."""
    shapes: tuple[Literal["even", "uneven"], ...] = Field(default=("even", "uneven"), min_length=1)
    """The kinds of candidate partition, whose consensus gives the clusters."""
    rounds: NonNegativeInt = 6
    """The most rounds in which the classifier learns from its own answers."""

    def caveats(self) -> list[str]:
        encoder = {AUTO: "all-MiniLM-L6-v2 for English", NONE: "no encoder"}.get(self.encoder, self.encoder)
        return [f"{encoder}, and constants chosen with the benchmark sets' labels in view"]

    @property
    def sentence_vectors(self) -> SentenceVectors | None:
        if self.encoder == NONE:
            return None
        return SentenceVectors(
            encoder=self.encoder, precision=self.precision, windows=self.windows, prefix=self.prefix, clean=self.clean
        )

    def needs(self) -> list[Feature]:
        return [self.sentence_vectors] if self.sentence_vectors else []

    def fit(self, inputs: Inputs, run: Run) -> Clustering:
        fitted, texts = self.learn(inputs, run), inputs.collection(self.clean)
        return self.complete(fitted, fitted.predictor(texts.distinct, self._vectors(inputs)), inputs)

    def training_sample(self, texts: Texts, vectors: Rows, run: Run) -> TrainingSample:
        return TrainingSample(texts, vectors, self._sample_size(run), self._counts_words(texts), run.seed)

    def wants_student(self, texts: Texts, vectors: Rows, run: Run) -> bool:
        """Tell whether a student could spare the encoder work. It needs words, and vectors that are yet to be made."""
        encodes = isinstance(vectors, LazyVectors) and vectors.encoder is not None
        large = student_can_pay(len(texts.distinct), self._sample_size(run))
        return self.student and encodes and large and self._counts_words(texts)

    def crosses_languages(self, texts: Texts) -> bool:
        """Tell whether words are set aside because they would split the themes by language."""
        found = texts.languages
        return self.words == AUTO and words_divide(encoder_name(self.encoder, found), found, texts.distinct)

    def learn(self, inputs: Inputs, run: Run) -> Fitted:
        """Learn a predictor from a sample. This is the first half of `fit`; then all texts are assigned."""
        texts = inputs.collection(self.clean)
        sample = self.training_sample(texts, self._vectors(inputs), run)
        evidence = None if run.n_clusters else sample.evidence()
        n_clusters = run.n_clusters or min(evidence.best if evidence else 1, len(texts.distinct))
        classifier = sample.classifier(n_clusters, self.shapes, self.rounds, self.sharpen)
        plan = plan_levels(texts.copies, n_clusters, run.other_counts, run.most_levels)
        with_student = self.wants_student(texts, sample.vectors, run)
        predictor, tree = sample.grow_tree(classifier, n_clusters, plan, self.rounds, with_student)
        record = replace(evidence, nested=tree.paths.shape[1] > 1).record() if evidence else None
        return Fitted(predictor, tree, record, len(set(sample.rows)))

    def complete(self, fitted: Fitted, found: Assignment, inputs: Inputs) -> Clustering:
        """Finish the fit, given the predictor's answers for all distinct texts."""
        texts, vectors, remarks = inputs.collection(self.clean), self._vectors(inputs), Remarks()
        predictor, found = fill_empty_leaves(fitted, found, texts.distinct, vectors)
        if len(texts.distinct) > fitted.sample_size:
            remarks.notes.append(f"The clusters were learned from a sample of {fitted.sample_size:,} distinct texts.")
        if predictor.student:
            remarks.notes.append(
                "Obvious texts were assigned by their words, as learned from the encoder, which read the doubtful and "
                "unfamiliar ones. With the setting student=false it reads all."
            )
        if self.crosses_languages(texts):
            remarks.notes.append("The texts were compared by meaning, not by words, so that themes cross languages.")
        if pinned := len(predictor.pinned):
            remarks.warnings.append(f"The texts are too alike for so many clusters; {pinned:,} hold one text.")
        found = Assignment(*(part[texts.places] for part in found))
        by_row = vectors if len(texts.places) == len(texts.distinct) else vectors[texts.places]
        labels = fitted.tree.clusters[found.leaves]
        return Clustering(labels, found.confidence, by_row, predictor, fitted.tree, found, fitted.evidence, remarks)

    def _sample_size(self, run: Run) -> int:
        return max(self.sample, TEXTS_A_CLUSTER * max([run.n_clusters, *run.other_counts]))

    def _counts_words(self, texts: Texts) -> bool:
        return bool(self.words) and not self.crosses_languages(texts)

    def _vectors(self, inputs: Inputs) -> Rows:
        """Give the distinct texts' vectors: those that came with them, or else the encoder's."""
        texts = inputs.collection(self.clean)
        if texts.vectors is not None:
            return texts.vectors
        wanted = self.sentence_vectors
        return inputs[wanted][texts.first_rows] if wanted else np.empty((len(texts.distinct), 0))
