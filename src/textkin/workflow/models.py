"""Downloading a model ahead of the jobs that use it, since compute nodes often have no network."""

import logging
from pathlib import Path

from huggingface_hub import snapshot_download

from textkin.errors import TextkinError, loading_model
from textkin.network import with_retries

log = logging.getLogger(__name__)
OTHER_FORMATS = ["onnx/*", "openvino/*", "coreml/*", "*.onnx", "*.h5", "*.msgpack", "*.ot", "*.tflite"]


def fetch_model(name: str, optional: bool) -> None:
    """Into the hub's cache. Without a network, a copy that is already there will do."""
    if Path(name).is_dir():
        return
    try:
        with loading_model(name):
            folder = Path(with_retries(lambda: snapshot_download(name, ignore_patterns=[*OTHER_FORMATS, "*.bin"])))
            if not any(folder.glob("*.safetensors")):
                with_retries(lambda: snapshot_download(name, ignore_patterns=OTHER_FORMATS))
    except TextkinError as error:
        if not optional:
            raise
        log.warning("%s The runs that need it will say that they were not run.", error)
