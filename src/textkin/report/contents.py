"""What the page holds, as JSON values: the tree of themes, the texts, the map and the breakdowns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from textkin.clustering.predictor import Tree
from textkin.describe.breakdowns import Breakdown
from textkin.describe.result import Result
from textkin.describe.totals import Totals
from textkin.report.listing import list_texts

RELATED_PAIRS = 6


@dataclass(frozen=True)
class Outline:
    """The themes of all levels in one list. A theme and its only child are one entry: the nearer to the clusters."""

    entries: list[tuple[int, int]]
    """Each entry's level and number."""
    parents: list[int | None]
    places: list[dict[int, int]]
    """For each level, its themes' entries by their numbers."""

    @classmethod
    def of(cls, tree: Tree) -> Self:
        outline = cls([], [], [])
        for level, numbers in enumerate(tree.paths.T):
            places = {}
            for number, leaf in zip(*(part.tolist() for part in np.unique(numbers, return_index=True)), strict=True):
                above = tree.paths[:, level - 1]
                parent = outline.places[-1][above[leaf]] if level else None
                if parent is not None and (numbers[above == above[leaf]] == number).all():
                    places[number] = parent
                    if level <= tree.main:
                        outline.entries[parent] = level, number
                else:
                    places[number] = len(outline.entries)
                    outline.entries.append((level, number))
                    outline.parents.append(parent)
            outline.places.append(places)
        return outline


def page_contents(result: Result, facts: Mapping[str, Any]) -> dict[str, Any]:
    """Gather all that the page's scripts show. Themes and texts refer to each other by their places in its lists."""
    description, tree = result.description, result.model.themes.tree
    totals = facts["totals"]
    outline, (listed, listing) = Outline.of(tree), list_texts(result, totals)
    finest = result.model.labels(result.found, len(outline.places) - 1)
    themes = _themes(result, totals, outline, listed)
    for change in facts["changes"] or ():
        themes[outline.places[tree.main][change["cluster"]]]["change"] = change
    x, y = description.plane.round(4).T.tolist()
    return {
        "themes": themes,
        "levels": outline.places,
        "main": tree.main,
        "total": totals.with_text,
        "unassigned": totals.with_text - totals.assigned,
        **listing,
        "homes": [outline.places[-1].get(label) for label in finest[listed].tolist()],
        "map": {"texts": np.searchsorted(listed, description.mapped).tolist(), "x": x, "y": y},
        "breakdowns": [_breakdown(one, outline, facts["findings"]) for one in facts["breakdowns"]],
        "pairs": _closest_pairs(themes, set(outline.places[tree.main].values())),
        **{key: facts[key] for key in ("evidence", "confusion")},
    }


def _themes(result: Result, totals: Totals, outline: Outline, listed: np.ndarray) -> list[dict[str, Any]]:
    levels, themes = result.description.levels, []
    sizes = [totals.sizes(result.model.themes, level) for level in range(len(levels))]
    for (level, number), parent in zip(outline.entries, outline.parents, strict=True):
        theme = levels[level][number]
        entry = {"level": level + 1, "number": number, "parent": parent, "size": sizes[level][number]}
        entry |= {kind: np.searchsorted(listed, getattr(theme, kind)).tolist() for kind in ("typical", "borderline")}
        related = [(outline.places[level][other], round(cosine, 2)) for other, cosine in theme.related]
        themes.append(vars(theme) | entry | {"related": related, "change": None})
    return themes


def _closest_pairs(themes: list[dict[str, Any]], clusters: set[int]) -> list[tuple[int, int, float]]:
    pairs = {(min(a, b), max(a, b), cosine) for a in clusters for b, cosine in themes[a]["related"]}
    return sorted(pairs, key=lambda pair: (-pair[2], pair))[:RELATED_PAIRS]


def _breakdown(found: Breakdown, outline: Outline, findings: list[dict[str, Any]]) -> dict[str, Any]:
    by, means = found.grouping, [np.ma.masked_invalid(level) for level in found.means]
    return {
        **{key: getattr(by, key) for key in ("column", "kind", "groups", "period")},
        "totals": found.totals.tolist(),
        "counts": [found.counts[level][number].tolist() for level, number in outline.entries],
        "means": [means[level][number].tolist() for level, number in outline.entries] if means else None,
        "mean": found.mean,
        "left_out": found.left_out,
        "found": {
            outline.places[one["level"] - 1][one["cluster"]]: one["kind"]
            for one in findings
            if one["column"] == by.column
        },
    }
