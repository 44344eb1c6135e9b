"""Fitting to the user's own categories."""

from pathlib import Path

import pandas as pd
import pytest

from tests.corpora import themed_texts
from tests.guidance.folders import agreed, read, run
from textkin import TextClusterer
from textkin.errors import TextkinError


def test_examples_a_description_and_a_name_each_find_their_texts(table, capsys):
    texts = themed_texts([2, 0, 0], seed=5)[0]
    lines = [*(("007", text) for text in texts), ("B2", "engine, wheel or gear"), ("Piano opera", ""), ("Comets", "")]
    pd.DataFrame(lines, columns=["Name", "Text"]).to_csv("themes.csv", index=False, sep=";")
    run("cluster in.csv -o out --encoder none --themes themes.csv -k 4")
    assert agreed()["cluster_name"].equals(table["topic"].map({"0": "007", "1": "B2", "2": "Piano opera"}))
    assert read("clusters.csv").iloc[-1][["cluster_name", "size"]].tolist() == ["Comets", "0"]
    assert "No text fits 'Comets'" in capsys.readouterr().err
    assert texts[0].encode() not in b"".join(map(Path.read_bytes, Path("out/model").iterdir()))


@pytest.mark.parametrize("count", ["auto", 3, (3, 6)])
def test_further_themes_are_found_among_the_texts_that_fit_none(count):
    texts, classes = themed_texts([50, 40, 30])
    model = TextClusterer(count, encoder="none", themes={"X": [texts[row] for row in (classes == 2).nonzero()[0][:2]]})
    assert model.fit(texts).labels_.tolist() == classes.tolist() and model.cluster_names_[2] == "X"
    assert count != (3, 6) or model.level_labels_[:, 1].max() == 5


def test_an_example_keeps_its_category_against_its_looks():
    texts, classes = themed_texts([40, 40])
    one, two = ([text for text, own in zip(texts, classes, strict=True) if own == wanted] for wanted in (0, 1))
    model = TextClusterer(2, encoder="none", themes={"A": [*one[:6], two[-1]], "B": two[:6]}).fit(texts)
    assert model.assign(two[-2:])["cluster_name"].tolist() == ["B", "A"]
    assert model.labels_.tolist() == model.predict(texts).tolist()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"themes": []}, "0 themes"),
        ({"themes": [*"abc"], "n_clusters": 2}, "3 themes"),
        ({"themes": {"a": "one text", "b": "one text"}}, "in common"),
        ({"themes": pd.DataFrame({"name": ["a", ""], "text": ["one", "two"]})}, "row 2"),
        ({"themes": ["a"], "method": "tfidf"}, "use kin"),
    ],
)
def test_doubtful_themes_are_refused(settings, message, themes):
    with pytest.raises(TextkinError, match=message):
        TextClusterer(encoder="none", **settings).fit(themes[0])
