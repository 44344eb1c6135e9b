"""Writing a folder of results."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from textkin.describe.result import Result
from textkin.files.spreadsheet import write_csv
from textkin.hardware import processor, versions
from textkin.model.saving import write_model
from textkin.outputs.breakdowns import breakdown_table
from textkin.outputs.cells import row_marks
from textkin.outputs.ledger import Carried, Ledger
from textkin.outputs.own_columns import with_own_columns
from textkin.outputs.source import Source
from textkin.outputs.summary import summarise
from textkin.outputs.tables import assignment_table, cluster_table, level_table, row_table
from textkin.outputs.workbook import write_sheets
from textkin.progress import announce
from textkin.report.page import render_report

RECORD_FORMAT = 2
FILES = ("clustered.csv", "clusters.csv", "levels.csv", "report.html", "run.json", "model", ".textkin")
ROWS, CLUSTERS, LEVELS, REPORT, RECORD, MODEL, PRIVATE = FILES
BREAKDOWNS = "breakdowns.csv"
"""Written only if there are columns `by`."""
ASSIGNMENTS = f"{PRIVATE}/assignments.npz"
"""What each text was given, by digest. The user may edit the tables, so they cannot be the record of that."""


def write_results(folder: Path, result: Result, source: Source, carried: Carried | None = None) -> dict[str, Any]:
    """Write the tables, the report, the model and the record, and return the record."""
    announce("Writing the results")
    facts, model, carried = summarise(result, source), result.model, carried or Carried()
    rows, added = row_table(source, assignment_table(model, result.texts, result.found, result.provenance.options))
    warnings = [*source.table.attrs.get("warnings", ()), *facts["warnings"], *write_csv(folder / ROWS, rows)]
    tables = {
        name: with_own_columns(table, carried.own_columns.get(name, {}), model.themes)
        for name, table in ((CLUSTERS, cluster_table(result)), (LEVELS, level_table(result)))
    }
    tables |= {BREAKDOWNS: breakdown_table(result, source)} if source.groupings else {}
    for name, table in tables.items():
        write_csv(folder / name, table.astype(object).fillna(""))
    if result.provenance.options.xlsx:
        warnings += write_sheets(folder, rows, source.text_columns(added), tables[LEVELS], tables.get(BREAKDOWNS))
    facts["warnings"] = list(dict.fromkeys(warnings))
    (folder / REPORT).write_text(render_report(result, facts), encoding="utf-8")
    write_model(folder / MODEL, replace(model, text_columns=list(source.columns.text)))
    Ledger.of(result.texts, result.found, carried, row_marks(rows, added)).write(folder / ASSIGNMENTS)
    record = {"format": RECORD_FORMAT, **{key: facts[key] for key in facts if key not in ("confusion", "breakdowns")}}
    record |= {
        "columns": asdict(source.columns) | {"added": added},
        "encoder": model.encoder and model.encoder.model_dump(),
    }
    record |= {
        "versions": versions(),
        "processor": processor(),
        "files": sorted({RECORD, *(path.name for path in folder.iterdir())}),
    }
    (folder / RECORD).write_text(json.dumps(record, ensure_ascii=False, indent=1), encoding="utf-8")
    return record
