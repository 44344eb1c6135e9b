"""Score `--several`: how often two joined texts get both their clusters, and how often a single text gets a second."""

import numpy as np
from corpora import parser_with_corpora

from textkin import TextClusterer


def trial(corpus, seed):
    rng = np.random.default_rng(seed)
    texts = corpus.take(rng.permutation(len(corpus.texts))[:1500]).texts
    model = TextClusterer(levels=1, random_state=seed).fit(texts)
    pairs = [pair for pair in rng.integers(len(texts), size=(300, 2)) if len(set(model.labels_[pair])) == 2]
    joined = model.assign([f"{texts[a]} {texts[b]}" for a, b in pairs], several=True)
    wanted = ({model.cluster_names_[label] for label in model.labels_[pair]} for pair in pairs)
    found = ({line.cluster_name, *line.also.split("; ")} for line in joined.itertuples())
    return np.mean(list(map(set.issubset, wanted, found))), np.mean(model.assign(texts, several=True)["also"] != "")


if __name__ == "__main__":
    print("| Corpus | Both found | Single texts flagged |\n|---|--:|--:|")
    for corpus in parser_with_corpora(__doc__).parse_args().corpora:
        scores = 100 * np.array([trial(corpus, seed) for seed in range(2)])
        print(f"| {corpus.name} |", *(f"{own.mean():.0f} ± {own.std(ddof=1):.0f} |" for own in scores.T), flush=True)
