"""The coupled autoencoder and graph network of SDCN and its descendants."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from textkin.methods.neural.autoencoder import Autoencoder
from textkin.methods.neural.layers import GraphLayer
from textkin.methods.neural.reconstruction import linear_squared_error
from textkin.methods.neural.self_training import clustering_loss, soft_assignments, target_distribution
from textkin.methods.neural.sparse import SparseRows
from textkin.methods.neural.trainer import Terms
from textkin.methods.sdcn import Sdcn


class Network(nn.Module):
    def __init__(
        self, autoencoder: Autoencoder, x: SparseRows, adjacency: SparseRows, n_clusters: int, settings: Sdcn
    ) -> None:
        super().__init__()
        self.encoder, self.decoder = autoencoder.encoder, autoencoder.decoder
        self.x, self.adjacency, self.settings = x, adjacency, settings
        widths = [x.width, *settings.widths, settings.latent]
        self.graph_encoder = nn.ModuleList(GraphLayer(*pair) for pair in pairwise([*widths, n_clusters]))
        self.graph_decoder = nn.ModuleList(
            GraphLayer(*pair) for pair in pairwise(widths[::-1]) if settings.graph_decoder
        )
        if settings.reinforce:  # Random graph layers would feed noise to the autoencoder and undo its pre-training.
            for graph, own in zip(self.graph_encoder, self.encoder.layers, strict=False):
                graph.load_state_dict({"weight": own.weight})
        self.centres = nn.Parameter(torch.zeros(n_clusters, settings.latent))
        self.own_square = _square(x.matrix.data)
        self.joint_square = 0.0
        if settings.neighbourhood_weight:
            self.joint_square = _square((x.matrix + adjacency.matrix @ x.matrix).data)

    def encode(self) -> tuple[Tensor, Tensor, Tensor]:
        """The autoencoder's code H, its mean with the graph network's code, and ln Z."""
        own: Tensor | SparseRows = self.x
        mixed: Tensor | SparseRows = self.x
        for index, layer in enumerate(self.graph_encoder[:-1]):
            own = code = self.encoder.layer(index, mixed if self.settings.reinforce else own)
            mixed = mean = _mean(layer(self.adjacency, mixed).relu(), code)
        return code, mean, self.graph_encoder[-1](self.adjacency, mean).log_softmax(1)

    def forward(self) -> Terms:
        code, mixed, log_z = self.encode()
        q, hidden = soft_assignments(code, self.centres), self.decoder.hidden(code)
        p = target_distribution(q)
        terms = {
            "reconstruction": self._reconstruction(hidden[-1]),
            "code clustering": self.settings.code_weight * clustering_loss(p, q.log()),
            "graph clustering": self.settings.graph_weight * clustering_loss(p, log_z),
        }
        if self.settings.graph_decoder:
            for layer, own in zip(self.graph_decoder[:-1], hidden, strict=True):
                mixed = _mean(layer(self.adjacency, mixed).relu(), own)
            weight = self.graph_decoder.get_parameter(f"{len(hidden)}.weight")
            error = linear_squared_error(self.adjacency @ mixed, weight, self.x @ weight.T, self.own_square)
            terms["graph reconstruction"] = error / self.x.width
        return terms

    def _reconstruction(self, hidden: Tensor) -> Tensor:
        """MSE(x̂, x) + λ·MSE(x̂, x + Âx). Both expand around the same ‖x̂‖², so they are computed as one."""
        last, extra = self.decoder.layers[-1], self.settings.neighbourhood_weight
        hidden, weight = nn.functional.pad(hidden, (0, 1), value=1), torch.cat([last.weight, last.bias[None]])
        projected, share = self.x @ weight.T, extra / (1 + extra)
        if extra:
            projected = projected + share * (self.adjacency @ projected)
        square = (1 - share) * self.own_square + share * self.joint_square
        return (1 + extra) * linear_squared_error(hidden, weight, projected, square) / self.x.width


def _mean(graph: Tensor, own: Tensor) -> Tensor:
    return torch.lerp(graph.to(own.dtype), own, 0.5)


def _square(values: np.ndarray) -> float:
    return float(np.square(values, dtype=np.float64).sum())
