"""The facts about a result that the report, `run.json` and the terminal share."""

from typing import Any

import numpy as np
import pandas as pd

from textkin.describe.breakdowns import MOST_CLASSES, break_down, categories, confused_pairs
from textkin.describe.findings import largest, standing_out
from textkin.describe.result import Result
from textkin.describe.totals import Totals
from textkin.outputs.source import Source


def summarise(result: Result, source: Source, totals: Totals | None = None) -> dict[str, Any]:
    """Count the rows by cluster and by the user's columns, state the findings, and score against any labels.

    If the result holds a sample, `totals` are those of the whole file. The scores are still the sample's.
    """
    labels, themes, totals = result.labels, result.model.themes, totals or Totals.of(result)
    names, sizes = themes.cluster_names, totals.sizes(themes, themes.tree.main)
    levels = [len(themes.numbers(level)) for level in themes.levels]
    facts = {"title": source.title, "rows": totals.rows, "assigned": totals.assigned, "blank": totals.blank}
    facts |= {"totals": totals} | ({} if totals.sampled is None else {"sampled": len(totals.sampled)})
    facts |= {"n_clusters": levels[themes.tree.main], "method": result.model.method, "names": names, "sizes": sizes}
    facts |= {"scores": None, "scored": None, "confusion": None}
    facts |= {"levels": levels, "cluster_level": themes.tree.main + 1}
    if source.columns.label:
        facts |= _against_labels(source.table[source.columns.label].str.strip(), labels, len(names))
    breakdowns = [break_down(result, by) for by in source.groupings]
    non_answers = [theme.non_answers for theme in result.description.levels[themes.tree.main]]
    findings = largest(themes, sizes, totals.with_text, non_answers) + standing_out(themes, breakdowns)
    facts |= {"breakdowns": breakdowns, "findings": [finding.record() for finding in findings]}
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
    by = categories(classes, MOST_CLASSES)
    counts = by.count(labels, n_clusters)
    confusion = {"column": by.column, "groups": by.groups, "counts": counts.tolist()}
    confusion["pairs"] = confused_pairs(by, counts)
    return {"scores": scores, "scored": scored, "confusion": confusion}
