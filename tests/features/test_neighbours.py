import tracemalloc

import numpy as np
import pytest
import scipy.sparse as sp

from textkin.corpus.store import Corpus
from textkin.features import approximate, neighbours
from textkin.features.base import Inputs
from textkin.features.neighbours import TermNeighbours, neighbour_graph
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


def test_among_many_vectors_the_approximate_search_finds_nearly_all(rng, monkeypatch):
    centres = rng.normal(size=(30, 63))
    points = unit(centres[rng.integers(30, size=3000)] + rng.normal(size=(3000, 8)) @ rng.normal(size=(8, 63)) / 3)
    exact = neighbour_graph(points, 10)
    monkeypatch.setattr("textkin.features.neighbours.MOST_FOR_EXACT_SEARCH", 1000)
    found = neighbour_graph(points, 10)
    assert found.diagonal().all() and exact.multiply(found).sum() / exact.sum() > 0.95


def test_the_approximate_search_is_exact_if_it_visits_every_cell(rng, monkeypatch):
    monkeypatch.setattr(approximate, "PROBED_SHARE", 1)
    points = unit(rng.normal(size=(900, 64))).astype(np.float32)
    found, cosines = approximate.approximately_nearest(points, 30), points @ points.T
    assert (found[:, 0] == np.arange(900)).all() and all(len(set(row)) == 30 for row in found)
    np.testing.assert_allclose(np.take_along_axis(cosines, found, 1), -np.sort(-cosines)[:, :30], atol=0.012)


def test_the_approximate_search_among_copies_and_zeros():
    points = np.repeat(np.eye(3, 32, 30, np.float32), 700, axis=0)
    found = approximate.approximately_nearest(points, 5)
    assert (found[:, 0] == np.arange(2100)).all() and (found[:1400] // 700 == found[:1400, :1] // 700).all()
