"""The pipeline in three jobs, of which the middle one, embedding and assigning, is spread over many machines."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from textkin.clustering.kin import Fitted
from textkin.clustering.predictor import Assignment
from textkin.corpus.records import UserCorpus
from textkin.encoders.choice import EncoderIdentity
from textkin.encoders.encoder import TextEncoder
from textkin.encoders.lazy import LazyVectors
from textkin.methods.kin import Kin
from textkin.options import Options
from textkin.outputs.folder import write_results
from textkin.outputs.source import Columns, Source
from textkin.pipeline.fitting import Job
from textkin.pipeline.jobs import read_source
from textkin.storage import State, read_state, write_state
from textkin.workflow.publishing import publish


def learn(corpus: UserCorpus, kin: Kin, device: str, learned: str, shards: Sequence[str]) -> None:
    """Embed a sample, learn the clusters from it, and deal the distinct texts out to the shards."""
    job = _prepare(corpus, kin, device)[0]
    fitted, embedded = kin.learn(job.inputs, job.run), job.embedded
    state: State = {"fitted": fitted.state(), "encoder": embedded.encoder and embedded.encoder.identity.model_dump()}
    state |= {"rows": list(embedded.known), "vectors": np.array(list(embedded.known.values()))}
    write_state(
        learned, state | {"partly_read": embedded.partly_read, "n_clusters": int(fitted.tree.clusters.max()) + 1}
    )
    for path, rows in zip(shards, np.array_split(np.arange(len(embedded.texts)), len(shards)), strict=True):
        write_state(path, {"texts": [embedded.texts[row] for row in rows], "rows": rows})


def assign(learned: str, shard: str, output: str, device: str) -> None:
    """Embed and assign one shard, a block at a time."""
    (fitted, encoder, known, _), texts = _read_learned(learned, device), read_state(shard)
    own = {place: known[row] for place, row in enumerate(texts["rows"].tolist()) if row in known}
    vectors = LazyVectors(encoder, texts["texts"], known=own)
    write_state(output, fitted.predictor(texts["texts"], vectors)._asdict() | {"partly_read": vectors.partly_read})


def gather(corpus: UserCorpus, kin: Kin, learned: str, assigned: Sequence[str], folder: Path) -> Path | None:
    """Join the shards' assignments, and write what `textkin cluster` writes. Returns where edited results were kept."""
    (fitted, encoder, known, partly_read), parts = _read_learned(learned, "cpu"), list(map(read_state, assigned))
    job, source = _prepare(corpus, kin, "cpu", encoder)
    job.embedded.known = known
    found = Assignment(*(np.concatenate([part[name] for part in parts]) for name in Assignment._fields))
    clustering = kin.complete(fitted, found, job.inputs)
    job.embedded.partly_read = partly_read + sum(part["partly_read"] for part in parts)
    result = job.finish(clustering)
    return publish(lambda stage: write_results(stage, result, source), folder, Path(learned).with_name("published.txt"))


def _prepare(corpus: UserCorpus, kin: Kin, device: str, encoder: TextEncoder | None = None) -> tuple[Job, Source]:
    source, notes = read_source(corpus.path, Columns(corpus.text_columns, corpus.label_column), corpus.encoding)
    values = {"n_clusters": corpus.n_clusters, "method_settings": kin.model_dump(mode="json"), "device": device}
    return Job.prepare(source.texts(), Options.parse(values | {"cache": False}, "the corpus"), notes, encoder), source


def _read_learned(path: str, device: str) -> tuple[Fitted, TextEncoder | None, dict[int, np.ndarray], int]:
    """Read the fit, its encoder, the sample's vectors by row, and how many of its texts were only partly read."""
    state = read_state(path)
    encoder = state["encoder"] and TextEncoder(EncoderIdentity(**state["encoder"]), device)
    known = dict(zip(state["rows"], state["vectors"], strict=True))
    return Fitted.restore(state["fitted"]), encoder, known, state["partly_read"]
