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
    assert table("hapl_table2").endswith("Not run.\n") and not list(REFERENCE.glob("figures/*"))

    finish("run", "tweet", "rstc")
    finish("other", "stackoverflow", "sccl")
    add_finished(Layout(plan(preset="paper", results="results/reference"), ROOT / "scripts"), Path("run"))
    main(["paper", "other"])
    assert "| RSTC | – | – | 70.0 | 80.0 |" in table("hapl_table2")
    assert "| StackOverflow | SCCL | 50.0 | 70.0 | 60.0 | 80.0 | 1200 |" in table("hapl_training")
    assert "one seed; – not run." in table("hapl_table2")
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


def completed(**changes):
    """Leave a run of two cells on a CPU, the second with `changes`, and give the arguments that publish it."""
    layout, files = Layout(plan(datasets=["tweet"], methods=["tfidf", "hapl"], seeds=1), ROOT / "scripts"), []

    def outcome(cell, seed):
        facts = {"commit": "abc", "source": layout.code("train", cell.method), "device": "cpu"}
        return facts | (changes if cell.name == "hapl" else {})

    found = results(layout.plan, "short_texts", outcome)
    for arm in found.report.exhibits["hapl_table2"].arms:
        files.append(f"run/paper/runs/tweet/{arm.method}.jsonl")
        write_records(files[-1], found.runs(arm))
    return files, Path("run/paper"), REFERENCE / "provenance.json", layout.recipes()


def provenance():
    return json.loads((REFERENCE / "provenance.json").read_text())


def test_a_complete_run_replaces_the_earlier_reference():
    earlier = finish("results/reference", "agnews", "hapl")
    publish(*completed())
    assert not earlier.exists() and (REFERENCE / "runs/tweet/hapl.jsonl").exists()
    assert [provenance()[key] for key in ("runs", "stale_runs", "commits")] == [2, 0, ["abc"]]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"commit": "def"}, r"several commits: abc \(tweet/tfidf\), def \(tweet/hapl\)"),
        ({"commit": None}, "several commits"),
        ({"commit": "abc-dirty"}, "uncommitted changes: tweet/hapl"),
        ({"source": "earlier"}, "other code or settings.*tweet/hapl"),
        ({"settings": {"max_steps": 1}}, "other code or settings.*tweet/hapl"),
    ],
)
def test_mixed_or_stale_records_are_refused_and_the_earlier_reference_stays(changes, message):
    earlier = finish("results/reference", "agnews", "hapl")
    with pytest.raises(TextkinError, match=message):
        publish(*completed(**changes))
    assert list(REFERENCE.rglob("*.json*")) == [earlier]


@pytest.mark.parametrize("costly", [{"device": "cuda"}, {"settings": {"finetune": True}}])
def test_fine_tuned_and_gpu_runs_keep_their_own_commit(costly):
    publish(*completed(commit="def", source="earlier", **costly))
    assert (provenance()["commits"], provenance()["stale_runs"]) == (["abc", "def"], 1)
    assert provenance()["origins"][1]["sources"] == {"earlier": ["tweet/hapl"]}


def test_a_redrawn_reference_never_names_a_commit_that_its_records_lack():
    path = finish("results/reference", "tweet", "hapl")
    path.write_text(path.read_text().replace('"abc"', "null"))
    (REFERENCE / "provenance.json").write_text('{"commit": "clean"}')
    main(["paper"])
    assert provenance()["commits"] == ["unknown"] and "commit" not in provenance()
