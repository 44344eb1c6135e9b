"""Every method by name. An ablation is a method with some settings changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from textkin.errors import unknown_name
from textkin.features.embeddings import HAPL_ENCODER
from textkin.methods.base import Method
from textkin.methods.cgfn import Cgfn
from textkin.methods.dcec import Dcec
from textkin.methods.hapl import Hapl
from textkin.methods.idec import Idec
from textkin.methods.kin import Kin
from textkin.methods.kmeans import EmbeddingKMeans, TermKMeans
from textkin.methods.lda import Lda
from textkin.methods.pota import Pota
from textkin.methods.sccl import Sccl
from textkin.methods.sdcn import Sdcn
from textkin.methods.self_train import SelfTrain
from textkin.methods.stc2 import Stc2
from textkin.methods.vade import Vade
from textkin.methods.vgae import Vgae


@dataclass(frozen=True)
class Entry:
    title: str
    method: type[Method]
    settings: Mapping[str, Any] = field(default_factory=dict)


_FREQUENT_WORDS = {"max_terms": 1500, "restarts": 10}
_PAPER_ENCODER = {"encoder": HAPL_ENCODER, "max_tokens": 32}
_EXPLICIT_VIEWS = {"views": ("rb0.1", "be0.1")}

METHODS = {
    "kin": Entry("kin (ours)", Kin),
    # Documents
    "kmeans": Entry("k-means", TermKMeans),
    "lda": Entry("LDA", Lda),
    "ae": Entry("AE", Idec, {"max_steps": 0}),
    "idec": Entry("IDEC", Idec),
    "dcec": Entry("DCEC-like", Dcec),
    "vae": Entry("VAE", Cgfn, {"neighbour_view": False, "beta": 1}),
    "vade": Entry("VaDE", Vade),
    "vgae": Entry("VGAE", Vgae),
    "sdcn": Entry("SDCN", Sdcn),
    "sdcms": Entry("SDCMS-like", Sdcn, {"graph_decoder": True}),
    "dsedc": Entry("DSEDC-like", Sdcn, {"reinforce": True}),
    "sedcn": Entry("SEDCN", Sdcn, {"neighbourhood_weight": 1, "code_weight": 0.5, "epochs": 300}),
    "cgfn": Entry("CGFN", Cgfn),
    "cgfn_c": Entry("CGFN-c", Cgfn, {"max_steps": 0}),
    "cgfn_r": Entry("CGFN-r", Cgfn, {"beta": 1, "max_steps": 0}),
    "cgfn_f": Entry("CGFN-f", Cgfn, {"neighbour_view": False, "beta": 1, "max_steps": 0}),
    "kmeans_encoder": Entry("k-means, sentence encoder", EmbeddingKMeans),
    # Short texts
    "bow": Entry("BOW", TermKMeans, {**_FREQUENT_WORDS, "weights": "counts"}),
    "tfidf": Entry("TF-IDF", TermKMeans, _FREQUENT_WORDS),
    "stc2_lpi": Entry("STC2-LPI", Stc2),
    "self_train": Entry("Self-Train", SelfTrain),
    "sbert": Entry("SBERT", EmbeddingKMeans, _PAPER_ENCODER),
    "sbert_distilbert": Entry("SBERT, paper's encoder", EmbeddingKMeans, _PAPER_ENCODER),
    "sccl": Entry("SCCL", Sccl),
    "rstc": Entry("RSTC", Hapl, {**_EXPLICIT_VIEWS, "prototype_weight": 0}),
    "pota": Entry("POTA", Pota),
    "hapl": Entry("HAPL", Hapl),
    "hapl_neighbours": Entry("HAPL from neighbours (ours)", Hapl, {"first_labels": "neighbours"}),
    "rstc_plus": Entry("RSTC+", Hapl, {"prototype_weight": 0}),
    "hapl_minus": Entry("HAPL-", Hapl, _EXPLICIT_VIEWS),
    "hapl_noaug": Entry("HAPL, no augmentation", Hapl, {"views": ("none", "none")}),
    "cl": Entry("Contrastive only", Hapl, {"joint": False}),
    "ot_uniform": Entry("OT-uniform", Hapl, {"transport": "uniform"}),
    "ot_ma": Entry("OT-MA", Hapl, {"transport": "moving_average"}),
}


def entry(name: str) -> Entry:
    if name not in METHODS:
        raise unknown_name("method", name, METHODS)
    return METHODS[name]


def create(name: str, **settings: Any) -> Method:
    """The method of that name, with some of its settings changed."""
    found = entry(name)
    return found.method.parse({**found.settings, **settings}, f"the settings of {name}")
