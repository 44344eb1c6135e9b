"""Three strided one-dimensional convolutions, and their mirror image.

Signals are images one pixel high with channels last, the layout for which CPU and CUDA kernels are fastest.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from textkin.methods.neural.autoencoder import Autoencoder
from textkin.methods.neural.sparse import SparseRows

KERNELS = (5, 5, 3)
SHRINKAGE = 2 ** len(KERNELS)


class ConvolutionalAutoencoder(Autoencoder):
    def __init__(self, terms: int, filters: Sequence[int], latent: int) -> None:
        length = -(-terms // SHRINKAGE)
        layers = list(zip([1, *filters[:-1]], filters, KERNELS, strict=True))
        super().__init__(_Encoder(layers, length, latent), _Decoder(layers, length, latent, terms))
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]


class _Encoder(nn.Module):
    def __init__(self, layers: list[tuple[int, int, int]], length: int, latent: int) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(nn.Conv2d(a, b, (1, k), (1, 2), (0, k // 2)) for a, b, k in layers)
        self.code = nn.Linear(length * layers[-1][1], latent)

    def forward(self, x: SparseRows) -> Tensor:
        signal = nn.functional.pad(x.dense(), (0, -x.width % SHRINKAGE))[:, None, None]
        for convolution in self.convolutions:
            signal = convolution(signal).relu_()
        return self.code(signal.permute(0, 2, 3, 1).flatten(1))


class _Decoder(nn.Module):
    def __init__(self, layers: list[tuple[int, int, int]], length: int, latent: int, terms: int) -> None:
        super().__init__()
        self.length, self.terms = length, terms
        self.expand = nn.Linear(latent, length * layers[-1][1])
        self.convolutions = nn.ModuleList(
            nn.ConvTranspose2d(b, a, (1, k), (1, 2), (0, k // 2), (0, 1)) for a, b, k in reversed(layers)
        )

    def forward(self, codes: Tensor) -> Tensor:
        signal = self.expand(codes).relu_().view(len(codes), 1, self.length, -1).permute(0, 3, 1, 2)
        for index, convolution in enumerate(self.convolutions):
            signal = convolution(signal.relu_() if index else signal)
        return signal.flatten(1)[:, : self.terms]
