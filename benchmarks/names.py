"""Make a sheet for rating names blind, beside BERTopic's for the same themes, and score the filled sheet.

python benchmarks/names.py sheet DIR FILE.csv ...    # each with a column `text`; needs bertopic
python benchmarks/names.py score DIR                 # once `rating` is good, fair or misleading in DIR/sheet.csv
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from textkin.describe.names import shortened
from textkin.options import Options
from textkin.pipeline.fitting import cluster
from textkin.text.collection import Texts

ROWS, THEMES, SHOWN = 3000, 10, 8


def bertopic_names(texts, vectors, labels, encoder, keybert):
    """Name given clusters as BERTopic does, by their first four words."""
    from bertopic import BERTopic
    from bertopic.backend import BaseEmbedder
    from bertopic.cluster import BaseCluster
    from bertopic.dimensionality import BaseDimensionalityReduction
    from bertopic.representation import KeyBERTInspired

    class Embedder(BaseEmbedder):
        def embed(self, documents, verbose=False):
            return encoder.embed(list(documents), cached=True).vectors.astype(np.float32)

    model = BERTopic(
        embedding_model=Embedder(),
        umap_model=BaseDimensionalityReduction(),
        hdbscan_model=BaseCluster(),
        representation_model=KeyBERTInspired() if keybert else None,
    )
    topics = model.fit_transform(texts, vectors, y=labels)[0]
    return {
        label: ", ".join(word for word, _ in model.get_topic(topic)[:4])
        for label, topic in dict(zip(labels.tolist(), topics, strict=True)).items()
    }


def lines_of(path, rng):
    """Draw ten of the default clusters, or all of them and some themes of the levels below."""
    rows = pd.read_csv(path, keep_default_na=False)["text"]
    result = cluster(Texts.of(rows.sample(min(ROWS, len(rows)), random_state=4)), Options())
    themes, texts, encoder = result.model.themes, result.texts.distinct, result.model.load_encoder("cpu")
    vectors, seen = encoder.embed(texts, cached=True).vectors.astype(np.float32), set()
    for level in themes.levels[themes.tree.main :]:
        if len(seen) == THEMES:
            break
        labels, names = result.model.labels(result.found, level), {"textkin": themes.names[level]}
        names["c-TF-IDF"], names["KeyBERTInspired"] = (
            bertopic_names(texts, vectors, labels, encoder, keybert) for keybert in (False, True)
        )
        fresh = [number for number in rng.permutation(np.unique(labels)) if names["textkin"][number] not in seen]
        for number in fresh[: THEMES - len(seen)]:
            seen.add(names["textkin"][number])
            drawn = rng.permutation(np.flatnonzero(labels == number))[:SHOWN]
            shown = " | ".join(shortened(texts[place], 130) for place in drawn)
            for method in rng.permutation(list(names)):
                yield {"corpus": path.stem, "texts": shown, "name": names[method][number], "method": method}


if __name__ == "__main__":
    command, folder, *files = sys.argv[1], *map(Path, sys.argv[2:])
    if command == "sheet":
        folder.mkdir(parents=True, exist_ok=True)
        table = pd.DataFrame([line for path in files for line in lines_of(path, np.random.default_rng(0))])
        table[["method"]].to_csv(folder / "key.csv", index=False)
        table.drop(columns="method").assign(rating="").to_csv(folder / "sheet.csv", index=False)
    else:
        table = pd.read_csv(folder / "sheet.csv").join(pd.read_csv(folder / "key.csv"))
        print(pd.crosstab(table["method"], table["rating"]))
        print(pd.crosstab(table["corpus"], [table["method"], table["rating"]])["textkin"])
