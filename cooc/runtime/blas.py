"""Keeping the library behind NumPy's matrix products to one thread.

cooc runs those products on its own threads, so that --threads holds and results repeat exactly.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

ONE_THREAD = {
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "BLIS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",  # Apple's Accelerate, which threadpoolctl cannot limit
}
"""Each library reads its variable as it loads, so the command line sets them before that."""

_lock = threading.Lock()
_is_limited = False


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Use this on the thread that runs the job, and never yield to the user's code inside it.

    Only the first to enter sets the limit, and lifts it. Anyone else would take the limit for the
    usual state and restore that, and threadpoolctl ignores a second thread anyway.
    """
    global _is_limited
    with _lock:
        is_first = not _is_limited and any(os.environ.get(name) != "1" for name in ONE_THREAD)
        if is_first:
            limit = _controller(len(sys.modules)).limit(limits=1, user_api="blas")
            _is_limited = True
    try:
        yield
    finally:
        if is_first:
            with _lock:
                _is_limited = False
                limit.restore_original_limits()


def inherit_limit() -> None:
    """Call this on a new worker. MKL, and OpenBLAS on OpenMP, keep a limit for each thread."""
    with _lock:
        if _is_limited:
            libraries = _controller(len(sys.modules))
            libraries.select(internal_api="mkl", threading_layer="openmp").limit(limits=1)


@lru_cache(1)
def _controller(imported_modules: int) -> Any:
    """Finding the libraries takes milliseconds, and only an import can bring a new one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
