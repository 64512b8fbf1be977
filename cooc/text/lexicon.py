"""A vocabulary while it grows: from a scan, or from the vocabularies of shards."""

import numpy as np

from cooc.arrays import I32, with_room
from cooc.errors import DataError
from cooc.resources import Resources
from cooc.text import kernels
from cooc.text.interning import Chunks, Interner
from cooc.vocabulary import Vocabulary

BYTES_PER_WORD = 100
"""The most that a word costs beside its text: in the hash table, or later in counting."""

_MAX_WORDS = 2**30  # Ids are int32, with room to spare.
_MAX_TEXT_BYTES = 2**32


class Lexicon:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._words = Interner()
        self._counts = np.zeros(0, np.int64)

    def add(self, words: Chunks) -> I32:
        """The id of each word. New ones get the next ids."""
        ids = self._words.add(words)
        size, text_bytes = len(self._words), len(self._words.text)
        if size > _MAX_WORDS or text_bytes > _MAX_TEXT_BYTES:
            raise DataError("The vocabulary is past the limit of 2³⁰ words or 4G of text.")
        needed = 2 * (BYTES_PER_WORD * size + 2 * text_bytes)  # It may take half of the memory.
        if needed > self._resources.spare:
            raise DataError(
                f"The vocabulary alone does not fit in --memory: it has {size:,} distinct words "
                f"so far. Give --memory {self._resources.memory_for(2 * needed)} or more."
            )
        return ids

    def count(self, tokens: I32) -> None:
        self._counts = with_room(self._counts, len(self._words))
        kernels.tally(tokens, len(tokens), self._counts)

    def absorb(self, vocabulary: Vocabulary) -> I32:
        """Add another vocabulary's words and counts, and return the ids that they have here."""
        ids = self.add(Chunks.of(vocabulary.text))
        if len(ids) != len(vocabulary):
            raise DataError("A vocabulary is damaged: its words hold white space. Build it again.")
        self._counts = with_room(self._counts, len(self._words))
        self._counts[ids] += vocabulary.counts
        return ids

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self._words.text.tobytes(), self._counts[: len(self._words)].copy())
