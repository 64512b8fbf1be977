"""Giving ids to byte strings in order of first appearance, with no Python object for each."""

import numpy as np

from cooc.base.arrays import I32, I64, U8, Array, with_room
from cooc.base.records import record
from cooc.model.rows import cut_bands
from cooc.runtime.native.bits import SPARE_PLACES
from cooc.scan import kernels

PADDING = b" " * 64  # Kernels read this far past the end of a text.
MAX_TEXT_BYTES = 2**32  # A slot of the hash table has 32 bits for a string's place.
_LARGE_BITS = 21  # Up to this size, which is 16 MB, a table grows fourfold to grow less often.
_BYTES_ADDED_AT_ONCE = 2**18  # while a table grows


@record
class Chunks:
    """A padded text cut at ASCII white space."""

    text: U8
    edges: I32  # the start and end of each chunk
    hashes: I64  # of each chunk, and then `kernels.AHEAD` zeros
    line_ends: I32  # how many chunks come before each line feed

    @classmethod
    def cut(cls, text: U8) -> "Chunks":
        size = len(text) - len(PADDING)
        edges, lines = np.empty(size + 1 + SPARE_PLACES, np.int32), np.empty(size + 1, np.int32)
        count = kernels.find_chunks(text, size, edges, lines)
        hashes = np.empty(count + kernels.AHEAD, np.int64)
        hashes[count:] = 0
        kernels.hash_chunks(text, edges, count, hashes)
        return cls(text, edges[: 2 * count], hashes, lines[1 : 1 + lines[0]])

    @classmethod
    def of(cls, text: bytes) -> "Chunks":
        return cls.cut(np.frombuffer(text + PADDING, np.uint8))

    def __len__(self) -> int:
        return len(self.edges) // 2

    @property
    def starts(self) -> I32:
        return self.edges[::2]

    @property
    def lengths(self) -> I32:
        return self.edges[1::2] - self.edges[::2]

    def before(self, places: Array) -> I64:
        """How many chunks start before each of some places in the text."""
        return (np.searchsorted(self.edges, places.astype(np.int32)) + 1) // 2


class Interner:
    """A hash table that compares whole strings, so that two can never share an id."""

    def __init__(self) -> None:
        self._bits = 13
        self._slots = np.zeros(2**self._bits, np.int64)
        self._store = np.zeros(0, np.uint8)
        self._used = np.zeros(2, np.int64)  # the number of strings, and their bytes in the store

    def __len__(self) -> int:
        return int(self._used[0])

    @property
    def text(self) -> U8:
        """The strings in id order, each followed by a line feed."""
        return self._store[: self._used[1]]

    @property
    def nbytes(self) -> int:
        return self._slots.nbytes + len(self.text)

    def add(self, chunks: Chunks) -> I32:
        """The id of each chunk."""
        self._store = with_room(self._store, len(self.text) + len(chunks.text))
        ids = np.empty(len(chunks), np.int32)
        done = 0
        while True:
            rest = chunks.text, chunks.edges[2 * done :], chunks.hashes[done:], len(chunks) - done
            table = self._slots, self._bits, self._store, self._used
            done += kernels.intern(*rest, *table, 1, ids[done:])
            if done == len(chunks):
                return ids
            self._grow()

    def _grow(self) -> None:
        """Add the strings again to a larger table. The first, and commonest, get the best slots."""
        text = self.text
        self._bits += 2 if self._bits < _LARGE_BITS else 1
        self._slots = np.full(2**self._bits, 0, np.int64)  # `zeros` would be paged in twice.
        self._store, self._used[:] = np.empty_like(self._store), 0
        starts = np.append(0, np.flatnonzero(text == kernels.LF) + 1)
        for strings in cut_bands(np.diff(starts), _BYTES_ADDED_AT_ONCE):
            self.add(Chunks.of(text[starts[strings.start] : starts[strings.stop]].tobytes()))

    def find(self, chunks: Chunks) -> I32:
        """The id of each chunk, or -1 if it is not in the table."""
        ids = np.empty(len(chunks), np.int32)
        table = self._slots, self._bits, self._store, self._used
        kernels.intern(chunks.text, chunks.edges, chunks.hashes, len(chunks), *table, 0, ids)
        return ids


def look_up(words: bytes, known: bytes, missing: int) -> I32:
    """The place of each of some words among distinct known words, or `missing`."""
    table = Interner()
    table.add(Chunks.of(known))
    ids = table.find(Chunks.of(words))
    ids[ids < 0] = missing
    return ids
