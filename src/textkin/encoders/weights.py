"""The weights of BERT and its relatives, under one set of names."""

import re
from dataclasses import dataclass

import numpy as np

from textkin.encoders.source import WEIGHTS, Source

# Each family's own spelling of the parts that BERT spells as on the right.
RENAMED: dict[str, dict[str, str]] = {
    "bert": {},
    "roberta": {},
    "xlm-roberta": {},
    "mpnet": {
        "attn.q.": "self.query.",
        "attn.k.": "self.key.",
        "attn.v.": "self.value.",
        "attn.o.": "output.dense.",
        "attention.LayerNorm": "attention.output.LayerNorm",
    },
    "distilbert": {
        "transformer.": "encoder.",
        "q_lin": "self.query",
        "k_lin": "self.key",
        "v_lin": "self.value",
        "out_lin": "output.dense",
        "sa_layer_norm": "attention.output.LayerNorm",
        "ffn.lin1": "intermediate.dense",
        "ffn.lin2": "output.dense",
        "output_layer_norm": "output.LayerNorm",
    },
}
FIRST_POSITION = {"roberta": 2, "xlm-roberta": 2, "mpnet": 2}


def convertible(source: Source, prefix: str | None = None) -> bool:
    """Whether the model has an ONNX form that computes what sentence-transformers does."""
    config = source.read("config.json")
    return (
        config.get("model_type") in RENAMED
        and config.get("hidden_act", config.get("activation")) == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and source.pooling is not None
        and (not prefix or source.pooling_settings.get("include_prompt", True))
        and all((source.folder / name).exists() for name in (WEIGHTS, "tokenizer.json"))
    )


@dataclass(frozen=True)
class Transformer:
    arrays: dict[str, np.ndarray]
    layers: int
    heads: int
    epsilon: float
    positions: np.ndarray
    """What is added to the word embedding at each position."""
    attention_bias: np.ndarray | None
    """MPNet's 1×heads×L×L bias by distance, for the longest input."""

    @property
    def words(self) -> np.ndarray:
        return self.arrays["embeddings.word_embeddings.weight"]


def load_transformer(source: Source) -> Transformer:
    from safetensors.numpy import load_file

    config, arrays = source.read("config.json"), {}
    family = config["model_type"]
    for name, array in load_file(source.verified_weights()).items():
        for theirs, ours in (RENAMED[family] | {".gamma": ".weight", ".beta": ".bias"}).items():
            name = name.replace(theirs, ours)
        arrays[re.sub(r"^(bert|roberta|mpnet|distilbert)\.", "", name)] = array.astype(np.float32, copy=False)
    positions = arrays["embeddings.position_embeddings.weight"][FIRST_POSITION.get(family, 0) :][: source.max_tokens]
    by_distance = arrays.get("encoder.relative_attention_bias.weight")
    return Transformer(
        arrays,
        layers=config.get("num_hidden_layers") or config["n_layers"],
        heads=config.get("num_attention_heads") or config["n_heads"],
        epsilon=config.get("layer_norm_eps", 1e-12),
        positions=positions + arrays.get("embeddings.token_type_embeddings.weight", np.zeros(1, np.float32))[0],
        attention_bias=None if by_distance is None else by_distance.T[None, :, _distance_buckets(len(positions))],
    )


def _distance_buckets(length: int) -> np.ndarray:
    """16 buckets for each direction: one for each distance below 8, then logarithmic ones up to 128."""
    ahead = np.arange(length) - np.arange(length)[:, None]
    distance = np.abs(ahead)
    far = np.minimum(8 + (2 * np.log2(np.maximum(distance, 8) / 8)).astype(int), 15)
    return 16 * (ahead > 0) + np.where(distance < 8, distance, far)
