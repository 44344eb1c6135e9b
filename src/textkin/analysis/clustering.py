"""Clustering a user's texts with any method, and explaining the result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from textkin.analysis.model import Model
from textkin.analysis.options import Options
from textkin.analysis.other_methods import configured_method, fit_other
from textkin.describe.explanation import Explanation, explain
from textkin.encoders.choice import AUTO, MULTILINGUAL_ENCODER, NONE, EncoderIdentity, encoder_name, language_warning
from textkin.encoders.encoder import Embedded, TextEncoder
from textkin.encoders.openings import window_count
from textkin.encoders.windows import WINDOW_TOKENS
from textkin.errors import TextkinError
from textkin.methods.base import Method
from textkin.methods.fits import collapse_warning
from textkin.methods.kin import Kin
from textkin.methods.kin.assigner import Assignment
from textkin.methods.kin.evidence import Evidence
from textkin.methods.kin.fitting import Learned, Study, learn_kin, settle
from textkin.progress import announce
from textkin.text.collection import Texts
from textkin.text.languages import listing
from textkin.text.stop_words import stop_words
from textkin.text.words import MAX_CHARACTERS, split_words
from textkin.vectors import Rows

Points = Callable[[np.ndarray], np.ndarray]


@dataclass
class Remarks:
    """Sentences for the user."""

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Result:
    texts: Texts
    found: Assignment
    """For the distinct texts, before any is rejected as doubtful."""
    model: Model
    evidence: Evidence | None
    remarks: Remarks
    settings: dict[str, object]
    """The method's."""

    @property
    def by_row(self) -> Assignment:
        return self.model.by_row(self.texts, self.found)


@dataclass(frozen=True)
class Outcome(Result):
    explanation: Explanation


def cluster(texts: Texts, options: Options) -> Outcome:
    remarks = Remarks()
    check_counts(texts, options.n_clusters, remarks)
    method = configured_method(options, texts)
    if not isinstance(method, Kin):
        return conclude(*_run_other(texts, method, options, remarks), options)
    identity, (vectors, partly_read) = _embed(texts, method, options, remarks)
    learned = learn_kin(method, texts.distinct, vectors, texts.copies, options.n_clusters, options.seed)
    found = learned.assigner(texts.distinct, vectors)
    return conclude(*settle_kin(texts, method, learned, found, vectors, identity, partly_read, remarks), options)


def check_counts(texts: Texts, n_clusters: int | None, remarks: Remarks) -> None:
    count = len(texts.distinct)
    if not count:
        raise TextkinError("There are no texts to cluster; check that the right column is filled.")
    if n_clusters and n_clusters > count:
        raise TextkinError(
            f"Asked for {n_clusters:,} clusters, but there {'is' if count == 1 else 'are'} only {count:,} distinct "
            f"text{'s' * (count > 1)}; ask for {count:,}{' or fewer' * (count > 1)}."
        )
    if texts.blanks:
        remarks.notes.append(f"Blank texts, left in place and unassigned: {texts.blanks:,}.")
    if count > 1 and (most := texts.copies.max()) >= max(20, 0.05 * texts.copies.sum()):
        row = texts.first_rows[texts.copies.argmax()] + 1
        remarks.notes.append(f"The text of row {row:,} occurs {most:,} times. All copies count in its cluster's size.")


def choose_encoder(texts: Texts, kin: Kin, device: str, remarks: Remarks) -> TextEncoder | None:
    spoken = texts.languages
    name = encoder_name(kin.encoder, spoken)
    if name == NONE or len(texts.distinct) == 1:
        remarks.notes.append("No encoder was used, only the texts' words.")
        return None
    if kin.encoder == AUTO and name == MULTILINGUAL_ENCODER:
        remarks.notes.append(f"The texts are in {listing(spoken)}, so the multilingual encoder {name} read them.")
    else:
        remarks.notes.append(f"The encoder {name} read the texts.")
    remarks.warnings += filter(None, [language_warning(name, spoken)])
    announce("Loading the encoder")
    return TextEncoder.named(name, kin.precision, window_count(kin.windows, name, texts.distinct), device)


