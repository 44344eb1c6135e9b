"""The training job: one method on one dataset, for a range of seeds. A finished seed survives a kill."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from textkin.features.base import Inputs
from textkin.methods.base import Run
from textkin.methods.fits import fit, load_fits, save_fits
from textkin.settings import digest, restore
from textkin.workflow.commit import current_commit


def train(job: Mapping[str, Any], corpus: str, features: Sequence[str], output: str, seeds: str, threads: int) -> None:
    method, inputs = restore(job), Inputs.from_files(corpus, features, job["device"])
    contents = [hashlib.sha256(Path(path).read_bytes()).hexdigest() for path in (corpus, *features)]
    key, commit = digest([dict(job), output, contents]), current_commit()
    first, last = map(int, seeds.split("-"))
    finished = {seed: Path(job["checkpoints"], f"finished-{key}-{seed}.npz") for seed in range(first, last + 1)}
    for seed, path in finished.items():
        if not path.exists():
            run = Run(inputs.corpus.n_clusters, seed, job["device"], path.parent, key, job["trace"])
            done = fit(method, inputs, run, keep_representation=job["mapped"] and seed == 0)
            done.facts.update(source=job["code"], commit=commit, threads=threads)
            save_fits(path, [done])
    save_fits(output, [load_fits(path)[0] for path in finished.values()])
    for path in finished.values():
        path.unlink()
