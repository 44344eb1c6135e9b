"""The peers' side of each comparison. Runs in their own environment: `peers.py TASK ARGUMENTS…`."""

import json
import sys
import tempfile
import time

import numpy as np
import pandas as pd

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ONNX_COPY = "Xenova/all-MiniLM-L6-v2"


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)["text"].tolist()


def write(labels, path):
    pd.DataFrame({"cluster": labels}).to_csv(path, index=False)


def timed(work, output):
    """For comparisons that leave out loading."""
    started = time.perf_counter()
    result = work()
    print(json.dumps({"seconds": time.perf_counter() - started}))
    np.save(output, result)


def warm_up():
    """Numba compiles for a minute or more on first use, and keeps most of the result."""
    from evoc import EVoC
    from umap import UMAP

    points = np.random.default_rng(0).random((5000, 32), np.float32)
    descend(points, 16)
    UMAP(metric="cosine").fit(points).transform(points[:10])
    EVoC().fit(points)


def bertopic(source, output, saved=None):
    from bertopic import BERTopic

    model = BERTopic(embedding_model=ENCODER)
    write(model.fit_transform(read(source))[0], output)
    if saved:
        model.save(saved)


def transform(saved, source, output):
    from bertopic import BERTopic

    write(BERTopic.load(saved).transform(read(source))[0], output)


def merge(saved, source, output):
    from bertopic import BERTopic

    texts = read(source)
    merged = BERTopic.merge_models([BERTopic.load(saved), BERTopic(embedding_model=ENCODER).fit(texts)])
    write(merged.topics_[-len(texts) :], output)


def asked(task, folder):
    """Call a task with the arguments in a folder, and leave its answer there."""
    with np.load(f"{folder}/given.npz") as given:
        np.savez(f"{folder}/found.npz", **globals()[task](**given))


def setfit(texts, examples, labels, encoder, seed):
    """Its default training: one epoch over all pairs, oversampled, in batches of 16, then logistic regression."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    started, given = time.process_time(), Dataset.from_dict({"text": examples.tolist(), "label": labels.tolist()})
    with tempfile.TemporaryDirectory() as scratch:
        settings = TrainingArguments(scratch, seed=int(seed), save_strategy="no", report_to="none")
        Trainer(model := SetFitModel.from_pretrained(str(encoder)), settings, given).train()
    return {"labels": np.array(model.predict(texts.tolist()), str), "seconds": time.process_time() - started}


def zero_shot(texts, vectors, names, encoder):
    """Every text goes to a name: no least similarity is asked for, so UMAP is not needed."""
    from bertopic import BERTopic
    from bertopic.dimensionality import BaseDimensionalityReduction

    settings = {"zeroshot_topic_list": names.tolist(), "zeroshot_min_similarity": -1}
    model = BERTopic(embedding_model=str(encoder), umap_model=BaseDimensionalityReduction(), **settings)
    topics = model.fit_transform(texts.tolist(), vectors)[0]
    # When every text is assigned it forgets the names, and numbers the topics by size.
    places = {topic: place for place, topic in model.topic_mapper_.get_mappings().items()}
    return {"places": [places[topic] for topic in topics]}


def merged_topics(texts, vectors, parts):
    """Merge the model of the first part with that of each other one, and flag the texts of the topics that it adds."""
    from bertopic import BERTopic

    first, *later = (BERTopic().fit(texts[rows].tolist(), vectors[rows]) for rows in parts)
    new = np.zeros_like(parts[1:])
    for flags, rows, model in zip(new, parts[1:], later, strict=True):
        topics = np.array(BERTopic.merge_models([first, model]).topics_[-rows.sum() :])
        flags[rows] = topics[nearest_members(np.array(model.topics_), vectors[rows])] > max(first.topics_)
    return {"new": new}


def nearest_members(labels, vectors):
    """For each text, a member of its cluster, or of the nearest one if it is an outlier."""
    members = np.array([np.argmax(labels == cluster) for cluster in range(max(labels.max(), 0) + 1)])
    return members[without_outliers(labels, vectors)]


def fastembed_evoc(source, output):
    """The texts go to the encoder in order of length, which saves it most of its padding."""
    from evoc import EVoC

    texts = read(source)
    order = np.argsort([len(text) for text in texts])
    vectors = np.array(list(fastembed_model().embed([texts[row] for row in order], batch_size=32)), np.float32)
    vectors = vectors[np.argsort(order)]
    write(without_outliers(EVoC().fit_predict(vectors), vectors), output)


def levels(peer, output, *sources):
    """Write each level of a peer's hierarchy on given vectors, with its outliers reassigned."""
    find = {"evoc": evoc_levels, "bertopic": bertopic_levels}[peer]
    found = {source: find(read(f"{source}.csv"), np.load(f"{source}.npy")) for source in sources}
    pd.Series({source: [level.tolist() for level in own] for source, own in found.items()}).to_json(output)


