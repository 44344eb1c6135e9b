"""The training job: one method on one dataset, for a range of seeds."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from textkin.features.base import Inputs
from textkin.methods.base import Run
from textkin.methods.fits import fit, save_fits
from textkin.settings import digest, restore


def train(job: Mapping[str, Any], corpus: str, features: Sequence[str], output: str, seeds: str, threads: int) -> None:
    method, inputs = restore(job), Inputs.from_files(corpus, features, job["device"])
    contents = [hashlib.sha256(Path(path).read_bytes()).hexdigest() for path in (corpus, *features)]
    key = digest([dict(job), output, contents])
    first, last = map(int, seeds.split("-"))
    fits = []
    for seed in range(first, last + 1):
        run = Run(inputs.corpus.n_clusters, seed, job["device"], Path(job["checkpoints"]), key, job["trace"])
        fits.append(fit(method, inputs, run, keep_representation=job["mapped"] and seed == 0))
        fits[-1].facts.update(source=job["code"], threads=threads)
    save_fits(output, fits)
