"""From texts to a result: clean, embed, fit, assign and describe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from textkin.clustering.kin import DOMINANT_COPIES, DOMINANT_SHARE
from textkin.clustering.predictor import Assignment, Tree
from textkin.clustering.structure import lack_of_themes
from textkin.corpus.store import Corpus
from textkin.describe.chat import Chat
from textkin.describe.namer import with_asked_names
from textkin.describe.result import Provenance, Result, describe_result, with_notes_on_words
from textkin.encoders.choice import AUTO, MULTILINGUAL_ENCODER, EncoderIdentity, language_warning
from textkin.encoders.lazy import LazyVectors
from textkin.encoders.protocol import Encoder
from textkin.encoders.windows import WINDOW_TOKENS
from textkin.errors import Remarks, TextkinError, needing_extra
from textkin.features.base import Inputs
from textkin.guidance.categories import Categories, Guided, fit_categories
from textkin.methods.base import Clustering, Method, Run
from textkin.methods.fits import collapse_warning, dense
from textkin.methods.kin import Kin
from textkin.model.model import Model
from textkin.model.themes import Themes
from textkin.options import Options
from textkin.pipeline.methods import configured_method, readable_texts
from textkin.progress import announce
from textkin.storage import State
from textkin.text.cleaning import notes_on_cleaning
from textkin.text.collection import Texts
from textkin.text.languages import listing
from textkin.text.words import MAX_CHARACTERS
from textkin.vectors import Rows, renumber


def cluster(
    texts: Texts,
    options: Options,
    notes: Sequence[str] = (),
    encoder: Encoder | None = None,
    categories: Categories | None = None,
) -> Result:
    """Fit the chosen method to the texts, and name and describe its themes. `notes` are those on reading them.

    `encoder` takes the place of the one that the options name. `categories` are the user's own themes.
    """
    job = Job.prepare(texts, options, notes, encoder)
    if categories and not isinstance(job.method, Kin):
        raise TextkinError(f"{options.method} takes no themes of your own. Leave them out, or use kin.")
    if categories or not (isinstance(job.method, Kin) and job.method.wants_student(job.texts, job.vectors, job.run)):
        job.embedded.fill()
    if categories and isinstance(job.method, Kin):
        guided = fit_categories(job.method, job.texts, job.vectors, job.run, categories, job.vectors_of)
        return job.finish(guided.clustering, guided)
    if not (job.run.n_clusters or job.method.predicts):
        job.let_kin_choose_the_number()
    if len(job.texts.distinct) == 1 and not job.method.predicts:
        return job.finish(Clustering(np.zeros(1, int), np.ones(1), np.zeros((1, 1))))
    announce(f"Running {options.method}")
    with needing_extra(f"The method {options.method}"):
        clustering = job.method.fit(job.inputs, job.run)
    return job.finish(clustering)


@dataclass
class Job:
    """One fit on a user's texts. The workflow's shards take its stages in separate processes."""

    texts: Texts
    options: Options
    method: Method
    run: Run
    remarks: Remarks
    embedded: LazyVectors
    """The encoder's vectors; of no width if there is no encoder."""
    chat: Chat | None = None
    """The namer, if the user gave one."""
    evidence: State | None = None

    @classmethod
    def prepare(cls, texts: Texts, options: Options, notes: Sequence[str], encoder: Encoder | None = None) -> Self:
        """Clean the texts, set up the method and, unless one is given, choose the encoder. Nothing is embedded yet."""
        chat = Chat(options.namer, options.namer_model, options.namer_timeout) if options.namer else None
        remarks, most = Remarks([*notes]), max([options.n_clusters or 0, *options.other_counts])
        if options.clean and options.method_settings.get("clean", True):
            texts = _cleaned(texts, most, remarks)
        remarks.notes += _check_counts(texts, most)
        method = configured_method(options, texts)
        if encoder and (texts.vectors is not None or not method.predicts):
            raise TextkinError("An encoder of your own works only with kin, and not beside vectors. Leave it out.")
        if texts.vectors is not None:
            remarks.notes.append("The given vectors took the place of an encoder.")
        elif method.predicts or not options.n_clusters:
            wanted = method.sentence_vectors
            wanted = wanted if method.predicts else wanted or Kin(encoder=options.encoder).sentence_vectors
            if wanted and len(texts.distinct) > 1:
                announce("Loading the encoder")
                encoder = encoder or wanted.load(texts, options.device)
            if method.predicts:
                _remark_on_encoder(encoder, bool(wanted and wanted.encoder == AUTO), texts, remarks)
        run = Run(options.n_clusters or 0, options.seed, options.device)
        run.other_counts, run.most_levels = options.other_counts, options.levels
        embedded = LazyVectors(encoder, texts.distinct, options.cache, keeps=True)
        return cls(texts, options, method, run, remarks, embedded, chat)

    @property
    def vectors(self) -> Rows:
        return self.embedded if self.texts.vectors is None else self.texts.vectors

    @property
    def inputs(self) -> Inputs:
        """What a method is given: each distinct text once, with its number of copies and its vector."""
        texts = Texts(readable_texts(self.method, self.texts), np.arange(len(self.texts.distinct)), self.texts.copies)
        return Inputs(Corpus.of(replace(texts, vectors=self.vectors), self.run.n_clusters), device=self.run.device)

    def vectors_of(self, others: list[str]) -> np.ndarray:
        """Embed further texts. The user's own vectors can only be looked up."""
        if self.texts.vectors is None:
            return LazyVectors(self.embedded.encoder, others, self.options.cache)[:]
        place_of = {text: place for place, text in enumerate(self.texts.distinct)}
        if missing := [text for text in others if text not in place_of]:
            raise TextkinError(
                f"There is no vector for '{missing[0][:60]}'. With vectors of your own, give every theme examples "
                "from among the texts."
            )
        return self.texts.vectors[np.array([place_of[text] for text in others])]

    def let_kin_choose_the_number(self) -> None:
        evidence = Kin().training_sample(self.texts, self.vectors, self.run).evidence()
        self.run.n_clusters, self.evidence = (evidence.best, evidence.record()) if evidence else (1, None)
        self.remarks.notes.append("kin chose the number of clusters.")

    def finish(
        self, clustering: Clustering, guided: Guided | None = None, leaf_sizes: np.ndarray | None = None
    ) -> Result:
        """Make a model of the method's clustering, and describe it. `leaf_sizes` are the whole file's, for a sample."""
        texts, options, remarks, predictor = self.texts, self.options, self.remarks, clustering.predictor
        confidence = clustering.confidence.astype(float).round(4)
        found = clustering.assignment or Assignment.without_novelty(renumber(clustering.labels), confidence)
        tree = clustering.tree or Tree.flat(found.leaves.max() + 1)
        sizes = np.bincount(found.leaves, texts.copies, len(tree.paths)) if leaf_sizes is None else leaf_sizes
        themes = Themes.unnamed(tree, sizes.astype(int))
        encoder = self.embedded.encoder.identity if predictor and self.embedded.encoder else None
        model = Model(options.method, themes, predictor, encoder, options.min_confidence, cleaner=texts.cleaner)
        if guided:
            model, found = guided.adopted(model, texts, found, remarks)
        evidence = clustering.evidence or self.evidence
        if predictor and (lack := self._lack_of_themes(model)):
            if evidence:
                evidence = evidence | {"weak": True, "statement": lack}
            else:
                remarks.warnings.append(lack)
        self._remark_on_fit(clustering, model, evidence)
        if rejected := texts.copies[model.labels(found) < 0].sum():
            remarks.notes.append(
                f"Texts left unassigned for a confidence below {model.min_confidence:g}: {rejected:,}."
            )

        def points_of(rows: np.ndarray) -> np.ndarray:
            if predictor:
                return predictor.space.points([texts.distinct[row] for row in rows], self.vectors[rows])
            return dense(clustering.representation[rows])

        settings = self.method.model_dump(mode="json")
        provenance = Provenance(options=options, settings=settings, evidence=evidence, **vars(remarks))
        result = with_notes_on_words(describe_result(model, texts, found, provenance, points_of, self.embedded))
        return with_asked_names(result, self.chat) if self.chat else result

    def _lack_of_themes(self, model: Model) -> str | None:
        """Say if the texts are noise, one template or one subject. Only our own encoder is given further texts."""
        identity = model.encoder
        reads_them = isinstance(identity, EncoderIdentity) and not language_warning(identity.name, self.texts.languages)
        return lack_of_themes(
            self.texts.distinct, self.vectors, self.embedded.encoder if reads_them else None, self.run.seed
        )

    def _remark_on_fit(self, clustering: Clustering, model: Model, evidence: State | None) -> None:
        notes, warnings, name, wanted = self.remarks.notes, self.remarks.warnings, model.method, self.run.n_clusters
        if isinstance(model.encoder, EncoderIdentity) and self.embedded.partly_read:
            windows = model.encoder.windows
            read = "the opening" if windows == 1 else f"{windows} evenly spaced stretches"
            count = f"{'at least ' * bool(model.require_predictor().student)}{self.embedded.partly_read:,}"
            notes.append(
                f"Texts longer than {windows * WINDOW_TOKENS} tokens: {count}. The encoder read "
                f"{read} of each, and words were counted in up to {MAX_CHARACTERS:,} characters."
            )
        notes += clustering.remarks.notes
        warnings += clustering.remarks.warnings
        if not model.predictor:
            notes += [f"{name} ran with {caveat}." for caveat in self.method.caveats()]
            notes.append(f"{name} cannot assign new texts; kin can.")
            if collapse := collapse_warning(clustering.labels, wanted):
                warnings.append(collapse)
            elif (filled := len(model.themes.cluster_names)) < wanted:
                warnings.append(f"{name} filled only {filled} of {wanted} clusters.")
        if evidence and evidence["weak"]:
            warnings.append(evidence["statement"])
        if not self.options.n_clusters and not evidence:
            warnings.append("The texts cannot be told apart, so they form one cluster.")


