"""Spreading blocks of numerical work over the cores. No result depends on how many there are."""

import operator
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, reduce
from typing import TypeVar

import numpy as np
import scipy.sparse as sp
from threadpoolctl import ThreadpoolController

from textkin.hardware import granted_cores

Item = TypeVar("Item")
Result = TypeVar("Result")
WORKER, BLOCK_ROWS = "textkin-worker", 768


@lru_cache(maxsize=1)
def _libraries(modules: int) -> ThreadpoolController:
    """Sought anew after any import, which may have brought a library."""
    return ThreadpoolController()


def one_thread_each() -> "ThreadpoolController":
    """A context in which a matrix product uses one core, so that its rounding does not depend on their number."""
    return _libraries(len(sys.modules)).limit(limits=1, user_api="blas")


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    return list(_results(work, items))


def in_parts(work: Callable[[slice], Result], n_rows: int) -> list[Result]:
    """The results for blocks of rows, in order."""
    return in_parallel(work, _blocks(n_rows))


def by_rows(work: Callable[[slice], np.ndarray], n_rows: int) -> np.ndarray:
    """The results for blocks of rows, one below the other."""
    blocks, whole = _blocks(n_rows), np.empty(0)
    for rows, part in zip(blocks, _results(work, blocks), strict=True):
        whole = whole if rows.start else np.empty((n_rows, *part.shape[1:]), part.dtype)
        whole[rows] = part
    return whole


def sum_by_rows(work: Callable[[slice], np.ndarray], n_rows: int) -> np.ndarray:
    return reduce(operator.iadd, _results(work, _blocks(n_rows)))


def product(left: np.ndarray | sp.csr_array, right: np.ndarray) -> np.ndarray:
    return by_rows(lambda rows: left[rows] @ right, left.shape[0])


def _blocks(n_rows: int) -> list[slice]:
    count = max(1, -(-n_rows // BLOCK_ROWS))
    count += count % 2 if count > 1 else 0
    return [slice(n_rows * block // count, n_rows * (block + 1) // count) for block in range(count)]


def _results(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Work that is itself part of parallel work starts no further threads."""
    if threading.current_thread().name.startswith(WORKER):
        yield from map(work, items)
        return
    with one_thread_each(), ThreadPoolExecutor(granted_cores(), WORKER) as pool:
        yield from pool.map(work, items)
