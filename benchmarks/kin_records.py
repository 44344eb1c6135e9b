"""What the benchmarks of kin's quality share: the prepared texts, and the files of measurements."""

import json
from pathlib import Path

from textkin.options import Options
from textkin.pipeline.fitting import Job
from textkin.text.collection import Texts

FOLDER = Path("results/reference/kin")


def prepared(corpus):
    """Clean and embed a corpus as `textkin cluster` does."""
    job = Job.prepare(Texts.of(corpus.texts), Options(), ())
    job.embedded.fill()
    return job


class Records(dict):
    """The lines of a file, by corpus and measure. Each holds a list of runs."""

    def __init__(self, path):
        lines = map(json.loads, path.read_text().splitlines() if path.exists() else ())
        super().__init__({(line["name"], line["measure"]): line for line in lines})
        self.path = path

    def add(self, corpus, measure, runs):
        line = {"name": corpus.name, "measure": measure, "rows": len(corpus.texts), "classes": corpus.n_classes}
        self[corpus.name, measure] = line = line | {"runs": runs}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a") as file:
            print(json.dumps(line), file=file)