def _cleaned(texts: Texts, n_clusters: int, remarks: Remarks) -> Texts:
    """Clean the texts, and say what was set aside."""
    announce("Cleaning the texts")
    texts = texts.cleaned(n_clusters)
    remarks.notes += notes_on_cleaning(texts.set_aside)
    if not (texts.cleaner and texts.cleaner.removes_ids):
        kept = "ids" if texts.cleaner else "wrapping"
        remarks.warnings.append(
            f"Fewer than {n_clusters:,} texts differ in more than their {kept}, so cleaning kept the {kept}. "
            "Ask for fewer clusters."
        )
    return texts


def _check_counts(texts: Texts, n_clusters: int) -> Iterator[str]:
    """Refuse too few texts, and yield notes on blank and much-repeated ones."""
    count = len(texts.distinct)
    if not count:
        raise TextkinError("There are no texts to cluster; check that the right column is filled.")
    if n_clusters > count:
        raise TextkinError(
            f"Asked for {n_clusters:,} clusters, but there {'is' if count == 1 else 'are'} only {count:,} distinct "
            f"text{'s' * (count > 1)}; ask for {count:,}{' or fewer' * (count > 1)}."
        )
    if texts.blanks:
        yield f"Blank texts, left in place and unassigned: {texts.blanks:,}."
    if count > 1 and (most := texts.copies.max()) >= max(DOMINANT_COPIES, DOMINANT_SHARE * texts.copies.sum()):
        row = texts.first_rows[texts.copies.argmax()] + 1
        yield f"The text of row {row:,} occurs {most:,} times. All copies count in its cluster's size."


def _remark_on_encoder(encoder: Encoder | None, automatic: bool, texts: Texts, remarks: Remarks) -> None:
    if not encoder:
        remarks.notes.append("No encoder was used, only the texts' words.")
        return
    name, spoken = encoder.identity.name, texts.languages
    if automatic and name == MULTILINGUAL_ENCODER:
        remarks.notes.append(f"The texts are in {listing(spoken)}, so the multilingual encoder {name} read them.")
    else:
        remarks.notes.append(f"The encoder {name} read the texts.")
    remarks.warnings += filter(None, [language_warning(name, spoken)])