def evoc_levels(texts, vectors):
    from evoc import EVoC

    return [without_outliers(layer, vectors) for layer in EVoC(random_state=0).fit(vectors).cluster_layers_]


def bertopic_levels(texts, vectors):
    """Take the topics, and cut their hierarchy at a third, a ninth and so on of their number."""
    from bertopic import BERTopic
    from scipy.cluster.hierarchy import cut_tree, linkage
    from sklearn.metrics.pairwise import cosine_distances  # Rounding can make its own distances negative.

    trees, model = [], BERTopic()
    topics = without_outliers(np.array(model.fit_transform(texts, vectors)[0]), vectors)
    counts = [count for depth in range(1, 5) if (count := round((topics.max() + 1) / 3**depth)) > 1]

    def ward(distances):
        trees.append(linkage(distances, "ward", optimal_ordering=True))
        return trees[0]

    if counts:
        model.hierarchical_topics(texts, linkage_function=ward, distance_function=cosine_distances)
    return [topics, *(cut_tree(trees[0], count).ravel()[topics] for count in counts)]


def without_outliers(labels, vectors):
    """Give each outlier the cluster whose centre has the highest cosine."""
    if labels.max() < 0:
        return labels + 1
    centres = np.array([vectors[labels == cluster].mean(axis=0) for cluster in range(labels.max() + 1)])
    return np.where(labels < 0, (vectors @ centres.T / np.linalg.norm(centres, axis=1)).argmax(axis=1), labels)


def kmeans(source, output, k):
    from sentence_transformers import SentenceTransformer
    from sklearn.cluster import KMeans

    write(KMeans(int(k), random_state=0).fit_predict(SentenceTransformer(ENCODER).encode(read(source))), output)


def sentence_transformers_onnx(source, output, file="onnx/model.onnx"):
    from sentence_transformers import SentenceTransformer

    model, texts = SentenceTransformer(ONNX_COPY, backend="onnx", model_kwargs={"file_name": file}), read(source)
    model.max_seq_length = 256
    timed(lambda: model.encode(texts, normalize_embeddings=True), output)


def fastembed(source, output):
    model, texts = fastembed_model(), read(source)
    timed(lambda: list(model.embed(texts)), output)


def fastembed_model():
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from huggingface_hub import snapshot_download

    folder = snapshot_download(ONNX_COPY, allow_patterns=["*.json", "onnx/model.onnx"])
    TextEmbedding.add_custom_model(ONNX_COPY, PoolingType.MEAN, True, ModelSource(hf=ONNX_COPY), 384, "onnx/model.onnx")
    model = TextEmbedding(ONNX_COPY, specific_model_path=folder)
    model.model.tokenizer.enable_truncation(256)
    model.model.tokenizer.enable_padding()
    return model


def faiss_exact(source, output, k):
    import faiss

    points = np.load(source)
    np.save(output, faiss.knn(points, points, int(k), faiss.METRIC_INNER_PRODUCT)[1])


def pynndescent(source, output, k):
    np.save(output, descend(np.load(source), int(k)))


def pynndescent_compiled(source, output, k):
    """Leaves out imports, and what every process compiles or loads for its first search."""
    points = np.load(source)
    descend(points[:1000], int(k))
    timed(lambda: descend(points, int(k)), output)


def descend(points, k):
    """Two more neighbours than are wanted bring the recall above 0.95."""
    from pynndescent import NNDescent

    return NNDescent(points, "cosine", n_neighbors=k + 2, n_jobs=-1).neighbor_graph[0][:, :k]


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
