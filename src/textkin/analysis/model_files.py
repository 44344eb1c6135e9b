"""A model on disk: `model.json` and `arrays.npz`, without pickle."""

import hashlib
import io
import json
from pathlib import Path
from typing import Any

import numpy as np

import textkin
from textkin.analysis.model import Model
from textkin.corpus.store import sparse_arrays, sparse_matrix
from textkin.encoders.choice import EncoderIdentity
from textkin.errors import TextkinError
from textkin.methods.kin.assigner import Assigner
from textkin.methods.kin.classifier import Classifier
from textkin.methods.kin.space import Space
from textkin.settings import digest

FORMAT = 2
"""Format 1 differs only in that no encoder has the precision `quick`."""
DESCRIPTION, ARRAYS = "model.json", "arrays.npz"


def write_model(folder: Path, model: Model) -> None:
    arrays: dict[str, Any] = {}
    content: dict[str, Any] = {
        name: getattr(model, name) for name in ("method", "names", "sizes", "min_confidence", "text_column")
    }
    content |= {"encoder": model.encoder and model.encoder.model_dump(), "assigner": None}
    if assigner := model.assigner:
        space, classifier = assigner.space, assigner.classifier
        content["assigner"] = {
            "word_weight": space.word_weight,
            "pinned": assigner.pinned,
            "vocabulary": space.vocabulary,
        }
        arrays = {name: getattr(space, name) for name in ("vector_mean", "rarity", "word_mean")}
        arrays |= {"word_axes": space.word_axes.astype(np.float16), "numbers": assigner.numbers}
        arrays |= {"weights": classifier.weights, **sparse_arrays(classifier.word_counts)}
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / ARRAYS, **arrays)
    content = {"format": FORMAT, "textkin": textkin.__version__, **content}
    content["checksum"] = _checksum(content, (folder / ARRAYS).read_bytes())
    (folder / DESCRIPTION).write_text(json.dumps(content, ensure_ascii=False, indent=1), encoding="utf-8")


def model_folder(path: Path) -> Path:
    """`path` may also be the folder of results that holds the model."""
    for folder in (path, path / "model"):
        if (folder / DESCRIPTION).is_file():
            return folder
    raise TextkinError(f"There is no saved model in {path}. Give the folder that holds {DESCRIPTION}.")


def read_model(path: Path) -> Model:
    folder = model_folder(path)
    try:
        content = json.loads((folder / DESCRIPTION).read_bytes())
        newer = content["format"] > FORMAT
        packed = b"" if newer else (folder / ARRAYS).read_bytes()
        intact = not newer and content.pop("checksum") == _checksum(content, packed)
    except (OSError, ValueError, KeyError, TypeError):
        newer = intact = False
    if newer:
        raise TextkinError(
            f"The model in {folder} has format {content['format']}, which is newer than this textkin's {FORMAT}. "
            "Upgrade textkin."
        )
    if not intact:
        raise TextkinError(
            f"The model in {folder} is damaged, incomplete or edited. Copy both its files again, or cluster anew. "
            "To change names, use `textkin rename`."
        )
    return Model(
        content["method"],
        content["names"],
        content["sizes"],
        content["assigner"] and _assigner(content["assigner"], dict(np.load(io.BytesIO(packed)))),
        content["encoder"] and EncoderIdentity.parse(content["encoder"], str(folder / DESCRIPTION)),
        content["min_confidence"],
        content["text_column"],
    )


def _assigner(values: dict[str, Any], arrays: dict[str, np.ndarray]) -> Assigner:
    axes = arrays["word_axes"].astype(np.float32)
    space = Space(
        arrays["vector_mean"], values["vocabulary"], arrays["rarity"], axes, arrays["word_mean"], values["word_weight"]
    )
    return Assigner(space, Classifier(arrays["weights"], sparse_matrix(arrays)), arrays["numbers"], values["pinned"])


def _checksum(content: dict[str, Any], arrays: bytes) -> str:
    return digest([content, hashlib.sha256(arrays).hexdigest()], 32)
