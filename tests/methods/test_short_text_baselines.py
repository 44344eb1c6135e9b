import numpy as np
import scipy.sparse as sp
import torch

from textkin.features.words import word_ids
from textkin.methods.self_train import sif_embeddings
from textkin.methods.stc2.codes import heat_kernel, locality_projections
from textkin.methods.stc2.training import Network, k_max


def test_words_are_numbered_by_frequency():
    assert word_ids(["b, A a!", "", "c a b"]) == [[2, 1, 1], [], [3, 1, 2]]


def test_sif_matches_loops(rng):
    sentences = [rng.integers(1, 6, size).tolist() for size in rng.integers(1, 5, 9)]
    vectors, words = rng.normal(size=(6, 4)), [word for sentence in sentences for word in sentence]
    means = np.array(
        [np.mean([vectors[w] * 0.1 / (0.1 + words.count(w) / len(words)) for w in s], 0) for s in sentences]
    )
    first = np.linalg.eigh(means.T @ means)[1][:, -1]
    rest = means - np.outer(means @ first, first)
    np.testing.assert_allclose(
        sif_embeddings(sentences, vectors), (rest - rest.min(0)) / np.ptp(rest, axis=0), atol=1e-5
    )


def test_k_max_keeps_the_largest_in_their_order_and_ignores_padding(rng):
    values = torch.tensor(rng.integers(-3, 4, (3, 2, 12))).float()
    available, kept = [12, 8, 3], [6, 5, 5]
    pooled = k_max(values, torch.tensor(available), torch.tensor(kept))
    for text, channel in np.ndindex(3, 2):
        row = values[text, channel, : available[text]].tolist()
        best = sorted(sorted(range(len(row)), key=lambda i: -row[i])[: kept[text]])
        assert pooled[text, channel].tolist() == [row[i] for i in best] + [0] * (6 - len(best))


def test_a_texts_480_features_do_not_depend_on_its_batch(rng):
    network = Network(torch.cat([torch.zeros(1, 48), torch.randn(9, 48)]), 20)
    ids = torch.tensor([[1, 2, 3] + [0] * 17, rng.integers(1, 10, 20).tolist(), [0] * 20])
    together = network.features(ids)
    assert together.shape == (3, 480)
    torch.testing.assert_close(together, torch.cat([network.features(row[None]) for row in ids]))


def test_locality_projections_minimise_differences_along_edges(rng):
    x = torch.nn.functional.normalize(torch.randn(30, 5)).double().numpy()
    links = rng.random((30, 30)) < 0.2
    affinity = heat_kernel(sp.csr_array(x), sp.csr_array(links.astype(float)))
    expected = np.exp(-np.square(x[:, None] - x).sum(2) / 2) * (links | links.T) * (1 - np.eye(30))
    np.testing.assert_allclose(affinity.toarray(), expected, atol=1e-6)

    degrees, y = expected.sum(1), locality_projections(x, affinity, 2)
    laplacian, centred = np.diag(degrees) - expected, x - degrees @ x / degrees.sum()
    smallest = np.sort(np.linalg.eigvals(np.linalg.solve(centred.T * degrees @ centred, x.T @ laplacian @ x)).real)[:2]
    np.testing.assert_allclose(y.T @ laplacian @ y, np.diag(smallest), atol=1e-5)
    np.testing.assert_allclose(y.T * degrees @ y, np.eye(2), atol=1e-5)
