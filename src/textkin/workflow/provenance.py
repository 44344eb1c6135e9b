"""Which code made a reference's records, and whether they may be published as one run."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from textkin.errors import TextkinError
from textkin.evaluation.records import RunRecord
from textkin.settings import digest
from textkin.storage import write_text

UNKNOWN = "unknown"
"""The commit of a record that names none."""
REMEDY = (
    "Commit any changes and run again with `--forcerun train`, or publish the records as they are with "
    "`python -m textkin.workflow.reference PRESET RESULTS`."
)


def recipe(source: str, settings: Mapping[str, Any]) -> str:
    """Name the combination of a fingerprint of code and a method's settings."""
    return digest([source, settings])


def is_stale(record: RunRecord, recipes: Mapping[str, str]) -> bool:
    """Whether other code or settings made the record than its cell has in `recipes`."""
    return recipe(record.source, record.settings) != recipes[_cell(record)]


def check_origins(records: Sequence[RunRecord], recipes: Mapping[str, str]) -> None:
    """Refuse records of several commits, or stale ones. Fine-tuned and GPU runs are too costly to repeat, and pass."""
    bound = [record for record in records if not (record.settings.get("finetune") or record.device == "cuda")]
    if stale := [record for record in bound if is_stale(record, recipes)]:
        raise TextkinError(f"Some records had other code or settings than the present: {_some(stale)}. {REMEDY}")
    if dirty := [record for record in bound if _commit(record).endswith("-dirty")]:
        raise TextkinError(f"Some records were made with uncommitted changes: {_some(dirty)}. {REMEDY}")
    if len(commits := sorted(set(map(_commit, bound)))) > 1:
        each = (f"{name[:7]} ({_some(record for record in bound if _commit(record) == name)})" for name in commits)
        raise TextkinError(f"The records come from several commits: {', '.join(each)}. {REMEDY}")


def write_provenance(path: Path, records: Sequence[RunRecord], recipes: Mapping[str, str]) -> None:
    """Write only what the records themselves say. An origin is one commit on one kind of machine."""
    origins = defaultdict(list)
    for record in records:
        machine = record.processor, str(record.notes.get("gpu", "")), tuple(record.versions.items())
        origins[_commit(record), *machine].append(record)
    facts = {
        "date": date.today().isoformat(),
        "commits": sorted(set(map(_commit, records))),
        "runs": len(records),
        "stale_runs": sum(is_stale(record, recipes) for record in records),
        "fitting_seconds": round(sum(record.seconds or 0 for record in records)),
        "processors": sorted({record.processor for record in records}),
        "gpus": sorted({str(record.notes["gpu"]) for record in records if "gpu" in record.notes}),
        "origins": [_origin(origins[key]) for key in sorted(origins)],
    }
    write_text(path, json.dumps(facts, indent=2) + "\n")


def _origin(records: Sequence[RunRecord]) -> dict[str, Any]:
    first, sources = records[0], sorted({record.source for record in records})
    return {
        "commit": _commit(first),
        "runs": len(records),
        "processor": first.processor,
        "gpu": first.notes.get("gpu"),
        "versions": first.versions,
        "sources": {source: sorted({_cell(one) for one in records if one.source == source}) for source in sources},
    }


def _cell(record: RunRecord) -> str:
    return f"{record.dataset}/{record.method}"


def _commit(record: RunRecord) -> str:
    return record.commit or UNKNOWN


def _some(records: Iterable[RunRecord]) -> str:
    first, *others = dict.fromkeys(map(_cell, records))
    return f"{first} and {len(others)} more" if others else first
