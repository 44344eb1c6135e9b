"""Score kin beside k-means on the same vectors: with K given, on held-out texts, with K chosen, and part by part.

Each corpus adds a line to the output file, and is skipped if it has one. `kin_tables.py` turns the file into tables.
"""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
from corpora import parser_with_corpora, subsamples
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans

from textkin.clustering.kin import Study, learn_kin
from textkin.encoders.choice import AUTO, encoder_name
from textkin.encoders.encoder import TextEncoder
from textkin.encoders.openings import window_count
from textkin.evaluation.metrics import score
from textkin.methods.kin import Kin
from textkin.text.languages import languages
from textkin.vectors import distinct

ABLATIONS = {"no sharpening": {"sharpen": False}, "no self-training": {"rounds": 0}, "no words": {"words": False}}


def embed(texts):
    name = encoder_name(AUTO, languages(texts))
    windows = window_count(AUTO, name, distinct(texts)[0])
    return TextEncoder.named(name, windows=windows).embed(texts, cached=True).vectors


class Trial:
    """kin's fit, opened up so that seeds share the neighbours and every candidate is scored."""

    def __init__(self, corpus, vectors, **settings):
        texts, self.places = distinct(corpus.texts)
        self.corpus, self.settings, self.searches = corpus, Kin(**settings), {}
        first = np.unique(self.places, return_index=True)[1]
        self.study = Study(self.settings, texts, vectors[first], np.bincount(self.places), 0)

    def candidates(self, k, seed):
        if k not in self.searches:
            self.searches[k] = self.study.search(k)
        found = self.searches[k].candidates(["even", "uneven"], self.settings.rounds, np.random.default_rng(seed))
        return sorted(found, key=lambda candidate: -candidate.merit)

    def scores(self, candidate):
        """Of the sample, which is every text up to 20,000."""
        rows = np.searchsorted(self.study.sample, self.places)
        learned = np.isin(self.places, self.study.sample)
        labels = candidate.classifier.scores(self.study.texts).argmax(axis=1)
        return score(self.corpus.classes[learned], labels[rows[learned]], ["acc", "nmi"])


def held_out(corpus, vectors):
    """Clusters are matched to classes on the 80% that are fitted."""
    order = np.random.default_rng(0).permutation(len(vectors))
    fitted, unseen = np.split(order, [len(order) * 4 // 5])
    texts, places = distinct(corpus.take(fitted).texts)
    first = fitted[np.unique(places, return_index=True)[1]]
    assigner = learn_kin(Kin(), texts, vectors[first], np.bincount(places), corpus.n_classes, 0).assigner
    labels, confidence = assigner(corpus.texts, vectors)
    table = np.zeros((corpus.n_classes, corpus.classes.max() + 1))
    np.add.at(table, (labels[fitted], corpus.classes[fitted]), 1)
    right = 100 * (linear_sum_assignment(-table)[1][labels] == corpus.classes)
    sure = unseen[confidence[unseen] >= np.median(confidence[unseen])]
    return {"fitted": right[fitted].mean(), "unseen": right[unseen].mean(), "confident": right[sure].mean()}


def measure(corpus, seeds, whole):
    vectors, k = embed(corpus.texts), corpus.n_classes
    trial = Trial(corpus, vectors)
    runs = [
        [{"shape": one.shape, "merits": one.merits, **trial.scores(one)} for one in trial.candidates(k, seed)]
        for seed in seeds
    ]
    peers = (KMeans(k, n_init=10 if k <= 100 else 3, random_state=seed) for seed in seeds)
    kmeans = [score(corpus.classes, peer.fit_predict(vectors.astype(np.float32)), ["acc", "nmi"]) for peer in peers]
    evidence = trial.study.weigh_counts()
    line = {"name": corpus.name, "rows": len(vectors), "classes": k, "kin": runs, "kmeans": kmeans}
    line |= {"evidence": asdict(evidence), "automatic": trial.scores(trial.candidates(evidence.best, 0)[0])}
    if whole:
        line |= {"held_out": held_out(corpus, vectors), "ablations": {}}
        for name, settings in ABLATIONS.items():
            ablated = Trial(corpus, vectors, **settings)
            line["ablations"][name] = ablated.scores(ablated.candidates(k, 0)[0])
    return line


if __name__ == "__main__":
    parser = parser_with_corpora(__doc__)
    parser.add_argument("--output", type=Path, default=Path("results/reference/kin/quality.jsonl"))
    options = parser.parse_args()
    options.output.parent.mkdir(parents=True, exist_ok=True)
    options.output.touch()
    done = {json.loads(line)["name"] for line in options.output.read_text().splitlines()}
    for corpus in options.corpora:
        for one in (corpus, *subsamples(corpus, 4)):
            if one.name not in done:
                line = measure(one, range(5 if one is corpus else 2), one is corpus)
                with options.output.open("a") as file:
                    print(json.dumps(line), file=file)
                print(one.name, flush=True)
