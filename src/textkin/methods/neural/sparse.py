"""A constant sparse matrix whose products with dense tensors are differentiable, on CPU and CUDA alike."""

from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor
from torch.nn import functional


class SparseRows:
    def __init__(self, matrix: sp.sparray, device: torch.device) -> None:
        self.matrix, self.device = sp.csr_array(matrix), device
        self.values = torch.as_tensor(self.matrix.data, dtype=torch.float32, device=device)
        self.columns = torch.as_tensor(self.matrix.indices, dtype=torch.int64, device=device)
        self.offsets = torch.as_tensor(self.matrix.indptr, dtype=torch.int64, device=device)

    def __len__(self) -> int:
        return self.matrix.shape[0]

    @property
    def width(self) -> int:
        return self.matrix.shape[1]

    def __getitem__(self, rows: np.ndarray) -> "SparseRows":
        return SparseRows(self.matrix[rows], self.device)

    def __matmul__(self, dense: Tensor) -> Tensor:
        return _Product.apply(self, dense.float())

    @cached_property
    def transposed(self) -> "SparseRows":
        return SparseRows(self.matrix.T, self.device)

    @cached_property
    def positions(self) -> tuple[Tensor, Tensor]:
        """The row and column of each stored value."""
        return torch.repeat_interleave(self.offsets.diff(), output_size=len(self.values)), self.columns

    def dense(self) -> Tensor:
        return self.values.new_zeros(self.matrix.shape).index_put_(self.positions, self.values)


class _Product(torch.autograd.Function):
    """A weighted embedding bag is a CSR product, and on CPU it is three times as fast as `torch.sparse.mm`."""

    @staticmethod
    def forward(context: Any, sparse: SparseRows, dense: Tensor) -> Tensor:
        context.sparse = sparse
        return functional.embedding_bag(
            sparse.columns,
            dense.detach().contiguous(),
            sparse.offsets,
            mode="sum",
            per_sample_weights=sparse.values,
            include_last_offset=True,
        )

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, Tensor]:
        return None, context.sparse.transposed @ gradients[0]
