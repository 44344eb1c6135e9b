"""The tables: one with a line for each of the user's rows, and one with a line for each cluster."""

import numpy as np
import pandas as pd

from textkin.clustering.predictor import Assignment
from textkin.describe.names import shortened
from textkin.describe.result import Result
from textkin.model.model import Model
from textkin.outputs.source import ADDED, Source
from textkin.text.collection import BLANK, Texts


def assignment_table(model: Model, texts: Texts, found: Assignment) -> pd.DataFrame:
    """Tabulate each row's cluster, its name and the confidence."""
    labels = texts.by_row(model.labels(found), BLANK)
    values = labels, np.array([*model.themes.cluster_names, ""], object)[labels], texts.by_row(found.confidence, np.nan)
    return pd.DataFrame(dict(zip(ADDED, values, strict=True)))


def row_table(source: Source, assignments: pd.DataFrame) -> pd.DataFrame:
    """Add the assignments to the user's table, as the cells of a file: an unassigned row's are empty."""
    cells = (_cells(column) for _, column in assignments.items())
    return source.table.assign(**dict(zip(source.columns.added, cells, strict=True)))


def cluster_table(result: Result) -> pd.DataFrame:
    """Tabulate each cluster's name, size, keywords and examples."""
    texts, labels, confidence, lines = result.texts, result.labels, result.confidence, []
    for number, cluster in enumerate(result.description.clusters):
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


def _cells(column: pd.Series) -> np.ndarray | list[str]:
    if column.dtype.kind == "i":
        return np.array([*map(str, range(column.to_numpy().max(initial=0) + 1)), ""], object)[column]
    if column.dtype.kind == "f":
        return ["" if value != value else f"{value:.4f}" for value in column.tolist()]
    return column.to_numpy()
