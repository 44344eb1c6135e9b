"""STC²'s dynamic convolutional network, and its training."""

import numpy as np
import torch
from torch import Tensor, nn

from textkin.features.base import Inputs
from textkin.features.words import word_ids
from textkin.methods.base import Clustering, Run
from textkin.methods.kmeans import kmeans
from textkin.methods.neural.trainer import Stage, Terms, steps_an_epoch, training
from textkin.methods.stc2 import Stc2
from textkin.methods.stc2.codes import binary_codes

KERNEL, MAPS, TOP = 3, (12, 8), 5


def k_max(values: Tensor, available: Tensor, kept: Tensor) -> Tensor:
    """Of each text's first `available` positions (last axis), the `kept` largest in their order; then zeros."""
    positions = torch.arange(values.shape[-1], device=values.device)
    available, kept = available[:, None, None], kept[:, None, None]
    with torch.no_grad():
        # Comparing all pairs of positions is far quicker than sorting hundreds of thousands of short rows.
        inside = positions < available
        masked = values.masked_fill(~inside, -torch.inf).movedim(-1, 0).contiguous()
        ranks = torch.zeros_like(masked, dtype=torch.int16)
        for position, rival in enumerate(masked):
            ranks[:position] += rival > masked[:position]
            ranks[position + 1 :] += rival >= masked[position + 1 :]
        chosen, width = (ranks.movedim(0, -1) < kept) & inside, max(TOP, int(kept.max()))
        slots = torch.where(chosen, chosen.cumsum(-1) - 1, width)
    return values.new_zeros(*values.shape[:-1], width + 1).scatter(-1, slots, values)[..., :width]


class Network(nn.Module):
    """Two layers of wide convolution along each embedding row, folding of adjacent rows, k-max pooling and tanh.

    Convolving two rows and adding the results is one grouped convolution, so folding is part of it.
    """

    def __init__(self, vectors: Tensor, bits: int) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(vectors, freeze=False, padding_idx=0)
        self.layers = nn.ModuleList()
        rows, maps = vectors.shape[1], 1
        for outputs in MAPS:
            self.layers.append(
                nn.Conv1d(rows * maps, rows // 2 * outputs, KERNEL, padding=KERNEL - 1, groups=rows // 2)
            )
            rows, maps = rows // 2, outputs
        self.output = nn.Sequential(nn.Dropout(0.5), nn.Linear(rows * maps * TOP, bits))

    def features(self, ids: Tensor) -> Tensor:
        lengths = ids.count_nonzero(dim=1)
        signal = self.words(ids[:, : max(1, int(lengths.max()))]).transpose(1, 2)
        for layer, kept in zip(
            self.layers, (((lengths + 1) // 2).clamp(min=TOP), torch.full_like(lengths, TOP)), strict=True
        ):
            signal, lengths = k_max(layer(signal), lengths + KERNEL - 1, kept).tanh(), kept
        return signal.flatten(1)


def fit(settings: Stc2, inputs: Inputs, run: Run) -> Clustering:
    bits = settings.bits or max(20, run.n_clusters)
    codes = binary_codes(inputs[settings.tfidf], inputs[settings.graph], bits, settings.directions, run.seed)
    padded = np.zeros((len(codes), settings.max_words), np.int64)
    for row, words in enumerate(word_ids(inputs.texts)):
        padded[row, : len(words)] = words[: settings.max_words]
    with training(settings, run) as trainer:
        ids, targets = trainer.tensor(padded), trainer.tensor(codes).float()
        network = Network(torch.tensor(inputs[settings.word_vectors]), codes.shape[1]).to(trainer.device)

        def loss(batch: np.ndarray) -> Terms:
            logits = network.output(network.features(ids[batch])).float()
            return {"codes": nn.functional.binary_cross_entropy_with_logits(logits, targets[batch])}

        optimiser = torch.optim.Adagrad(network.parameters(), settings.learning_rate)
        steps = settings.epochs * steps_an_epoch(len(ids), settings.batch_size)
        trainer.optimise(Stage("training", network, optimiser, loss, len(ids), settings.batch_size, steps))
        features = trainer.apply(network, lambda batch: network.features(ids[batch]), len(ids))
    return kmeans(nn.functional.normalize(features).cpu().numpy(), run, settings.restarts)[0]
