"""Publishing runs as the reference of their preset: a complete run at once, or finished cells as they arrive.

python -m textkin.workflow.reference PRESET [RESULTS]
"""

import argparse
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from textkin.errors import TextkinError
from textkin.evaluation.page import write_page
from textkin.evaluation.records import DatasetFacts, MapRecord, Record, RunRecord
from textkin.evaluation.results import Results
from textkin.evaluation.scores import write_scores
from textkin.evaluation.writing import write_exhibits
from textkin.workflow.home import HOME
from textkin.workflow.layout import Layout
from textkin.workflow.provenance import check_origins, is_stale, write_provenance
from textkin.workflow.start import plain_errors, start

KINDS: dict[str, type[Record]] = {"runs": RunRecord, "maps": MapRecord, "facts": DatasetFacts}


def publish(files: Sequence[str], results: Path, provenance: Path, recipes: Mapping[str, str]) -> None:
    """Copy a complete run's `files`, which lie under `results`, beside a note of their origin, which comes last."""
    records = RunRecord.read(file for file in files if Path(file).match("runs/*/*.jsonl"))
    check_origins(records, recipes)
    folder = provenance.parent
    for part in ("tables", "figures", "runs"):
        shutil.rmtree(folder / part, ignore_errors=True)
    for file in map(Path, files):
        _copy(file, folder / file.relative_to(results))
    write_provenance(provenance, records, recipes)


def add_finished(reference: Layout, results: Path) -> list[Path]:
    """Copy the records that the preset has finished under `results` into `reference`, and list the new or changed."""
    source, found = results / reference.plan.preset_name, {}
    if not source.is_dir():
        raise TextkinError(f"There is no folder {source}. Name the `results` folder of a run of this preset.")
    for kind, paths in reference.all_records().items():
        for target in map(Path, paths):
            if (file := source / target.relative_to(reference.out)).exists():
                seeds = len(KINDS[kind].read([file]))
                if target.exists() and seeds < len(KINDS[kind].read([target])):
                    raise TextkinError(f"{file} has fewer seeds than {target}. Delete the one that you do not want.")
                found[target] = file
    changed = [path for path, file in found.items() if not path.exists() or path.read_bytes() != file.read_bytes()]
    for target in changed:
        _copy(found[target], target)
    return changed


def redraw(reference: Layout) -> str:
    """Write the scores, tables, figures and page from the records in `reference`, and say how many cells they fill."""
    plan, folder, recipes = reference.plan, reference.out, reference.recipes()
    present = {kind: [path for path in paths if Path(path).exists()] for kind, paths in reference.all_records().items()}
    records = RunRecord.read(path for path in reference.runs() if Path(path).exists())
    for part in ("tables", "figures"):
        shutil.rmtree(folder / part, ignore_errors=True)
    for report in plan.reports.values():
        results = Results.read(report, **present, published=plan.published)
        write_exhibits(results, True, folder / "tables")
        write_exhibits(results, False, folder / "figures")
    write_scores(records, folder / "scores.csv", folder / "variants.csv")
    extent = f"{len(present['runs'])} of the preset's {len(plan.cells)} cells have been run."
    if stale := sum(is_stale(record, recipes) for record in records):
        extent += f" {stale} of their {len(records)} runs had other code or settings than the preset has now."
    write_page(list(plan.reports.values()), f"{plan.preset.summary} {extent}", reference.page)
    for table in folder.glob("tables/*.html"):  # The page holds them.
        table.unlink()
    write_provenance(folder / "provenance.json", records, recipes)
    return extent


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "python -m textkin.workflow.reference",
        description="Add finished cells to results/reference/PRESET and redraw it, leaving out what was not run.",
    )
    parser.add_argument("preset")
    parser.add_argument("results", nargs="?", type=Path, help="a run's results folder; without one, only redraw")
    options = parser.parse_args(arguments)
    reference = start({"preset": options.preset, "device": "cpu", "results": "results/reference"}, HOME)
    with plain_errors():
        for path in add_finished(reference, options.results) if options.results else ():
            print(f"Added {path}")
        print(f"{redraw(reference)} See {reference.page}")


if __name__ == "__main__":
    main()
