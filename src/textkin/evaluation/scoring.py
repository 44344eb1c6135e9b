"""Where fits meet the true labels and become run records."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from textkin.evaluation.metrics import METRICS, score
from textkin.evaluation.records import RunRecord
from textkin.methods.fits import Fit


def run_record(fit: Fit, labels: Sequence[str], **facts: Any) -> RunRecord:
    """Score the final state. Texts without a label take part in clustering but not in scoring."""
    names, truth = np.unique(labels, return_inverse=True)
    known = names[truth] != ""

    def measure(clusters: np.ndarray, metrics: Sequence[str]) -> dict[str, float]:
        scores = score(truth[known], clusters[known], metrics) if known.any() else {}
        return scores | {"clusters": len(np.unique(clusters))}

    if "labels" in fit.arrays:
        facts |= measure(fit.arrays["labels"], list(METRICS))
    snapshots = zip(fit.arrays.get("snapshot_times", ()), fit.arrays.get("snapshot_labels", ()), strict=True)
    curve = [
        {"step": step, "seconds": seconds, **measure(found, ["acc", "nmi"])} for (step, seconds), found in snapshots
    ]
    if curve:
        facts |= {f"{metric}_before": curve[0].get(metric) for metric in ("acc", "nmi")}
    return RunRecord.model_validate({**fit.facts, **facts, "curve": curve if len(curve) > 1 else []})
