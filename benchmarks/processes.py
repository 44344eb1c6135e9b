"""Running and measuring whole processes."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from corpora import read

from textkin.encoders.cache import vector_folder
from textkin.evaluation.metrics import score
from textkin.text.collection import Texts

HERE = Path(__file__).parent
OURS = [sys.executable, "-m", "textkin"]
PEER = [os.environ.get("PEER_PYTHON", HERE.parent / ".venv-peers/bin/python"), HERE / "peers.py"]
# A small parent, since a child's peak memory starts from the size of the process that forked it.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


def measure(*command):
    """Seconds, processor seconds and peak memory. A process may add or replace figures, as JSON on its last line."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        done = subprocess.run([sys.executable, "-Sc", LAUNCHER, *map(str, command)], stdout=output, stderr=errors)
        seconds = time.perf_counter() - started
        output.seek(0), errors.seek(0)
        if done.returncode:
            sys.exit(f"{command} failed:\n{errors.read()[-3000:]}")
        *_, last, usage = ["", *output.read().splitlines()]
    used, peak = map(float, usage.split())
    own = json.loads(last) if last.startswith('{"') else {}
    return {"seconds": seconds, "processor_seconds": used, "mib": peak / 1024} | own


def ask_peer(task, **given):
    """Call a function of peers.py with arrays, and return the arrays that it gives."""
    with tempfile.TemporaryDirectory() as folder:
        np.savez(f"{folder}/given.npz", **given)
        measure(*PEER, "asked", task, folder)
        with np.load(f"{folder}/found.npz") as found:
            return dict(found)


def vectors_of(model, texts):
    """The sentence vectors that a fitted `TextClusterer` gives these rows."""
    texts = Texts.of(texts).cleaned_by(model.model_.cleaner)
    return model.model_.vectors(texts, "auto", True)[texts.places]


def write_texts(texts, path):
    pd.DataFrame({"text": texts}).to_csv(path, index=False)
    return path


def scored(path, classes):
    labels = pd.read_csv(path, usecols=["cluster"])["cluster"]
    return score(classes, labels, ["acc", "nmi"]) | {"clusters": labels.nunique()}


def empty_cache():
    for file in vector_folder().glob("*.sqlite"):
        file.unlink()


class Bench(NamedTuple):
    data: Path
    work: Path
    sizes: tuple[int, ...] = ()
    """The numbers of rows for the part `operations`."""

    def corpus(self, name):
        places = *self.data.glob(f"{name}.csv*"), Path("results/data", name)
        return read(next(path for path in places if path.exists()))

    def file(self, texts):
        return write_texts(texts, self.work / "in.csv")

    def cluster(self, texts, *options, classes=None, cached=False):
        """With the cache on, as by default, but empty unless `cached`."""
        if not cached:
            empty_cache()
        out = self.work / "out"
        found = measure(*OURS, "cluster", self.file(texts), "-o", out, "--overwrite", "--device=cpu", *options)
        return found if classes is None else found | scored(out / "clustered.csv", classes)
