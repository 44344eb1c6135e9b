"""The three jobs of `clusters`, in one process and with small batches."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.corpora import themed_texts
from tests.pipeline.test_cli import snapshot
from textkin.cli import main
from textkin.corpus.records import UserCorpus
from textkin.files import batches, cells
from textkin.methods.kin import Kin
from textkin.model.saving import read_model
from textkin.storage import read_state
from textkin.workflow import shards

ALERT = "disk nearly full on the backup server"


@pytest.fixture(autouse=True)
def parts(tmp_path, monkeypatch):
    """600 rows in two parts, with blanks and copies."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(batches, "BATCH_BYTES", 30_000)
    texts, classes = themed_texts([200, 150, 100])
    table = pd.DataFrame({"text": [*texts, *[ALERT] * 120, *texts[:20], *[""] * 10]})
    table["topic"] = [*map(str, classes), *["alert"] * 120, *[""] * 30]
    Path("parts").mkdir()
    table[:250].to_csv("parts/1.csv", sep=";", index=False)
    table[250:].to_parquet("parts/2.parquet")


def run(n_shards=3, **settings):
    corpus, kin = UserCorpus(path="parts", label_column="topic", n_clusters=4, **settings), Kin(encoder="none")
    dealt, assigned, answered = ([f"work/{kind}-{n}" for n in range(n_shards)] for kind in ("texts", "found", "rows"))
    shards.learn(corpus, kin, "cpu", "work/rows", "work/learned", dealt)
    for files in zip(dealt, assigned, answered, strict=True):
        shards.assign("work/rows", "work/learned", *files, "cpu")
    shards.gather(corpus, kin, "work/rows", "work/learned", assigned, answered, Path("out"))


def test_a_table_that_fits_the_sample_gives_the_folder_of_the_command():
    run()
    options = ["--label-column=topic", "-k=4", "--encoder=none", "--device=cpu", "-q"]
    assert main(["cluster", "parts", "-o", "whole", *options]) == 0
    for name in ("clustered.csv", "clusters.csv", "levels.csv", "report.html", "model/model.json"):
        assert Path("out", name).read_bytes() == Path("whole", name).read_bytes(), name
    np.testing.assert_equal(*(read_state(f"{name}/.textkin/assignments.npz") for name in ("out", "whole")))


def test_from_a_sample_all_rows_are_assigned_and_counted():
    run(sample_rows=200)
    assert main(["predict", "out", "parts", "-o", "predicted.csv", "-q"]) == 0
    assert Path("out/clustered.csv").read_bytes() == Path("predicted.csv").read_bytes()
    rows, clusters = pd.read_csv("out/clustered.csv"), pd.read_csv("out/clusters.csv", dtype={"typical_rows": str})
    counted = rows.groupby("cluster")["confidence"].agg(["size", "mean"])
    assert clusters["size"].tolist() == counted["size"].tolist() == sorted(counted["size"], reverse=True)
    np.testing.assert_allclose(clusters["mean_confidence"], counted["mean"], atol=1e-4)
    themes, record = read_model(Path("out")).themes, json.loads(Path("out/run.json").read_text())
    assert themes.sizes(themes.tree.main) == record["sizes"] == clusters["size"].tolist()
    assert (record["rows"], record["blank"], record["sampled"]) == (600, 10, 200) and record["scores"]["acc"] > 90

    for line in clusters.itertuples():
        assert rows["text"][int(line.typical_rows.split(";")[0]) - 1] == line.typical_texts.split(" | ")[0]
    assert rows["text"][int(re.search(r"The text of row (\d+) occurs", str(record["notes"]))[1]) - 1] == ALERT
    page = Path("out/report.html").read_text()
    data = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
    listed = [data["texts"][place] for place in data["written"]["cleaned_to"]]
    assert [rows["text"][row - 1] for row in data["written"]["rows"]] == listed
    assert data["total"] == 590 and data["held"] <= 200 and "of 200 sampled rows have a label" in page


def test_the_number_of_shards_changes_nothing_even_if_some_have_no_rows():
    pd.read_csv("parts/1.csv", sep=";")[:6].to_parquet("parts/2.parquet")
    Path("parts/1.csv").unlink()
    run(1)
    one = snapshot("out")
    shutil.rmtree("out")
    run(8)
    assert snapshot("out") == one


def test_results_from_a_sample_can_be_renamed_and_taken_back():
    run(sample_rows=200)
    before = Path("out/clustered.csv").read_bytes()
    Path("names.csv").write_text("cluster,cluster_name\n0,Mine\n")
    assert main(["rename", "out", "names.csv", "-q"]) == 0
    rows = pd.read_csv("out/clustered.csv")
    assert (rows["cluster_name"] == "Mine").equals(rows["cluster"] == 0)
    assert main(["undo", "out", "-q"]) == 0 and Path("out/clustered.csv").read_bytes() == before


def test_results_beyond_memory_refuse_changes_and_the_remedy_works(monkeypatch, capsys):
    monkeypatch.setattr(cells, "MAX_ROWS", 300)
    run(sample_rows=200)
    before = snapshot("out")
    for command in ("rename out", "review out", "teach out", "split out 0", "undo out", "update out parts -o next"):
        assert main(command.split()) == 2 and "too large to be opened again" in capsys.readouterr().err
    assert snapshot("out") == before
    shutil.copytree("out/model", "copy")
    Path("names.csv").write_text("cluster,cluster_name\n0,Mine\n")
    assert main(["rename", "copy", "names.csv"]) == main(["predict", "copy", "parts", "-o", "renamed.csv"]) == 0
    assert (pd.read_csv("renamed.csv")["cluster_name"] == "Mine").equals(
        pd.read_csv("out/clustered.csv")["cluster"] == 0
    )
