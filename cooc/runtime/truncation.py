"""Surviving a mapped file that is cut in the middle of a read, as `cp` cuts its target.

Reading past a file's end raises SIGBUS, which kills the process. The handler puts zeros where the
file was, so that the read can finish, and the check that follows it gives the usual error. Only
the command line does this: a library must leave signals to the program that uses it.
"""

import ctypes
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_MAP_FIXED = 0x10  # on Linux, macOS and the BSDs


@contextmanager
def surviving_cut_files() -> Iterator[None]:
    if sys.platform == "win32":  # which does not let a mapped file be cut
        yield
        return
    libc = ctypes.CDLL(None)
    blanked: set[int] = set()

    def on_bus_error(_: int) -> None:
        import mmap

        from cooc.runtime.paging import mapped_files

        cut = [file for file in mapped_files() if file.was_written_to()]
        if {file.address for file in cut} <= blanked:  # Nothing more to try, so a repeat kills.
            libc.signal(signal.SIGBUS, None)
        for file in cut:
            start, size = ctypes.c_void_p(file.address), ctypes.c_size_t(len(file.content))
            flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _MAP_FIXED
            libc.mmap(start, size, mmap.PROT_READ, flags, -1, ctypes.c_int64(0))
            blanked.add(file.address)

    # Python's own handlers run only after the faulting instruction, which never finishes.
    handler = ctypes.CFUNCTYPE(None, ctypes.c_int)(on_bus_error)
    libc.signal(signal.SIGBUS, handler)
    try:
        yield
    except Exception:
        if blanked:  # Zeros can lead to any error, so the cause is reported in its place.
            from cooc.runtime.paging import require_all_unchanged

            require_all_unchanged()
        raise
    finally:
        libc.signal(signal.SIGBUS, None)
