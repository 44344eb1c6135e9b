"""The one training loop: device, precision, seeding, batches, logging and checkpoints."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from filelock import FileLock
from torch import Tensor, nn

from textkin.devices import choose_device, compute_dtype
from textkin.errors import TrainingFailed
from textkin.methods.base import NeuralMethod, Run, Snapshot
from textkin.methods.neural import checkpoints
from textkin.progress import announce
from textkin.settings import digest

log = logging.getLogger(__name__)
STEPS_BETWEEN_CHECKS = 10
SECONDS_BETWEEN_LOGS = 5
SECONDS_BETWEEN_CHECKPOINTS = 120
ROWS_AT_ONCE = 1024

Terms = dict[str, Tensor]
"""Named parts of a loss, already weighted."""


@dataclass(frozen=True)
class Stage:
    """One phase of training. State that outlives a step belongs in `model`, so that checkpoints hold it."""

    name: str
    model: nn.Module
    optimiser: torch.optim.Optimizer
    loss: Callable[[np.ndarray], Terms]
    """From the rows of a batch."""
    rows: int
    batch_size: int
    steps: int
    before_step: Callable[[int], bool | None] = lambda step: False
    """May end the stage by returning True."""


class Trainer:
    def __init__(self, method: NeuralMethod, run: Run) -> None:
        self.run, self.device = run, choose_device(run.device)
        self.dtype = compute_dtype(self.device, method.precision)
        self._started = time.perf_counter()
        run.notes |= {"device": self.device.type, "precision": str(self.dtype).removeprefix("torch.")}
        if self.device.type == "cuda":
            run.notes["gpu"] = torch.cuda.get_device_name(self.device)

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started + self.run.extra_seconds

    def seed(self, purpose: str) -> int:
        """Start a random stream of its own, so that a stage does not depend on whether earlier ones were restored."""
        seed = int(digest([self.run.seed, purpose], 8), 16)
        torch.manual_seed(seed)
        return seed

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)

    def tensor(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, device=self.device)

    @torch.no_grad()
    def apply(
        self, model: nn.Module, function: Callable[[np.ndarray], Tensor], rows: int, size: int = ROWS_AT_ONCE
    ) -> Tensor:
        """`function` on all rows, a block at a time, with dropout off."""
        was_training = model.training
        model.eval()
        with self.autocast():
            blocks = np.array_split(np.arange(rows), math.ceil(rows / size))
            result = torch.cat([function(block).float() for block in blocks])
        model.train(was_training)
        return result

    def snapshot(self, step: int, labels: Callable[[], np.ndarray]) -> None:
        """Note the assignments: at step 0 always, for the score before training, and later if the run is traced."""
        if self.run.trace or step == 0:
            seconds = self.seconds
            self.run.snapshots.append(Snapshot(step, seconds, labels()))
            self.run.extra_seconds -= self.seconds - seconds

    def step(self, stage: Stage, batch: np.ndarray) -> Terms:
        """Update the weights once, and return the terms of the loss before the update."""
        with self.autocast():
            terms = stage.loss(batch)
        stage.optimiser.zero_grad()
        torch.stack(list(terms.values())).sum().backward()
        stage.optimiser.step()
        return terms

    def optimise(self, stage: Stage) -> int:
        """Run a stage to its end, from its last checkpoint if there is one. Returns the number of steps taken."""
        seed, folder = self.seed(stage.name), self.run.checkpoints
        path = folder / f"unfinished-{digest([self.run.key, self.run.seed, stage.name])}.pt" if folder else None
        saved = checkpoints.load(path)
        step = self._resume(stage, saved) if saved else 0
        logged, stored = -math.inf, time.perf_counter()
        stage.model.train()
        while step < stage.steps and not stage.before_step(step):
            terms = self.step(stage, batch_rows(step, stage.rows, stage.batch_size, seed))
            step += 1
            announce(f"Training ({stage.name})", step, stage.steps)
            if step % STEPS_BETWEEN_CHECKS and step < stage.steps:
                continue
            now, finite = time.perf_counter(), all(term.isfinite() for term in terms.values())
            if not finite or step == stage.steps or now - logged > SECONDS_BETWEEN_LOGS:
                logged, values = now, ", ".join(f"{name} {term.item():.5g}" for name, term in terms.items())
                log.info("%s, step %d of %d: %s", stage.name, step, stage.steps, values)
            if not finite:
                raise TrainingFailed(f"The loss is not finite at step {step} of {stage.name}. Lower the learning rate.")
            if path and now - stored > SECONDS_BETWEEN_CHECKPOINTS:
                stored = now
                checkpoints.save(path, self._state(stage, step))
        self.run.notes[f"{stage.name} steps"] = step
        if path:
            path.unlink(missing_ok=True)
        return step

    def pretrain(self, stage: Stage, identity: Any) -> None:
        """`optimise`, unless a run with the same seed and `identity` (data, settings, code) has left its weights."""
        if not self.run.checkpoints:
            self.optimise(stage)
            return
        circumstances = [self.run.seed, self.device.type, str(self.dtype), torch.get_num_threads(), torch.__version__]
        path = self.run.checkpoints / f"pretrained-{digest([identity, circumstances])}.pt"
        path.parent.mkdir(parents=True, exist_ok=True)
        before = self.seconds
        with FileLock(path.with_suffix(".lock")):
            self.run.extra_seconds -= self.seconds - before
            if saved := checkpoints.load(path):
                log.info("%s: taking the weights from %s", stage.name, path)
                stage.model.load_state_dict(saved["model"])
                self.run.extra_seconds += saved["seconds"]
                self.run.notes[f"{stage.name} steps"] = stage.steps
            else:
                self.optimise(stage)
                checkpoints.save(path, {"model": stage.model.state_dict(), "seconds": self.seconds - before})

    def _state(self, stage: Stage, step: int) -> dict[str, Any]:
        return {
            "step": step,
            "seconds": self.seconds,
            "model": stage.model.state_dict(),
            "optimiser": stage.optimiser.state_dict(),
            "random": checkpoints.random_state(self.device),
            "snapshots": [(taken.step, taken.seconds, torch.tensor(taken.labels)) for taken in self.run.snapshots],
        }

    def _resume(self, stage: Stage, saved: dict[str, Any]) -> int:
        log.info("%s: resuming at step %d", stage.name, saved["step"])
        stage.model.load_state_dict(saved["model"])
        stage.optimiser.load_state_dict(saved["optimiser"])
        checkpoints.set_random_state(saved["random"], self.device)
        self.run.snapshots[:] = [Snapshot(step, time, labels.numpy()) for step, time, labels in saved["snapshots"]]
        self.run.extra_seconds += saved["seconds"] - self.seconds
        return saved["step"]


@contextmanager
def training(method: NeuralMethod, run: Run) -> Iterator[Trainer]:
    """A trainer, seeded for building networks. The caller's random state is back in place afterwards."""
    trainer = Trainer(method, run)
    with torch.random.fork_rng([trainer.device] if trainer.device.type == "cuda" else []):
        torch.set_flush_denormal(True)  # Adam's moments of rare terms decay into denormals, which are very slow.
        trainer.seed("initial weights")
        try:
            yield trainer
        finally:
            torch.set_flush_denormal(False)


def adam(parameters: Any, learning_rate: float) -> torch.optim.Optimizer:
    return torch.optim.Adam(parameters, learning_rate, fused=True)


def steps_an_epoch(rows: int, batch_size: int) -> int:
    return math.ceil(rows / batch_size)


def batch_rows(step: int, rows: int, batch_size: int, seed: int) -> np.ndarray:
    """The batch of a step. Each epoch is a fresh shuffle, cut into batches of nearly equal size."""
    epoch, batch = divmod(step, steps_an_epoch(rows, batch_size))
    return _epoch(epoch, rows, batch_size, seed)[batch]


@lru_cache(maxsize=1)
def _epoch(epoch: int, rows: int, batch_size: int, seed: int) -> list[np.ndarray]:
    return np.array_split(np.random.default_rng([seed, epoch]).permutation(rows), steps_an_epoch(rows, batch_size))
