"""The facts about a result that the report, `run.json` and the terminal share."""

from typing import Any

import numpy as np
import pandas as pd

from textkin.describe.breakdowns import MOST_CLASSES, categories
from textkin.describe.result import Result
from textkin.outputs.source import Source


def summarise(result: Result, source: Source) -> dict[str, Any]:
    """Count the rows by cluster and by the user's columns, and score the clusters if there are labels."""
    labels, themes = result.labels, result.model.themes
    names = themes.cluster_names
    facts = {"title": source.title, "rows": len(labels), "assigned": int((labels >= 0).sum())}
    facts |= {"blank": result.texts.blanks, "n_clusters": len(names), "method": result.model.method}
    facts |= {
        "names": names,
        "sizes": themes.sizes(themes.tree.main),
        "scores": None,
        "scored": None,
        "confusion": None,
    }
    facts |= {"levels": [len(level) for level in themes.names], "cluster_level": themes.tree.main + 1}
    if source.columns.label:
        facts |= _against_labels(source.table[source.columns.label].str.strip(), labels, len(names))
    facts["breakdowns"] = [grouping.against(labels, len(names)) for grouping in source.groupings]
    return facts | result.provenance.model_dump()


def _against_labels(classes: pd.Series, labels: np.ndarray, n_clusters: int) -> dict[str, Any]:
    """Score the labelled rows that are assigned, and then all labelled rows.

    Among all, an unassigned row is wrong for ACC; for NMI and ARI the unassigned form one more cluster.
    """
    from textkin.evaluation.metrics import score

    truth, labelled = classes.factorize()[0], (classes != "").to_numpy()
    known = labelled & (labels >= 0)
    scored: dict[str, Any] = {"labelled": int(labelled.sum()), "assigned": int(known.sum()), "with_unassigned": None}
    if not known.any():
        return {"scored": scored}
    scores = score(truth[known], labels[known], ["acc", "nmi", "ari"])
    scored["with_unassigned"] = {"acc": scores["acc"] * float(known.sum() / labelled.sum())}
    scored["with_unassigned"] |= score(truth[labelled], labels[labelled], ["nmi", "ari"])
    confusion = categories(classes, MOST_CLASSES).against(labels, n_clusters)
    return {"scores": scores, "scored": scored, "confusion": confusion}
