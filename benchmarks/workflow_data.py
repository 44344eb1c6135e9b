"""Timing and scoring fits on data that the workflow has prepared."""

import argparse
from pathlib import Path

import numpy as np
import torch

from textkin.corpus.store import load_labels
from textkin.evaluation.metrics import score
from textkin.features.base import Inputs
from textkin.hardware import processor
from textkin.methods.base import Method, Run
from textkin.methods.fits import fit
from textkin.workflow.start import start


class Bench:
    """One dataset under the cpu preset. `snakemake --cores all features --config datasets=NAME` prepares it."""

    def __init__(self, description: str, dataset: str, seeds: int, methods: list[str]) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--dataset", default=dataset)
        parser.add_argument("--seeds", type=int, default=seeds)
        parser.add_argument("--results", default="results")
        options = parser.parse_args()
        settings = {"preset": "cpu", "datasets": [options.dataset], "methods": methods, "results": options.results}
        files = start(settings, Path(__file__).parents[1])
        self.methods = {name: files.plan.cells[options.dataset, name].method for name in methods}
        stored = files.features(options.dataset, [need for one in self.methods.values() for need in one.needs()])
        self.inputs = Inputs.from_files(files.corpus.format(dataset=options.dataset), stored, "cpu")
        self.truth = np.array(load_labels(files.labels.format(dataset=options.dataset)))
        self.seeds = range(options.seeds)
        print(f"{options.dataset}; {options.seeds} seed(s); {torch.get_num_threads()} thread(s); {processor()}")

    def ours(self, name: str, method: Method) -> tuple[float, float]:
        """Print a line of results, and return the mean seconds and the mean number of steps."""
        runs = [Run(self.inputs.corpus.n_clusters, seed, "cpu") for seed in self.seeds]
        fits = [fit(method, self.inputs, run) for run in runs]
        steps = float(np.mean([sum(int(n) for key, n in run.notes.items() if key.endswith("steps")) for run in runs]))
        return self.show(name, [(one.facts["seconds"], one.arrays["labels"]) for one in fits]), steps

    def show(self, name: str, outcomes: list[tuple[float, np.ndarray]]) -> float:
        seconds = float(np.mean([seconds for seconds, _ in outcomes]))
        scores = np.array([list(score(self.truth, labels, ["acc", "nmi"]).values()) for _, labels in outcomes])
        spread = scores.std(axis=0, ddof=min(1, len(scores) - 1))
        acc, nmi = (
            f"{mean:5.1f} ± {deviation:.1f}" for mean, deviation in zip(scores.mean(axis=0), spread, strict=True)
        )
        print(f"{name:24} {seconds:7.1f} s   ACC {acc}   NMI {nmi}", flush=True)
        return seconds
