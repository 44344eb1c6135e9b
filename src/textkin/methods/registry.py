"""Every method by name. An ablation is a method with some settings changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from textkin.errors import unknown_name
from textkin.methods.base import Method
from textkin.methods.cgfn import Cgfn
from textkin.methods.kmeans import EmbeddingKMeans, TermKMeans


@dataclass(frozen=True)
class Entry:
    title: str
    method: type[Method]
    settings: Mapping[str, Any] = field(default_factory=dict)


METHODS = {
    "kmeans": Entry("k-means", TermKMeans),
    "kmeans_encoder": Entry("k-means on MiniLM", EmbeddingKMeans),
    "vae": Entry("VAE", Cgfn, {"neighbour_view": False, "beta": 1}),
    "cgfn_f": Entry("CGFN-f", Cgfn, {"neighbour_view": False, "beta": 1, "max_steps": 0}),
    "cgfn_r": Entry("CGFN-r", Cgfn, {"beta": 1, "max_steps": 0}),
    "cgfn_c": Entry("CGFN-c", Cgfn, {"max_steps": 0}),
    "cgfn": Entry("CGFN", Cgfn),
}


def entry(name: str) -> Entry:
    if name not in METHODS:
        raise unknown_name("method", name, METHODS)
    return METHODS[name]


def create(name: str, **settings: Any) -> Method:
    """The method of that name, with some of its settings changed."""
    found = entry(name)
    return found.method.parse({**found.settings, **settings}, f"the settings of {name}")
