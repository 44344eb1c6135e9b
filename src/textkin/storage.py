"""Writing files so that a killed process leaves the old content or the new, never a part."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
from filelock import FileLock, Timeout

from textkin.errors import TextkinError

State = dict[str, Any]
"""What an object saves of itself: JSON values and arrays, nested in dictionaries and lists."""


@contextmanager
def atomic(path: Path | str) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` once the block has ended without an error."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path | str, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_bundle(path: Path | str, notes: Any, arrays: Mapping[str, np.ndarray]) -> None:
    """Store JSON values and arrays in one `.npz` file, without pickle."""
    content: dict[str, Any] = {"notes": np.frombuffer(json.dumps(notes).encode(), np.uint8), **arrays}
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez(file, **content)


def read_bundle(path: Path | str) -> tuple[Any, dict[str, np.ndarray]]:
    with np.load(path) as file:
        arrays = dict(file)
    return json.loads(arrays.pop("notes").tobytes()), arrays


def split_state(state: Any, arrays: dict[str, np.ndarray], path: str = "") -> Any:
    """Move a state's arrays into `arrays`, and return its JSON values, with a reference in the place of each array."""
    if isinstance(state, np.ndarray):
        arrays[path] = state
        return {"$array": path}
    if isinstance(state, dict):
        return {key: split_state(value, arrays, f"{path}.{key}".lstrip(".")) for key, value in state.items()}
    if isinstance(state, list) and state and isinstance(state[0], dict):
        return [split_state(value, arrays, f"{path}.{place}") for place, value in enumerate(state)]
    return state


def join_state(values: Any, arrays: Mapping[str, np.ndarray]) -> Any:
    """Undo `split_state`."""
    if isinstance(values, dict):
        return arrays[values["$array"]] if "$array" in values else {k: join_state(v, arrays) for k, v in values.items()}
    return [join_state(value, arrays) for value in values] if isinstance(values, list) else values


def write_state(path: Path | str, state: State) -> None:
    arrays: dict[str, np.ndarray] = {}
    write_bundle(path, split_state(state, arrays), arrays)


def read_state(path: Path | str) -> State:
    return join_state(*read_bundle(path))


def sparse_arrays(matrix: sp.csr_array) -> dict[str, np.ndarray]:
    return {name: np.asarray(getattr(matrix, name)) for name in ("data", "indices", "indptr", "shape")}


def sparse_matrix(arrays: dict[str, np.ndarray]) -> sp.csr_array:
    return sp.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), shape=tuple(arrays["shape"]))


def lock_folder(folder: Path, lock_file: Path) -> FileLock:
    """Keep other runs out of `folder` until the lock is released or this process ends, even by a kill."""
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(lock_file, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise TextkinError(f"Another run is writing to {folder}. Wait for it, or write elsewhere.") from None
    return lock
