"""Score `partial_fit`: fit on half of a corpus without a fifth of its classes, and update with the other half."""

import copy

import numpy as np
from corpora import parser_with_corpora
from processes import ask_peer, vectors_of
from sklearn.metrics import f1_score, roc_auc_score

from textkin import TextClusterer

COLUMNS = "AUC of novelty", "F1 of new clusters", "In new clusters, if nothing is new", "Old texts that stay"
PEER_COLUMNS = "F1 of merge_models", "In its new topics, if nothing is new"


def trial(corpus, seed, with_peer):
    rng = np.random.default_rng(seed)
    withheld = np.isin(corpus.classes, rng.permutation(corpus.n_classes)[: max(1, round(corpus.n_classes / 5))])
    texts, later = np.array(corpus.texts, object), rng.random(len(withheld)) < 0.5
    model = TextClusterer(random_state=seed).fit(texts[~later & ~withheld])
    updated, unchanged = (copy.copy(model).partial_fit(texts[rows]) for rows in (later, later & ~withheld))
    scores = [
        roc_auc_score(withheld[later], model.assign(texts[later])["novelty"]),
        f1_score(withheld[later], updated.labels_ >= model.n_clusters_),
        np.mean(unchanged.labels_ >= model.n_clusters_),
        np.mean(updated.predict(texts[~later & ~withheld]) == model.labels_),
    ]
    if with_peer:
        parts = [~later & ~withheld, later, later & ~withheld]
        new = ask_peer("merged_topics", texts=texts.astype(str), vectors=vectors_of(model, texts), parts=parts)["new"]
        scores += [f1_score(withheld[later], new[0, later]), new[1, parts[2]].mean()]
    return scores


def line(name, scores):
    cells = (f"{own.mean():.1f}" + (f" ± {own.std(ddof=1):.1f}" if len(own) > 1 else "") for own in scores.T)
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = parser_with_corpora(__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[4, 5, 6], help="others were designed on")
    parser.add_argument("--bertopic", action="store_true", help="also score its merge_models, on the same vectors")
    options, everything = parser.parse_args(), []
    columns = COLUMNS + PEER_COLUMNS * options.bertopic
    print(f"| Corpus | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for corpus in options.corpora:
        some = corpus.take(np.random.default_rng(0).permutation(len(corpus.texts))[:6000])
        everything.append(100 * np.array([trial(some, seed, options.bertopic) for seed in options.seeds]))
        line(corpus.name, everything[-1])
    line("Mean", np.mean(everything, axis=0))
