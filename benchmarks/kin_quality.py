"""Score kin through the pipeline, cleaning included: with K given, by its levels, for steadiness, and part by part.

Each corpus adds a line for each measure to the output file, unless it has one. `kin_tables.py` makes the tables.
"""

import time
from copy import copy
from pathlib import Path

import numpy as np
from corpora import parser_with_corpora
from kin_records import FOLDER, Records, prepared
from scipy.stats import ks_2samp

from textkin.evaluation.metrics import score
from textkin.methods.base import Run
from textkin.methods.kin import Kin
from textkin.text.collection import Texts

ABLATIONS = {
    "only even": {"shapes": ["even"]},
    "only uneven": {"shapes": ["uneven"]},
    "no sharpening": {"sharpen": False},
    "no self-training": {"rounds": 0},
}


class Trial:
    """Fits of kin on one corpus. They share the space and the neighbours, where the seed has no part in them."""

    def __init__(self, corpus):
        self.corpus, self.job, samples = corpus, prepared(corpus), {}

        class SharingKin(Kin):
            def training_sample(self, texts, vectors, run):
                key = run.seed if len(texts.distinct) > self.sample else None
                if key not in samples:
                    samples[key] = super().training_sample(texts, vectors, run)
                sample = copy(samples[key])
                sample.seed = run.seed
                return sample

        self.kin = SharingKin

    def fit(self, n_clusters, seed, most_levels=1, **settings):
        """Give every row's theme at each level, and the level of the clusters."""
        found = self.kin(**settings).fit(self.job.inputs, Run(n_clusters, seed, most_levels=most_levels))
        return found.tree.paths[found.assignment.leaves[self.job.texts.places]].T, found.tree.main

    def fit_part(self, rows, n_clusters, most_levels):
        """Fit on some rows alone, and give every row's theme at the top level and its confidence."""
        job = prepared(self.corpus.take(rows))
        found = Kin().fit(job.inputs, Run(n_clusters, most_levels=most_levels))
        texts = Texts.of(self.corpus.texts).cleaned_by(job.texts.cleaner)
        answers = found.predictor(texts.distinct, job.embedded.encoder.embed(texts.distinct, True).vectors)
        return found.tree.paths[answers.leaves[texts.places], 0], answers.confidence[texts.places]

    def given(self, seed, **settings):
        return score(
            self.corpus.classes, self.fit(self.corpus.n_classes, seed, **settings)[0][0], ["acc", "nmi", "ami"]
        )

    def levels(self, seed):
        levels, main = self.fit(0, seed, 4)
        amis = {column: [ami(truth, level) for level in levels] for column, truth in self.corpus.labellings.items()}
        return {"counts": (levels.max(axis=1) + 1).tolist(), "main": main, "ami": amis}

    def flat(self, seed):
        """Score a fit with K given for each further column of labels."""
        others = self.corpus.other_classes.items()
        return {column: ami(truth, self.fit(len(set(truth)), seed)[0][0]) for column, truth in others}

    def steadiness(self, seed):
        """Compare the overviews of two samples of 90%, and the confidence of a fitted half with that of the other."""
        rng, n = np.random.default_rng(seed), len(self.corpus.texts)
        first, second, half = (np.sort(rng.permutation(n)[: int(share * n)]) for share in (0.9, 0.9, 0.5))
        shared, new = np.intersect1d(first, second), np.setdiff1d(np.arange(n), half)
        overviews = [self.fit_part(rows, 0, 2)[0][shared] for rows in (first, second)]
        confidence = self.fit_part(half, self.corpus.n_classes, 1)[1]
        return {"overview": ami(*overviews), "apart": 100 * ks_2samp(confidence[half], confidence[new]).statistic}

    def ablation(self, seed):
        return {name: self.given(seed, **settings) for name, settings in ABLATIONS.items()}


def ami(truth, labels):
    return score(truth, labels, ["ami"])["ami"]


if __name__ == "__main__":
    measures = ["given", "levels", "flat", "steadiness", "ablation"]
    parser = parser_with_corpora(__doc__)
    parser.add_argument("--measures", nargs="+", choices=measures, default=measures)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--output", type=Path, default=FOLDER / "quality.jsonl")
    options = parser.parse_args()
    records = Records(options.output)
    for corpus in options.corpora:
        wanted = [measure for measure in options.measures if (corpus.name, measure) not in records]
        trial = Trial(corpus) if wanted else None
        for measure in wanted:
            started = time.process_time()
            records.add(corpus, measure, [getattr(trial, measure)(seed) for seed in range(options.seeds)])
            print(f"{corpus.name}, {measure}: {time.process_time() - started:.0f} s", flush=True)
