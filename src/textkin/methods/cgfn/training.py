"""CGFN's Algorithm 1: pre-train the representation, start the centres by k-means, then train both."""

import logging

import joblib
import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor

from textkin.features.base import Inputs
from textkin.fingerprint import fingerprint
from textkin.methods.base import Clustering, Run
from textkin.methods.cgfn import Cgfn
from textkin.methods.cgfn.network import Network
from textkin.methods.neural.self_training import self_train
from textkin.methods.neural.sparse import SparseRows
from textkin.methods.neural.trainer import ROWS_AT_ONCE, Stage, Terms, adam, steps_an_epoch, training
from textkin.vectors import scale_rows

log = logging.getLogger(__name__)
ACTIVE_VARIANCE, MOST_CELLS_KEPT = 0.01, 300_000_000
CLUSTERING_SETTINGS = {"gamma", "max_steps", "tolerance", "refresh", "restarts"}


class NeighbourMeans:
    """x′, dense: the mean of 50 documents has too many terms for a sparse product to pay.

    It is kept whole if it is small or a GPU holds it, and otherwise made anew for each batch.
    """

    def __init__(self, x: sp.csr_array, graph: sp.csr_array, dtype: torch.dtype, device: torch.device) -> None:
        self.x, self.graph, self.dtype, self.whole = x, graph, dtype, None
        if device.type == "cuda" or np.prod(x.shape) <= MOST_CELLS_KEPT:
            self.whole = torch.empty(x.shape, dtype=dtype, device=device)
            for start in range(0, len(self.whole), ROWS_AT_ONCE):
                self.whole[start : start + ROWS_AT_ONCE] = self._of(slice(start, start + ROWS_AT_ONCE))

    def __getitem__(self, rows: np.ndarray) -> Tensor:
        return self._of(rows) if self.whole is None else self.whole[rows]

    def _of(self, rows: np.ndarray | slice) -> Tensor:
        block = self.graph[rows]
        return torch.from_numpy(scale_rows(block @ self.x, block.sum(axis=1)).toarray()).to(self.dtype)


def fit(settings: Cgfn, inputs: Inputs, run: Run) -> Clustering:
    x = inputs[settings.tfidf]
    rows, terms = x.shape
    with training(settings, run) as trainer:
        views: list[SparseRows | NeighbourMeans] = [SparseRows(x, trainer.device)]
        if settings.neighbour_view:
            views.append(NeighbourMeans(x, inputs[settings.graph], trainer.dtype, trainer.device))
        network = Network(terms, settings).to(trainer.device)

        def encode(batch: np.ndarray) -> Tensor:
            return network.posteriors([view[batch] for view in views])[0].mean

        def forward(batch: np.ndarray) -> tuple[Tensor, Terms]:
            return network([view[batch] for view in views])

        steps = settings.pretrain_epochs * steps_an_epoch(rows, settings.batch_size)
        optimiser = adam(network.parameters(), settings.learning_rate)
        trainer.pretrain(
            Stage(
                "pre-training", network, optimiser, lambda batch: forward(batch)[1], rows, settings.batch_size, steps
            ),
            [joblib.hash(x), settings.model_dump(exclude=CLUSTERING_SETTINGS), fingerprint(__name__)],
        )
        del optimiser
        clustering = self_train(trainer, network, encode, forward, rows, settings)
    run.notes["active dimensions"] = int((clustering.representation.var(axis=0) > ACTIVE_VARIANCE).sum())
    log.info("%d of %d latent dimensions are active", run.notes["active dimensions"], settings.latent)
    return clustering
