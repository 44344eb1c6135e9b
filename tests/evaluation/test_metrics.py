from itertools import permutations

import numpy as np
import pytest

from textkin.evaluation.metrics import accuracy, score


def test_known_values():
    expected = {"acc": 50, "nmi": 66.667, "nmi_max": 50, "ari": 0, "ami": 0}
    assert score(np.array([0, 0, 1, 1]), np.array([0, 1, 2, 3])) == pytest.approx(expected, abs=1e-3)


def test_renaming_clusters_changes_nothing(rng):
    truth, clusters = rng.integers(4, size=50), rng.integers(5, size=50)
    assert score(truth, rng.permutation(5)[clusters] * 3) == pytest.approx(score(truth, clusters))
    assert score(truth, 9 - truth) == pytest.approx(dict.fromkeys(score(truth, truth), 100))


@pytest.mark.parametrize("found", [2, 4, 5])
def test_accuracy_is_the_best_of_all_matchings(rng, found):
    truth, clusters = rng.integers(4, size=40), rng.integers(found, size=40)
    best = max(np.mean(np.array(names)[clusters] == truth) for names in permutations(range(5)))
    assert accuracy(truth, clusters) == pytest.approx(best)
