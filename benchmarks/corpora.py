"""Labelled corpora for the benchmarks: the sets that the workflow has prepared, and any CSV files of text and label."""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np

from textkin.corpus.store import Corpus, load_labels
from textkin.files.reading import read_table
from textkin.vectors import renumber


class Labelled(NamedTuple):
    name: str
    texts: list[str]
    classes: np.ndarray
    other_classes: dict[str, np.ndarray]
    """The broader or finer labels of a file's columns `parent` and `child`."""

    @property
    def labellings(self):
        return {"label": self.classes} | self.other_classes

    @property
    def n_classes(self):
        return len(set(self.classes))

    def take(self, rows):
        return Labelled(self.name, [self.texts[row] for row in rows], self.classes[rows], {})


def parser_with_corpora(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", nargs="+", type=read, help="folders in results/data, or files with text and label")
    return parser


def read(path):
    path, others = Path(path), {}
    if path.is_dir():
        texts, labels = Corpus.load(path / "corpus.npz").texts, load_labels(path / "labels.json")
    else:
        table = read_table(path)
        texts, labels = table["text"].tolist(), table["label"].tolist()
        others = {name: renumber(table[name].to_numpy(str)) for name in ("parent", "child") if name in table}
    return Labelled(path.name.partition(".")[0], texts, renumber(np.array(labels)), others)
