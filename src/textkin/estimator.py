"""The scikit-learn estimator."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from os import PathLike
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import TransformerTags, check_random_state
from sklearn.utils.validation import check_is_fitted

from textkin.clustering.predictor import Assignment
from textkin.describe.result import Provenance, Result
from textkin.encoders.own import OwnEncoder
from textkin.errors import TextkinError
from textkin.files.destination import replacing, staged
from textkin.files.frames import texts_of_frame
from textkin.guidance.categories import read_categories
from textkin.guidance.claims import Edits
from textkin.guidance.reviewing import choose_for_review
from textkin.guidance.sorting import Sorting
from textkin.guidance.splitting import split
from textkin.guidance.teaching import teach
from textkin.model.closeness import distances, probabilities
from textkin.model.model import Model
from textkin.model.saving import read_model, write_model
from textkin.model.themes import Names
from textkin.notebook import Views
from textkin.options import Device, Options
from textkin.outputs.history import MOST_UNDONE, recalled
from textkin.outputs.reopening import read_names
from textkin.outputs.sheets import Sheet, review_table
from textkin.outputs.tables import assignment_table, cluster_table, level_table, model_table
from textkin.pipeline.fitting import cluster
from textkin.pipeline.renaming import rename
from textkin.pipeline.updating import update
from textkin.text.collection import Texts

log = logging.getLogger("textkin")


class TextClusterer(Views, ClusterMixin, BaseEstimator):
    """Sorts texts into named clusters.

    `X` is a list, array, Series or DataFrame of strings, read by position; blank and missing ones get the label −1. It
    may also be a matrix of precomputed vectors. To use both, pass the vectors as `vectors`.

    Args:
        n_clusters: A number, or "auto". Several numbers, such as (8, 40), fix nested levels, the clusters first.
        levels: The most levels of themes, from 1 to 4.
        method: Any registered method. Only "kin" can assign new texts.
        encoder: A sentence-transformers model's name or folder; "auto" to choose by language; "none" for words alone.
            Or a `SentenceTransformer`, or a function from a list of texts to a matrix.
        random_state: The seed of every random step.
        min_confidence: Texts below it get the label −1.
        stop_words: Words to keep out of names and keywords, besides those of the texts' languages.
        method_settings: Changes to the method's settings.
        device: "auto", "cpu" or "cuda".
        cache: Whether to keep the texts' vectors in the user's cache folder.
        clean: Whether to set aside markup, quoted replies, signatures, recurring footers, links and ids.
        themes: Your own categories: a list of names, a mapping from names to examples, or a table or file with the
            columns `name` and `text`. If `n_clusters` is not their number, further themes are found.
        namer: The address of an OpenAI-compatible server. It is sent a few texts of each theme, and names them.
        namer_model: That server's model, if it has several.
        namer_timeout: The seconds to wait for each of its replies.
        text_column: The column or columns of a DataFrame that hold the texts, if that is not evident.

    Attributes:
        labels_: Each row's cluster. Clusters are numbered from 0, the largest.
        confidence_: Each row's, from 0 to 1; NaN for a blank text.
        n_clusters_: How many clusters there are.
        cluster_names_: A name for each.
        clusters_: A table of their sizes, keywords and examples. Its row numbers count from 1.
        levels_: The same for the themes of every level, from 1, the broadest, with each one's parent.
        level_labels_: Each row's theme at every level, a column a level.
        evidence_: If the number of clusters was chosen, the candidates' scores and a statement.
        notes_: What was chosen on your behalf. Warnings among them are also logged.
    """

    model_: Model
    _result: Result | None = None
    _rows: Assignment | None = None
    """Each fitted row's leaf and confidence, which outlast the texts in a pickle."""
    _history: tuple[Result | Model, ...] = ()
    """What the latest changes replaced."""

    def __init__(
        self,
        n_clusters: int | str | Sequence[int] = "auto",
        *,
        levels: int = 4,
        method: str = "kin",
        encoder: Any = "auto",
        random_state: int | np.random.RandomState | None = 0,
        min_confidence: float = 0.0,
        stop_words: Sequence[str] | None = None,
        method_settings: Mapping[str, Any] | None = None,
        device: Device = "auto",
        cache: bool = True,
        clean: bool = True,
        themes: Any = None,
        namer: str | None = None,
        namer_model: str | None = None,
        namer_timeout: float = 60,
        text_column: str | Sequence[str] | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.levels = levels
        self.method = method
        self.encoder = encoder
        self.random_state = random_state
        self.min_confidence = min_confidence
        self.stop_words = stop_words
        self.method_settings = method_settings
        self.device = device
        self.cache = cache
        self.clean = clean
        self.themes = themes
        self.namer = namer
        self.namer_model = namer_model
        self.namer_timeout = namer_timeout
        self.text_column = text_column

    def fit(self, X: Any, y: Any = None, *, vectors: Any = None) -> Self:
        """Find the clusters of the texts `X`. `y` is ignored."""
        own = None if isinstance(self.encoder, str | PathLike) else OwnEncoder.of(self.encoder)
        categories = None if self.themes is None else read_categories(self.themes)
        texts, columns = self._texts(X, vectors, ())
        result = cluster(texts, self._options(), encoder=own, categories=categories)
        self._change(replace(result, model=replace(result.model, text_columns=columns)), history=())
        self._frame = X if isinstance(X, pd.DataFrame) else None
        for warning in self._fitted_here().provenance.warnings:
            log.warning(warning)
        return self

    def fit_transform(self, X: Any, y: Any = None, *, vectors: Any = None) -> np.ndarray:
        """Fit, and compute each text's distance to every cluster."""
        return self.fit(X, vectors=vectors).transform(X, vectors=vectors)

    def partial_fit(self, X: Any, y: Any = None, *, vectors: Any = None) -> Self:
        """Take the model on to new texts: old clusters keep their numbers and names, and new themes are added.

        The first call fits. Afterwards `labels_`, `clusters_` and the report are about `X`, and `changes_` lists what
        is new, grew or shrank.
        """
        if not hasattr(self, "model_"):
            return self.fit(X, vectors=vectors)
        provenance = Provenance(options=self._options(), settings={}, evidence=None, notes=[], warnings=[])
        self._change(update(self.model_, self._texts(X, vectors, self.model_.text_columns)[0], provenance), history=())
        self._frame = X if isinstance(X, pd.DataFrame) else None
        self.changes_ = pd.DataFrame(self._fitted_here().provenance.changes)
        return self

    def predict(self, X: Any, *, vectors: Any = None) -> np.ndarray:
        """Give each text its cluster, or −1."""
        return self.assign(X, vectors=vectors)["cluster"].to_numpy(copy=True)

    def transform(self, X: Any, *, vectors: Any = None) -> np.ndarray:
        """Compute each text's cosine distance to every cluster's centre. A blank text's are NaN."""
        return self._compare(X, vectors)[0]

    def predict_proba(self, X: Any, *, vectors: Any = None) -> np.ndarray:
        """Weigh every cluster for each text. The weights sum to 1, and the largest is that of the text's cluster."""
        return probabilities(*self._compare(X, vectors))

    def assign(self, X: Any, *, vectors: Any = None, several: bool = False) -> pd.DataFrame:
        """Tabulate each text's cluster, name, confidence, levels and novelty, with the index of `X` if it has one.

        `several` adds the column `also`, with the names of the further clusters that parts of the text belong to.
        """
        check_is_fitted(self, "model_")
        model = self.model_
        texts = self._texts(X, vectors, model.text_columns)[0].cleaned_by(model.cleaner)
        options = Options(device=self.device, cache=self.cache, several=several)
        table = assignment_table(model, texts, model.assign(texts, self.device, self.cache), options)
        return table.set_index(X.index) if isinstance(X, pd.Series | pd.DataFrame) else table

    def rename(self, names: Names | str | Path) -> Self:
        """Take names by cluster, by (level, number), or from an edited clusters.csv or levels.csv.

        Clusters of one name merge, and all are numbered by size again.
        """
        check_is_fitted(self, "model_")
        edited = dict(names) if isinstance(names, Mapping) else read_names(Path(names), self.model_.themes)[0]
        if self._result:
            return self._change(rename(Sorting.of(self._result), Edits(edited)).described())
        return self._change(self.model_.renamed(edited))

    def review(self, n: int | None = None, *, level: int | None = None) -> pd.DataFrame:
        """Tabulate the `n` rows whose answers would teach the most, with an empty column `answer` for `teach`.

        Its `row` counts from 1, and its index from 0. `level` counts from 1, and is by default that of the clusters.
        """
        sorting = Sorting.of(self._fitted_here())
        index = self.model_.themes.level_index(level)
        table = review_table(sorting, choose_for_review(sorting, index, n), index, sorting.texts)
        return table.set_axis(table["row"].to_numpy() - 1)

    def teach(self, answers: pd.DataFrame | Mapping[str, str] | str | Path, *, level: int | None = None) -> Self:
        """Learn from a table or file like that of `review`, or from a mapping of fitted texts to their answers.

        An answer is a theme's name, a new name, or "junk". `notes_` then ends with what moved.
        """
        sorting = Sorting.of(self._fitted_here())
        edits, notes = Sheet.given(answers, level).edits(sorting, sorting.texts.places)
        return self._change(teach(sorting.noting(*notes), edits).described())

    def split(self, cluster: int | tuple[int, int], n_clusters: int | None = None) -> Self:
        """Divide a cluster, or a theme given as (level, number), and leave the others as they are."""
        return self._change(split(Sorting.of(self._fitted_here()), cluster, n_clusters).described())

    def undo(self) -> Self:
        """Take back the last `rename`, `teach` or `split`."""
        if not self._history:
            raise TextkinError("There is no change to take back.")
        return self._change(self._history[-1], self._history[:-1])

    def write_report(
        self,
        path: str | Path,
        *,
        by: Any = None,
        date_format: str | None = None,
        title: str = "the texts",
        overwrite: bool = False,
    ) -> None:
        """Write the report on the texts that were fitted, with the themes broken down `by` other columns.

        Give those as a Series or list, a DataFrame or dictionary of several, or names in the DataFrame that was fitted.
        """
        with replacing(Path(path), overwrite) as scratch:
            scratch.write_text(self._report(title, by, date_format), encoding="utf-8")

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write a folder of arrays and JSON, which `load` and `textkin predict` read."""
        check_is_fitted(self, "model_")
        path = Path(path).resolve()
        with staged(path.parent, [path.name], overwrite) as stage:
            write_model(stage / path.name, self.model_)

    @classmethod
    def load(cls, path: str | Path, *, encoder: Any = None) -> Self:
        """Read a saved model. It can predict, assign and be renamed, but has no `labels_`.

        One that was fitted with a function or object as its `encoder` needs that again to predict.
        """
        model = read_model(Path(path))
        if encoder is not None:
            model = model.with_own_encoder(encoder)
        elif not isinstance(model.encoder, OwnEncoder):
            encoder = model.encoder.name if model.encoder else "none" if model.predictor else "auto"
        loaded = cls(
            len(model.themes.cluster_names), method=model.method, encoder=encoder, min_confidence=model.min_confidence
        )
        loaded.clean = model.cleaner is not None
        loaded._adopt_model(model)
        return loaded

    def __getstate__(self) -> dict[str, Any]:
        """Leave the texts out of a pickle or a copy, along with the examples and keywords drawn from them."""
        state = dict(super().__getstate__())
        dropped = {"_result": None, "_frame": None, "_history": ()}
        return state | self._model_tables() | dropped if "model_" in state else state

    @property
    def _repr_html_(self) -> Any:
        """In a notebook, show a fitted model's clusters, and an unfitted one's parameters."""
        if not hasattr(self, "model_"):
            return super()._repr_html_
        shown = self.clusters_.filter(["cluster", "cluster_name", "size", "share", "keywords"])
        return lambda: shown.to_html(index=False, max_rows=60, formatters={"share": "{:.1%}".format})

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self)} | ({"text/html": self._repr_html_()} if hasattr(self, "_repr_html_") else {})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = replace(tags.input_tags, string=True, one_d_array=True, allow_nan=True)
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        return tags

    def _compare(self, X: Any, vectors: Any) -> tuple[np.ndarray, np.ndarray]:
        check_is_fitted(self, "model_")
        return distances(self.model_, self._texts(X, vectors, self.model_.text_columns)[0], self.device, self.cache)

    def _texts(self, X: Any, vectors: Any, usual: Sequence[str]) -> tuple[Texts, list[str]]:
        """Collect the texts of `X` and, if it is a DataFrame, name the columns that they are from."""
        names = [self.text_column] if isinstance(self.text_column, str) else self.text_column or []
        if not isinstance(X, pd.DataFrame) or (not names and X.select_dtypes("number").shape == X.shape):
            return Texts.of(X, vectors), []
        texts, columns = texts_of_frame(X, names, usual)
        return Texts.of(texts, vectors), columns

    def _options(self) -> Options:
        values = {name: value for name, value in self.get_params(deep=False).items() if value is not None}
        values = {name: value for name, value in values.items() if name in {*Options.model_fields, "random_state"}}
        seed = values.pop("random_state", None)
        if seed is None or isinstance(seed, np.random.RandomState):
            seed = check_random_state(seed).randint(2**31)
        encoder = str(self.encoder) if isinstance(self.encoder, str | PathLike) else "auto"
        return Options.parse(values | {"seed": seed, "encoder": encoder}, "TextClusterer")

    def _fitted_here(self) -> Result:
        check_is_fitted(self, "model_")
        if self._result is None:
            raise TextkinError("A loaded or unpickled model has no texts. Fit one, or give it some with `partial_fit`.")
        return self._result

    def _change(self, new: Result | Model, history: tuple[Result | Model, ...] | None = None) -> Self:
        """Adopt a result, or a model alone. Unless another `history` is given, what it replaces can be restored."""
        self._history = (*self._history, self._result or self.model_)[-MOST_UNDONE:] if history is None else history
        if isinstance(new, Result):
            self._adopt(new)
        else:
            self._adopt_model(new)
        return self

    def _adopt(self, result: Result) -> None:
        self._result, self._rows = result, recalled(result.found, result.texts.places)
        self._adopt_model(result.model)
        self.clusters_, self.levels_ = cluster_table(result), level_table(result)
        evidence = result.provenance.evidence
        self.evidence_ = evidence and SimpleNamespace(**evidence | {"scores": np.array(evidence["scores"])})
        self.notes_ = result.provenance.warnings + result.provenance.notes

    def _adopt_model(self, model: Model) -> None:
        self.model_, self.cluster_names_ = model, model.themes.cluster_names
        self.n_clusters_ = len(model.themes.numbers(model.themes.tree.main))
        self.clusters_, self.levels_ = itemgetter("clusters_", "levels_")(self._model_tables())
        if self._rows:
            self.labels_, self.confidence_ = model.labels(self._rows), self._rows.confidence
            self.level_labels_ = np.column_stack([model.labels(self._rows, level) for level in model.themes.levels])

    def _model_tables(self) -> dict[str, pd.DataFrame]:
        themes = self.model_.themes
        levels = model_table(themes)
        clusters = levels[levels["level"] == themes.tree.main + 1].drop(columns=["level", "parent"])
        return {"levels_": levels, "clusters_": clusters.reset_index(drop=True)}
