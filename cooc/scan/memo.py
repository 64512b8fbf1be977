"""Remembering how each chunk was tokenized."""

import numpy as np

from cooc.base.arrays import I32, I64, with_room
from cooc.scan import kernels
from cooc.scan.interning import Interner


class Memo:
    """The chunks that have been met, and the words of each."""

    def __init__(self) -> None:
        self.chunks = Interner()
        self._learned = 0
        self._word_starts = np.zeros(1, np.int32)
        self._word_ids = np.zeros(2, np.int32)

    @property
    def nbytes(self) -> int:
        return self.chunks.nbytes + self._word_starts.nbytes + self._word_ids.nbytes

    def learn(self, word_ids: I32, chunk_ends: I32) -> None:
        """Record the words of the next chunks. Other threads may be expanding earlier ones."""
        known, self._learned = self._learned, self._learned + len(chunk_ends)
        used = int(self._word_starts[known])
        self._word_starts = with_room(self._word_starts, self._learned + 1)
        self._word_starts[known + 1 : self._learned + 1] = used + chunk_ends
        self._word_ids = with_room(self._word_ids, used + len(word_ids) + 2)
        self._word_ids[used : used + len(word_ids)] = word_ids

    def expand(self, chunk_ids: I32, breaks: I64, most_words: int) -> I32:
        tokens = np.empty(most_words + len(breaks) + 2, np.int32)
        words = self._word_starts, self._word_ids
        return tokens[: kernels.expand(chunk_ids, len(chunk_ids), breaks, *words, tokens)].copy()
