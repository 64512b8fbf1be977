"""Arrays in a file that are read, and checked, a page at a time.

A query reads a few thousand scattered pages of an index. They are copied and not mapped: memory
then stays flat, and what was checked is what is used, even if the file changes meanwhile.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from zlib_ng.zlib_ng import crc32

from cooc.base.arrays import I64, U32, Array, Mask, ranges
from cooc.base.errors import DataError

PAGE_BITS = 10
PAGE_LENGTH = 2**PAGE_BITS
"""The numbers on a page. So many tokens are 4 KB, which is what a disk reads at once."""
_PAGE_BITS_FOR_BYTES = 12


def page_bits(dtype: np.dtype[Any]) -> int:
    return _PAGE_BITS_FOR_BYTES if dtype.itemsize == 1 else PAGE_BITS


def is_first_of_run(values: Array) -> Mask:
    """Whether each value differs from the one before: [4, 4, 7] gives [True, False, True]."""
    is_first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return is_first


def distinct(values: Array) -> Array:
    """`np.unique`, without the 10 ms for which that imports masked arrays."""
    ordered = np.sort(values)
    return ordered[is_first_of_run(ordered)]


class Pages(NamedTuple):
    """Some pages of an array, end to end. A *position* is in the array, and a *spot* in `values`.

    With pages 2 and 5 of 1,024 numbers each, position 5,121 is at spot 1,025.
    """

    numbers: I64  # of the pages, rising
    values: Array
    bits: int

    def spots(self, positions: I64) -> I64:
        skipped = self.numbers - np.arange(len(self.numbers))
        return positions - (skipped << self.bits)[self.numbers.searchsorted(positions >> self.bits)]

    def positions(self, spots: I64) -> I64:
        skipped = self.numbers - np.arange(len(self.numbers))
        return spots + (skipped << self.bits)[spots >> self.bits]


@dataclass(eq=False, repr=False)
class PagedArray:
    name: str
    dtype: np.dtype[Any]
    length: int
    # The CRC-32 of everything before each page, and then of all. Because each goes on from the
    # last, one call checks any run of pages.
    checksums: U32
    offset: int  # in the file
    read_into: Callable[[int, memoryview], int]
    file: str

    def __len__(self) -> int:
        return self.length

    @property
    def bits(self) -> int:
        return page_bits(self.dtype)

    def read(self, start: int = 0, stop: int | None = None) -> Array:
        """`array[start:stop]`."""
        stop = self.length if stop is None else min(stop, self.length)
        numbers = np.arange(start >> self.bits, ((stop - 1) >> self.bits) + 1)
        skipped = start >> self.bits << self.bits
        return self.pages(numbers).values[start - skipped : stop - skipped]

    def take(self, positions: I64) -> I64:
        """`array[positions]`, as int64."""
        pages = self.cover(positions, positions + 1)
        return pages.values[pages.spots(positions)].astype(np.int64)

    def strings(self, starts: I64, stops: I64, errors: str) -> list[str]:
        """Some ranges of an array of UTF-8, decoded with the error handler `errors`."""
        is_filled = stops > starts
        pages = self.cover(starts[is_filled], stops[is_filled])
        spots = np.zeros(len(starts), np.int64)
        spots[is_filled] = pages.spots(starts[is_filled])
        text, spans = pages.values.data, np.stack([spots, spots + stops - starts], axis=1)
        return [str(text[start:stop], "utf-8", errors) for start, stop in spans.tolist()]

    def cover(self, starts: I64, stops: I64, known: Pages | None = None) -> Pages:
        """The pages that hold some ranges. Each range is then in one run of `Pages.values`."""
        firsts = np.maximum(starts, 0) >> self.bits
        lasts = (np.minimum(stops, self.length) - 1) >> self.bits
        is_new = is_first_of_run(firsts) | is_first_of_run(lasts)
        return self.pages(distinct(ranges(firsts[is_new], lasts[is_new] + 1)), known)

    def pages(self, numbers: I64, known: Pages | None = None) -> Pages:
        """The pages with these rising numbers. Those that are `known` are not read again."""
        if known is not None and np.array_equal(numbers, known.numbers):
            return known
        table = np.empty((len(numbers), 1 << self.bits), self.dtype)
        unread = np.arange(len(numbers))
        if known is not None and (whole := len(known.values) >> self.bits):
            rows = known.numbers[:whole].searchsorted(numbers).clip(max=whole - 1)
            is_known = known.numbers[rows] == numbers
            known_table = known.values[: whole << self.bits].reshape(whole, -1)
            table[is_known] = known_table[rows[is_known]]
            unread = np.flatnonzero(~is_known)
        beyond_end = (
            max(0, ((int(numbers[-1]) + 1) << self.bits) - self.length) if table.size else 0
        )
        values = table.reshape(-1)[: table.size - beyond_end]
        self._fill(values, unread, numbers[unread])
        return Pages(numbers, values, self.bits)

    def _fill(self, values: Array, rows: I64, numbers: I64) -> None:
        """Read pages into their rows of `values`, with one call for each run of neighbours."""
        firsts = np.flatnonzero(is_first_of_run(numbers - np.arange(len(numbers))))
        sizes = np.diff(firsts, append=len(numbers))
        rows, numbers = rows[firsts], numbers[firsts]
        page_bytes = self.dtype.itemsize << self.bits
        runs = np.stack(
            [
                self.offset + numbers * page_bytes,
                rows * page_bytes,
                (rows + sizes) * page_bytes,
                self.checksums[numbers],
                self.checksums[numbers + sizes],
            ],
            axis=1,
        )
        buffer, read_into = values.view(np.uint8).data, self.read_into
        for offset, start, stop, checksum_before, checksum in runs.tolist():
            run = buffer[start:stop]
            if read_into(offset, run) != len(run) or crc32(run, checksum_before) != checksum:
                raise DataError(
                    f"{self.file} is damaged, or has changed since it was opened: its array "
                    f"'{self.name}' fails its checksum. Open it again, or copy or index it again."
                )
