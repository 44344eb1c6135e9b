"""Nothing of the user's is lost, and nothing of their texts gets out."""

import copy
import json
import os
import pickle
import shutil
import stat
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.pipeline.test_cli import cluster, rows, snapshot, table  # noqa: F401
from textkin import TextClusterer
from textkin.cli import main, terminal
from textkin.files import destination

pytestmark = pytest.mark.usefixtures("table")
FORMAT_1 = Path(__file__).parent / "format_1_results"


@pytest.mark.parametrize("name", ["report.html", "run.json", "clusters.csv", "model", "model/model.json"])
def test_overwriting_spares_what_textkin_never_wrote(name, capsys):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text('{"format": 1, "versions": {"other": 1}}')
    before = snapshot(".")
    assert cluster("--overwrite", output=".") == 2
    assert "never replaced" in capsys.readouterr().err and snapshot(".") == before


def test_a_name_that_an_earlier_release_did_not_write_is_the_users():
    shutil.copytree(FORMAT_1, "out")
    Path("out/levels.csv").write_text("mine")
    assert cluster("--overwrite") == 2 and Path("out/levels.csv").read_text() == "mine"
    Path("out/levels.csv").rename("out/mine.csv")
    assert cluster("--overwrite") == 0 and Path("out/mine.csv").exists()


@pytest.mark.parametrize("output", ["vectors.npy", "texts/a.txt", "link/a.txt", "out/model/arrays.npz"])
def test_predict_replaces_none_of_its_inputs(output, capsys):
    cluster("-q")
    np.save("vectors.npy", np.ones((1, 2)))
    Path("texts").mkdir(), Path("texts/a.txt").write_text("apple"), Path("link").symlink_to("texts")
    before = snapshot(".")
    assert main(["predict", "out", "texts", "--vectors", "vectors.npy", "-o", output, "--overwrite"]) == 2
    assert "would replace the input" in capsys.readouterr().err and snapshot(".") == before


def stopping_at(move, fault, monkeypatch):
    """Strike right after so many moves."""
    rename, moves = Path.rename, count(1)

    def strike(source, target):
        rename(source, target)
        if next(moves) == move:
            fault()

    monkeypatch.setattr(Path, "rename", strike)


def swap(version):
    with destination.staged(Path("out"), [], overwrite=True) as stage:
        names = ["clustered.csv", "run.json", f"only-{version}"]
        for name in names:
            (stage / name).write_text(json.dumps({"versions": {"textkin": version}, "files": names}))
    return snapshot("out")


@pytest.mark.parametrize("move", range(1, 7))
def test_an_interruption_at_any_move_of_the_swap_changes_nothing(move, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    before = swap(1)
    stopping_at(move, interrupt, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        swap(2)
    assert snapshot("out") == before


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("move", range(1, 7))
def test_after_a_kill_at_any_move_the_next_command_finishes_the_swap(move, monkeypatch):
    expected = swap(2)
    swap(1)
    if not (child := os.fork()):
        stopping_at(move, lambda: os._exit(9), monkeypatch)
        swap(2)
        os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    assert main(["cluster", "nowhere.csv", "-o", "out"]) == 2 and snapshot("out") == expected


def test_an_interruption_after_the_swap_says_that_the_results_stand(monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(terminal, "summarise", interrupt)
    assert cluster("-q") == 130 and "already been written" in capsys.readouterr().err


def test_private_results_stay_private():
    shutil.copytree(FORMAT_1, "out")
    Path("new.csv").touch()
    for path in [*snapshot("out"), Path("new.csv")]:
        path.chmod(0o600)
    assert main(["rename", "out"]) == cluster("--overwrite") == 0
    assert main(["predict", "out", "in.csv", "-o", "new.csv", "--overwrite"]) == 0
    assert {stat.S_IMODE(path.stat().st_mode) for path in [*snapshot("out"), Path("new.csv")]} == {0o600}


def test_an_output_named_like_a_file_is_refused(capsys):
    assert cluster(output="result.xlsx") == 2
    assert "Name it result." in capsys.readouterr().err and not Path("result.xlsx").exists()


@pytest.mark.parametrize("key", ["options", "columns", "title", "notes", "format"])
def test_a_record_with_a_missing_key_is_called_damaged(key, capsys):
    record = json.loads((shutil.copytree(FORMAT_1, Path("out")) / "run.json").read_text())
    Path("out/run.json").write_text(json.dumps({name: record[name] for name in record if name != key}))
    assert main(["rename", "out"]) == 2 and "run.json is damaged" in capsys.readouterr().err


def test_predict_takes_a_threshold_of_its_own():
    cluster("-q", "--min-confidence=1")
    bar = pd.read_csv("out/clustered.csv")["confidence"].median()
    assert main(["predict", "out", "in.csv", "-o", "new.csv", f"--min-confidence={bar}"]) == 0
    assert all(bool(row["cluster"]) == (float(row["confidence"] or 0) >= bar) for row in rows("new.csv"))


def test_a_saved_or_pickled_model_holds_no_text_and_no_rare_word(themes):
    texts = [f"{text} {'hunter2secret zzyzx' * (row < 2)}" for row, text in enumerate(themes[0])]
    model = TextClusterer(3, encoder="none").fit(texts)
    model.save("saved")
    for content in (pickle.dumps(model), *snapshot("saved").values()):
        assert not any(secret.encode() in content for secret in ("hunter2", "zzyzx", *themes[0]))
    twin = copy.deepcopy(model).rename({0: "Both", 2: "Both"})
    np.testing.assert_array_equal(twin.labels_, twin.predict(texts))
    assert twin.clusters_["size"].tolist() == [80, 40] and "typical_texts" in model.clusters_
