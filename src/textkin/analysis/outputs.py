"""The tables, the report and the record that show an outcome."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import textkin
from textkin.analysis.model_files import write_model
from textkin.describe.breakdowns import MOST_CLASSES, Grouping, categories
from textkin.describe.names import shortened
from textkin.files.spreadsheet import write_csv
from textkin.hardware import processor, versions
from textkin.progress import announce
from textkin.report.page import render_report

if TYPE_CHECKING:
    from textkin.analysis.clustering import Outcome
    from textkin.analysis.options import Options
    from textkin.methods.kin.assigner import Assignment

RECORD_FORMAT = 1
ROWS, CLUSTERS, REPORT, RECORD, MODEL = FILES = ("clustered.csv", "clusters.csv", "report.html", "run.json", "model")
ADDED = ("cluster", "cluster_name", "confidence")


@dataclass(frozen=True)
class Context:
    """What a report shows besides the clusters."""

    title: str
    classes: pd.Series | None = None
    breakdown: Grouping | None = None


def added_columns(table: pd.DataFrame) -> list[str]:
    """Our columns' names, which step aside for the table's own."""
    names = list(ADDED)
    while not set(names).isdisjoint(table.columns):
        names = [f"new_{name}" for name in names]
    return names


def with_clusters(table: pd.DataFrame, found: Assignment, names: list[str], columns: list[str]) -> pd.DataFrame:
    numbers = np.array([*map(str, range(len(names))), ""], object)[found.labels]
    confidence = ["" if value != value else f"{value:.4f}" for value in found.confidence.tolist()]
    values = numbers, np.array([*names, ""], object)[found.labels], confidence
    return table.assign(**dict(zip(columns, values, strict=True)))


def cluster_table(outcome: Outcome) -> pd.DataFrame:
    texts, (labels, confidence) = outcome.texts, outcome.by_row
    lines = []
    for number, cluster in enumerate(outcome.explanation.clusters):
        own = confidence[labels == number]
        line = {"cluster": number, "cluster_name": cluster.name, "size": len(own)}
        line |= {"share": round(len(own) / texts.copies.sum(), 4), "mean_confidence": own.sum() / max(1, len(own))}
        line |= {"keywords": ", ".join(cluster.keywords), "phrases": ", ".join(cluster.phrases)}
        line["related_clusters"] = "; ".join(str(other) for other, _ in cluster.related)
        for kind, places in (("typical", cluster.typical), ("borderline", cluster.borderline)):
            line[f"{kind}_rows"] = "; ".join(str(texts.first_rows[place] + 1) for place in places)
            line[f"{kind}_texts"] = " | ".join(shortened(texts.distinct[place], 200) for place in places)
        lines.append(line)
    return pd.DataFrame(lines).round({"mean_confidence": 4})


def summary(outcome: Outcome, context: Context) -> dict[str, Any]:
    """The facts that the report, the record and the terminal share."""
    labels, evidence, n_clusters = outcome.by_row.labels, outcome.evidence, len(outcome.model.names)
    facts = {"title": context.title, "rows": len(labels), "assigned": int((labels >= 0).sum())}
    facts |= {"blank": outcome.texts.blanks, "n_clusters": n_clusters, "method": outcome.model.method}
    facts |= asdict(outcome.remarks) | {"evidence": None, "scores": None, "confusion": None}
    if evidence:
        facts["evidence"] = asdict(evidence) | {"scores": evidence.scores.tolist(), "best": evidence.best}
        facts["evidence"] |= {"weak": bool(evidence.doubt), "statement": evidence.statement}  # type: ignore[operator]
    if context.classes is not None:
        from textkin.evaluation.metrics import score

        classes = context.classes.str.strip()
        if (known := (labels >= 0) & (classes != "").to_numpy()).any():
            facts["scores"] = score(classes.factorize()[0][known], labels[known], ["acc", "nmi", "ari"])
            facts["confusion"] = categories(classes, MOST_CLASSES).against(labels, n_clusters)
    return facts | {"breakdown": context.breakdown and context.breakdown.against(labels, n_clusters)}


def report(outcome: Outcome, facts: dict[str, Any], seed: int) -> str:
    labels, confidence = outcome.model.accepted(outcome.found), outcome.found.confidence
    facts = facts | {"version": textkin.__version__, "seed": seed}
    return render_report(outcome.texts, labels, confidence, outcome.explanation, facts)


def write_results(
    folder: Path, outcome: Outcome, table: pd.DataFrame, context: Context, options: Options, columns: dict[str, Any]
) -> dict[str, Any]:
    """Write all five entries, and return the record. `columns` says which of the table's play which part."""
    announce("Writing the results")
    facts = summary(outcome, context)
    write_csv(folder / ROWS, with_clusters(table, outcome.by_row, outcome.model.names, columns["added"]))
    write_csv(folder / CLUSTERS, cluster_table(outcome))
    (folder / REPORT).write_text(report(outcome, facts, options.seed), encoding="utf-8")
    write_model(folder / MODEL, outcome.model)
    encoder = outcome.model.encoder
    record = {"format": RECORD_FORMAT, **{key: facts[key] for key in facts if key not in ("confusion", "breakdown")}}
    record |= {"names": outcome.model.names, "sizes": outcome.model.sizes, "columns": columns}
    record |= {
        "options": options.model_dump(),
        "settings": outcome.settings,
        "encoder": encoder and encoder.model_dump(),
    }
    record |= {"versions": versions(), "processor": processor()}
    (folder / RECORD).write_text(json.dumps(record, ensure_ascii=False, indent=1), encoding="utf-8")
    return record
