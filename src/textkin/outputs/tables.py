"""The tables: one with a line for each of the user's rows, and one with a line for each cluster."""

import numpy as np
import pandas as pd

from textkin.clustering.predictor import Assignment
from textkin.describe.names import shortened
from textkin.describe.result import Result
from textkin.describe.totals import Totals
from textkin.model.model import Model
from textkin.model.several import further_clusters
from textkin.model.themes import REMOVED, Themes
from textkin.options import Options
from textkin.outputs.source import ADDED, Source
from textkin.text.collection import BLANK, Texts


def assignment_table(model: Model, texts: Texts, found: Assignment, options: Options) -> pd.DataFrame:
    """Tabulate each row's cluster with its name and confidence, its levels, novelty and any further clusters."""

    def theme(column: str, level: int) -> dict[str, np.ndarray]:
        labels = texts.by_row(model.labels(found, level), BLANK)
        return {column: labels, f"{column}_name": np.array([*model.themes.names[level], ""], object)[labels]}

    columns = theme("cluster", model.themes.tree.main) | {"confidence": texts.by_row(found.confidence, np.nan)}
    for level in model.themes.levels:
        columns |= theme(f"level_{level + 1}", level)
    if model.predictor and model.predictor.prototypes:
        columns["novelty"] = texts.by_row(found.novelty, np.nan)
    if options.several:
        further = further_clusters(model, texts, found, options.device, options.cache)
        also = ["; ".join(model.themes.cluster_names[number] for number in own) for own in further]
        columns["also"] = np.array([*also, ""], object)[texts.places]
    return pd.DataFrame(columns)


def row_table(source: Source, assignments: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Add the assignments to the user's table, as the cells of a file. Also returns the names that they got."""
    names = source.names_for(assignments.columns)
    cells = (_cells(column) for _, column in assignments.items())
    stale = [name for name in source.columns.added if name not in names]
    return source.table.drop(columns=stale, errors="ignore").assign(**dict(zip(names, cells, strict=True))), names


def model_table(themes: Themes) -> pd.DataFrame:
    """Tabulate what a model alone knows of all levels' themes: names, parents at the level above, and sizes."""
    lines = [
        (level + 1, number, name, parent if level else None, size)
        for level in themes.levels
        for number, (name, parent, size) in enumerate(
            zip(themes.names[level], themes.parents(level), themes.sizes(level), strict=True)
        )
        if name != REMOVED
    ]
    table = pd.DataFrame(lines, columns=["level", *ADDED[:2], "parent", "size"]).astype({"parent": "Int64"})
    return table.assign(share=(table["size"] / max(1, themes.leaf_sizes.sum())).round(4))


def level_table(result: Result, totals: Totals | None = None) -> pd.DataFrame:
    """Tabulate the themes of all levels, as `cluster_table` does the clusters, with each one's level and parent."""
    themes, totals = result.model.themes, totals or Totals.of(result)
    described = pd.concat([cluster_table(result, level, totals) for level in themes.levels], ignore_index=True)
    return model_table(themes).assign(**described)


def cluster_table(result: Result, level: int | None = None, totals: Totals | None = None) -> pd.DataFrame:
    """Tabulate the name, size, keywords and examples of each cluster, or of each theme of another level.

    If the result holds a sample, `totals` are those of the whole file.
    """
    texts, themes, totals, lines = result.texts, result.model.themes, totals or Totals.of(result), []
    level = themes.tree.main if level is None else level
    sizes, confidence = totals.sizes(themes, level), totals.mean_confidence(themes, level)
    for number in themes.numbers(level):
        theme, size = result.description.levels[level][number], sizes[number]
        line = {"cluster": number, "cluster_name": theme.name, "size": size}
        line |= {"share": np.round(size / max(1, totals.with_text), 4), "mean_confidence": confidence[number]}
        line |= {"keywords": ", ".join(theme.keywords), "phrases": ", ".join(theme.phrases)}
        line["related_clusters"] = "; ".join(str(other) for other, _ in theme.related)
        for kind, places in (("typical", theme.typical), ("borderline", theme.borderline)):
            line[f"{kind}_rows"] = "; ".join(map(str, totals.row_numbers(texts.first_rows[places])))
            line[f"{kind}_texts"] = " | ".join(shortened(texts.distinct[place], 200) for place in places)
        lines.append(line | {"mixed": theme.mixed, "non_answers": theme.non_answers, "summary": theme.summary})
    return pd.DataFrame(lines).round({"mean_confidence": 4})


def _cells(column: pd.Series) -> np.ndarray:
    if column.dtype.kind == "i":
        return np.array([*map(str, range(column.to_numpy().max(initial=0) + 1)), ""], object)[column]
    if column.dtype.kind == "f":
        places, values = column.factorize()
        return np.array([*map("{:.4f}".format, values), ""], object)[places]
    return column.to_numpy()
