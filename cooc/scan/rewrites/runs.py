"""Finding runs of words, such as `state of the art`, among a corpus's tokens."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cooc.base.arrays import I32, U32, Mask, offsets
from cooc.scan.interning import Chunks, Interner
from cooc.scan.rewrites import kernels
from cooc.scan.rewrites.renumbering import PerType


class Found(NamedTuple):
    starts: I32
    lengths: I32
    nodes: I32  # which run each is


class Runs:
    """A trie of runs of words.

    Each distinct word is a symbol, and is also the node for the run of that one word. The other
    nodes follow in the order of the edges that lead to them. `new york`, `new york city` and
    `new age` have the symbols new = 0, york = 1, city = 2 and age = 3, and the edges

        new → york (node 4),   new → age (node 5),   node 4 → city (node 6)
    """

    def __init__(self, batches: Iterable[bytes]) -> None:
        """Each batch has a run on each line. No line is empty."""
        self._words = Interner()
        symbols_by_batch, lengths_by_batch = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
        for words in map(Chunks.of, batches):
            symbols_by_batch.append(self._words.add(words))
            lengths_by_batch.append(np.diff(words.line_ends, prepend=np.int32(0)))
        symbols, lengths = np.concatenate(symbols_by_batch), np.concatenate(lengths_by_batch)
        self.longest = int(lengths.max(initial=1))

        self._roots = size = len(self._words)
        starts = offsets(lengths)[:-1]
        self.nodes = symbols[starts].astype(np.int64)  # of each run, once the loop is done
        levels = [np.zeros(0, np.int64)]
        longer = np.arange(len(lengths))
        for depth in range(1, self.longest):
            longer = longer[lengths[longer] > depth]
            steps = self.nodes[longer] << 32 | symbols[starts[longer] + depth]
            distinct, which = np.unique(steps, return_inverse=True)
            self.nodes[longer] = size + which
            levels.append(distinct)
            size += len(distinct)
        edges = np.concatenate(levels)
        self._first_edges = np.searchsorted(edges >> 32, np.arange(size + 1)).astype(np.int32)
        self._edge_symbols = (edges & 0xFFFFFFFF).astype(np.int32)
        # Each has a last place that is always False, for the symbol -1 of a word in no run.
        self.is_end: Mask = np.zeros(size + 1, bool)
        self.is_end[self.nodes] = True
        self.was_seen: Mask = np.zeros(size + 1, bool)
        self._symbols = PerType(np.int32)

    def symbols_of(self, words: bytes) -> I32:
        return self._words.find(Chunks.of(words))

    def learn(self, words: bytes) -> I32:
        """Take note of the words of the corpus's next types, and return their symbols."""
        self._symbols.extend(symbols := self.symbols_of(words))
        return symbols

    def find(self, tokens: U32, limit: int, stops: int, may_overlap: bool) -> Found:
        """The longest run of two or more words at each place before `limit`."""
        found = [np.empty(limit, np.int32) for _ in Found._fields]
        count = kernels.find_runs(
            tokens, len(tokens), limit, stops, int(may_overlap), self._symbols.values,
            self._first_edges, self._edge_symbols, self._roots,
            self.is_end.view(np.uint8), self.was_seen.view(np.uint8), *found,
        )  # fmt: skip
        return Found(*(column[:count] for column in found))
