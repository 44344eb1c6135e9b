"""A model on disk: `model.json` and `arrays.npz`, without pickle."""

import hashlib
import io
import json
from pathlib import Path
from typing import Any

import numpy as np

import textkin
from textkin.errors import TextkinError
from textkin.files.destination import recover
from textkin.model.migrations import from_format_2
from textkin.model.model import Model
from textkin.settings import digest
from textkin.storage import join_state, split_state

FORMAT = 3
DESCRIPTION, ARRAYS = "model.json", "arrays.npz"


def write_model(folder: Path, model: Model) -> None:
    """Write a model's JSON values and arrays, with a checksum over both."""
    arrays: dict[str, Any] = {}
    content = {"format": FORMAT, "textkin": textkin.__version__, "model": split_state(model.state(), arrays)}
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / ARRAYS, **arrays)
    content["checksum"] = _checksum(content, (folder / ARRAYS).read_bytes())
    (folder / DESCRIPTION).write_text(json.dumps(content, ensure_ascii=False, indent=1), encoding="utf-8")


def model_folder(path: Path) -> Path:
    """Find a model's folder, given that folder or the folder of results that holds it."""
    for results in (path, path.absolute().parent):
        recover(results)
    for folder in (path, path / "model"):
        if (folder / DESCRIPTION).is_file():
            return folder
    raise TextkinError(f"There is no saved model in {path}. Give the folder that holds {DESCRIPTION}.")


def read_model(path: Path) -> Model:
    """Read a model of any format up to the present one, and refuse one that is damaged."""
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
    arrays = dict(np.load(io.BytesIO(packed)))
    return Model.restore(
        from_format_2(content, arrays) if content["format"] < 3 else join_state(content["model"], arrays)
    )


def _checksum(content: dict[str, Any], arrays: bytes) -> str:
    return digest([content, hashlib.sha256(arrays).hexdigest()], 32)
