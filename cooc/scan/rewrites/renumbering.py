"""The ids of a rewritten corpus, which follow first appearance as if it had been scanned."""

import numpy as np

from cooc.base.arrays import I32, U32, Array, ranges, with_room
from cooc.model.corpus import BREAK_BITS
from cooc.scan import kernels as scanning
from cooc.scan.interning import Chunks, Interner
from cooc.scan.rewrites import kernels


class PerType:
    """A value for each type of a corpus, growing as blocks bring new types."""

    def __init__(self, dtype: type) -> None:
        self._values: Array = np.zeros(0, dtype)
        self._size = 0

    @property
    def values(self) -> Array:
        return self._values[: self._size]

    def extend(self, values: Array) -> None:
        self._values = with_room(self._values, self._size + len(values))
        self._values[self._size : self._size + len(values)] = values
        self._size += len(values)

    def of(self, tokens: U32) -> Array:
        return self.values.take(tokens >> BREAK_BITS)


class Renumbering:
    """A table of the types that a rewrite may give. An entry gets an id only when it is used."""

    def __init__(self) -> None:
        self._table = Interner()
        self._starts = PerType(np.int64)
        self._starts.extend(np.zeros(1))
        self._numbers = np.zeros(0, np.int32)
        self._used = 0

    def add(self, types: bytes) -> I32:
        """The entry of each of some types, which come one on a line."""
        known_bytes = len(self._table.text)
        entries = self._table.add(Chunks.of(types))
        line_feeds = np.flatnonzero(self._table.text[known_bytes:] == scanning.LF)
        self._starts.extend(known_bytes + line_feeds + 1)
        self._numbers = with_room(self._numbers, len(self._table))
        return entries

    def lines(self, entries: I32) -> bytes:
        """The types of some entries, one on a line."""
        starts = self._starts.values
        return self._table.text.take(ranges(starts[entries], starts[entries + 1])).tobytes()

    def rewrite(self, tokens: U32, entries: I32) -> tuple[U32, bytes]:
        """Tokens that keep their breaks but stand for these entries, and the types that are new."""
        result, newcomers = np.empty_like(tokens), np.empty_like(entries)
        new = kernels.number_by_appearance(
            tokens, entries, len(tokens), self._numbers, self._used, result, newcomers
        )
        self._used += new
        return result, self.lines(newcomers[:new])
