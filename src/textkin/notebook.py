"""What `TextClusterer` shows in a notebook: figures, the map's coordinates and the report itself."""

from abc import abstractmethod
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from textkin.describe.result import Result
from textkin.errors import TextkinError
from textkin.files.columns import find_column
from textkin.model.model import Model
from textkin.outputs.breakdowns import breakdown_table
from textkin.outputs.source import Source
from textkin.outputs.summary import summarise
from textkin.report import figures
from textkin.report.page import render_report

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, repr=False)
class InlineReport:
    """The report in a frame of its own, which cannot reach the notebook around it."""

    page: str
    height: int

    def _repr_html_(self) -> str:
        size = f"width: 100%; height: {int(self.height)}px; border: 0"
        return f'<iframe sandbox="allow-scripts allow-downloads" style="{size}" srcdoc="{escape(self.page)}"></iframe>'


class Views:
    """The estimator's ways to show its result.

    Their `by` has categories, dates or numbers, one for each row and read by position: a Series or list, a DataFrame or
    dictionary of several, or the names of columns of the DataFrame that was fitted.
    """

    model_: Model
    _frame: pd.DataFrame | None = None

    @abstractmethod
    def _fitted_here(self) -> Result: ...

    @property
    def map_(self) -> pd.DataFrame:
        """The map's `x` and `y`, and the cluster, for about 4,000 texts at most. The index is a row's position."""
        check_is_fitted(self, "model_")
        if not getattr(self, "_result", None):
            raise AttributeError("A loaded or unpickled model has no map.")
        result = self._fitted_here()
        rows = result.texts.first_rows[result.description.mapped]
        places = pd.DataFrame(result.description.plane, rows, ["x", "y"])
        return places.assign(cluster=result.labels[rows]).sort_index()

    def show(self, *, by: Any = None, date_format: str | None = None, height: int = 800) -> InlineReport:
        """Show the report inside the notebook, which then holds your texts."""
        return InlineReport(self._report("the texts", by, date_format), height)

    def breakdown(self, by: Any, *, date_format: str | None = None) -> pd.DataFrame:
        """Tabulate each cluster's rows and share in each group of `by`."""
        return breakdown_table(self._fitted_here(), self._source("", by, date_format))

    def plot_sizes(self) -> "Figure":
        """Draw the largest clusters as bars."""
        check_is_fitted(self, "model_")
        return figures.sizes_figure(self.model_.themes)

    def plot_tree(self) -> "Figure":
        """Draw the themes of all levels as nested boxes."""
        check_is_fitted(self, "model_")
        return figures.tree_figure(self.model_.themes)

    def plot_map(self) -> "Figure":
        """Draw the map of the texts."""
        return figures.map_figure(self._fitted_here())

    def plot_breakdown(self, by: Any, *, date_format: str | None = None) -> "Figure":
        """Draw the largest clusters' shares over the dates or groups of one column."""
        source = self._source("", by, date_format)
        if len(source.groupings) != 1:
            raise TextkinError("A figure shows one column. Give one as `by`.")
        table = breakdown_table(self._fitted_here(), source)
        return figures.breakdown_figure(self.model_.themes, table, bool(source.groupings[0].period))

    def _report(self, title: str, by: Any, date_format: str | None) -> str:
        result = self._fitted_here()
        return render_report(result, summarise(result, self._source(title, by, date_format)))

    def _source(self, title: str, by: Any, date_format: str | None) -> Source:
        rows, names = len(self._fitted_here().labels), [by] if isinstance(by, str) else by
        if self._frame is not None and isinstance(names, list | tuple) and (len(names) != rows or isinstance(by, str)):
            by = self._frame[[find_column(self._frame, name) for name in names]]
        return Source.of_values(title, by, rows, date_format)
