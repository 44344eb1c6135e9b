"""A sentence-transformers model's files, on the hub or in a folder, and what they say about it."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from textkin.encoders.cache import encoder_folder
from textkin.errors import TextkinError, loading_model
from textkin.network import with_retries
from textkin.storage import write_text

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
                    digest.update(_sha256(path))
            return cls(Path(name), digest.hexdigest())
        with loading_model(name):
            folder = _cached(name, revision) or with_retries(lambda: _download(name, revision))
        return cls(folder, folder.name)

    def verified_weights(self) -> Path:
        """The file of weights. The hub's cache names it by its checksum, which shows whether it is damaged."""
        path = self.folder / WEIGHTS
        stored = path.resolve()
        if stored.parent.name == "blobs" and len(stored.name) == 64 and _sha256(path).hex() != stored.name:
            raise TextkinError(f"The download {stored} is damaged. Delete it, and it will be fetched again.")
        return path

    def read(self, name: str) -> Any:
        """A JSON file's content; nothing if the model has no such file."""
        path = self.folder / name
        try:
            return json.loads(path.read_bytes()) if path.exists() else {}
        except ValueError as error:
            raise TextkinError(f"The encoder's file {path} is damaged. Delete the model, and get it again.") from error

    @property
    def modules(self) -> dict[str, str]:
        """The folder of each of the model's steps, by the name of its class."""
        return {module["type"].rpartition(".")[2]: module["path"] for module in self.read("modules.json")}

    @property
    def pooling_settings(self) -> dict[str, Any]:
        return self.read(f"{self.modules['Pooling']}/config.json") if "Pooling" in self.modules else {}

    @property
    def pooling(self) -> str | None:
        """`mean` or `cls`, if that is all that follows the transformer."""
        modules, settings = self.modules, self.pooling_settings
        if not modules:
            return "mean"
        if set(modules) - {"Normalize"} != {"Transformer", "Pooling"}:
            return None
        modes = [key.split("_")[2] for key, value in settings.items() if key.startswith("pooling_mode_") and value]
        mode = settings.get("pooling_mode") or "+".join(modes)
        return mode if mode in ("mean", "cls") else None

    @property
    def max_tokens(self) -> int:
        stated = self.read("sentence_bert_config.json").get("max_seq_length")
        stated = stated or self.read("tokenizer_config.json").get("model_max_length", 512)
        return int(min(stated, self.read("config.json").get("max_position_embeddings", 514) - 2))

    @property
    def prompt(self) -> str | None:
        """What sentence-transformers puts before each text unasked."""
        settings = self.read("config_sentence_transformers.json")
        return (settings.get("prompts") or {}).get(settings.get("default_prompt_name")) or None

    @property
    def dimensions(self) -> int | None:
        """The width to which the model cuts its vectors."""
        return self.read("config_sentence_transformers.json").get("truncate_dim")

    @property
    def lower_case(self) -> bool | None:
        """The tokenizer's setting, which transformers prefers to tokenizer.json unless the class is a generic one."""
        settings = self.read("tokenizer_config.json")
        generic = settings.get("tokenizer_class") in ("PreTrainedTokenizerFast", "TokenizersBackend")
        return None if generic else settings.get("do_lower_case")


def _cached(name: str, revision: str | None) -> Path | None:
    """The model's folder in the hub's cache, unless another program may have fetched only a part of it."""
    from huggingface_hub import try_to_load_from_cache

    weights = try_to_load_from_cache(name, WEIGHTS, revision=revision)
    if not isinstance(weights, str):
        return None
    folder = Path(weights).parent
    whole = all((folder / file).exists() for file in ("modules.json", "tokenizer.json"))
    return folder if whole or _receipt(folder).exists() else None


def _download(name: str, revision: str | None) -> Path:
    """The weights come last, so that a download which was cut short is not taken for a whole one."""
    from huggingface_hub import snapshot_download

    folder = Path(snapshot_download(name, revision=revision, allow_patterns=DESCRIPTIONS))
    snapshot_download(name, revision=folder.name, allow_patterns=[WEIGHTS])
    with suppress(OSError):  # Without a receipt, the hub is merely asked again.
        write_text(_receipt(folder), name)
    return folder


def _receipt(folder: Path) -> Path:
    """A file that says that a revision was downloaded whole."""
    return encoder_folder() / f"{folder.name}.downloaded"


def _sha256(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
