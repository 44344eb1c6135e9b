"""Labelled corpora for the benchmarks: the sets that the workflow has prepared, and any CSV files of text and label."""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np

from textkin.corpus.store import Corpus, load_labels
from textkin.files.reading import read_table


class Labelled(NamedTuple):
    name: str
    texts: list[str]
    classes: np.ndarray

    @property
    def n_classes(self):
        return len(set(self.classes))

    def take(self, rows, name=None):
        return Labelled(name or self.name, [self.texts[row] for row in rows], self.classes[rows])


def parser_with_corpora(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", nargs="+", type=read, help="folders in results/data, or files with text and label")
    return parser


def read(path):
    path = Path(path)
    if path.is_dir():
        texts, labels = Corpus.load(path / "corpus.npz").texts, load_labels(path / "labels.json")
    else:
        table = read_table(path)
        texts, labels = table["text"].tolist(), table["label"].tolist()
    return Labelled(path.name.partition(".")[0], texts, np.unique(labels, return_inverse=True)[1])


def subsamples(corpus, count):
    """Seeded draws of 200 to 2,000 rows and 3 to 150 classes, alternately even and with sizes falling as 1 / rank."""
    rng = np.random.default_rng(sum(corpus.name.encode()))
    sizes = np.bincount(corpus.classes)
    for draw in range(count):
        k = round(np.exp(rng.uniform(np.log(3), np.log(min(150, len(sizes))))))
        n = max(round(200 * 10 ** rng.random()), 12 * k)
        shares = 1 / np.arange(1, k + 1) if draw % 2 else np.ones(k)
        chosen = rng.choice(len(sizes), k, replace=False, p=np.sqrt(sizes) / np.sqrt(sizes).sum())
        rows = [
            rng.permutation(np.flatnonzero(corpus.classes == one))[: max(3, round(n * share))]
            for one, share in zip(chosen, shares / shares.sum(), strict=True)
        ]
        yield corpus.take(
            rng.permutation(np.concatenate(rows)), f"{corpus.name}/{'skewed' if draw % 2 else 'even'}{draw}"
        )
