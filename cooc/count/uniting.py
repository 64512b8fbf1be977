"""One vocabulary from those of many shards, in order of first appearance."""

import numpy as np

from cooc.base.arrays import I32, with_room
from cooc.base.errors import DataError
from cooc.model.corpus import MAX_TYPES
from cooc.model.rows import even_slices
from cooc.model.vocabulary import Vocabulary
from cooc.runtime.budget import Scan
from cooc.runtime.resources import Resources
from cooc.scan.interning import MAX_TEXT_BYTES, Chunks, Interner

BYTES_PER_WORD = 100
"""The most that a word costs beside its text: in the hash table, or later in counting."""

_TEXT_COPIES = 3  # in a shard, in the table, and in the result
_BLOCK_WORDS = 2**16  # Memory is checked after so many words.

Sizes = tuple[int, int]
"""A number of words, and the bytes of their text."""


class Union:
    def __init__(self, sizes: list[Sizes], resources: Resources) -> None:
        """`sizes` are those of all the shards' vocabularies, which are then added in turn."""
        self._resources = resources
        self._words = Interner()
        self._counts = np.zeros(0, np.int64)
        self._unit_counts = np.zeros(0, np.int64)
        self._units: int | None = None
        self._words_to_come = sum(words for words, _ in sizes)
        self._bytes_to_come = sum(text_bytes for _, text_bytes in sizes)
        self._require_room(max(_memory_for(*shard) for shard in sizes))

    def add(self, shard: Vocabulary) -> I32:
        """Add a shard's words and counts, and return the ids that they have here."""
        ids = np.empty(len(shard), np.int32)
        for block in even_slices(len(shard), _BLOCK_WORDS):
            text = shard.text_between(block)
            words = Chunks.of(text)
            if len(words) != block.stop - block.start:
                raise DataError("A vocabulary has words with white space in them. Build it again.")
            ids[block] = self._words.add(words)
            self._words_to_come -= len(words)
            self._bytes_to_come -= len(text)
            if len(self._words) > MAX_TYPES or len(self._words.text) > MAX_TEXT_BYTES:
                raise DataError(f"The vocabulary is past the limit of {MAX_TYPES:,} words or 4G.")
            self._require_room(_memory_for(len(self._words), len(self._words.text)))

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

    def _require_room(self, size: int) -> None:
        if size > self._resources.share(Scan.WORDS):
            # The advice must be enough even if every word that is yet to come is new.
            words = len(self._words) + self._words_to_come
            need = Scan.WORDS, _memory_for(words, len(self._words.text) + self._bytes_to_come)
            self._resources.reserve(0, f"A vocabulary of up to {words:,} words", need)


def _memory_for(words: int, text_bytes: int) -> int:
    return BYTES_PER_WORD * words + _TEXT_COPIES * text_bytes
