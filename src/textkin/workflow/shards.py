"""The pipeline in three jobs, of which the middle one, embedding and assigning, is spread over many machines.

No job holds more of the table than a sample and a batch. The sample of a small table is all of it, and then the results
are those of `textkin cluster`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from textkin.clustering.kin import Fitted
from textkin.clustering.predictor import Assignment
from textkin.corpus.records import UserCorpus
from textkin.encoders.choice import EncoderIdentity
from textkin.encoders.encoder import TextEncoder
from textkin.encoders.lazy import LazyVectors
from textkin.files.columns import joined_texts
from textkin.files.spool import Spool
from textkin.methods.kin import Kin
from textkin.options import Options
from textkin.outputs.batches import Batch, write_batches
from textkin.outputs.ledger import text_digests
from textkin.outputs.source import Columns, Source
from textkin.pipeline.fitting import Job
from textkin.pipeline.jobs import batches_of, source_in
from textkin.progress import counting
from textkin.storage import State, read_state, write_state
from textkin.text.cleaning import Cleaner
from textkin.text.collection import BLANK, Texts
from textkin.workflow.publishing import publish

UNSAMPLED = -2
"""In the place of a row's text among those of the sample, if it is none of them."""
_DIGEST_HALVES = ["digest_1", "digest_2"]


