"""Writing a folder of results."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd

from textkin.describe.result import Result
from textkin.describe.totals import Totals
from textkin.files.spreadsheet import write_csv
from textkin.hardware import processor, versions
from textkin.model.saving import write_model
from textkin.outputs.breakdowns import breakdown_table
from textkin.outputs.cells import row_marks
from textkin.outputs.ledger import Carried, Ledger
from textkin.outputs.own_columns import OwnColumns, with_own_columns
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
_NOT_RECORDED = ("confusion", "breakdowns", "totals")


def write_results(folder: Path, result: Result, source: Source, carried: Carried | None = None) -> dict[str, Any]:
    """Write the tables, the report, the model and the record, and return the record."""
    announce("Writing the results")
    carried, options = carried or Carried(), result.provenance.options
    rows, added = row_table(source, assignment_table(result.model, result.texts, result.found, options))
    warnings = write_csv(folder / ROWS, rows)
    Ledger.of(result.texts, result.found, carried, row_marks(rows, added)).write(folder / ASSIGNMENTS)
    return write_views(folder, result, source, Totals.of(result), added, warnings, carried.own_columns, rows)


def write_views(
    folder: Path,
    result: Result,
    source: Source,
    totals: Totals,
    added: list[str],
    on_rows: list[str],
    own_columns: Mapping[str, OwnColumns] | None = None,
    rows: pd.DataFrame | None = None,
) -> dict[str, Any]:
    """Write all but the table of rows and its ledger, and return the record.

    `added` are our columns in that table, and `on_rows` the warnings on it. Only a workbook needs the `rows`.
    """
    facts, model = summarise(result, source, totals), result.model
    warnings = [*source.table.attrs.get("warnings", ()), *facts["warnings"], *on_rows]
    tables = {
        name: with_own_columns(table, (own_columns or {}).get(name, {}), model.themes)
        for name, table in ((CLUSTERS, cluster_table(result, totals=totals)), (LEVELS, level_table(result, totals)))
    }
    tables |= {BREAKDOWNS: breakdown_table(result, source)} if source.groupings else {}
    for name, table in tables.items():
        write_csv(folder / name, table.astype(object).fillna(""))
    if result.provenance.options.xlsx:
        warnings += write_sheets(folder, rows, source.text_columns(added), tables[LEVELS], tables.get(BREAKDOWNS))
    facts["warnings"] = list(dict.fromkeys(warnings))
    (folder / REPORT).write_text(render_report(result, facts), encoding="utf-8")
    write_model(folder / MODEL, replace(model, text_columns=list(source.columns.text)))
    record = {"format": RECORD_FORMAT, **{key: facts[key] for key in facts if key not in _NOT_RECORDED}}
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
