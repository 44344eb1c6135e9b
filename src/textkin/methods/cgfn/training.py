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
from textkin.methods.cgfn.network import Network, View
from textkin.methods.parts.self_training import self_train
from textkin.methods.parts.sparse import SparseRows
from textkin.methods.parts.trainer import ROWS_AT_ONCE, Stage, Terms, adam, steps_an_epoch, training

log = logging.getLogger(__name__)
ACTIVE_VARIANCE = 0.01
CLUSTERING_SETTINGS = {"gamma", "max_steps", "tolerance", "refresh", "restarts"}


def neighbour_means(x: sp.csr_array, graph: sp.csr_array, dtype: torch.dtype) -> Tensor:
    """x′, dense: the mean of 50 documents has too many terms for a sparse product to pay."""
    means = torch.empty(x.shape, dtype=dtype)
    for start in range(0, len(means), ROWS_AT_ONCE):
        block = graph[start : start + ROWS_AT_ONCE]
        means[start : start + ROWS_AT_ONCE] = torch.from_numpy((block @ x).toarray() / block.sum(axis=1)[:, None])
    return means


def fit(settings: Cgfn, inputs: Inputs, run: Run) -> Clustering:
    x = inputs[settings.tfidf]
    rows, terms = x.shape
    with training(settings, run) as trainer:
        views: list[View] = [SparseRows(x, trainer.device)]
        if settings.neighbour_view:
            views.append(neighbour_means(x, inputs[settings.graph], trainer.dtype).to(trainer.device))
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
