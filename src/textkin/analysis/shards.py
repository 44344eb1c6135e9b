"""Clustering a file in three steps, of which the middle one is spread over many machines.

The steps are those of `textkin cluster`, on the same sample and the same vectors, so the result is the same.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from textkin.analysis.clustering import Remarks, check_counts, choose_encoder, conclude, settle_kin
from textkin.analysis.jobs import Columns, read_input, write_outcome
from textkin.analysis.model import Model
from textkin.analysis.model_files import read_model, write_model
from textkin.analysis.options import Options
from textkin.corpus.records import UserCorpus
from textkin.encoders.encoder import TextEncoder
from textkin.encoders.lazy import LazyVectors
from textkin.methods.kin import Kin
from textkin.methods.kin.assigner import Assignment
from textkin.methods.kin.evidence import Evidence
from textkin.methods.kin.fitting import Learned, learn_kin
from textkin.storage import read_bundle, write_bundle, write_text
from textkin.text.collection import Texts


def learn(
    corpus: UserCorpus, kin: Kin, device: str, model: Path, facts: Path, sample: str, shards: Sequence[str]
) -> None:
    """Embed a sample, learn the clusters from it, and deal the distinct texts out to the shards."""
    table, columns, notes = read_input(corpus.path, Columns(corpus.text_column, corpus.label_column))
    texts, remarks = Texts.of(table[columns.text]), Remarks(notes)
    check_counts(texts, corpus.n_clusters, remarks)
    encoder = choose_encoder(texts, kin, device, remarks)
    vectors = LazyVectors(encoder, texts.distinct, keeps=True)
    learned = learn_kin(kin, texts.distinct, vectors, texts.copies, corpus.n_clusters, 0)
    write_model(model, Model("kin", [], [], learned.assigner, encoder.identity if encoder else None))
    write_bundle(sample, list(vectors.known), {"vectors": np.array(list(vectors.known.values()))})
    for path, rows in zip(shards, np.array_split(np.arange(len(texts.distinct)), len(shards)), strict=True):
        write_bundle(path, [texts.distinct[row] for row in rows], {"rows": rows})
    found = {"n_clusters": learned.n_clusters, "learned_from": learned.learned_from, "remarks": asdict(remarks)}
    found["partly_read"] = vectors.partly_read
    write_text(facts, json.dumps(found | {"evidence": learned.evidence and asdict(learned.evidence)}))


def assign(model: Path, sample: str, shard: str, output: str, device: str) -> None:
    """Embed and assign one shard, a block at a time."""
    saved, (texts, arrays), known = read_model(model), read_bundle(shard), _sample_vectors(sample)
    own = {place: known[row] for place, row in enumerate(arrays["rows"].tolist()) if row in known}
    vectors = LazyVectors(TextEncoder(saved.encoder, device) if saved.encoder else None, texts, own)
    found = saved.require_assigner()(texts, vectors)
    write_bundle(output, vectors.partly_read, found._asdict())


def gather(
    corpus: UserCorpus, kin: Kin, model: Path, facts: Path, sample: str, assigned: Sequence[str], folder: Path
) -> None:
    """Number and explain the clusters, and write what `textkin cluster` writes."""
    table, columns, _ = read_input(corpus.path, Columns(corpus.text_column, corpus.label_column))
    texts, saved, known = Texts.of(table[columns.text]), read_model(model), json.loads(facts.read_bytes())
    partly_read, parts = zip(*map(read_bundle, assigned), strict=True)
    found = Assignment(*(np.concatenate([part[name] for part in parts]) for name in Assignment._fields))
    evidence = known["evidence"] and Evidence.recorded(known["evidence"])
    learned = Learned(saved.require_assigner(), known["n_clusters"], evidence, None, known["learned_from"])
    encoder = TextEncoder(saved.encoder) if saved.encoder else None
    vectors = LazyVectors(encoder, texts.distinct, _sample_vectors(sample))
    remarks, options = Remarks(**known["remarks"]), Options(n_clusters=corpus.n_clusters, cache=False)
    long = known["partly_read"] + sum(partly_read)
    result, points_of = settle_kin(texts, kin, learned, found, vectors, saved.encoder, long, remarks)
    outcome = conclude(result, points_of, options)
    write_outcome(folder, outcome, table, columns, columns.context(table, corpus.path.name), options)


def _sample_vectors(path: str) -> dict[int, np.ndarray]:
    rows, arrays = read_bundle(path)
    return dict(zip(rows, arrays["vectors"], strict=True))
