"""The flat lists of all runs."""

import csv
from collections.abc import Sequence
from pathlib import Path

from textkin.evaluation.records import RunRecord
from textkin.storage import atomic

COLUMNS = (
    *("dataset", "method", "seed", "acc", "nmi", "ari", "ami", "seconds", "clusters", "status"),
    *("acc_before", "nmi_before"),
)


def write_scores(records: Sequence[RunRecord], scores: Path | str, variants: Path | str) -> None:
    """One row a run. Sweeps and oracle settings go to a file of their own, so that no average mixes them in."""
    for path, is_variant in ((scores, False), (variants, True)):
        with atomic(path) as scratch, scratch.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(COLUMNS)
            for record in records:
                if ("~" in record.method) == is_variant:
                    values = (getattr(record, column) for column in COLUMNS)
                    writer.writerow(f"{value:.2f}" if isinstance(value, float) else value for value in values)
