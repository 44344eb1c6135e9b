"""Score cleaning on labelled corpora: what it costs plain texts, and what it recovers of wrapped ones.

    python benchmarks/cleaning.py CORPUS...              ACC and NMI with K given, without and with cleaning
    python benchmarks/cleaning.py --wrapped CORPUS...    the same in each of the wrappings, and the words left and lost

Times are processor time.
"""

import random
import time
from collections import Counter

import numpy as np
from corpora import parser_with_corpora
from wrappings import WRAPPINGS

from textkin import TextClusterer
from textkin.evaluation.metrics import score
from textkin.text.collection import Texts
from textkin.text.words import split_words


def cleaned(texts):
    collection = Texts.of(texts).cleaned()
    return collection.by_row(np.array(collection.distinct, object), "").tolist()


def scores(corpus, texts, clean, seeds):
    runs = []
    for seed in range(seeds):
        labels = TextClusterer(corpus.n_classes, random_state=seed, clean=clean).fit(texts).labels_
        runs.append(list(score(corpus.classes, labels, ["acc", "nmi"]).values()))
    return " | ".join(
        f"{mean:.1f} ± {spread:.1f}" for mean, spread in zip(np.mean(runs, 0), np.std(runs, 0), strict=True)
    )


def surplus(these, those):
    """The words of each of these texts that its partner lacks."""
    return sum((Counter(split_words(a)) - Counter(split_words(b))).total() for a, b in zip(these, those, strict=True))


def plain(corpus, arguments):
    start = time.process_time()
    found = cleaned(corpus.texts)
    seconds = time.process_time() - start
    changed = np.mean([new != old.strip() for old, new in zip(corpus.texts, found, strict=True)])
    row = f"| {corpus.name} | {changed:.1%} | {seconds:.2f} s |"
    if changed >= arguments.unchanged:
        row += "".join(f" {scores(corpus, corpus.texts, clean, arguments.seeds)} |" for clean in (False, True))
    print(row, flush=True)


def wrapped(corpus, arguments):
    corpus = corpus.take(np.sort(np.random.default_rng(0).permutation(len(corpus.texts))[: arguments.rows]))
    words, unwrapped = surplus(corpus.texts, [""] * len(corpus.texts)), cleaned(corpus.texts)
    print(f"| {corpus.name} | | | {scores(corpus, corpus.texts, False, arguments.seeds)} |", flush=True)
    for wrapping in WRAPPINGS:
        rng = random.Random(0)
        texts = [wrapping(text, rng) for text in corpus.texts]
        found = cleaned(texts)
        left, lost = surplus(found, corpus.texts) / words, surplus(unwrapped, found) / words
        print(
            f"| {wrapping.__name__} | {left:.1%} | {lost:.1%} | {scores(corpus, texts, True, arguments.seeds)} |",
            flush=True,
        )


if __name__ == "__main__":
    parser = parser_with_corpora(__doc__)
    parser.add_argument("--wrapped", action="store_true")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--rows", type=int, default=1000, help="of each corpus, to wrap")
    parser.add_argument("--unchanged", type=float, default=0.01, help="fit only if this share of the texts changes")
    arguments = parser.parse_args()
    for corpus in arguments.corpora:
        (wrapped if arguments.wrapped else plain)(corpus, arguments)
