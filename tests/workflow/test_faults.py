"""Jobs that are killed or run out of room. Corrupt downloads, NaN and two runs at once are tested where they arise."""

import errno
import hashlib
import http.server
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import torch

from textkin.augment.views import Substitution
from textkin.corpus.download import download
from textkin.corpus.records import RemoteFile
from textkin.errors import TextkinError
from textkin.features.base import load_feature
from textkin.methods.base import Run
from textkin.methods.fits import fit, load_fits
from textkin.methods.kmeans import TermKMeans
from textkin.methods.neural import checkpoints
from textkin.workflow import train as training
from textkin.workflow.models import fetch_model

CONTENT = b"label\ttext\n" * 300_000


def test_a_kill_during_a_download_leaves_no_file_and_the_next_run_gets_it(tmp_path):
    halfway, go_on = threading.Event(), threading.Event()

    class Halting(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(CONTENT[:2_000_000])
            halfway.set()
            go_on.wait(60)
            self.wfile.write(CONTENT[2_000_000:])

    file = RemoteFile(url="https://example.invalid/a/b", checksum=f"sha256:{hashlib.sha256(CONTENT).hexdigest()}")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Halting) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        mirror, target = f"http://127.0.0.1:{server.server_port}", tmp_path / "file"
        program = (
            "from pathlib import Path; from textkin.corpus.download import *;"
            f"download({file!r}, Path({str(target)!r}), {mirror!r})"
        )
        job = subprocess.Popen([sys.executable, "-c", program])
        assert halfway.wait(60)
        job.kill(), job.wait(), go_on.set()
        assert not target.exists()
        download(file, target, mirror)
        server.shutdown()
    assert target.read_bytes() == CONTENT


def test_an_interrupted_view_is_drawn_again_to_the_same_texts(inputs, tiny_bert, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    view, path = Substitution(model=tiny_bert, rate=0.3, draw=7), tmp_path / "view.npz"
    expected = view.compute(inputs)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("textkin.augment.masked_model.Prediction", interrupt)
        inputs.store(view, path)
    assert not list(tmp_path.iterdir())
    inputs.store(view, path)
    assert load_feature(path) == expected


def test_finished_seeds_survive_a_full_disk(inputs, tmp_path, monkeypatch):
    def filling(method, given, run, **more):
        seeds.append(run.seed)
        if seeds == [0, 1, 2]:
            raise OSError(errno.ENOSPC, "No space left on device")
        return fit(method, given, run, **more)

    seeds, folder = [], tmp_path / "checkpoints"
    monkeypatch.setattr(training, "fit", filling)
    inputs.corpus.save(tmp_path / "corpus.npz")
    job = TermKMeans().describe() | {
        "device": "cpu",
        "checkpoints": str(folder),
        "trace": False,
        "mapped": False,
        "code": "",
    }
    arguments = job, str(tmp_path / "corpus.npz"), [], str(tmp_path / "fits.npz"), "0-2", 1
    with pytest.raises(OSError, match="No space"):
        training.train(*arguments)
    training.train(*arguments)
    assert seeds == [0, 1, 2, 2] and [one.facts["seed"] for one in load_fits(tmp_path / "fits.npz")] == [0, 1, 2]
    assert not list(folder.iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_checkpoint_that_does_not_fit_says_so_and_keeps_the_last(tmp_path, monkeypatch):
    path = tmp_path / "state.pt"
    checkpoints.save(path, {"step": 1})
    monkeypatch.setattr("os.getpid", lambda: 0)
    (tmp_path / ".state.pt.0.partial").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left"):
        checkpoints.save(path, {"step": 2, "weights": torch.zeros(10_000)})
    assert checkpoints.load(path) == {"step": 1}


@pytest.mark.parametrize("fault", [np.linalg.LinAlgError("Singular matrix"), MemoryError(), RuntimeError("CUDA error")])
def test_a_methods_own_fault_is_a_failed_run_but_the_machines_is_retried(fault, inputs):
    class Faulty(TermKMeans):
        def fit(self, inputs, run):
            raise fault

    if isinstance(fault, np.linalg.LinAlgError):
        facts = fit(Faulty(), inputs, Run(3)).facts
        assert (facts["status"], facts["problem"]) == ("failed", "Singular matrix")
    else:
        with pytest.raises(type(fault)):
            fit(Faulty(), inputs, Run(3))


def test_a_missing_model_without_a_network_stops_its_fetch_unless_it_is_optional(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert fetch_model("textkin/no-such-model", optional=True) is None
    with pytest.raises(TextkinError, match=r"textkin/no-such-model could not be loaded.*folder"):
        fetch_model("textkin/no-such-model", optional=False)
