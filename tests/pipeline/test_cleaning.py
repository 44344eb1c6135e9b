"""Cleaning as users meet it: in the commands, the estimator, the saved model and the workflow's kin."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.samples import tickets
from tests.text.cleaning.test_learning import FOOTER, wrapped
from textkin import TextClusterer
from textkin.cli import main
from textkin.corpus.store import Corpus
from textkin.features.base import Inputs
from textkin.methods.base import Run
from textkin.methods.kin import Kin

PLAIN = tickets()["text"].tolist()
MAILS = [f"<p>{text}</p><p>{FOOTER}</p>" if row % 2 else text for row, text in enumerate(PLAIN)]
ALERTS = [f"Disk usage above limit on host srv-{7919 * row}" for row in range(1, 91)]


def fitted(texts, n_clusters=6, **more):
    return TextClusterer(n_clusters, encoder="none", **more).fit(texts)


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": MAILS}).to_csv("in.csv", index=False)
    return ["cluster", "in.csv", "-o", "out", "--encoder", "none", "-k", "6"]


def test_wrapped_texts_get_the_clusters_of_plain_ones_unless_cleaning_is_off():
    plain = fitted(PLAIN).labels_
    assert np.array_equal(fitted(MAILS).labels_, plain)
    assert np.array_equal(
        Kin(encoder="none").fit(Inputs(Corpus(6, MAILS)), Run(6)).labels,
        Kin(encoder="none").fit(Inputs(Corpus(6, PLAIN)), Run(6)).labels,
    )
    assert len(set(fitted(MAILS, 2, clean=False).labels_[1::2])) == 1


def test_cells_stay_examples_are_clean_and_the_user_is_told(export, capsys):
    assert main(export) == 0
    assert read("out/clustered.csv")["text"].tolist() == MAILS
    for told in capsys.readouterr().out, Path("out/report.html").read_text(encoding="utf-8"):
        assert "markup from 180 rows" in told
    for name in "clusters.csv", "levels.csv", "model/model.json":
        assert "privileged" not in Path("out", name).read_text(encoding="utf-8")


def test_predict_and_rename_keep_the_answers_of_the_fit(export):
    assert main(export) == 0
    before = read("out/clustered.csv")
    pd.DataFrame({"text": [f"{text}\n{FOOTER}" for text in PLAIN[:3]]}).to_csv("new.csv", index=False)
    assert main(["predict", "out/model", "new.csv", "-o", "assigned.csv"]) == 0
    assert read("assigned.csv").drop(columns="text").equals(before[:3].drop(columns="text"))
    assert main(["rename", "out"]) == 0
    assert read("out/clustered.csv").equals(before)


def test_no_clean_gives_a_model_that_cleans_nothing(export):
    assert main([*export, "--no-clean"]) == 0
    assert "Cleaning" not in str(json.loads(Path("out/run.json").read_bytes())["notes"])
    assert TextClusterer.load("out/model").clean is False
    assert TextClusterer.load(Path(__file__).parent / "format_1").model_.cleaner is None


def test_a_model_assigns_texts_that_become_copies_row_by_row():
    texts = ["", *wrapped("outlook", PLAIN[:100] * 3), None]
    model = fitted(texts)
    assert np.array_equal(model.predict(texts), model.labels_)


def test_one_alert_is_one_text_and_does_not_decide_the_number():
    model = fitted(PLAIN + ALERTS, "auto")
    assert len(set(model.labels_[-90:])) == 1 and model.n_clusters_ > 2
    assert fitted(ALERTS, "auto").n_clusters_ == 1


def test_an_alert_gets_a_cluster_of_its_own():
    rng = np.random.default_rng(0)
    themes = np.repeat(np.eye(40)[:5], 72, axis=0) + rng.normal(0, 0.2, (360, 40))
    labels = TextClusterer(6).fit(PLAIN + ALERTS, vectors=np.vstack([themes, np.tile(np.eye(40)[5], (90, 1))])).labels_
    assert 90 <= (labels == labels[-1]).sum() < 100


def test_ids_stay_if_the_clusters_asked_for_need_them():
    model = fitted(ALERTS, 3)
    assert model.n_clusters_ == 3 and "cleaning kept the ids" in " ".join(model.notes_)


def test_texts_that_become_alike_stay_apart_if_their_own_vectors_differ():
    vectors = np.repeat(np.eye(3), 30, axis=0) + np.random.default_rng(0).normal(0, 0.01, (90, 3))
    labels = TextClusterer(3).fit(ALERTS, vectors=vectors).labels_.reshape(3, 30)
    assert sorted(map(set, labels), key=min) == [{0}, {1}, {2}]