def learn(corpus: UserCorpus, kin: Kin, device: str, rows: str, learned: str, shards: Sequence[str]) -> None:
    """Store the file's rows, learn the clusters from a sample, and deal its texts and all rows out to the shards."""
    spool = Spool.save(Path(rows), batches_of(corpus.path, _columns(corpus), corpus.encoding))
    job, source, _ = _prepare(corpus, spool, kin, device)
    fitted, embedded, cleaner = kin.learn(job.inputs, job.run), job.embedded, job.texts.cleaner
    state: State = {"fitted": fitted.state(), "encoder": embedded.encoder and embedded.encoder.identity.model_dump()}
    state |= {"rows": list(embedded.known), "vectors": np.array(list(embedded.known.values()))}
    state |= {"cleaner": cleaner and cleaner.state(), "columns": source.columns.text}
    state |= {"digests": text_digests(job.texts.distinct), "partly_read": embedded.partly_read}
    write_state(learned, state | {"n_clusters": int(fitted.tree.clusters.max()) + 1})
    spans = pairwise(len(spool) * shard // len(shards) for shard in range(len(shards) + 1))
    for path, places in zip(shards, np.array_split(np.arange(len(embedded.texts)), len(shards)), strict=True):
        write_state(path, {"texts": [embedded.texts[at] for at in places], "places": places, "span": next(spans)})


def assign(rows: str, learned: str, shard: str, output: str, row_output: str, device: str) -> None:
    """Embed and assign one shard: its share of the sample's texts, and the other texts of its span of rows."""
    fit, share = _Learned.read(learned, device), read_state(shard)
    own = {at: fit.known[place] for at, place in enumerate(share["places"].tolist()) if place in fit.known}
    vectors = LazyVectors(fit.encoder, share["texts"], known=own)
    found = fit.fitted.predictor(share["texts"], vectors)
    start, stop = share["span"]
    place_of = {digest: place for place, digest in enumerate(fit.digests.tolist())}

    def answers() -> Iterator[pd.DataFrame]:
        done = 0
        for batch in Spool(Path(rows)).between(start, stop):
            with counting("Assigning the rows", done, len(batch), stop - start):
                table = fit.answers(Texts.of(joined_texts(batch, fit.columns)), place_of)
            yield table
            done += len(batch)
        yield fit.answers(Texts.of([]), place_of)  # A span may have no rows.

    Spool.save(Path(row_output), answers())
    write_state(output, found._asdict() | {"partly_read": vectors.partly_read})


def gather(
    corpus: UserCorpus,
    kin: Kin,
    rows: str,
    learned: str,
    assigned: Sequence[str],
    answered: Sequence[str],
    folder: Path,
) -> Path | None:
    """Join the shards' assignments, and write what `textkin cluster` writes. Returns where edited results were kept."""
    fit, parts, spool = _Learned.read(learned, "cpu"), list(map(read_state, assigned)), Spool(Path(rows))
    job, source, sampled = _prepare(corpus, spool, kin, "cpu", fit.encoder)
    job.embedded.known = fit.known
    found = Assignment(*(np.concatenate([part[name] for part in parts]) for name in Assignment._fields))
    clustering = kin.complete(fit.fitted, found, job.inputs)
    job.embedded.partly_read = fit.partly_read + sum(part["partly_read"] for part in parts)
    of_sample, n_leaves = clustering.assignment or found, len(fit.fitted.tree.paths)
    leaf_sizes = np.zeros(n_leaves, int)
    for answers in _read_answers(answered, of_sample):
        leaf_sizes += np.bincount(answers.found.leaves, minlength=n_leaves)
    result = job.finish(clustering, leaf_sizes=leaf_sizes)

    def batches() -> Iterator[Batch]:
        done = 0
        for answers in _read_answers(answered, of_sample):
            (table,) = spool.between(done, done + len(answers.filled))
            yield Batch(table, *answers)
            done += len(table)

    receipt = Path(learned).with_name("published.txt")
    return publish(lambda stage: write_batches(stage, result, source, batches(), len(spool), sampled), folder, receipt)


@dataclass(frozen=True)
class _Learned:
    """What the first job hands to the others."""

    fitted: Fitted
    encoder: TextEncoder | None
    cleaner: Cleaner | None
    columns: Sequence[str]
    """Those that hold the texts."""
    digests: np.ndarray
    """Of the sample's distinct texts."""
    known: dict[int, np.ndarray]
    """The vectors that were made of them, by place."""
    partly_read: int

    @classmethod
    def read(cls, path: str, device: str) -> Self:
        state = read_state(path)
        encoder = state["encoder"] and TextEncoder(EncoderIdentity(**state["encoder"]), device)
        cleaner = state["cleaner"] and Cleaner.restore(state["cleaner"])
        known = dict(zip(state["rows"], state["vectors"], strict=True))
        fitted = Fitted.restore(state["fitted"])
        return cls(fitted, encoder, cleaner, state["columns"], state["digests"], known, state["partly_read"])

    def answers(self, texts: Texts, place_of: dict[bytes, int]) -> pd.DataFrame:
        """Tabulate for each row its text's digest, and either its place in the sample or its assignment.

        So a text of the sample, as every frequent one is, is embedded once, however many shards meet it.
        """
        texts = texts.cleaned_by(self.cleaner)
        digests = text_digests(texts.distinct)
        places = np.array([place_of.get(digest, UNSAMPLED) for digest in digests.tolist()], int)
        others = texts.take(np.flatnonzero(places == UNSAMPLED)).distinct
        found = self.fitted.predictor(others, LazyVectors(self.encoder, others))
        among = np.where(places == UNSAMPLED, (places == UNSAMPLED).cumsum(), 0)
        columns = {name: np.append(0, part)[among] for name, part in found._asdict().items()}
        columns |= dict(zip(_DIGEST_HALVES, digests.view(np.int64).reshape(-1, 2).T, strict=True))
        return pd.DataFrame({name: texts.by_row(part, BLANK) for name, part in (columns | {"place": places}).items()})


class _Answers(NamedTuple):
    """A `Batch` without its table."""

    filled: np.ndarray
    found: Assignment
    digests: np.ndarray


def _read_answers(paths: Sequence[str], of_sample: Assignment) -> Iterator[_Answers]:
    """Read the shards' tables of rows, and look up the assignments of the sample's texts."""
    for table in filter(len, (table for path in paths for table in Spool(Path(path)))):
        filled = table["place"].to_numpy() != BLANK
        own = table[filled]
        places = own["place"].to_numpy()
        parts = of_sample._asdict().items()
        found = Assignment(*(np.where(places == UNSAMPLED, own[name], part[places.clip(0)]) for name, part in parts))
        yield _Answers(filled, found, np.frombuffer(own[_DIGEST_HALVES].to_numpy().tobytes(), "V16"))


def _columns(corpus: UserCorpus) -> Columns:
    return Columns(corpus.text_columns, corpus.label_column)


def _prepare(
    corpus: UserCorpus, spool: Spool, kin: Kin, device: str, encoder: TextEncoder | None = None
) -> tuple[Job, Source, np.ndarray]:
    """Draw the sample, which is the same in every job, and set up its fit. Also returns its cells and its rows."""
    source, notes = source_in(corpus.path, spool, _columns(corpus))
    used = [name for name in (*source.columns.text, source.columns.label) if name]
    sampled = spool.draw(corpus.sample_rows, corpus.sample_bytes, source.columns.text)
    source = replace(source, table=spool.take(sampled, used))
    if len(sampled) < len(spool):
        notes.append(
            f"Sizes, shares and confidence cover all {len(spool):,} rows. The clusters, names and examples come from a "
            f"random sample of {len(sampled):,} rows, and so do all counts of copies and those in the notes below."
        )
    values = {"n_clusters": corpus.n_clusters, "method_settings": kin.model_dump(mode="json"), "device": device}
    job = Job.prepare(source.texts(), Options.parse(values | {"cache": False}, "the corpus"), notes, encoder)
    job.remarks.notes = [_with_row_of_file(note, sampled) for note in job.remarks.notes]
    return job, source, sampled


def _with_row_of_file(note: str, sampled: np.ndarray) -> str:
    return re.sub(
        r"(?<=^The text of row )[\d,]+", lambda row: f"{sampled[int(row[0].replace(',', '')) - 1] + 1:,}", note
    )
