"""The facts about a result that the report, `run.json` and the terminal share."""

from typing import Any

from textkin.describe.breakdowns import MOST_CLASSES, categories
from textkin.describe.result import Result
from textkin.outputs.source import Source


def summarise(result: Result, source: Source) -> dict[str, Any]:
    """Count the rows by cluster and by the user's columns, and score the clusters if there are labels."""
    labels, themes = result.labels, result.model.themes
    names = themes.cluster_names
    facts = {"title": source.title, "rows": len(labels), "assigned": int((labels >= 0).sum())}
    facts |= {"blank": result.texts.blanks, "n_clusters": len(names), "method": result.model.method}
    facts |= {"names": names, "sizes": themes.sizes(themes.tree.main), "scores": None, "confusion": None}
    facts |= {"levels": [len(level) for level in themes.names], "cluster_level": themes.tree.main + 1}
    if source.columns.label:
        from textkin.evaluation.metrics import score

        classes = source.table[source.columns.label].str.strip()
        if (known := (labels >= 0) & (classes != "").to_numpy()).any():
            facts["scores"] = score(classes.factorize()[0][known], labels[known], ["acc", "nmi", "ari"])
            facts["confusion"] = categories(classes, MOST_CLASSES).against(labels, len(names))
    facts["breakdown"] = source.breakdown and source.breakdown.against(labels, len(names))
    return facts | result.provenance.model_dump()
