"""The figures that describe a dataset."""

from collections import Counter
from collections.abc import Sequence

from textkin.corpus.store import Corpus
from textkin.evaluation.records import DatasetFacts


def dataset_facts(name: str, corpus: Corpus, labels: Sequence[str], terms: int) -> DatasetFacts:
    sizes = Counter(filter(None, labels)).values()
    words = Counter(word for text in corpus.texts for word in text.split())
    return DatasetFacts(
        dataset=name,
        texts=len(corpus),
        classes=len(sizes) or corpus.n_clusters,
        imbalance=max(sizes) / min(sizes) if sizes else None,
        words=words.total() / len(corpus) if words else None,
        vocabulary=len(words) or None,
        terms=terms,
    )
