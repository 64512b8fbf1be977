"""A vocabulary while it grows: from a scan, or from the vocabularies of shards."""

import numpy as np

from cooc.base.arrays import I32, with_room
from cooc.base.errors import DataError
from cooc.model.vocabulary import Vocabulary
from cooc.runtime.budget import Scan
from cooc.runtime.resources import Resources
from cooc.scan import kernels
from cooc.scan.interning import Chunks, Interner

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
        needed = BYTES_PER_WORD * size + 2 * text_bytes
        self._resources.reserve(0, f"A vocabulary of {size:,} words", (Scan.WORDS, needed))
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
