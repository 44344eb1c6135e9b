"""Setting up a registered method for a user's texts, and running the papers' methods on them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from textkin.analysis.options import Options
from textkin.corpus.store import Corpus
from textkin.encoders.choice import AUTO, MULTILINGUAL_ENCODER, NONE
from textkin.errors import TextkinError, needing_extra
from textkin.features.base import Inputs
from textkin.hardware import has_usable_gpu
from textkin.methods import registry
from textkin.methods.base import Method, Run
from textkin.methods.fits import dense
from textkin.methods.kin.assigner import Assignment
from textkin.progress import announce
from textkin.text.collection import Texts
from textkin.text.languages import is_english
from textkin.text.stop_words import stop_words
from textkin.text.words import split_words
from textkin.vectors import by_size, renumber

MULTILINGUAL_AUGMENTERS = dict.fromkeys(("bert", "roberta"), "google-bert/bert-base-multilingual-cased")


def configured_method(options: Options, texts: Texts) -> Method:
    """The papers' methods get the settings of the `paper` preset on a GPU, and otherwise those of `cpu`."""
    name, values = options.method, {}
    fields = registry.entry(name).method.model_fields
    if name != "kin":
        if texts.vectors is not None:
            raise TextkinError(f"{name} takes no precomputed vectors. Leave them out, or use kin.")
        values = _preset_settings(name, options.device)
        if not is_english(texts.languages):
            foreign = {"encoder": MULTILINGUAL_ENCODER, "augmenters": MULTILINGUAL_AUGMENTERS}
            values |= {key: value for key, value in foreign.items() if key in fields}
    if options.encoder == NONE and name != "kin" and "encoder" in fields:
        raise TextkinError(f"{name} needs an encoder. Name one, or use kin.")
    if options.encoder not in (AUTO, NONE) and ("encoder" not in fields or texts.vectors is not None):
        raise TextkinError(f"No encoder is used with {name if texts.vectors is None else 'vectors'}. Leave it out.")
    if options.encoder != AUTO and "encoder" in fields:
        values["encoder"] = options.encoder
    method = registry.create(name, **values | options.method_settings)
    method.check_size(len(texts.distinct))
    return method


def fit_other(
    method: Method, texts: Texts, n_clusters: int, options: Options
) -> tuple[Assignment, Callable[[np.ndarray], np.ndarray]]:
    """Each distinct text's cluster, and a source of their vectors."""
    readable = texts.distinct
    if not is_english(texts.languages) and "encoder" not in type(method).model_fields:
        ignored = stop_words(texts.languages)
        readable = [" ".join(word for word in split_words(text) if word not in ignored) for text in readable]
    if len(readable) == 1:
        return Assignment(np.zeros(1, int), np.ones(1)), lambda rows: np.zeros((1, 1))
    announce(f"Running {options.method}")
    with needing_extra(f"The method {options.method}"):
        inputs = Inputs(Corpus(n_clusters, readable), device=options.device)
        clustering = method.fit(inputs, Run(n_clusters, options.seed, options.device))
    labels = renumber(clustering.labels)
    found = Assignment(by_size(labels, texts.copies)[labels], clustering.confidence.astype(float).round(4))
    return found, lambda rows: dense(clustering.representation[rows])


def _preset_settings(name: str, device: str) -> dict[str, Any]:
    from textkin.workflow.config import Preset, read_yaml
    from textkin.workflow.home import HOME

    path = HOME / "config/presets" / ("paper.yaml" if device != "cpu" and has_usable_gpu() else "cpu.yaml")
    return dict(Preset.parse(read_yaml(path), str(path)).method_settings.get(name, {}))
