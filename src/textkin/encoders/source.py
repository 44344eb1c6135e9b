"""A sentence-transformers model's files, on the hub or in a folder, and what they say about it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from textkin.errors import TextkinError, loading_model

WEIGHTS = "model.safetensors"
DESCRIPTIONS = ["*config*.json", "modules.json", "tokenizer.json", "special_tokens_map.json"]


@dataclass(frozen=True)
class Source:
    folder: Path
    revision: str
    """The hub's commit, or a digest of a folder's weights, settings and tokenizer."""

    @classmethod
    def find(cls, name: str, revision: str | None = None) -> Self:
        """The hub is asked only for a model that is not on this machine."""
        if Path(name).is_dir():
            if not any(Path(name, file).exists() for file in ("config.json", "modules.json")):
                raise TextkinError(f"The folder {name} holds no model. Give the one that has config.json.")
            digest = hashlib.sha256()
            for path in sorted(Path(name).rglob("*")):
                if path.suffix in (".safetensors", ".bin", ".json"):
                    with path.open("rb") as file:
                        digest.update(hashlib.file_digest(file, "sha256").digest())
            return cls(Path(name), digest.hexdigest())

        from huggingface_hub import try_to_load_from_cache

        with loading_model(name):
            needed = WEIGHTS, "tokenizer.json", "modules.json"
            cached = [try_to_load_from_cache(name, file, revision=revision) for file in needed]
            if all(isinstance(path, str) for path in cached):
                folder = Path(str(cached[0])).parent
            else:
                from huggingface_hub import snapshot_download

                folder = Path(snapshot_download(name, revision=revision, allow_patterns=[*DESCRIPTIONS, WEIGHTS]))
        return cls(folder, folder.name)

    def read(self, name: str) -> Any:
        """A JSON file's content; nothing if the model has no such file."""
        path = self.folder / name
        return json.loads(path.read_bytes()) if path.exists() else {}

    @property
    def pooling(self) -> str | None:
        """`mean` or `cls`, if that is all that follows the transformer."""
        modules = {module["type"].rpartition(".")[2]: module["path"] for module in self.read("modules.json")}
        if not modules:
            return "mean"
        if set(modules) - {"Normalize"} != {"Transformer", "Pooling"}:
            return None
        settings = self.read(f"{modules['Pooling']}/config.json")
        modes = [key.split("_")[2] for key, value in settings.items() if key.startswith("pooling_mode_") and value]
        mode = settings.get("pooling_mode") or "+".join(modes)
        return mode if mode in ("mean", "cls") else None

    @property
    def max_tokens(self) -> int:
        stated = self.read("sentence_bert_config.json").get("max_seq_length")
        stated = stated or self.read("tokenizer_config.json").get("model_max_length", 512)
        return int(min(stated, self.read("config.json").get("max_position_embeddings", 514) - 2))
