import copy

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

from tests.project import ROOT
from tests.samples import tickets
from textkin import TextClusterer, TextkinError
from textkin.model.several import parts_of

MARKUP = "<a href='x'>apple</a>"


@pytest.fixture(scope="module")
def frame(themes):
    days = pd.date_range("2026-01-01", periods=120)
    return pd.DataFrame({"id": range(120), "note": themes[0], "day": days, "team": [*"ab"] * 60}, index=["x"] * 120)


@pytest.fixture(scope="module")
def model(frame):
    return TextClusterer(3, encoder="none").fit(frame).rename({0: MARKUP})


def test_a_frames_text_column_is_found_and_remembered(model, frame, themes):
    np.testing.assert_array_equal(model.labels_, TextClusterer(3, encoder="none").fit(themes[0]).labels_)
    np.testing.assert_array_equal(model.predict(frame.assign(text="another column")), model.labels_)
    joined = TextClusterer(3, encoder="none", text_column=["team", "NOTE"]).fit(frame)
    assert joined.model_.text_columns == ["team", "note"]
    with pytest.raises(TextkinError, match="no column 'notes'"):
        TextClusterer(text_column="notes").fit(frame)


def test_distances_and_probabilities_agree_with_predict(model, themes):
    texts = [*themes[0], " "]
    distances, probabilities = model.transform(texts), model.predict_proba(texts)
    assert distances.shape == probabilities.shape == (121, 3) and np.isnan([distances[-1], probabilities[-1]]).all()
    np.testing.assert_allclose(probabilities[:-1].sum(axis=1), 1)
    np.testing.assert_array_equal(probabilities[:-1].argmax(axis=1), model.labels_)
    np.testing.assert_array_equal(distances[:-1].argmin(axis=1), model.labels_)
    assert model.transform([]).shape == (0, 3)


def test_figures_show_the_result_and_no_markup(model, frame):
    assert model.map_["cluster"].tolist() == model.labels_.tolist() and not hasattr(copy.copy(model), "map_")
    sizes, tree, dots = model.plot_sizes(), model.plot_tree(), model.plot_map()
    assert list(sizes.data[0].x) == [len(trace.x) for trace in dots.data] == np.bincount(model.labels_).tolist()
    assert list(tree.data[0].values) == model.levels_["size"].tolist()
    bars = model.plot_breakdown("team")
    np.testing.assert_allclose(
        [trace.y for trace in bars.data], pd.crosstab(model.labels_, list(frame["team"])) / 60, 1e-4
    )
    assert model.plot_breakdown(frame["day"]).data[0].type == "scatter"
    shown = [str(one.to_dict()["data"]) for one in (sizes, tree, dots, bars)]
    assert not any(
        "<a " in text for text in [*shown, model._repr_html_(), model.show(by=["day", "team"])._repr_html_()]
    )


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("It never came. Why? I paid 7.99 for it!", ["It never came.", "I paid 7.99 for it!"]),
        ("the app keeps crashing and my bill is wrong", ["the app keeps crashing", "and my bill is wrong"]),
        ("快递还没有送到我家。密码无法重置请帮忙", ["快递还没有送到我家。", "密码无法重置请帮忙"]),
        ("late and broken", []),
    ],
)
def test_texts_are_cut_at_sentences_or_else_at_a_clause(text, parts):
    assert parts_of(text) == parts


@pytest.mark.downloads
def test_joined_tickets_get_their_second_theme_and_single_ones_seldom_do():
    texts = tickets()["text"]
    model = TextClusterer(6).fit(texts)
    single, (first, second) = model.assign(texts, several=True), np.random.default_rng(0).integers(360, size=(2, 150))
    joined = model.assign([f"{texts[a]} {texts[b]}" for a, b in zip(first, second, strict=True)], several=True)
    wanted = [{single["cluster_name"][a], single["cluster_name"][b]} for a, b in zip(first, second, strict=True)]
    found = [{line.cluster_name, *line.also.split("; ")} for line in joined.itertuples()]
    assert np.mean([both <= given for both, given in zip(wanted, found, strict=True) if len(both) == 2]) > 0.7
    assert (single["also"] != "").mean() < 0.1


@pytest.mark.downloads
def test_the_example_notebook_runs():
    notebook = nbformat.read(ROOT / "docs/example.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": ROOT / "docs"}}).execute()
    shown = [set(cell.outputs[-1].data) for cell in notebook.cells if cell.cell_type == "code"]
    assert all(kinds & {"text/html", "application/vnd.plotly.v1+json"} for kinds in shown) and len(shown) == 7
