"""Telling what textkin wrote in a folder from what others put there under the same names."""

import json
import re
from pathlib import Path

RECORD = "run.json"
FORMAT_1_ENTRIES = ["clustered.csv", "clusters.csv", "report.html", RECORD, "model"]
"""A record of format 1 does not list its entries."""
MODEL_ENTRIES = {"model.json", "arrays.npz", ".snakemake_timestamp", ".DS_Store"}
_MODEL_OPENING = re.compile(rb'\{\s*"format": \d+,\s*"textkin":')


def recorded_entries(folder: Path) -> list[str]:
    """List the entries that textkin's record in the folder says it wrote; none if there is no such record."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        listed = record.get("files", FORMAT_1_ENTRIES) if "textkin" in record["versions"] else []
        return [path.name for path in folder.iterdir() if path.name in listed]
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return []


def is_ours(path: Path) -> bool:
    """Whether a file is among a run's results, or a folder is empty or holds a saved model and nothing else."""
    if not path.is_dir():
        return path.name != "model" and path.name in recorded_entries(path.parent)
    entries = {entry.name for entry in path.iterdir()}
    if not entries or path.name == ".textkin":
        return True
    return {"model.json"} <= entries <= MODEL_ENTRIES and bool(_MODEL_OPENING.match((path / "model.json").read_bytes()))
