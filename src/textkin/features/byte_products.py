"""Inner products in 8-bit arithmetic, which is several times as fast as float32."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from textkin.encoders.session import open_session
from textkin.vectors import LARGEST_WEIGHT, lengths, whole_steps

GRAPH = Path(__file__).with_suffix(".onnx")
"""One node, rows × columns × steps. It is a file because importing onnx takes longer than most searches."""


def as_rows(points: np.ndarray) -> np.ndarray:
    """Each row has a scale of its own, so only products with the same row can be compared."""
    return whole_steps(points, 127)[0].view(np.uint8) ^ 128


def as_columns(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Codes and steps. The steps restore each length: a point that rounding had lengthened would be near to all."""
    codes = whole_steps(points, LARGEST_WEIGHT)[0]
    steps = lengths(points) / lengths(codes.astype(np.float32)).clip(1)
    return np.ascontiguousarray(codes.T), steps[None].astype(np.float32)


def products(rows: np.ndarray, columns: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Layers × rows × columns, from layers of columns and of their steps."""
    return _session().run(None, {"rows": rows, "columns": columns, "steps": steps})[0]


@cache
def _session() -> Any:
    return open_session(GRAPH)
