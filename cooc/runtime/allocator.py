"""Telling glibc what to do with freed memory. Elsewhere these do nothing."""

import ctypes
import sys
from contextlib import suppress

from cooc.runtime.budget import MIB


def _tell_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            getattr(ctypes.CDLL(None), function)(*arguments)


def share_freed_memory() -> None:
    """glibc keeps a pool of freed memory for each thread, which would swell a job's peak."""
    most_pools = -8  # M_ARENA_MAX
    _tell_glibc("mallopt", most_pools, 1)


def reuse_freed_memory() -> None:
    """Restore glibc's usual limits. Under Dask's, every temporary array is fetched page by page."""
    mapped_above, returned_above = -3, -1  # M_MMAP_THRESHOLD and M_TRIM_THRESHOLD
    _tell_glibc("mallopt", mapped_above, 32 * MIB)
    _tell_glibc("mallopt", returned_above, 64 * MIB)


def return_freed_memory() -> None:
    """Large arrays cannot reuse the memory of many small ones until the system has it back."""
    _tell_glibc("malloc_trim", 0)
