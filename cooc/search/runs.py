"""Counting runs of words (n-grams) exactly, in a fixed amount of memory.

Most runs occur once, and a table of them all would be larger than the corpus. So a first pass adds
each run to one of a few million counters, chosen by its hash. Runs share counters, and so a counter
in this *sketch* can only overstate. A second pass counts exactly, in a hash table, just the runs
whose counter reaches a *bar*. No run that occurs so often can be missed.

If even those overflow the table, the counters are split into ranges, with a pass for each.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cooc.base.arrays import I32, I64, U64, Array
from cooc.runtime.budget import Lookup
from cooc.search import kernels
from cooc.search.scope import Scope, WordBlock

MAX_LENGTH = 20
NEVER = 2**62
"""A bar that no run reaches."""

# Shares of `Lookup.TALLIES`. The last quarter is for the arrays that have an entry for each word.
_SKETCH_SHARE, _TABLE_SHARE = 0.25, 0.5
_FEWEST_COUNTER_BITS = 10
_BAR_OVER_AVERAGE = 4  # A sketch is large enough if its average counter is this far below the bar.
_RANGES_PER_SPLIT = 4


class Runs(NamedTuple):
    groups: I32
    words: I32  # a row of ids for each run
    counts: I64
    documents: I64

    def only(self, chosen: Array) -> "Runs":
        groups, words, counts, documents = self
        return Runs(groups[chosen], words[chosen], counts[chosen], documents[chosen])

    @classmethod
    def joined(cls, batches: Sequence["Runs"]) -> "Runs":
        return cls(*map(np.concatenate, zip(*batches, strict=True)))


class _Hashed(NamedTuple):
    """The runs in a block."""

    groups: I32  # of each token
    starts: I32
    hashes: U64

    def only(self, chosen: Array | slice) -> "_Hashed":
        return _Hashed(self.groups, self.starts[chosen], self.hashes[chosen])

    def extended(self) -> "_Hashed":
        """The runs of one more word that are made of two of these, which overlap."""
        firsts = np.flatnonzero(np.diff(self.starts) == 1)
        hashes = (self.hashes[firsts] * kernels.MIXER + self.hashes[firsts + 1]) * kernels.MIXER
        return _Hashed(self.groups, self.starts[firsts], hashes)


class RunCounter:
    """Counts the runs of `length` listed words, apart for each group of documents."""

    def __init__(
        self, scope: Scope, length: int, boundary_bit: int, likely_bar: int, groups: I32 | None
    ) -> None:
        self._scope, self._length, self._boundary_bit = scope, length, boundary_bit
        self._document_groups = groups
        self._no_groups = np.zeros(scope.batch_tokens + MAX_LENGTH, np.int32)
        self._stage = "Counting words" if length == 1 else f"Counting runs of {length}"
        share = scope.resources.share(Lookup.TALLIES)
        self._table_bytes = int(share * _TABLE_SHARE)
        wanted = _BAR_OVER_AVERAGE * scope.tokens // likely_bar
        affordable = int(share * _SKETCH_SHARE) // 4
        bits = max(_FEWEST_COUNTER_BITS, min(wanted.bit_length(), affordable.bit_length() - 1))
        self._sketch, self._shift = np.zeros(2**bits, np.uint32), 64 - bits
        for runs in scope.scan(self._stage, self._hash, overlap=length - 1):
            kernels.add_to_sketch(runs.hashes, len(runs.hashes), self._shift, self._sketch)

    def bar_for(self, wanted: int) -> int:
        """A bar that at least so many counters reach, or 1."""
        bar = int(self._sketch.max())
        while bar > 1 and np.count_nonzero(self._sketch >= bar) < wanted:
            bar //= 2
        return max(bar, 1)

    def count(self, bars: I64, longer: int = 0) -> Iterator[Runs]:
        """In batches, every run that occurs at least as often as its group's bar.

        Runs of up to `longer` more words come in batches of their own. They need no sketch, since
        one can be common only if each shorter run in it is.
        """
        waiting = [range(len(self._sketch))]
        while waiting:
            counters = waiting.pop()
            if tables := self._count_range(bars, longer, counters):
                while tables:
                    yield tables.pop().reaching(bars)
            else:
                step = -(-len(counters) // _RANGES_PER_SPLIT)
                waiting += [counters[at : at + step] for at in range(0, len(counters), step)]

    def _count_range(self, bars: I64, longer: int, counters: range) -> list["_Table"]:
        """A table for each length, of the runs of some counters. Empty if there are too many."""

        def candidates(block: WordBlock) -> tuple[WordBlock, I64, list[_Hashed]]:
            groups, starts, hashes = self._hash(block)
            sketch = self._shift, self._sketch
            kept = kernels.keep_candidates(starts, hashes, len(starts), groups, bars, *sketch)
            by_length = [_Hashed(groups, starts[:kept], hashes[:kept])]
            for _ in range(longer):
                by_length.append(by_length[-1].extended())
            return block, block.documents, [self._own(runs, block, counters) for runs in by_length]

        tables = [_Table(self._length + more) for more in range(longer + 1)]
        overlap = self._length + longer - 1
        for block, documents, by_length in self._scope.scan(self._stage, candidates, overlap):
            pairs = list(zip(tables, by_length, strict=True))
            needed = sum(table.bytes_with(len(runs.starts)) for table, runs in pairs)
            if needed > self._table_bytes and len(counters) > 1:
                return []
            for table, runs in pairs:
                table.add(runs, block.words, documents)
        return tables

    def _own(self, runs: _Hashed, block: WordBlock, counters: range) -> _Hashed:
        """Without the runs that the next block, or another range of counters, will count."""
        runs = runs.only(slice(runs.starts.searchsorted(np.int32(block.size))))
        if len(counters) == len(self._sketch):
            return runs
        numbers = runs.hashes >> self._shift
        return runs.only((counters.start <= numbers) & (numbers < counters.stop))

    def _hash(self, block: WordBlock) -> _Hashed:
        size, groups = len(block.words), self._no_groups
        if self._document_groups is not None:
            groups = np.repeat(self._document_groups[block.document_numbers], block.document_sizes)
        starts, hashes = np.empty(size, np.int32), np.empty(size, np.uint64)
        found = kernels.hash_runs(
            block.words, block.tokens, groups, size, self._length, self._boundary_bit,
            starts, hashes,
        )  # fmt: skip
        return _Hashed(groups, starts[:found], hashes[:found])


class _Table:
    """A hash table of runs. Its size is a power of two, and at most half its slots are full."""

    def __init__(self, length: int) -> None:
        self._length, self._size = length, 0
        self._slots = np.zeros(2, np.int32)
        self._keys = np.zeros((1, length + 1), np.int32)
        self._hashes = np.zeros(1, np.uint64)
        self._tallies = np.zeros((1, kernels.TALLY_WIDTH), np.int64)

    def _capacity_with(self, more: int) -> int:
        return max(len(self._hashes), 2 ** (self._size + more).bit_length())

    def bytes_with(self, more: int) -> int:
        """The peak memory once there is room for more runs. Growing, or reading out, copies it."""
        entry = 2 * self._slots.itemsize + self._keys[0].nbytes + 8 + self._tallies[0].nbytes
        return self._capacity_with(more) * entry * 3 // 2

    def add(self, runs: _Hashed, words: I32, documents: I64) -> None:
        if (capacity := self._capacity_with(len(runs.starts))) > len(self._hashes):
            self._grow(capacity)
        self._size = kernels.add_to_table(
            runs.starts, runs.hashes, len(runs.starts),
            words, runs.groups, documents, self._length,
            self._slots, len(self._slots) - 1, self._keys, self._hashes, self._tallies, self._size,
        )  # fmt: skip

    def _grow(self, capacity: int) -> None:
        def grown(array: Array) -> Array:
            larger = np.zeros((capacity, *array.shape[1:]), array.dtype)
            larger[: self._size] = array[: self._size]
            return larger

        self._keys, self._hashes = grown(self._keys), grown(self._hashes)
        self._tallies, self._slots = grown(self._tallies), np.zeros(2 * capacity, np.int32)
        kernels.fill_slots(self._hashes, self._size, self._slots, len(self._slots) - 1)

    def reaching(self, bars: I64) -> Runs:
        keys, tallies = self._keys[: self._size], self._tallies[: self._size]
        found = Runs(
            keys[:, 0], keys[:, 1:], tallies[:, kernels.COUNT], tallies[:, kernels.DOCUMENTS]
        )
        return found.only(np.flatnonzero(found.counts >= bars[found.groups]))


def runs_as_text(scope: Scope, words: I32) -> list[str]:
    columns = (scope.vocabulary.words_at(column) for column in words.T)
    return list(map(" ".join, zip(*columns, strict=True)))
