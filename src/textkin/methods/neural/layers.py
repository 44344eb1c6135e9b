"""Layers that read sparse rows as readily as dense ones."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from textkin.methods.neural.sparse import SparseRows


class Linear(nn.Module):
    """`nn.Linear`, with its initialisation, but stored as inputs × outputs: the layout that sparse products need."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        bound = inputs**-0.5
        self.weight = nn.Parameter(torch.empty(inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.empty(outputs).uniform_(-bound, bound))

    def forward(self, x: Tensor | SparseRows) -> Tensor:
        if isinstance(x, SparseRows):
            return x @ self.weight + self.bias
        return torch.addmm(self.bias, x, self.weight)


class Mlp(nn.Module):
    """Linear layers of the given widths, with an activation between them and none at the end."""

    def __init__(self, widths: Sequence[int], activation: Callable[[Tensor], Tensor] = torch.relu_) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Linear(*pair) for pair in pairwise(widths))
        self.activation = activation

    def layer(self, index: int, x: Tensor | SparseRows) -> Tensor:
        output = self.layers[index](x)
        return output if index == len(self.layers) - 1 else self.activation(output)

    def hidden(self, x: Tensor | SparseRows) -> list[Tensor]:
        """The output of every layer but the last."""
        outputs: list[Tensor] = []
        for index in range(len(self.layers) - 1):
            outputs.append(self.layer(index, outputs[-1] if outputs else x))
        return outputs

    def forward(self, x: Tensor | SparseRows) -> Tensor:
        return self.layers[-1]([x, *self.hidden(x)][-1])


class GraphLayer(nn.Module):
    """Â·x·W for an N×N adjacency Â, without bias. The caller applies the activation."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(inputs, outputs)))

    def forward(self, adjacency: SparseRows, x: Tensor | SparseRows) -> Tensor:
        inputs, outputs = self.weight.shape
        if isinstance(x, Tensor) and inputs < outputs:  # Mix neighbours on the narrower side.
            return (adjacency @ x) @ self.weight
        return adjacency @ (x @ self.weight)
