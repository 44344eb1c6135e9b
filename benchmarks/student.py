"""What the student costs in quality: the same clusters, with K given, assigned with it and without it.

A corpus that is too small for a student gets a sample of a third of its texts. With `--new-themes`, a model is fitted
on half of the rows without a fifth of the classes, and is scored on the other half: by `novelty`, and after `update`.
"""

import numpy as np
from corpora import parser_with_corpora
from kin_records import prepared
from sklearn.metrics import roc_auc_score

from textkin import TextClusterer
from textkin.clustering.distillation import LEAST_SAMPLE
from textkin.clustering.levels import plan_levels
from textkin.evaluation.metrics import score
from textkin.methods.base import Run
from textkin.methods.kin import Kin


def assigning(corpus, seed):
    job, count = prepared(corpus), corpus.n_classes
    texts, kin = job.texts, Kin(sample=int(np.clip(len(job.texts.distinct) // 3, LEAST_SAMPLE, Kin().sample)))
    sample = kin.training_sample(texts, job.vectors, Run(count, seed))
    root = sample.classifier(count, kin.shapes, kin.rounds, kin.sharpen)
    for student in (False, True):
        predictor, tree = sample.grow_tree(root, count, plan_levels(texts.copies, count, (), 4), 6, student)
        paths, some = tree.paths[predictor(texts.distinct, job.vectors).leaves[texts.places]], texts.distinct[::10]
        settled = predictor.student.settles(predictor.guess(predictor.student, some)).mean() if predictor.student else 0
        scores = score(corpus.classes, paths[:, tree.main], ["acc", "nmi"])
        finest = score(corpus.classes, paths[:, -1], ["nmi"])["nmi"]
        yield student, {"sample": sample.size, "settled": 100 * settled, **scores, "finest nmi": finest}


def new_themes(corpus, seed):
    rng = np.random.default_rng(seed)
    withheld = np.isin(corpus.classes, rng.permutation(corpus.n_classes)[: max(1, corpus.n_classes // 5)])
    earlier, later = np.array_split(rng.permutation(len(withheld)), 2)
    earlier, texts = corpus.take(earlier[~withheld[earlier]]), corpus.take(later).texts
    for student in (False, True):
        settings = {"student": student, "sample": min(Kin().sample, int(0.6 * len(set(earlier.texts))))}
        model = TextClusterer(earlier.n_classes, levels=1, random_state=seed, method_settings=settings)
        auc = roc_auc_score(withheld[later], model.fit(earlier.texts).assign(texts)["novelty"])
        labels = model.partial_fit(texts).labels_
        found = (labels[withheld[later]] >= earlier.n_classes).mean()
        yield student, {"auc": 100 * auc, "in new themes": 100 * found, **score(corpus.classes[later], labels, ["acc"])}


if __name__ == "__main__":
    parser = parser_with_corpora(__doc__)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--new-themes", action="store_true")
    options = parser.parse_args()
    for corpus in options.corpora:
        for seed in range(options.seeds):
            for student, figures in (new_themes if options.new_themes else assigning)(corpus, seed):
                listed = ", ".join(f"{name} {value:.2f}" for name, value in figures.items())
                print(f"{corpus.name}, seed {seed}, {'student' if student else 'encoder'}: {listed}", flush=True)
