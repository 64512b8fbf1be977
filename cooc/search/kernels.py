"""Kernels that count runs of words. `runs.py` explains the method and sizes every array."""

import numpy as np

from cooc.base.arrays import I32, I64, U32, U64
from cooc.runtime.native import inline, kernel
from cooc.runtime.native.intrinsics import prefetch

# Multiplying by 2⁶⁴ divided by the golden ratio carries every bit into the high ones.
MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
_FULL_COUNTER = 2**32 - 1
_AHEAD = 64  # runs, whose counters or slots are fetched early

COUNT, DOCUMENTS, LAST_DOCUMENT, TALLY_WIDTH = 0, 1, 2, 3


@inline
def _counter(hashed: np.uint64, shift: int) -> int:
    return int(np.int64(hashed >> np.uint64(shift)))


@inline
def _slot(hashed: np.uint64, slot_mask: int) -> int:
    """Both halves take part, since the runs in one range of counters share their high bits."""
    return int(np.int64(hashed ^ (hashed >> _HALF))) & slot_mask


@kernel
def hash_runs(
    words: I32, tokens: U32, groups: I32, size: int, length: int, boundary_bit: int,
    starts: I32, hashes: U64,
) -> int:  # fmt: skip
    """List where each run of `length` listed words starts, with its hash, and count them."""
    found = streak = 0
    for last in range(size):
        if tokens[last] & boundary_bit:
            streak = 0
        streak = streak + 1 if words[last] >= 0 else 0
        if streak >= length:
            first = last + 1 - length
            mixed = np.uint64(groups[first] + 1) * MIXER
            for at in range(first, last + 1):
                mixed = ((mixed ^ (mixed >> _HALF)) + np.uint64(words[at])) * MIXER
            starts[found], hashes[found] = first, mixed
            found += 1
    return found


@kernel
def add_to_sketch(hashes: U64, count: int, shift: int, sketch: U32) -> int:
    for i in range(count):
        prefetch(sketch, _counter(hashes[min(i + _AHEAD, count - 1)], shift))
        counter = _counter(hashes[i], shift)
        sketch[counter] += np.uint32(sketch[counter] != _FULL_COUNTER)
    return 0


@kernel
def keep_candidates(
    starts: I32, hashes: U64, count: int, groups: I32, bars: I64,
    shift: int, sketch: U32,
) -> int:  # fmt: skip
    """Keep, in place, the runs whose counter reaches their group's bar."""
    kept = 0
    for i in range(count):
        prefetch(sketch, _counter(hashes[min(i + _AHEAD, count - 1)], shift))
        start, counter = starts[i], _counter(hashes[i], shift)
        starts[kept], hashes[kept] = start, hashes[i]
        kept += sketch[counter] >= bars[groups[start]]
    return kept


@kernel
def add_to_table(
    starts: I32, hashes: U64, count: int, words: I32, groups: I32, documents: I64, length: int,
    slots: I32, slot_mask: int, keys: I32, entry_hashes: U64, tallies: I64, size: int,
) -> int:  # fmt: skip
    """Count runs in a hash table that has room for them all, and return its new size.

    A slot holds an entry's number plus 1, or 0. An entry's key is its group and then its words.
    """
    for i in range(count):
        prefetch(slots, _slot(hashes[min(i + _AHEAD, count - 1)], slot_mask))
        coming = slots[_slot(hashes[min(i + _AHEAD // 2, count - 1)], slot_mask)] - 1
        prefetch(keys, coming * (length + 1))
        prefetch(tallies, coming * TALLY_WIDTH)
        start, slot = starts[i], _slot(hashes[i], slot_mask)
        while slots[slot]:
            key = (slots[slot] - 1) * (length + 1)
            same = 0
            while same < length and keys[key + 1 + same] == words[start + same]:
                same += 1
            if same == length and keys[key] == groups[start]:
                break
            slot = (slot + 1) & slot_mask
        if not slots[slot]:
            keys[size * (length + 1)] = groups[start]
            for step in range(length):
                keys[size * (length + 1) + 1 + step] = words[start + step]
            entry_hashes[size] = hashes[i]
            size += 1
            slots[slot] = size
        tally = (slots[slot] - 1) * TALLY_WIDTH
        is_new = (tallies[tally + COUNT] == 0) | (
            tallies[tally + LAST_DOCUMENT] != documents[start]
        )
        tallies[tally + COUNT] += 1
        tallies[tally + DOCUMENTS] += is_new
        tallies[tally + LAST_DOCUMENT] = documents[start]
    return size


@kernel
def fill_slots(entry_hashes: U64, size: int, slots: I32, slot_mask: int) -> int:
    """Give each entry its slot in an empty table."""
    for entry in range(size):
        slot = _slot(entry_hashes[entry], slot_mask)
        while slots[slot]:
            slot = (slot + 1) & slot_mask
        slots[slot] = entry + 1
    return 0
