"""Score `partial_fit`: fit on half of a corpus without a fifth of its classes, and update with the other half."""

import copy

import numpy as np
from corpora import parser_with_corpora
from sklearn.metrics import f1_score, roc_auc_score

from textkin import TextClusterer

COLUMNS = "AUC of novelty", "F1 of new clusters", "In new clusters, if nothing is new", "Old texts that stay"


def trial(corpus, seed):
    rng = np.random.default_rng(seed)
    withheld = np.isin(corpus.classes, rng.permutation(corpus.n_classes)[: max(1, round(corpus.n_classes / 5))])
    texts, later = np.array(corpus.texts, object), rng.random(len(withheld)) < 0.5
    model = TextClusterer(random_state=seed).fit(texts[~later & ~withheld])
    updated, unchanged = (copy.copy(model).partial_fit(texts[rows]) for rows in (later, later & ~withheld))
    return (
        roc_auc_score(withheld[later], model.assign(texts[later])["novelty"]),
        f1_score(withheld[later], updated.labels_ >= model.n_clusters_),
        np.mean(unchanged.labels_ >= model.n_clusters_),
        np.mean(updated.predict(texts[~later & ~withheld]) == model.labels_),
    )


def line(name, scores):
    cells = (f"{mean:.1f} ± {spread:.1f}" for mean, spread in zip(scores.mean(0), scores.std(0, ddof=1), strict=True))
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = parser_with_corpora(__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[2, 3, 4], help="seeds 0 and 1 were designed on")
    options, everything = parser.parse_args(), []
    print(f"| Corpus | {' | '.join(COLUMNS)} |\n|---|{'--:|' * len(COLUMNS)}")
    for corpus in options.corpora:
        some = corpus.take(np.random.default_rng(0).permutation(len(corpus.texts))[:6000])
        everything.append(100 * np.array([trial(some, seed) for seed in options.seeds]))
        line(corpus.name, everything[-1])
    line("Mean", np.mean(everything, axis=0))
