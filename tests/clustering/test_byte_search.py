import numpy as np
import pytest

from textkin.clustering.byte_search import nearest_in_bytes
from textkin.vectors import unit


@pytest.mark.parametrize("n", [800, 801, 815])
def test_the_neighbours_are_those_of_float64_but_for_close_calls(n, rng, monkeypatch):
    points = unit(rng.normal(size=(n, 8)) @ rng.normal(size=(8, 64)) + rng.normal(size=(n, 64)))
    cosines = points @ points.T
    found = nearest_in_bytes(points.astype(np.float32), 31)
    assert (found[:, 0] == np.arange(n)).all() and all(len(set(row)) == 31 for row in found)
    np.testing.assert_allclose(np.take_along_axis(cosines, found, 1), -np.sort(-cosines)[:, :31], atol=0.012)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    np.testing.assert_array_equal(nearest_in_bytes(points.astype(np.float32), 31), found)


def test_padding_never_wins_even_over_opposites_and_a_row_precedes_its_copies():
    points = np.ones((401, 64), np.float32) / 8
    points[0] *= -1
    found = nearest_in_bytes(points, 10)
    assert found.max() < 401 and (found[:, 0] == np.arange(401)).all() and 0 not in found[1:]
