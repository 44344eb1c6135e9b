"""From texts to unit vectors, each of which depends only on its text and the encoder's identity."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from importlib.util import find_spec
from typing import Any, Self, cast

import numpy as np

from textkin.encoders.cache import VectorCache
from textkin.encoders.choice import AUTO, SMALL_ENCODER, EncoderIdentity, Precision, full_name, usual_prefix
from textkin.encoders.conversion import Conversion
from textkin.encoders.protocol import Embedded
from textkin.encoders.source import Source
from textkin.encoders.weights import convertible
from textkin.encoders.windows import Windower, Windows, excerpts
from textkin.errors import TextkinError, needing_extra
from textkin.hardware import has_usable_gpu
from textkin.progress import in_blocks
from textkin.vectors import membership, unit

BLOCK_CHARACTERS = 250_000
LARGEST_ERROR = 0.025
"""Conversions with errors up to 0.01 keep 94% or more of a text's neighbours; roberta-base, at 0.12, keeps 77%."""


class TextEncoder:
    """A sentence-transformers model from the hub or a folder, run in the fastest way that keeps its vectors."""

    takes_any_text = True

    def __init__(self, identity: EncoderIdentity, device: str = "cpu", source: Source | None = None) -> None:
        self.identity, self.device = identity, device
        self.source = source or Source.find(identity.name, identity.revision)
        if self.source.revision != identity.revision:
            raise TextkinError(f"The files in {identity.name} have changed. Restore them, or cluster the texts anew.")

    @classmethod
    def named(
        cls, name: str, precision: str = "auto", windows: int = 2, device: str = "auto", prefix: str = AUTO
    ) -> Self:
        """Open a model on the hub or in a folder, with its own settings and with every `auto` decided."""
        name = full_name(name)
        source = Source.find(name)
        chosen = (source.prompt or usual_prefix(name)) if prefix == AUTO else prefix
        converted = convertible(source, chosen)
        if precision in ("quick", "int8") and not converted:
            raise TextkinError(f"{name} cannot run in int8. Set its precision to float32.")
        if precision == AUTO:
            precision = _fastest_precision(name, source) if converted and not _on_gpu(device) else "float32"
        values = {"name": name, "revision": source.revision, "precision": precision, "windows": windows}
        values |= {"prefix": chosen, "lower_case": source.lower_case, "dimensions": source.dimensions}
        return cls(EncoderIdentity.parse(values, "the encoder's settings"), device, source)

    @cached_property
    def converted(self) -> bool:
        return convertible(self.source, self.identity.prefix)

    @cached_property
    def windower(self) -> Callable[[Sequence[str]], Windows]:
        """A model that is not converted does its own tokenising, so its windows are characters."""
        identity = self.identity
        if not self.converted:
            return partial(excerpts, most=identity.windows)
        return Windower(self.source, identity.windows, identity.prefix or "", identity.lower_case)

    @cached_property
    def runtime(self) -> Callable[[list[Any]], np.ndarray]:
        name, precision = self.identity.name, self.identity.precision
        if precision != "float32" or (self.converted and not _on_gpu(self.device)):
            from textkin.encoders.onnx_runtime import OnnxRuntime

            return OnnxRuntime(self.source, precision)
        with needing_extra(f"The encoder {name}"):
            from textkin.encoders.torch_encoder import TorchEncoder
        runtime = TorchEncoder.frozen(name, self.device, "float32", self.identity.revision)
        return runtime.of_tokens if self.converted else partial(runtime.of_texts, prompt=self.identity.prefix)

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
        each = unit(self.runtime(windows)[:, : self.identity.dimensions])
        vectors = unit(membership(owners) @ each).astype(np.float16)
        return list(zip(texts, map(np.ndarray.tobytes, vectors), partly_read.tolist(), strict=True))


def _fastest_precision(name: str, source: Source) -> Precision:
    """The first that keeps close to float32. Only the small encoder is known to cluster as well in `quick`."""
    candidates: list[Precision] = ["quick", "int8"] if name == SMALL_ENCODER else ["int8"]
    return next((one for one in candidates if Conversion(source, one).error <= LARGEST_ERROR), "float32")


def _on_gpu(device: str) -> bool:
    """`auto` takes a GPU only if the library that would use it is installed."""
    return device == "cuda" or (device == AUTO and bool(find_spec("sentence_transformers")) and has_usable_gpu())
