"""Binary codes from locality-preserving indexing."""

import numpy as np
import scipy.sparse as sp
from scipy.linalg import eigh
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd


def heat_kernel(x: sp.csr_array, graph: sp.csr_array) -> sp.csr_array:
    """A: exp(−distance² / 2) between neighbouring unit rows of x; symmetric, with an empty diagonal."""
    links = sp.triu(graph + graph.T, k=1).tocoo()
    upper = sp.csr_array((np.exp((x[links.row] * x[links.col]).sum(axis=1) - 1), links.coords), shape=graph.shape)
    return upper + upper.T


def locality_projections(x: np.ndarray, affinity: sp.csr_array, count: int) -> np.ndarray:
    """Xv for the smallest γ in Xᵀ(G − A)Xv = γ·XᵀGXv. Centring X by degree removes the trivial, constant solution."""
    degrees = affinity.sum(axis=1).astype(np.float64)
    x = x - np.average(x, axis=0, weights=degrees)
    spread = x.T @ (degrees[:, None] * x)
    ridge = (1e-9 * np.trace(spread) + 1e-30) * np.eye(len(spread))
    last = min(count, len(spread)) - 1
    return x @ eigh(spread + ridge - x.T @ (affinity @ x), spread + ridge, subset_by_index=(0, last))[1]


def binary_codes(tfidf: sp.csr_array, graph: sp.csr_array, bits: int, directions: int, seed: int) -> np.ndarray:
    """Whether each projection lies above its median."""
    x = normalize(tfidf)
    basis, lengths, _ = randomized_svd(x, directions, n_iter=2, random_state=seed)
    projections = locality_projections(basis * lengths, heat_kernel(x, graph), bits)
    return projections > np.median(projections, axis=0)
