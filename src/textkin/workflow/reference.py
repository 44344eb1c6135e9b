"""Publishing a complete run as the reference for its preset."""

import json
import shutil
import subprocess
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from textkin.evaluation.records import RunRecord
from textkin.storage import write_text


def publish(files: Sequence[str], results: Path, provenance: Path, repository: Path) -> None:
    """Copy `files`, which lie under `results`, beside a note of the commit and hardware. The note comes last."""
    folder, names = provenance.parent, [Path(file).relative_to(results) for file in files]
    for part in ("tables", "figures", "runs"):
        shutil.rmtree(folder / part, ignore_errors=True)
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(results / name, folder / name)
    records = RunRecord.read(sorted(folder.glob("runs/*/*.jsonl")))
    describe = ["git", "-C", str(repository), "describe", "--always", "--abbrev=40", "--exclude=*"]
    changes = ["git", "-C", str(repository), "status", "--porcelain", "--", ":!results"]
    commit, changed = (
        subprocess.run(ask, capture_output=True, text=True).stdout.strip() for ask in (describe, changes)
    )
    facts = {
        "date": date.today().isoformat(),
        "commit": commit or None,
        "uncommitted_changes": bool(changed),
        "processors": sorted({record.processor for record in records}),
        "gpus": sorted({str(record.notes["gpu"]) for record in records if "gpu" in record.notes}),
        "versions": records[0].versions,
        "runs": len(records),
        "fitting_seconds": round(sum(record.seconds or 0 for record in records)),
    }
    write_text(provenance, json.dumps(facts, indent=2) + "\n")
