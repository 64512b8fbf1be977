"""Reading files of any size through memory maps without keeping them resident."""

import mmap
from typing import IO

_RESIDENT_BYTES = 32 * 2**20
# The system may map a whole huge page around any byte that is read.
_BYTES_PER_READ = 4 * 2**20


class Pager:
    """Maps files, and hands their pages back as readers move on. Mapped arrays stay valid."""

    def __init__(self) -> None:
        self._maps: list[mmap.mmap] = []
        self._resident = 0

    def map(self, file: IO[bytes]) -> mmap.mmap:
        self._maps.append(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        return self._maps[-1]

    def will_read(self, size: int) -> None:
        self._resident += size + _BYTES_PER_READ
        if self._resident > _RESIDENT_BYTES:
            self.release()

    def release(self) -> None:
        self._resident = 0
        if hasattr(mmap, "MADV_DONTNEED"):
            for pages in self._maps:
                pages.madvise(mmap.MADV_DONTNEED)
