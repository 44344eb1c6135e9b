import tracemalloc

import numpy as np
import pytest
import scipy.sparse as sp

from textkin.clustering import neighbours
from textkin.clustering.neighbours import neighbour_graph
from textkin.corpus.store import Corpus
from textkin.features.base import Inputs
from textkin.features.neighbours import TermNeighbours
from textkin.vectors import unit


def brute_force(similarity, n, k):
    return [sorted([i, *sorted(set(range(n)) - {i}, key=lambda j: (-similarity(i, j), j))[: k - 1]]) for i in range(n)]


def lists(graph):
    return [np.flatnonzero(row).tolist() for row in graph.toarray()]


@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("k", [1, 4, 30, 99])
def test_blocks_give_the_exact_neighbours_with_ties_to_the_lower_index(rng, container, k, monkeypatch):
    monkeypatch.setattr(neighbours, "BLOCK_CELLS", 200)
    points = rng.integers(0, 2, (30, 5)).astype(np.float32)
    assert lists(neighbour_graph(container(points), k)) == brute_force(lambda i, j: points[i] @ points[j], 30, k)


def test_overlap_divides_by_the_product_of_the_set_sizes():
    sets = [{"aa", "bb"}, {"aa", "bb", "cc", "dd", "ee", "ff", "gg", "hh"}, {"aa"}, {"cc", "dd", "ee", "zz"}]
    graph = Inputs(Corpus(2, list(map(" ".join, sets))))[TermNeighbours(max_terms=99, k=2, similarity="overlap")]
    assert lists(graph) == brute_force(lambda i, j: len(sets[i] & sets[j]) / len(sets[i]) / len(sets[j]), 4, 2)


def test_memory_stays_far_below_a_square_array(monkeypatch):
    monkeypatch.setattr(neighbours, "BLOCK_CELLS", 2**17)
    points = np.random.default_rng(0).normal(size=(4000, 8)).astype(np.float32)
    tracemalloc.start()
    neighbour_graph(points, 5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000 * 4000 * 4 / 10


def test_many_dense_rows_are_searched_in_bytes_and_nearly_all_neighbours_found(rng, monkeypatch):
    centres = rng.normal(size=(30, 63))
    points = unit(centres[rng.integers(30, size=3000)] + rng.normal(size=(3000, 8)) @ rng.normal(size=(8, 63)) / 3)
    found = neighbour_graph(points, 10)
    monkeypatch.setattr(neighbours, "LEAST_ROWS_FOR_BYTES", 5000)
    exact = neighbour_graph(points, 10)
    assert found.diagonal().all() and 0.95 < exact.multiply(found).sum() / exact.sum() < 1
