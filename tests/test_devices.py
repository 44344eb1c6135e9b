import pytest
import torch

from textkin import devices, hardware
from textkin.errors import TextkinError


@pytest.fixture
def card_without_kernels(monkeypatch):
    """PyTorch sees such a card, and fails only when it first computes on it."""

    def fail(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore advice.")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)


def test_auto_passes_over_a_card_that_cannot_compute_and_says_why(card_without_kernels, caplog):
    assert devices.choose_device("auto").type == "cpu"
    assert "no kernel image" in caplog.text


def test_cuda_on_such_a_card_names_cause_and_remedy(card_without_kernels):
    with pytest.raises(TextkinError, match=r"no kernel image .* device\)\. Install a build .* device=cpu"):
        devices.choose_device("cuda")


def test_cpu_leaves_the_card_alone(card_without_kernels, caplog):
    assert (devices.choose_device("cpu").type, caplog.text) == ("cpu", "")


def test_cuda_without_a_card_is_refused(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(TextkinError, match="finds none"):
        devices.choose_device("cuda")


def test_planning_agrees_with_training_where_there_is_a_driver(monkeypatch):
    monkeypatch.setattr(hardware.shutil, "which", lambda name: name)
    assert hardware.has_usable_gpu.__wrapped__() == (devices.choose_device("auto").type == "cuda")
