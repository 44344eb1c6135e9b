"""Publishing whatever has finished."""

import json
from pathlib import Path

import pytest

from tests.evaluation.synthetic import results
from tests.project import ROOT, plan
from textkin.errors import TextkinError
from textkin.evaluation.records import write_records
from textkin.workflow.layout import Layout
from textkin.workflow.reference import add_finished, main, publish

REFERENCE = Path("results/reference/paper")
SCORES = {"acc_before": 50, "acc": 70, "nmi_before": 60, "nmi": 80, "commit": "abc", "notes": {"training steps": 1200}}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def finish(folder, dataset, method, seeds=1):
    """Leave a cell's record as a run would."""
    narrow = plan(preset="paper", datasets=[dataset], methods=[method], seeds=seeds)
    found = results(narrow, "short_texts", lambda cell, seed: SCORES)
    (arm,) = found.report.exhibits["hapl_table2"].arms
    write_records(path := Path(folder, f"paper/runs/{dataset}/{method}.jsonl"), found.runs(arm))
    return path


def table(name):
    return (REFERENCE / f"tables/{name}.md").read_text()


def test_cells_arrive_one_by_one_and_the_others_are_not_run():
    Path("run/paper").mkdir(parents=True)
    main(["paper", "run"])
    assert "| HAPL |" + " not run |" * 8 in table("hapl_table2") and not list(REFERENCE.glob("figures/*"))

    finish("run", "tweet", "rstc")
    finish("other", "stackoverflow", "sccl")
    add_finished(Layout(plan(preset="paper", results="results/reference"), ROOT / "scripts"), Path("run"))
    main(["paper", "other"])
    assert "| RSTC |" + " not run |" * 7 + " 70.0 | – | 1 |" in table("hapl_table2")
    assert "| SCCL | 50.00 | 70.00 | 60.00 | 80.00 | 1200 | 1 |" in table("hapl_training")
    assert "seeds a cell: 1 (paper preset: 10)" in table("hapl_table2")
    assert [path.name for path in REFERENCE.glob("figures/*.png")] == ["hapl_curves.png"]
    assert len((REFERENCE / "scores.csv").read_text().splitlines()) == 3
    assert json.loads((REFERENCE / "provenance.json").read_text())["commits"] == ["abc"]
    page = (REFERENCE / "index.html").read_text()
    assert "2 of the preset" in page and page.count("<img") == 1


def test_nothing_is_copied_if_a_record_is_damaged_or_would_lose_seeds():
    reference = Layout(plan(preset="paper", results="results/reference"), ROOT / "scripts")
    with pytest.raises(TextkinError, match="no folder run/paper"):
        add_finished(reference, Path("run"))
    finish("results/reference", "tweet", "hapl", seeds=2)
    finish("run", "agnews", "hapl")
    path = finish("run", "tweet", "hapl")
    with pytest.raises(TextkinError, match="fewer seeds"):
        add_finished(reference, Path("run"))
    path.write_text("{")
    with pytest.raises(TextkinError, match=r"tweet/hapl\.jsonl"):
        add_finished(reference, Path("run"))
    assert len(list(REFERENCE.glob("runs/*/*"))) == 1


def test_a_complete_run_replaces_the_earlier_reference():
    earlier = finish("results/reference", "agnews", "hapl")
    publish([str(finish("run", "tweet", "hapl"))], Path("run/paper"), REFERENCE / "provenance.json")
    assert not earlier.exists() and (REFERENCE / "runs/tweet/hapl.jsonl").exists()
    assert json.loads((REFERENCE / "provenance.json").read_text())["runs"] == 1
