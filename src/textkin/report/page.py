"""The report: one HTML file that needs nothing else."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

import textkin
from textkin.describe.names import shortened
from textkin.describe.result import Result

LISTED, LISTED_CHARACTERS, SHORTEST_EXCERPT, LONGEST_EXCERPT = 100_000, 16_000_000, 200, 2000


def render_report(result: Result, facts: Mapping[str, Any]) -> str:
    """Render the page on a result. `facts` is its summary."""
    texts, description = result.texts, result.description
    labels, confidence = result.model.labels(result.found), result.found.confidence
    described = description.levels[result.model.themes.tree.main]
    examples = [place for cluster in described for place in cluster.typical + cluster.borderline]
    sample = np.random.default_rng(0).permutation(len(labels))[:LISTED]
    listed = np.unique(np.concatenate([sample, description.mapped, examples]))
    longest = int(np.clip(LISTED_CHARACTERS // len(listed), SHORTEST_EXCERPT, LONGEST_EXCERPT))
    assigned = labels >= 0
    sizes = np.bincount(labels[assigned], texts.copies[assigned], len(described)).astype(int).tolist()
    clusters = [
        vars(cluster)
        | {"middle": middle, "size": size, "share": size / texts.copies.sum()}
        | {kind: np.searchsorted(listed, getattr(cluster, kind)).tolist() for kind in ("typical", "borderline")}
        for cluster, size, middle in zip(described, sizes, description.middles.tolist(), strict=True)
    ]
    x, y = description.plane.astype(float).round(3).T.tolist()
    data = {
        "clusters": clusters,
        "texts": [shortened(texts.distinct[place], longest) for place in listed.tolist()],
        "rows": (texts.first_rows[listed] + 1).tolist(),
        "copies": texts.copies[listed].tolist(),
        "labels": labels[listed].tolist(),
        "confidence": confidence[listed].astype(float).round(2).tolist(),
        "map": {"texts": np.searchsorted(listed, description.mapped).tolist(), "x": x, "y": y},
        **{key: facts[key] for key in ("evidence", "breakdowns", "confusion")},
    }
    pairs = {(min(a, b), max(a, b)): cosine for a, one in enumerate(clusters) for b, cosine in one["related"]}
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters["count"] = "{:,}".format
    return environment.get_template("report.html").render(
        **facts,
        version=textkin.__version__,
        data=data,
        pairs=sorted(pairs.items(), key=lambda pair: -pair[1])[:10],
        distinct=len(labels),
        longest=longest if any(len(texts.distinct[place]) > longest for place in listed.tolist()) else None,
        plotly=_plotly(),
    )


def _plotly() -> str:
    """Plotly's JavaScript, without the time it takes to import its Python."""
    package = Path(cast(Any, find_spec("plotly")).origin).parent
    return (package / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
