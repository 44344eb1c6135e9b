"""Plotly figures of a result, for notebooks. Plotly reads labels as markup, so users' text is escaped."""

from html import escape

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import qualitative

from textkin.describe.names import shortened
from textkin.describe.result import Result
from textkin.model.themes import Themes

MOST_BARS, MOST_LINES = 30, 8
LAYOUT = {"template": "plotly_white", "colorway": qualitative.Dark24, "margin": {"t": 30, "b": 40}}


def sizes_figure(themes: Themes) -> go.Figure:
    """Draw a bar for each of the largest clusters."""
    sizes = themes.sizes(themes.tree.main)
    shown = sorted(themes.numbers(themes.tree.main), key=lambda number: -sizes[number])[:MOST_BARS]
    bars = go.Bar(y=[_label(themes, number) for number in shown], x=[sizes[n] for n in shown], orientation="h")
    axes = {"xaxis_title": "Rows", "yaxis": {"autorange": "reversed", "type": "category"}}
    return go.Figure(bars, LAYOUT | axes | {"height": 120 + 24 * len(shown)})


def tree_figure(themes: Themes) -> go.Figure:
    """Draw all levels as nested boxes, whose areas are the themes' sizes."""
    nodes = [
        (f"{level}.{n}", f"{level - 1}.{parents[n]}" if level else "", _plain(themes.names[level][n]), sizes[n])
        for level in themes.levels
        for parents, sizes in [(themes.parents(level), themes.sizes(level))]
        for n in themes.numbers(level)
    ]
    ids, above, labels, values = zip(*nodes, strict=True)
    return go.Figure(go.Treemap(ids=ids, parents=above, labels=labels, values=values, branchvalues="total"), LAYOUT)


def map_figure(result: Result) -> go.Figure:
    """Draw the report's map: a dot for each text of a sample, coloured by cluster."""
    themes, mapped, plane = result.model.themes, result.description.mapped, result.description.plane
    clusters, traces = themes.at(themes.tree.main, result.found.leaves[mapped]), []
    for number in themes.numbers(themes.tree.main):
        texts = [_plain(shortened(result.texts.distinct[place], 100)) for place in mapped[clusters == number]]
        x, y = plane[clusters == number].T
        dots = {"mode": "markers", "marker_size": 5, "hoverinfo": "text+name", "hoverlabel_namelength": -1}
        traces.append(go.Scatter(x=x, y=y, text=texts, name=_label(themes, number), **dots))
    return go.Figure(traces, LAYOUT | {"xaxis_visible": False, "yaxis": {"visible": False, "scaleanchor": "x"}})


def breakdown_figure(themes: Themes, table: pd.DataFrame, over_time: bool) -> go.Figure:
    """Draw the largest clusters' shares in each group of one column: lines over time, and otherwise bars."""
    traces = []
    for number in table.groupby("cluster")["rows"].sum().nlargest(MOST_LINES).index:
        own = table[table["cluster"] == number]
        data = {"x": list(map(_plain, own["group"])), "y": own["share"], "name": _label(themes, number)}
        traces.append(go.Scatter(**data, mode="lines+markers") if over_time else go.Bar(**data))
    x = {"title": _plain(table["column"].iloc[0]), "type": "category"}
    return go.Figure(traces, LAYOUT | {"xaxis": x, "yaxis": {"title": "Share of rows", "tickformat": ".0%"}})


def _label(themes: Themes, number: int) -> str:
    return f"{number}  {_plain(themes.cluster_names[number])}"


def _plain(text: str) -> str:
    return escape(text, quote=False)
