"""Score a peer on the vectors that kin clusters: k-means with K given, or each level of EVoC or BERTopic."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from corpora import parser_with_corpora
from kin_records import FOLDER, Records, prepared
from processes import PEER, write_texts
from sklearn.cluster import KMeans

from textkin.evaluation.metrics import score


def by_row(corpus):
    """Give each row's cleaned text and its vector."""
    job = prepared(corpus)
    return [job.texts.distinct[place] for place in job.texts.places], job.vectors[job.texts.places].astype(np.float32)


def kmeans(corpus):
    vectors = by_row(corpus)[1]
    fits = (KMeans(corpus.n_classes, n_init=3, random_state=seed).fit_predict(vectors) for seed in range(options.seeds))
    return [score(corpus.classes, labels, ["acc", "nmi"]) for labels in fits]


def hierarchies(peer, corpora):
    """Yield one run for each corpus. All share a process, since the peers compile at their start."""
    with tempfile.TemporaryDirectory() as folder:
        sources = {f"{folder}/{corpus.name}": corpus for corpus in corpora}
        for source, corpus in sources.items():
            texts, vectors = by_row(corpus)
            write_texts(texts, f"{source}.csv")
            np.save(f"{source}.npy", vectors)
        subprocess.run([*PEER, "levels", peer, f"{folder}/found.json", *sources], check=True)
        found = json.loads(Path(folder, "found.json").read_text())
    for source, corpus in sources.items():
        amis = [score(corpus.classes, np.array(level), ["ami"])["ami"] for level in found[source]]
        yield [{"counts": [len(set(level)) for level in found[source]], "ami": {"label": amis}}]


parser = parser_with_corpora(__doc__)
parser.add_argument("--peer", choices=["kmeans", "evoc", "bertopic"], required=True)
parser.add_argument("--seeds", type=int, default=3)
parser.add_argument("--output", type=Path, default=FOLDER / "peers.jsonl")
options = parser.parse_args()
records = Records(options.output)
wanted = [corpus for corpus in options.corpora if (corpus.name, options.peer) not in records]
measured = map(kmeans, wanted) if options.peer == "kmeans" else hierarchies(options.peer, wanted)
for corpus, runs in zip(wanted, measured, strict=True):
    records.add(corpus, options.peer, runs)
