"""The parts of `speed.py` that have a peer. Each yields cases, with a measurement for each tool."""

import sys
import time

import numpy as np
from processes import OURS, PEER, measure, scored

from textkin.encoders.choice import SMALL_ENCODER
from textkin.encoders.encoder import TextEncoder
from textkin.vectors import unit

FIVE = ("agnews", "stackoverflow", "tweet", "banking77", "bbc")
FIELD = ("hwu64", "loghub_lines", "nhs_survey", "product_titles", "snips")
SEARCH = """
import sys, numpy as np
from textkin.clustering.neighbours import neighbour_graph
k = int(sys.argv[3])
np.save(sys.argv[2], neighbour_graph(np.load(sys.argv[1]), k).indices.reshape(-1, k))
"""


def whole(bench, corpora, *peers, given=False):
    output = bench.work / "peer.csv"
    for one in corpora:
        k = [one.n_classes] if given else []
        line = {"textkin": bench.cluster(one.texts, *(f"-k{n}" for n in k), classes=one.classes)}
        for peer in peers:
            line[peer] = measure(*PEER, peer, bench.file(one.texts), output, *k) | scored(output, one.classes)
        yield one.name, line


def automatic(bench):
    return whole(bench, map(bench.corpus, FIVE), "bertopic", "fastembed_evoc")


def field(bench):
    return whole(bench, map(bench.corpus, FIELD), "bertopic", "fastembed_evoc")


def large(bench):
    return whole(bench, [bench.corpus("big_arxiv_titles").take(np.arange(100_000))], "bertopic")


def given(bench):
    return whole(bench, map(bench.corpus, FIVE), "kmeans", given=True)


def embedding(bench):
    """Without loading, and with up to 256 tokens of a text on both sides, though of a long text not the same ones."""
    encoder, output = TextEncoder.named(SMALL_ENCODER, windows=2, device="cpu"), bench.work / "peer.npy"
    encoder.embed(["loaded"])
    for name, rows in (("agnews", 2000), ("bbc", 200)):
        texts = list(dict.fromkeys(bench.corpus(name).texts))[::3][:rows]
        source, started = bench.file(texts), time.perf_counter()
        vectors = encoder.embed(texts).vectors
        line = {"textkin": {"seconds": time.perf_counter() - started}}
        for label, (task, *more) in {
            "fastembed": ["fastembed"],
            "sentence-transformers, ONNX int8": ["sentence_transformers_onnx", "onnx/model_quantized.onnx"],
            "sentence-transformers, ONNX": ["sentence_transformers_onnx"],
        }.items():
            line[label] = {"seconds": measure(*PEER, task, source, output, *more)["seconds"]}
        line["textkin"]["agreement"] = float((vectors * np.load(output)).sum(axis=1).mean())
        yield f"{rows:,} of {name}", line


def predict(bench):
    texts, work = bench.corpus("stackoverflow").texts, bench.work
    bench.cluster(texts[:3000])
    measure(*PEER, "bertopic", bench.file(texts[:3000]), work / "peer.csv", work / "peer.model")
    for rows in (1, 10_000):
        source = bench.file(texts[-rows:])
        ours = measure(*OURS, "predict", work / "out/model", source, "-o", work / "assigned.csv", "--overwrite")
        theirs = measure(*PEER, "transform", work / "peer.model", source, work / "peer.csv")
        yield f"{rows:,} of stackoverflow", {"textkin": ours, "bertopic": theirs}


def update(bench):
    """Both sides have learned from 3,000 titles, and are given 10,000 more."""
    texts, work = bench.corpus("big_arxiv_titles").texts, bench.work
    bench.cluster(texts[:3000])
    measure(*PEER, "bertopic", bench.file(texts[:3000]), work / "peer.csv", work / "peer.model")
    source = bench.file(texts[-10_000:])
    ours = measure(*OURS, "update", work / "out", source, "-o", work / "updated", "--overwrite")
    theirs = measure(*PEER, "merge", work / "peer.model", source, work / "peer.csv")
    yield "10,000 titles", {"textkin": ours, "bertopic": theirs}


def neighbours(bench, k=16):
    """From a file of vectors to a file of neighbours."""
    texts, points, output = bench.corpus("big_arxiv_titles").texts, bench.work / "points.npy", bench.work / "found.npy"
    vectors = TextEncoder.named(SMALL_ENCODER, device="cpu").embed(texts[:100_000], cached=True).vectors
    np.save(points, unit(vectors.astype(np.float32)))
    commands = {"textkin": [sys.executable, "-c", SEARCH]}
    commands |= {peer: [*PEER, peer] for peer in ("faiss_exact", "pynndescent", "pynndescent_compiled")}
    line, found = {}, {}
    for name, command in commands.items():
        line[name], found[name] = measure(*command, points, output, k), np.load(output)
    for name, columns in found.items():
        line[name]["recall"] = float((found["faiss_exact"][:, 1:, None] == columns[:, None]).any(axis=2).mean())
    yield "100,000 titles, 15 others each", line
