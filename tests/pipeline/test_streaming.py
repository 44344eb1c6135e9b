"""`predict` in many batches does what it does in one."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.pipeline.test_cli import cluster, snapshot, table  # noqa: F401
from textkin.cli import main
from textkin.files import batches, cells
from textkin.model.model import Model

pytestmark = pytest.mark.usefixtures("table")


@pytest.fixture
def in_batches(monkeypatch):
    """Once called, a batch has about 25 rows, and no table of more than 60 can be held."""

    def shrink():
        monkeypatch.setattr(batches, "BATCH_BYTES", 12_000)
        monkeypatch.setattr(cells, "MAX_ROWS", 60)

    return shrink


def predict(output, *more):
    return main(["predict", "out", "in.csv", "-o", output, "--overwrite", *more])


def test_the_rows_and_the_summary_do_not_depend_on_the_batches(in_batches, capsys):
    def outcome():
        assert {predict(name, "--several", "--min-confidence=0.2") for name in ("a.csv", "a.jsonl", "a.parquet")} == {0}
        files = Path("a.csv").read_bytes(), Path("a.jsonl").read_bytes(), pd.read_parquet("a.parquet")
        return *files[:2], files[2].to_json(orient="table"), capsys.readouterr().out

    cluster("-q")
    whole = outcome()
    in_batches()
    assert outcome() == whole
    assert predict("a.xlsx") == 2
    errors = capsys.readouterr().err
    assert "too large for a workbook" in errors and "Assigning" not in errors
    assert predict("a.csv") == 0
    assert capsys.readouterr().err.splitlines() == ["Reading the file", "Assigning the rows", "Writing the results"]


def test_own_vectors_follow_their_rows(in_batches, capsys):
    vectors = np.random.default_rng(0).normal(size=(len(pd.read_csv("in.csv", sep=None, engine="python")), 8))
    np.save("own.npy", vectors)
    assert cluster("-q", "--vectors=own.npy") == 0
    in_batches()
    assert predict("a.csv", "--vectors=own.npy") == 0
    assert Path("a.csv").read_bytes() == Path("out/clustered.csv").read_bytes()
    np.save("own.npy", np.vstack([vectors, vectors]))
    assert predict("a.csv", "--vectors=own.npy") == 2 and f"with {len(vectors)} rows" in capsys.readouterr().err


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_kill_between_batches_or_a_bad_last_line_leaves_the_earlier_output_and_nothing_else(in_batches, monkeypatch):
    cluster("-q")
    Path("a.csv").write_text("earlier")
    before, assign, calls = snapshot("."), Model.assign, iter([False, False, True])
    in_batches()
    if not (child := os.fork()):
        monkeypatch.setattr(Model, "assign", lambda *given: os._exit(9) if next(calls) else assign(*given))
        os._exit(predict("a.csv"))
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9 and snapshot(".") == before
    with Path("in.csv").open("a") as file:
        file.write('"never closed')
    before = snapshot(".")
    monkeypatch.delattr(Model, "assign")
    assert predict("a.csv") == 2 and snapshot(".") == before
