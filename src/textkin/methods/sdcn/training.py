"""Training SDCN and its descendants."""

import torch

from textkin.features.base import Inputs
from textkin.methods.base import Clustering, Run
from textkin.methods.kmeans import kmeans
from textkin.methods.neural.autoencoder import Autoencoder
from textkin.methods.neural.graph import row_normalised
from textkin.methods.neural.sparse import SparseRows
from textkin.methods.neural.trainer import Stage, adam, training
from textkin.methods.sdcn import Sdcn
from textkin.methods.sdcn.network import Network


def fit(settings: Sdcn, inputs: Inputs, run: Run) -> Clustering:
    with training(settings, run) as trainer:
        x = SparseRows(inputs[settings.tfidf], trainer.device)
        adjacency = SparseRows(row_normalised(settings.links(inputs)), trainer.device)
        autoencoder = Autoencoder.dense(x.width, settings)
        autoencoder.pretrain(trainer, x, settings)
        trainer.seed("graph layers")
        network = Network(autoencoder, x, adjacency, run.n_clusters, settings).to(trainer.device)
        with torch.no_grad(), trainer.autocast():
            code = network.encode()[0].float().cpu().numpy()
            network.centres.copy_(trainer.tensor(kmeans(code, run, settings.restarts)[1]))
        optimiser = adam(network.parameters(), settings.learning_rate)
        trainer.optimise(Stage("clustering", network, optimiser, lambda _: network(), len(x), len(x), settings.epochs))
        with torch.no_grad(), trainer.autocast():
            codes, _, log_z = network.encode()
        return Clustering.from_probabilities(log_z.exp().cpu().numpy(), codes.float().cpu().numpy())
