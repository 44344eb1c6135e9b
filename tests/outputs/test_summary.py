"""What the terminal and run.json say of the user's other columns."""

import json
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import normalized_mutual_info_score

from textkin.cli import main
from textkin.outputs.source import Columns


@pytest.fixture
def table(themes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = pd.DataFrame({"text": themes[0], "topic": themes[1].astype(str), "shop": ["north", "south"] * 60})
    made.loc[:9, "topic"] = ""
    made.to_csv("in.csv", index=False)
    return made


def cluster(*options):
    assert main(["cluster", "in.csv", "-o", "out", "--encoder=none", "-k3", *options]) == 0
    return json.loads(Path("out/run.json").read_text())


def test_every_by_is_used(table):
    record = cluster("--by=shop", "--by=TOPIC", "--by=Shop")
    assert record["columns"]["by"] == ["shop", "topic"]
    assert main(["rename", "out", "-q"]) == 0
    assert all(f"By {name}" in Path("out/report.html").read_text() for name in ("shop", "topic"))


@pytest.mark.parametrize(("written", "by"), [(None, ()), ("shop", ("shop",))])
def test_a_record_of_format_1_has_one_by_or_none(written, by):
    record = json.loads((Path(__file__).parents[1] / "pipeline/format_1_results/run.json").read_text())
    assert Columns.restore(record["columns"] | {"by": written}).by == by


def test_scores_say_how_many_rows_they_cover_with_and_without_the_unassigned(table, capsys):
    table.loc[100:, "text"] = ""
    table.to_csv("in.csv", index=False)
    record, said = cluster("--label-column=topic"), capsys.readouterr().out
    rows = pd.read_csv("out/clustered.csv").dropna(subset="topic")
    assert (record["scored"]["labelled"], record["scored"]["assigned"], record["scores"]["acc"]) == (110, 90, 100)
    assert record["scored"]["with_unassigned"]["acc"] == pytest.approx(100 * 90 / 110)
    nmi = normalized_mutual_info_score(rows["topic"].astype(int), rows["cluster"].fillna(-1).astype(int))
    assert record["scored"]["with_unassigned"]["nmi"] == pytest.approx(100 * nmi)
    assert "110 of 120 rows have: ACC 100.0" in said and "With the 20 unassigned too: ACC 81.8" in said
