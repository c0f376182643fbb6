"""Spread a compiled loop over the processor's cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from numba import config
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)  # Finding them takes milliseconds.


def in_threads(kernel: Callable[..., None], items: NDArray[np.intp], *arguments: object) -> None:
    """Call `kernel(some_items, *arguments)` on runs of `items`. It must release the GIL."""
    threads = config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    if threads == 1 or len(items) < 2 * threads:
        kernel(items, *arguments)
        return
    with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda run: kernel(run, *arguments), np.array_split(items, 4 * threads)))
