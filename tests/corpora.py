"""Synthetic corpora, and settings that make each method quick on them."""

import numpy as np

from textkin.methods import registry

THEMES = [
    ["apple", "bread", "cheese", "dinner", "flour", "grape", "honey", "lemon", "melon", "onion"],
    ["engine", "brake", "wheel", "clutch", "motor", "piston", "gear", "tyre", "diesel", "bumper"],
    ["violin", "piano", "chord", "melody", "opera", "rhythm", "singer", "tempo", "choir", "flute"],
]
COMMON = ["today", "people", "thing", "good", "new", "little", "world", "year"]


def themed_texts(sizes, seed=0, own=6, common=3):
    """Each text mixes words of its theme with words that all themes use."""
    rng = np.random.default_rng(seed)
    classes = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    words = ([*rng.choice(THEMES[theme], own), *rng.choice(COMMON, common)] for theme in classes)
    return [" ".join(rng.permutation(text)) for text in words], classes


def small_settings(name, bert, roberta):
    """Narrow networks, few steps and miniature models, leaving alone what defines the method."""
    entry = registry.entry(name)
    values = {
        "widths": (8, 16, 32) if name == "dcec" else (128, 128, 256),
        "hidden": 32,
        "latent": 8,
        "neighbours": 5,
        "restarts": 3,
        "batch_size": 40,
        "pretrain_batch_size": 20,
        "pretrain_epochs": 20,
        "epochs": 60 if entry.method.__name__ == "Sdcn" else 10,
        "iterations": 10,
        "word_vectors": {"epochs": 300},
        "max_steps": entry.settings.get("max_steps", 60),
        "warmup_steps": 10,
        "settling_steps": 30,
        "horizon": 80,
        "refreshes": 12,
        "check_every": 10,
        "head_rate": 5e-3,
        "encoder": bert,
        "finetune": False,
        "augmenters": {"bert": bert, "roberta": roberta},
    }
    return {key: value for key, value in values.items() if key in entry.method.model_fields}
