import numpy as np
import pytest
import scipy.sparse as sp
import torch

from textkin.methods.neural.dropout import Dropout
from textkin.methods.neural.graph import row_normalised, symmetrically_normalised
from textkin.methods.neural.layers import GraphLayer, Mlp
from textkin.methods.neural.reconstruction import linear_squared_error, squared_error
from textkin.methods.neural.sparse import SparseRows
from textkin.methods.registry import create


def random_rows(rng, rows, columns, device="cpu"):
    dense = (rng.normal(size=(rows, columns)) * (rng.random((rows, columns)) < 0.3)).astype(np.float32)
    dense[1] = 0
    return SparseRows(sp.csr_array(dense), torch.device(device)), torch.tensor(dense, device=device)


def assert_same_with_gradients(ours, plain, parameters):
    torch.testing.assert_close(ours, plain, atol=1e-4, rtol=1e-4)
    gradients = (torch.autograd.grad(value.square().sum(), parameters, retain_graph=True) for value in (ours, plain))
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


def test_sparse_input_gives_what_dense_input_gives(rng, device_name):
    sparse, dense = random_rows(rng, 12, 9, device_name)
    network, batch = Mlp([9, 5, 3]).to(device_name), np.array([7, 1, 3])
    assert_same_with_gradients(network(sparse[batch]), network(dense[batch]), list(network.parameters()))


@pytest.mark.parametrize("widths", [(3, 7), (7, 3)])
def test_the_graph_layer_is_the_triple_product(rng, widths):
    adjacency, dense = random_rows(rng, 8, 8)
    layer, x = GraphLayer(*widths), torch.randn(8, widths[0], requires_grad=True)
    assert_same_with_gradients(layer(adjacency, x), dense @ x @ layer.weight, [x, layer.weight])


def test_both_squared_errors_equal_the_plain_one(rng, device_name):
    sparse, dense = random_rows(rng, 12, 9, device_name)
    hidden, weight = (torch.randn(shape, device=device_name, requires_grad=True) for shape in ((12, 4), (4, 9)))
    plain = (hidden @ weight - dense).square().sum(1).mean()
    expanded = linear_squared_error(hidden, weight, sparse @ weight.T, dense.square().sum().item())
    for ours in (squared_error(hidden @ weight, sparse), squared_error(hidden @ weight, dense), expanded):
        assert_same_with_gradients(ours, plain, [hidden, weight])


def test_the_document_graph_is_symmetric_with_loops_and_normalised(inputs):
    links = create("sdcn", neighbours=4).links(inputs)
    dense, degrees = links.toarray(), links.sum(axis=1)
    assert (dense == dense.T).all() and dense.diagonal().all() and dense.max() == 1 and degrees.min() >= 5
    np.testing.assert_allclose(row_normalised(links).sum(axis=1), 1, rtol=1e-6)
    np.testing.assert_allclose(
        symmetrically_normalised(links).toarray(), dense / np.sqrt(np.outer(degrees, degrees)), 1e-6
    )


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_drops_its_share_in_every_column_and_keeps_the_mean(rate, device_name):
    torch.manual_seed(0)
    dropout, x = Dropout(rate), torch.ones(20_001, 8, device=device_name)
    assert (dropout(x) == 0).float().mean(0).tolist() == pytest.approx([rate] * 8, abs=0.015)
    assert dropout(x).mean().item() == pytest.approx(1, abs=0.01)
    assert dropout.eval()(x) is x
