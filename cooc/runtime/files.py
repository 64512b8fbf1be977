"""File operations that behave on Windows as they do elsewhere.

Windows will not replace or delete a file that is open or mapped. If every opener has agreed,
though, it will rename one, and delete it once the last of them has finished.
"""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO


def hidden_name_beside(path: Path) -> Path:
    return path.with_name(f".cooc-{os.urandom(6).hex()}.tmp")


def flush_to_disk(descriptor: int) -> None:
    if sys.platform == "darwin":  # where `fsync` leaves the data in the drive's own cache
        import fcntl

        with suppress(OSError):  # Network drives have only `fsync`.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


if sys.platform != "win32":

    def reopen(file: IO[bytes]) -> int:
        """A second descriptor for reading a file, which does not stop others from replacing it."""
        return os.dup(file.fileno())

    def replace(new: Path, old: Path) -> None:
        """Give `new` the name of `old`. Whoever has the old file open goes on reading that."""
        new.replace(old)

    def remove(path: Path) -> None:
        path.unlink()

else:
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _GENERIC_READ, _SHARE_READ_WRITE_DELETE, _OPEN_EXISTING = 0x80000000, 7, 3
    # Virus scanners and search indexers hold a new file for a moment.
    _PAUSES = (0.01, 0.03, 0.1, 0.3, 1.0)

    _create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    _create_file.restype = wintypes.HANDLE

    def reopen(file: IO[bytes]) -> int:
        # The name still leads to the same file, because Python's `open` forbids renaming.
        access = wintypes.DWORD(_GENERIC_READ)
        name = os.fsdecode(file.name)
        handle = _create_file(name, access, _SHARE_READ_WRITE_DELETE, None, _OPEN_EXISTING, 0, None)
        if handle == wintypes.HANDLE(-1).value:
            raise ctypes.WinError(ctypes.get_last_error())
        return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)

    def replace(new: Path, old: Path) -> None:
        for pause in _PAUSES:
            with suppress(PermissionError):
                return _replace(new, old)
            time.sleep(pause)
        return _replace(new, old)

    def _replace(new: Path, old: Path) -> None:
        try:
            new.replace(old)
        except PermissionError:
            if not os.access(old, os.W_OK):  # Moved aside, a read-only file would stay for good.
                raise
            aside = old.rename(hidden_name_beside(old))
            try:
                new.rename(old)
            except BaseException:
                aside.rename(old)
                raise
            with suppress(OSError):
                remove(aside)

    def remove(path: Path) -> None:
        os.close(os.open(path, os.O_RDONLY | os.O_TEMPORARY))  # deleted when the last handle closes
