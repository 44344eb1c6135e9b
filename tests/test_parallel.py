import threading

import numpy as np
import pytest
import scipy.sparse as sp

from textkin.parallel import by_rows, in_parallel, product, sum_by_rows


@pytest.mark.parametrize("n", [0, 1, 768, 769, 3000])
def test_blocks_give_what_the_whole_gives_on_any_cores(n, rng, monkeypatch):
    left, right = rng.normal(size=(n, 5)), rng.normal(size=(5, 3))
    np.testing.assert_allclose(product(sp.csr_array(left), right), left @ right, atol=1e-12)
    np.testing.assert_array_equal(by_rows(lambda rows: left[rows].argmax(axis=1), n), left.argmax(axis=1))
    total = sum_by_rows(lambda rows: left[rows].T @ left[rows], n)
    np.testing.assert_allclose(total, left.T @ left, atol=1e-9)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    np.testing.assert_array_equal(sum_by_rows(lambda rows: left[rows].T @ left[rows], n), total)


@pytest.mark.parametrize("variable", ["OMP_NUM_THREADS", "SLURM_CPUS_PER_TASK"])
def test_nested_work_keeps_to_the_granted_cores(variable, monkeypatch):
    monkeypatch.setenv(variable, "1")
    threads = in_parallel(lambda _: in_parallel(lambda _: threading.current_thread(), range(5)), range(5))
    assert len({thread for inner in threads for thread in inner}) == 1
