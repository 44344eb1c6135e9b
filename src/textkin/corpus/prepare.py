"""From source files to a checked corpus and, apart from it, the true labels."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from textkin.corpus import formats
from textkin.corpus.records import DatasetRecord, UserCorpus
from textkin.corpus.store import Corpus
from textkin.errors import TextkinError
from textkin.files.columns import describe_columns, find_column, joined_texts, text_columns
from textkin.files.reading import read_table
from textkin.text.collection import normalised

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Prepared:
    corpus: Corpus
    labels: list[str]
    """One a text; empty strings where the class is unknown."""


def prepare(source: DatasetRecord | UserCorpus, paths: Sequence[Path]) -> Prepared:
    if isinstance(source, UserCorpus):
        return _user_corpus(source)
    prepared = _benchmark(source, paths)
    found = len(prepared.corpus), len(set(prepared.labels))
    if found != (source.rows, source.classes):
        raise TextkinError(
            f"{source.title} has {found[0]} rows in {found[1]} classes, but its record expects "
            f"{source.rows} in {source.classes}. Correct the record in config/datasets.yaml."
        )
    return prepared


def _benchmark(record: DatasetRecord, paths: Sequence[Path]) -> Prepared:
    if record.format == "matrix":
        return _matrix(paths[0], record.classes)
    if record.format == "table":
        texts, labels = _table(paths[0], ["text"], "label")
    elif record.format == "folders_zip":
        texts, labels = formats.folders_zip(paths[0])
    else:
        texts, labels = formats.labelled_lines(paths)
    rows = [row for row, label in enumerate(labels) if not record.keep_labels or label in record.keep_labels]
    return Prepared(Corpus(record.classes, [texts[row] for row in rows]), [labels[row] for row in rows])


def _user_corpus(source: UserCorpus) -> Prepared:
    if source.format == "matrix":
        prepared = _matrix(source.path, source.n_clusters)
        distinct = len(prepared.corpus)
    else:
        texts, labels = _table(source.path, source.text_columns, source.label_column, source.encoding)
        prepared = Prepared(Corpus(source.n_clusters or len(set(labels) - {""}), texts), labels)
        distinct = len(set(texts))
    wanted = prepared.corpus.n_clusters
    if wanted < 2:
        raise TextkinError(f"{source.path} would be put in {wanted} clusters. Set n_clusters to 2 or more.")
    if wanted > distinct:
        raise TextkinError(
            f"Asked for {wanted} clusters, but {source.path} has {distinct} distinct texts. Lower n_clusters."
        )
    return prepared


def _matrix(path: Path, n_clusters: int | None) -> Prepared:
    features, labels = formats.matrix(path)
    return Prepared(Corpus(n_clusters or len(set(labels or ())), matrix=features), labels or [""] * features.shape[0])


def _table(
    path: Path, text_names: Sequence[str], label_name: str | None, encoding: str | None = None
) -> tuple[list[str], list[str]]:
    table = read_table(path, columns=[name for name in (*text_names, label_name) if name], encoding=encoding)
    for note in (*table.attrs["notes"], *table.attrs["warnings"]):
        log.warning(note)
    label = find_column(table, label_name) if label_name else None
    columns = text_columns(table.drop(columns=label) if label else table, text_names)
    texts = joined_texts(table, columns).map(normalised)
    kept = texts != ""
    log.info("%s There are %d; %d blank ones are left out", describe_columns(columns), kept.sum(), (~kept).sum())
    return texts[kept].tolist(), table[label][kept].str.strip().tolist() if label else [""] * int(kept.sum())
