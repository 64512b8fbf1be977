"""Keeping the library behind NumPy's matrix products to one thread.

cooc runs those products on its own threads, so that --threads holds and results repeat exactly.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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
_users = 0
_limit = ExitStack()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """The limit is the whole process's, so the first thread in sets it and the last out lifts it.

    Do not yield to the library's caller inside this: their own products would be limited too.
    """
    global _users
    with _lock:
        if not _users and any(os.environ.get(name) != "1" for name in ONE_THREAD):
            _limit.enter_context(_controller(len(sys.modules)).limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


@lru_cache(1)
def _controller(imported_modules: int) -> Any:
    """Finding the libraries takes milliseconds, and only an import can bring a new one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
