import itertools

import numpy as np
import pytest
import torch

from tests.corpora import small_settings
from textkin.methods.base import Run
from textkin.methods.neural import checkpoints, trainer
from textkin.methods.registry import create


def test_each_epoch_visits_every_row_once_in_a_new_order():
    first, second = ([trainer.batch_rows(step, 10, 4, seed=0) for step in steps] for steps in (range(3), range(3, 6)))
    assert [len(batch) for batch in first] == [4, 3, 3]
    assert sorted(np.concatenate(first)) == sorted(np.concatenate(second)) == list(range(10))
    assert np.concatenate(first).tolist() != np.concatenate(second).tolist()


@pytest.mark.parametrize(
    ("name", "changes", "saves"),
    [
        ("cgfn", {}, 2),
        ("cgfn", {"tolerance": 0}, 9),
        ("vade", {}, 15),
        ("hapl", {"finetune": True, "tolerance": 0}, 5),
        ("ot_ma", {"tolerance": 0}, 5),
        ("pota", {"tolerance": 0}, 5),
    ],
)
def test_a_killed_run_resumes_to_the_same_result(
    name, changes, saves, inputs, tiny_bert, tiny_roberta, tmp_path, monkeypatch, caplog
):
    method = create(name, **small_settings(name, tiny_bert, tiny_roberta) | changes)
    whole, resumed = Run(3, device="cpu", trace=True), Run(3, device="cpu", trace=True, checkpoints=tmp_path)
    expected, count, save = method.fit(inputs, whole), itertools.count(1), checkpoints.save

    def save_and_die(path, state):
        save(path, state)
        if next(count) == saves:
            raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(checkpoints, "save", save_and_die)
    with pytest.raises(KeyboardInterrupt):
        method.fit(inputs, Run(3, device="cpu", trace=True, checkpoints=tmp_path))
    with caplog.at_level("INFO"):
        np.testing.assert_array_equal(method.fit(inputs, resumed).representation, expected.representation)
    assert "resuming at step" in caplog.text
    assert [taken.step for taken in resumed.snapshots] == [taken.step for taken in whole.snapshots]
    assert not list(tmp_path.glob("unfinished*"))


@pytest.mark.parametrize(("first", "second"), [("cgfn_c", "cgfn"), ("ae", "idec"), ("ae", "vade"), ("ae", "sdcn")])
def test_shared_pre_training_changes_no_result(first, second, inputs, tmp_path):
    def fit(name, folder, seed=0):
        run = Run(3, seed, "cpu", folder)
        return create(name, **small_settings(name, "", "")).fit(inputs, run).representation, run.extra_seconds

    fit(first, tmp_path)
    shared, borrowed = fit(second, tmp_path)
    np.testing.assert_array_equal(shared, fit(second, None)[0])
    assert borrowed > 0 and len(list(tmp_path.glob("*.pt"))) == 1
    fit(first, tmp_path, seed=1)
    assert len(list(tmp_path.glob("*.pt"))) == 2


def test_the_log_names_every_term_of_the_loss(inputs, caplog):
    with caplog.at_level("INFO"):
        create("cgfn", **small_settings("cgfn", "", "")).fit(inputs, Run(3, device="cpu"))
    for words in ("reconstruction", "prior", "contrastive", ", clustering", "dimensions are active"):
        assert words in caplog.text
    assert torch.tensor(1e-40).item() > 0, "denormals are back in use after training"
