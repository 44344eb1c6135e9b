import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from tests.pipeline.test_cli import rows, snapshot
from tests.samples import tickets
from textkin.cli import main
from textkin.clustering.predictor import Tree
from textkin.describe.changes import changes_between
from textkin.model.themes import Themes

FOOTER = " Our offices are closed over the winter holidays, so replies may take up to five working days."


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.downloads
def test_next_month_has_a_new_theme_and_a_new_footer(capsys):
    table = tickets()
    withheld, later = table["label"] == table["label"].mode()[0], np.arange(len(table)) % 2 == 1
    table[~later & ~withheld].to_csv("jan.csv", index=False)
    february = table[later | withheld]
    february.assign(text=february["text"] + np.resize([FOOTER, ""], len(february))).to_csv("feb.csv", index=False)
    assert main(["cluster", "jan.csv", "-o", "jan", "-k5", "--by=opened", "-q"]) == 0
    pd.read_csv("jan/clusters.csv").assign(cluster_name=[*"ABCDE"], owner="me").to_csv("jan/clusters.csv", index=False)
    before = snapshot("jan")
    assert (
        main(["update", "jan", "feb.csv", "-o", "feb"]) == main(["predict", "feb", "feb.csv", "-o", "again.csv"]) == 0
    )
    assert snapshot("jan") == before and rows("again.csv") == rows("feb/clustered.csv")
    new, truth = pd.read_csv("again.csv")["cluster"].to_numpy() >= 5, withheld[later | withheld].to_numpy()
    assert 2 * (new & truth).sum() / (new.sum() + truth.sum()) > 0.75
    assert [(line["cluster_name"], line["owner"]) for line in rows("feb/clusters.csv")][:5] == [
        (n, "me") for n in "ABCDE"
    ]
    assert "New themes: " in capsys.readouterr().out and Path("feb/breakdowns.csv").exists()
    assert main(["update", "jan", "feb.csv", "-o", "jan", "--overwrite"]) == 2 and snapshot("jan") == before


def test_results_of_format_1_can_be_updated():
    shutil.copytree(Path(__file__).parent / "format_1_results", "old")
    before = rows("old/clustered.csv")
    pd.DataFrame(before).drop(columns=["cluster", "cluster_name", "confidence"]).to_csv("next.csv", index=False)
    assert main(["update", "old", "next.csv", "-o", "new", "-q"]) == 0
    assert all(old.items() <= new.items() for old, new in zip(before, rows("new/clustered.csv"), strict=True))
    assert {change["verdict"] for change in json.loads(Path("new/run.json").read_text())["changes"]} == {None}


def test_growth_is_a_corrected_binomial_test_among_the_old_clusters(rng):
    then, now = rng.integers(20, 200, 6), rng.integers(20, 200, 7)
    now[6] = 1
    before, after = (Themes(Tree.flat(len(sizes)), [["name"] * len(sizes)], sizes) for sizes in (then, now))
    chance, expected = now[:6].sum() / (now[:6].sum() + then.sum()), []
    for a, b in zip(then, now, strict=False):
        up, down = (binomtest(b, a + b, chance, side).pvalue < 0.025 / 6 for side in ("greater", "less"))
        expected.append("grew" if up else "shrank" if down else None)
    assert [change["verdict"] for change in changes_between(before, after)] == [*expected, "new"]


def test_a_model_of_format_2_predicts_as_before_and_its_results_open():
    shutil.copytree(Path(__file__).parent / "format_2_results", "old")
    before = rows("old/clustered.csv")
    pd.DataFrame(before).drop(columns=["cluster", "cluster_name", "confidence"]).to_csv("in.csv", index=False)
    assert main(["predict", "old", "in.csv", "-o", "before.csv"]) == main(["rename", "old"]) == 0
    assert main(["predict", "old", "in.csv", "-o", "after.csv"]) == 0
    for path in ("before.csv", "old/clustered.csv", "after.csv"):
        assert all(old.items() <= new.items() for old, new in zip(before, rows(path), strict=True))
