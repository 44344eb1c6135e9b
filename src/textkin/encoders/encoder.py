"""From texts to unit vectors, each of which depends only on its text and the encoder's identity."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple, Self, cast

import numpy as np

from textkin.encoders.cache import VectorCache
from textkin.encoders.choice import SMALL_ENCODER, EncoderIdentity, full_name
from textkin.encoders.source import Source
from textkin.encoders.weights import convertible
from textkin.encoders.windows import Windower, Windows, excerpts
from textkin.errors import TextkinError, needing_extra
from textkin.hardware import has_usable_gpu
from textkin.progress import in_blocks
from textkin.vectors import membership, unit

BLOCK_CHARACTERS = 250_000


class Embedded(NamedTuple):
    vectors: np.ndarray
    """In float16, whether they are fresh or come from the cache."""
    partly_read: int


class TextEncoder:
    def __init__(self, identity: EncoderIdentity, device: str = "cpu", source: Source | None = None) -> None:
        self.identity, self.device = identity, device
        self.source = source or Source.find(identity.name, identity.revision)
        if self.source.revision != identity.revision:
            raise TextkinError(f"The files in {identity.name} have changed. Restore them, or cluster the texts anew.")

    @classmethod
    def named(cls, name: str, precision: str = "auto", windows: int = 2, device: str = "auto") -> Self:
        """On a CPU `auto` is int8, or `quick` for the small encoder, whose clusters are as good; else float32."""
        name = full_name(name)
        source = Source.find(name)
        if precision in ("quick", "int8") and not convertible(source):
            raise TextkinError(f"{name} cannot run in int8. Set its precision to float32.")
        if precision == "auto":
            in_bytes = "quick" if name == SMALL_ENCODER else "int8"
            precision = in_bytes if convertible(source) and not _on_gpu(device) else "float32"
        values = {"name": name, "revision": source.revision, "precision": precision, "windows": windows}
        return cls(EncoderIdentity.parse(values, "the encoder's settings"), device, source)

    @cached_property
    def windower(self) -> Callable[[Sequence[str]], Windows]:
        """A model that is not converted does its own tokenising, so its windows are characters."""
        most = self.identity.windows
        return Windower(self.source, most) if convertible(self.source) else partial(excerpts, most=most)

    @cached_property
    def runtime(self) -> Callable[[list[Any]], np.ndarray]:
        name, precision = self.identity.name, self.identity.precision
        if precision != "float32" or (convertible(self.source) and not _on_gpu(self.device)):
            from textkin.encoders.onnx_runtime import OnnxRuntime

            return OnnxRuntime(self.source, precision)
        with needing_extra(f"The encoder {name}"):
            from textkin.encoders.torch_encoder import TorchEncoder
        runtime = TorchEncoder.frozen(name, self.device, "float32", self.identity.revision)
        return runtime.of_tokens if convertible(self.source) else runtime.of_texts

    def embed(self, texts: Sequence[str], cached: bool = False) -> Embedded:
        """The mean direction of each text's windows. `texts` must not be empty."""
        cache, vectors, partly_read = VectorCache(self.identity), None, 0
        sizes = np.fromiter(map(len, texts), int, len(texts)).clip(20, 600 * self.identity.windows)
        for rows in in_blocks(sizes, BLOCK_CHARACTERS, "Embedding the texts"):
            block = texts[rows]
            known = cache.get(block) if cached else [None] * len(block)
            fresh = self._entries([text for text, entry in zip(block, known, strict=True) if entry is None])
            if cached and fresh:
                cache.put(fresh)
            new = (entry[1:] for entry in fresh)
            entries = [entry or next(new) for entry in known]
            found = np.frombuffer(b"".join(vector for vector, _ in entries), np.float16).reshape(len(block), -1)
            vectors = np.empty((len(texts), found.shape[1]), np.float16) if vectors is None else vectors
            vectors[rows] = found
            partly_read += sum(partly for _, partly in entries)
        return Embedded(cast(np.ndarray, vectors), partly_read)

    def _entries(self, texts: list[str]) -> list[tuple[str, bytes, bool]]:
        if not texts:
            return []
        windows, owners, partly_read = self.windower(texts)
        vectors = unit(membership(owners) @ unit(self.runtime(windows))).astype(np.float16)
        return list(zip(texts, map(np.ndarray.tobytes, vectors), partly_read.tolist(), strict=True))


def _on_gpu(device: str) -> bool:
    return device == "cuda" or (device == "auto" and has_usable_gpu())