def settle_kin(
    texts: Texts,
    kin: Kin,
    learned: Learned,
    found: Assignment,
    vectors: Rows,
    identity: EncoderIdentity | None,
    partly_read: int,
    remarks: Remarks,
) -> tuple[Result, Points]:
    assigner, found = settle(learned, found, texts.distinct, vectors, texts.copies)
    if identity and partly_read:
        read = "the opening" if identity.windows == 1 else f"{identity.windows} evenly spaced stretches"
        remarks.notes.append(
            f"Texts longer than {identity.windows * WINDOW_TOKENS} tokens: {partly_read:,}. The encoder read {read} "
            f"of each, and words were counted in up to {MAX_CHARACTERS:,} characters."
        )
    if len(texts.distinct) > learned.learned_from:
        remarks.notes.append(f"The clusters were learned from a sample of {learned.learned_from:,} distinct texts.")
    if assigner.pinned:
        remarks.warnings.append(
            f"The texts are too alike for so many clusters; {len(assigner.pinned):,} hold one text."
        )
    model = Model("kin", [], [], assigner, identity)
    result = Result(texts, found, model, learned.evidence, remarks, kin.model_dump(mode="json"))
    return result, assigner.space.points_of(texts.distinct, vectors)


def conclude(result: Result, points_of: Points, options: Options) -> Outcome:
    """Give the clusters names and explanations."""
    texts, found, remarks = result.texts, result.found, result.remarks
    if result.evidence and result.evidence.doubt:
        remarks.warnings.append(result.evidence.statement)
    if not options.n_clusters and not result.evidence:
        remarks.warnings.append("The texts cannot be told apart, so they form one cluster.")
    announce("Naming the clusters")
    explanation = explain(texts, *found, points_of, ignored_words(texts, options.stop_words))
    names = [one.name for one in explanation.clusters]
    sizes = np.bincount(found.labels, texts.copies).astype(int).tolist()
    model = replace(result.model, names=names, sizes=sizes, min_confidence=options.min_confidence)
    if rejected := texts.copies[model.accepted(found) < 0].sum():
        remarks.notes.append(f"Texts left unassigned for a confidence below {options.min_confidence:g}: {rejected:,}.")
    return Outcome(texts, found, model, result.evidence, remarks, result.settings, explanation)


def ignored_words(texts: Texts, own: Sequence[str]) -> frozenset[str]:
    return stop_words(texts.languages) | {word for entry in own for word in split_words(entry)}


def _embed(texts: Texts, kin: Kin, options: Options, remarks: Remarks) -> tuple[EncoderIdentity | None, Embedded]:
    if texts.vectors is not None:
        remarks.notes.append("The given vectors took the place of an encoder.")
        return None, Embedded(texts.vectors, 0)
    if encoder := choose_encoder(texts, kin, options.device, remarks):
        return encoder.identity, encoder.embed(texts.distinct, options.cache)
    return None, Embedded(np.empty((len(texts.distinct), 0)), 0)


def _run_other(texts: Texts, method: Method, options: Options, remarks: Remarks) -> tuple[Result, Points]:
    evidence, name = None, options.method
    if not options.n_clusters:
        kin = Kin(encoder=options.encoder)
        vectors = _embed(texts, kin, options, Remarks())[1].vectors
        evidence = Study(kin, texts.distinct, vectors, texts.copies, options.seed).weigh_counts()
        remarks.notes.append("kin chose the number of clusters.")
    n_clusters = options.n_clusters or (evidence.best if evidence else 1)
    found, points_of = fit_other(method, texts, n_clusters, options)
    remarks.notes += [f"{name} ran with {caveat}." for caveat in method.caveats()]
    remarks.notes.append(f"{name} cannot assign new texts; kin can.")
    if collapse := collapse_warning(found.labels, n_clusters):
        remarks.warnings.append(collapse)
    elif found.labels.max() + 1 < n_clusters:
        remarks.warnings.append(f"{name} filled only {found.labels.max() + 1} of {n_clusters} clusters.")
    model = Model(name, [], [], None, None)
    return Result(texts, found, model, evidence, remarks, method.model_dump(mode="json")), points_of
