"""Turning the saved models of earlier formats into the present state."""

import numpy as np

from textkin.storage import State
from textkin.text.term_weights import word_digests


def from_format_2(content: State, arrays: dict[str, np.ndarray]) -> State:
    """Migrate format 2, which had one level and one classifier. Format 1 only lacked the precision `quick`."""
    count, columns, predictor = len(content["names"]), arrays.get("numbers", np.empty(0, int)), None
    if old := content["assigner"]:
        space = {name: arrays[name] for name in ("vector_mean", "word_mean", "word_axes")} | {"idf": arrays["rarity"]}
        counts = {name: arrays[name] for name in ("data", "indices", "indptr", "shape")}
        predictor = {
            "space": space | {"word_weight": old["word_weight"], "vocabulary": word_digests(old["vocabulary"])},
            "steps": [{"classifier": {"weights": arrays["weights"], "word_counts": counts}, "targets": columns}],
            "pinned": old["pinned"],
        }
    themes = {"paths": np.arange(count)[:, None], "main": 0, "names": [content["names"]]}
    kept = {name: content[name] for name in ("method", "encoder", "min_confidence")} | {"cleaner": None}
    kept["text_columns"] = [content["text_column"]] if content["text_column"] else []
    return kept | {"themes": themes | {"leaf_sizes": np.array(content["sizes"])}, "predictor": predictor}
