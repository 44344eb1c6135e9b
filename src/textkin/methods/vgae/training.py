"""VGAE's network, edge loss and training."""

import numpy as np
import torch
from sklearn.preprocessing import normalize
from torch import Tensor, nn
from torch.nn.functional import softplus
from torch.utils.checkpoint import checkpoint

from textkin.features.base import Inputs
from textkin.methods.base import Clustering, Run
from textkin.methods.kmeans import kmeans
from textkin.methods.neural.gaussians import Gaussian, kl
from textkin.methods.neural.graph import symmetrically_normalised
from textkin.methods.neural.layers import GraphLayer
from textkin.methods.neural.sparse import SparseRows
from textkin.methods.neural.trainer import Stage, Terms, adam, training
from textkin.methods.vgae import Vgae

BLOCK_CELLS = 2**21


def edge_loss(z: Tensor, adjacency: SparseRows) -> Tensor:
    """Cross-entropy of sigmoid(z_i·z_j) over all N² pairs, weighted so that edges and non-edges count a half each.

    Every pair is first charged as a non-edge, a block at a time and with no N×N array; the E edges are then corrected.
    """
    with torch.autocast(z.device.type, enabled=False):
        rows, columns = adjacency.positions
        blocks = z.split(max(1, BLOCK_CELLS // len(z)))
        everything = sum(
            checkpoint(lambda a, b: softplus(a @ b.T).sum(), part, z, use_reentrant=False) for part in blocks
        )
        edges = (z.index_select(0, rows) * z.index_select(0, columns)).sum(1)
        non_edges = max(1, len(z) ** 2 - len(edges))
        return (softplus(-edges).mean() + (everything - softplus(edges).sum()) / non_edges) / 2


class Network(nn.Module):
    def __init__(self, terms: int, settings: Vgae) -> None:
        super().__init__()
        self.hidden = GraphLayer(terms, settings.hidden)
        self.heads = nn.ModuleList(GraphLayer(settings.hidden, settings.latent) for _ in Gaussian._fields)

    def forward(self, adjacency: SparseRows, x: SparseRows) -> Gaussian:
        hidden = self.hidden(adjacency, x).relu()
        return Gaussian.from_heads(*(head(adjacency, hidden) for head in self.heads))


def fit(settings: Vgae, inputs: Inputs, run: Run) -> Clustering:
    with training(settings, run) as trainer:
        # Rows of length 1, as in the original. At length √d its learning rate leaves a single live dimension.
        x = SparseRows(normalize(inputs[settings.tfidf]), trainer.device)
        adjacency = SparseRows(symmetrically_normalised(settings.links(inputs)), trainer.device)
        network = Network(x.width, settings).to(trainer.device)

        def loss(_: np.ndarray) -> Terms:
            posterior = network(adjacency, x)
            return {"edges": edge_loss(posterior.sample(), adjacency), "prior": kl(posterior).mean() / len(x)}

        optimiser = adam(network.parameters(), settings.learning_rate)
        trainer.optimise(Stage("training", network, optimiser, loss, len(x), len(x), settings.epochs))
        with torch.no_grad():
            return kmeans(network(adjacency, x).mean.cpu().numpy(), run, settings.restarts)[0]
