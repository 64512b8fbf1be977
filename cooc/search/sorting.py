"""Sorting more rows than memory can hold."""

import heapq
import marshal
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import IO, Any

from cooc.model.rows import even_slices

Row = tuple[Any, ...]

_BYTES_PER_VALUE = 90  # a string's header and a pointer to it
_BYTES_PER_CHARACTER = 2  # Python takes one for Latin letters, and two for most others.
_BATCHES_PER_SPILL = 1000  # While merging, one batch of each spill is in memory.


def sorted_rows(rows: Iterable[Row], limit: int) -> Iterator[Row]:
    """Sort tuples of strings and numbers. Each `limit` bytes are sorted and go to disk."""
    with ExitStack() as stack:
        file: IO[bytes] | None = None
        spills: list[Iterator[Row]] = []
        held: list[Row] = []
        size = 0
        for row in rows:
            held.append(row)
            characters = sum(len(value) for value in row if type(value) is str)
            size += _BYTES_PER_VALUE * len(row) + _BYTES_PER_CHARACTER * characters
            if size > limit:
                from cooc.storage.spool import temporary_errors, temporary_file

                file = file or stack.enter_context(temporary_file())
                with temporary_errors():
                    spills.append(_read_back(file, _spill(file, sorted(held))))
                held, size = [], 0
        yield from heapq.merge(*spills, sorted(held))


def _spill(file: IO[bytes], rows: list[Row]) -> list[tuple[int, int]]:
    """Write rows in batches, and give each batch's offset and size."""
    batches = even_slices(len(rows), 1 + len(rows) // _BATCHES_PER_SPILL)
    extents = [(file.tell(), file.write(marshal.dumps(rows[batch]))) for batch in batches]
    file.flush()
    return extents


def _read_back(file: IO[bytes], extents: list[tuple[int, int]]) -> Iterator[Row]:
    for offset, size in extents:
        file.seek(offset)
        yield from marshal.loads(file.read(size))
