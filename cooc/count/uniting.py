"""One vocabulary from those of many shards, in order of first appearance."""

from collections.abc import Callable

import numpy as np

from cooc.base.arrays import I32, with_room
from cooc.base.errors import DataError
from cooc.model.corpus import MAX_TYPES
from cooc.model.rows import even_slices
from cooc.model.vocabulary import Vocabulary
from cooc.runtime.budget import Scan
from cooc.runtime.resources import Resources
from cooc.scan.interning import Chunks, Interner

BYTES_PER_WORD = 100
"""The most that a word costs beside its text: in the hash table, or later in counting."""

_TEXT_COPIES = 3  # in a shard, in the table, and in the result
_MAX_TEXT_BYTES = 2**32  # The table keeps a word's place in 32 bits.
_BLOCK_WORDS = 2**16  # Memory is checked after so many words.

Sizes = tuple[int, int]
"""A number of words, and the bytes of their text."""


class Union:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._words = Interner()
        self._counts = np.zeros(0, np.int64)
        self._unit_counts = np.zeros(0, np.int64)
        self._units: int | None = None

    def add(self, shard: Vocabulary, still_to_come: Callable[[], Sizes]) -> I32:
        """Add a shard's words and counts, and return the ids that they have here.

        `still_to_come` measures the later shards. It is called only to say what memory will do.
        """
        ids = np.empty(len(shard), np.int32)
        for block in even_slices(len(shard), _BLOCK_WORDS):
            start, stop = int(shard.starts[block.start]), int(shard.starts[block.stop])
            words = Chunks.of(shard.text[start:stop])
            if len(words) != block.stop - block.start:
                raise DataError("A vocabulary has words with white space in them. Build it again.")
            ids[block] = self._words.add(words)
            self._check_size((len(shard) - block.stop, len(shard.text) - stop), still_to_come)

        self._counts = with_room(self._counts, len(self._words))
        self._counts[ids] += shard.counts
        if shard.unit_counts is not None:
            self._unit_counts = with_room(self._unit_counts, len(self._words))
            self._unit_counts[ids] += shard.unit_counts
            self._units = (self._units or 0) + (shard.units or 0)
        return ids

    def vocabulary(self) -> Vocabulary:
        size = len(self._words)
        unit_counts = None if self._units is None else self._unit_counts[:size].copy()
        text, counts = self._words.text.tobytes(), self._counts[:size].copy()
        return Vocabulary(text, counts, unit_counts, self._units)

    def _check_size(self, rest_of_shard: Sizes, still_to_come: Callable[[], Sizes]) -> None:
        sizes = len(self._words), len(self._words.text)
        if sizes[0] > MAX_TYPES or sizes[1] > _MAX_TEXT_BYTES:
            raise DataError(f"The vocabulary is past the limit of {MAX_TYPES:,} words or 4G.")
        if _memory_for(*sizes) > self._resources.share(Scan.WORDS):
            # The advice must be enough even if every word that is yet to come is new.
            words, text_bytes = map(sum, zip(sizes, rest_of_shard, still_to_come(), strict=True))
            need = Scan.WORDS, _memory_for(words, text_bytes)
            self._resources.reserve(0, f"A vocabulary of up to {words:,} words", need)


def _memory_for(words: int, text_bytes: int) -> int:
    return BYTES_PER_WORD * words + _TEXT_COPIES * text_bytes
