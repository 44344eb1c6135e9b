"""What the terminal and run.json say of the user's other columns."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import normalized_mutual_info_score

from textkin import TextClusterer
from textkin.cli import main, terminal
from textkin.errors import TextkinError
from textkin.model.themes import REMOVED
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
    assert pd.read_csv("out/breakdowns.csv")["column"].unique().tolist() == ["shop", "topic"]
    cluster("--overwrite")
    assert not Path("out/breakdowns.csv").exists()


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


def test_the_table_of_breakdowns_agrees_with_the_rows_and_the_summary_states_the_findings(table, themes, capsys):
    table.loc[3, "text"] = ""
    table.assign(stars=np.where(themes[1] == 1, 1, 4) + np.arange(120) % 2).to_csv("in.csv", index=False)
    record, said = cluster("--by=shop", "--by=stars"), capsys.readouterr().out
    rows, lines = pd.read_csv("out/clustered.csv").dropna(subset="text"), pd.read_csv("out/breakdowns.csv")
    for line in lines.itertuples():
        group, own = rows[line.column].astype(str) == line.group, rows["cluster"] == line.cluster
        assert (line.rows, line.group_rows) == ((group & own).sum(), group.sum())
        assert (
            line.share_low <= line.share == pytest.approx(own[group].mean(), abs=1e-6) and line.share <= line.share_high
        )
        assert line.mean == pytest.approx(rows["stars"][own].mean() if line.column == "stars" else np.nan, nan_ok=True)
    assert len(lines) == 3 * (2 + 4) and all(finding["sentence"] in said for finding in record["findings"])
    assert "has the lowest stars: a mean of 1.5 (40 rows; 95% interval 1.3 to 1.7), against 4.5 elsewhere." in said


def test_write_report_takes_columns_by_position(table):
    model = TextClusterer(3, encoder="none").fit(table["text"])
    days = pd.Series(pd.to_datetime("2026-01-01") + pd.to_timedelta(40 * model.labels_, "D"), range(120, 0, -1))
    for by in (days.rename("day"), {"day": days.tolist(), "n": [None, 1.5] * 60}, days.to_frame("day")):
        model.write_report("report.html", by=by, overwrite=True)
        assert f"{model.cluster_names_[2]}</bdi></a> is rising" in Path("report.html").read_text()
    for by in ("day", days[1:]):
        with pytest.raises(TextkinError, match="each of the 120 rows"):
            model.write_report("other.html", by=by)


def test_sizes_count_only_the_assigned_rows(table):
    cluster()
    record = cluster("--overwrite", f"--min-confidence={pd.read_csv('out/clustered.csv')['confidence'].median()}")
    assert 0 < record["assigned"] < 120 and record["sizes"] == pd.read_csv("out/clusters.csv")["size"].tolist()


def test_the_summary_passes_over_a_removed_cluster(capsys):
    record = {"rows": 4, "assigned": 4, "names": ["Old", REMOVED, "Fresh"], "sizes": [3, 0, 1]}
    terminal.summarise(record, "Done.", quiet=False)
    assert capsys.readouterr().out == "4 of 4 rows are in 2 clusters.\n    0  3  Old\n    2  1  Fresh\nDone.\n"
