"""Running a method for one seed, and keeping what came of it, failures included."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from textkin.errors import NotAvailable, TextkinError, TrainingFailed
from textkin.features.base import Inputs
from textkin.hardware import processor, versions
from textkin.methods.base import Method, Run
from textkin.storage import read_bundle, write_bundle

log = logging.getLogger(__name__)
LEAST_SHARE_OF_CLUSTERS, MOST_SHARE_OF_TEXTS = 0.75, 0.9


@dataclass(frozen=True)
class Fit:
    facts: dict[str, Any]
    """The part of a run record that needs no labels."""
    arrays: dict[str, np.ndarray]
    """Labels and confidence; on request, snapshots and the representation. Empty unless the run succeeded."""


def collapse_warning(labels: np.ndarray, n_clusters: int) -> str | None:
    """Judge from cluster sizes alone whether a partition has collapsed."""
    sizes = np.bincount(labels)
    found, largest = np.count_nonzero(sizes), sizes.max() / len(labels)
    if found < LEAST_SHARE_OF_CLUSTERS * n_clusters or (n_clusters > 1 and largest > MOST_SHARE_OF_TEXTS):
        return (
            f"The clusters collapsed: {found} of {n_clusters} are in use, and the largest has {largest:.0%} of texts."
        )
    return None


def fit(method: Method, inputs: Inputs, run: Run, keep_representation: bool = False) -> Fit:
    facts = {"seed": run.seed, "settings": method.model_dump(mode="json"), "caveats": method.caveats()}
    facts |= {"versions": versions(), "processor": processor()}
    try:
        method.check_size(len(inputs.corpus))
        _load_ahead(method, inputs)
        started = time.perf_counter()
        clustering = method.fit(inputs, run)
    except Exception as error:
        if _worth_a_retry(error):
            raise
        status = "not run" if isinstance(error, NotAvailable) else "failed"
        log.warning("Seed %d %s: %s", run.seed, status, error, exc_info=not isinstance(error, TextkinError))
        return Fit(facts | {"status": status, "problem": str(error)}, {})
    seconds = time.perf_counter() - started + run.extra_seconds
    log.info("Seed %d took %.1f s", run.seed, seconds)
    if collapse := collapse_warning(clustering.labels, run.n_clusters):
        log.warning("Seed %d: %s", run.seed, collapse)
    facts |= {"status": "collapsed" if collapse else "ok", "problem": collapse or "", "seconds": seconds}
    facts |= {"device": run.notes.pop("device", "cpu"), "notes": run.notes}
    arrays = {"labels": clustering.labels.astype(np.int32), "confidence": clustering.confidence.astype(np.float32)}
    if run.snapshots:
        arrays["snapshot_labels"] = np.array([taken.labels for taken in run.snapshots], np.int32)
        arrays["snapshot_times"] = np.array([(taken.step, taken.seconds) for taken in run.snapshots])
    if keep_representation:
        arrays["representation"] = dense(clustering.representation)
    return Fit(facts, arrays)


def save_fits(path: Path | str, fits: Sequence[Fit]) -> None:
    arrays = {f"{index}/{name}": array for index, one in enumerate(fits) for name, array in one.arrays.items()}
    write_bundle(path, [one.facts for one in fits], arrays)


def load_fits(path: Path | str) -> list[Fit]:
    facts, arrays = read_bundle(path)
    fits = [Fit(one, {}) for one in facts]
    for key, array in arrays.items():
        index, name = key.split("/")
        fits[int(index)].arrays[name] = array
    return fits


def _worth_a_retry(error: Exception) -> bool:
    """Whether the cause lies in the machine or the set-up. Such an error ends the job, and is kept as no result."""
    if isinstance(error, TextkinError):
        return not isinstance(error, NotAvailable | TrainingFailed)
    return isinstance(error, OSError | MemoryError | ImportError) or any(
        word in str(error) for word in ("CUDA", "memory")
    )


def _load_ahead(method: Method, inputs: Inputs) -> None:
    """Read features and slow imports before the clock starts, or the first seed would seem the slowest."""
    for feature in method.needs():
        inputs[feature]
    for library in ["sklearn.cluster", *(["torch._dynamo"] if method.uses_gpu else [])]:
        import_module(library)


def dense(points: Any) -> np.ndarray:
    """Turn a representation into float32 rows. Sparse term weights are reduced to 50 singular directions."""
    if sp.issparse(points):
        from sklearn.utils.extmath import randomized_svd

        directions, lengths, _ = randomized_svd(points, 50, random_state=0)
        points = directions * lengths
    return points.astype(np.float32)
