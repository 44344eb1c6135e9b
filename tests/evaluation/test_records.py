import json

import numpy as np
import pytest

from tests.project import ROOT
from textkin.errors import TextkinError
from textkin.evaluation.records import DatasetFacts, MapRecord, RunRecord, write_records
from textkin.evaluation.scoring import run_record
from textkin.methods.fits import Fit

FACTS = {"seed": 0, "status": "ok", "settings": {}, "processor": "", "threads": 1, "versions": {}, "source": ""}
FORMAT_1 = ROOT / "tests/evaluation/format_1"


def scored(truth, found):
    return run_record(Fit(FACTS, {"labels": np.array(found)}), truth, dataset="d", method="m")


def test_the_final_state_is_scored_and_not_the_best_snapshot():
    arrays = {
        "labels": [0, 1, 1, 1],
        "snapshot_labels": [[0, 0, 1, 1], [0, 0, 0, 0]],
        "snapshot_times": [[0, 0], [50, 1]],
    }
    fit = Fit(FACTS, {key: np.array(value) for key, value in arrays.items()})
    found = run_record(fit, list("aabb"), dataset="d", method="m")
    assert (found.acc, [(point.step, point.acc, point.clusters) for point in found.curve]) == (
        75,
        [(0, 100, 2), (50, 50, 1)],
    )


def test_texts_without_a_label_are_not_scored():
    assert scored(["a", "", "b", ""], [0, 1, 1, 2]).acc == 100
    assert (scored(["", ""], [0, 1]).acc, scored(["", ""], [0, 1]).clusters) == (None, 2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"format":1', '"format":2', "Upgrade"), ('"acc":100.0', '"acc":250', "acc"), ("}", "", "JSON")],
)
def test_newer_and_damaged_records_get_a_message(old, new, message, tmp_path):
    path = tmp_path / "run.jsonl"
    write_records(path, [scored(["a", "b"], [0, 1])])
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(TextkinError, match=message):
        RunRecord.read([path])


@pytest.mark.parametrize(("kind", "name"), [(RunRecord, "run"), (MapRecord, "map"), (DatasetFacts, "dataset")])
def test_records_of_format_1_open_whole(kind, name):
    path = FORMAT_1 / f"{name}.jsonl"
    assert [one.model_dump(mode="json", exclude_unset=True) for one in kind.read([path])] == list(
        map(json.loads, path.read_text().splitlines())
    )
