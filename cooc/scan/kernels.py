"""Kernels that cut UTF-8 at white space and give each distinct chunk an id.

Every `text` is followed by 64 bytes of padding.
"""

import numpy as np

from cooc.base.arrays import I32, I64, U8, U32, U64
from cooc.runtime.native import inline, kernel
from cooc.runtime.native.bits import append_set_bits
from cooc.runtime.native.intrinsics import (
    COMPARED_BYTES,
    bit_count,
    bytes_between,
    common_prefix,
    eight_bytes,
    lowest_bit,
    prefetch,
    store_eight_bytes,
)

LF, CR, SPACE = 10, 13, 32
ONE = np.uint64(1)
MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, as in Fibonacci hashing
_LOW_HALF = 2**32 - 1
AHEAD = 96
"""Memory is asked for up to this many chunks early, so that it has arrived when it is needed."""


@kernel
def simplify_separators(text: U8, size: int, wide: U64, wide_count: int) -> int:
    """In place, make every line end one LF and every non-ASCII separator spaces.

    `wide` holds the two or three bytes of each such separator, as little-endian numbers.
    """
    for base in range(0, size, 64):
        # Only these first bytes can start a separator.
        suspects = bytes_between(text, base, CR, CR) | bytes_between(text, base, 0xC2, 0xC2)
        suspects |= bytes_between(text, base, 0xE1, 0xE3) | bytes_between(text, base, 0xEF, 0xEF)
        while suspects:
            at = base + lowest_bit(suspects)
            suspects &= suspects - ONE
            if text[at] == CR:
                text[at] = SPACE if text[at + 1] == LF else LF
                continue
            length = 2 if text[at] == 0xC2 else 3
            character = _first_bytes(text, at, length)
            found = False
            for i in range(wide_count):
                found |= wide[i] == character
            if found:
                for i in range(length):
                    text[at + i] = SPACE
    return 0


@inline
def _first_bytes(text: U8, at: int, length: int) -> np.uint64:
    return eight_bytes(text, at) & (~np.uint64(0) >> np.uint64(64 - 8 * min(length, 8)))


@kernel
def find_chunks(text: U8, size: int, edges: I32, line_ends: I32) -> int:
    """Write the start and end of each run between ASCII separators, and return how many runs.

    `line_ends` gets the number of line feeds, and then how many runs come before each. For
    `to be⏎or`, the edges are 0 2, 3 5, 6 8, and `line_ends` is 1 2.

    It takes 64 bytes at a time, as a mask with a bit for each byte that is blank. A chunk starts
    or ends wherever a bit differs from the one before it.
    """
    found = lines = 0
    carry = ONE  # whether the byte before these 64 was blank
    for base in range(0, size + 1, 64):
        blank = bytes_between(text, base, 0, 0) | bytes_between(text, base, 9, 13)
        blank |= bytes_between(text, base, 28, SPACE)
        changes = blank ^ (blank << ONE | carry)
        carry = blank >> np.uint64(63)
        feeds = bytes_between(text, base, LF, LF)
        while feeds:
            lines += 1
            up_to_feed = feeds ^ (feeds - ONE)
            line_ends[lines] = (found + bit_count(changes & up_to_feed)) // 2
            feeds &= feeds - ONE
        found = append_set_bits(changes, base, edges, found)
    line_ends[0] = lines
    return found // 2


@kernel
def hash_chunks(text: U8, edges: I32, count: int, hashes: I64) -> int:
    """Mix each chunk's first eight bytes, any middle ones and its last eight into 32 bits."""
    for i in range(count):
        start, length = edges[2 * i], edges[2 * i + 1] - edges[2 * i]
        last = start + max(length - 8, 0)
        mixed = _first_bytes(text, start, length) * MIXER + np.uint64(length)
        if length > 16:  # Otherwise the compiler would prepare this loop for every chunk.
            for at in range(start + 8, last, 8):
                mixed = _mix(mixed, eight_bytes(text, at))
        hashes[i] = _mix(mixed, _first_bytes(text, last, length)) >> np.uint64(32)
    return 0


@inline
def _mix(mixed: np.uint64, more: np.uint64) -> np.uint64:
    return ((mixed ^ mixed >> np.uint64(32)) + more) * MIXER


@inline
def _is_stored_at(store: U8, place: int, text: U8, start: int, length: int) -> bool:
    """No chunk holds a line feed, so the comparison stops at the end of what is stored."""
    matched = step = common_prefix(store, place, text, start)
    while step == COMPARED_BYTES and matched < length:
        step = common_prefix(store, place + matched, text, start + matched)
        matched += step
    return matched >= length and store[place + length] == LF


@kernel
def intern(
    text: U8, edges: I32, hashes: I64, count: int,
    slots: I64, bits: int, store: U8, used: I64, adds: int, ids: I32,
) -> int:  # fmt: skip
    """Find or add each chunk, and return how many were done before the table was half full.

    The table has `2**bits` slots, and the high bits of a hash choose one. An empty slot is 0, and
    any other holds three numbers:

        the chunk's place in `store` (32 bits)  |  the rest of its hash  |  its id + 1 (`bits` bits)

    `used` is the number of entries and of stored bytes. `store` must have room for the whole text.
    Unless it `adds`, a chunk that is not in the table gets the id -1.
    """
    entries, stored = used[0], used[1]
    last_slot, other_bits = (1 << bits) - 1, 32 - bits
    done = 0
    while done < count:
        # A slot says where its chunk is stored, so the two are fetched one after the other.
        prefetch(slots, hashes[done + AHEAD // 2] >> other_bits)
        prefetch(store, _place(slots[hashes[done + AHEAD // 4] >> other_bits]))

        start, length = edges[2 * done], edges[2 * done + 1] - edges[2 * done]
        slot, rest_of_hash = hashes[done] >> other_bits, hashes[done] << bits & _LOW_HALF
        entry = slots[slot]
        while entry:
            has_same_hash = (entry ^ rest_of_hash) & _LOW_HALF <= last_slot
            if has_same_hash and _is_stored_at(store, _place(entry), text, start, length):
                break
            slot = (slot + 1) & last_slot
            entry = slots[slot]
        if not entry and adds:
            if 2 * entries >= last_slot:
                break
            entries += 1
            slots[slot] = entry = stored << 32 | rest_of_hash | entries
            for at in range(0, length, 8):
                store_eight_bytes(store, stored + at, eight_bytes(text, start + at))
            store[stored + length] = LF
            stored += length + 1
        ids[done] = (entry & last_slot) - 1
        done += 1
    used[0], used[1] = entries, stored
    return done


@inline
def _place(entry: int) -> int:
    return entry >> 32 & _LOW_HALF


@kernel
def count_tokens(chunk_ids: I32, count: int, entries: I32, sources: I32, targets: I32) -> int:
    """Find where each chunk's words lie in the memo, and where they go among the block's tokens.

    The words of chunk id `c` are the memo's `entries[c] : entries[c + 1]`. `targets` gets one more
    place than there are chunks, and the last is the number of tokens.
    """
    size = 0
    for i in range(count):
        prefetch(entries, chunk_ids[min(i + AHEAD, count - 1)])
        sources[i], targets[i] = entries[chunk_ids[i]], size
        size += entries[chunk_ids[i] + 1] - entries[chunk_ids[i]]
    targets[count] = size
    return size


@kernel
def copy_tokens(sources: I32, targets: I32, count: int, memo: U32, tokens: U32) -> int:
    """Copy each chunk's words from the memo. Both arrays need two spare places."""
    for i in range(count):
        prefetch(memo, sources[min(i + AHEAD, count - 1)])
        source, target = sources[i], targets[i]
        # Nearly every chunk has at most two words. Copying two in any case, and letting the next
        # chunk overwrite the excess, avoids a branch that the processor cannot predict.
        tokens[target], tokens[target + 1] = memo[source], memo[source + 1]
        if targets[i + 1] - target > 2:  # Otherwise the loop would be prepared for every chunk.
            for j in range(2, targets[i + 1] - target):
                tokens[target + j] = memo[source + j]
    return 0


@kernel
def locate_words(
    text: U8, size: int, words: U8, edges: I32, count: int, starts: I32
) -> int:  # fmt: skip
    """Find each word in the text after the one before it, and return how many were found.

    In `"Don't," she`, the words `Don't` and `she` start at 1 and 9.
    """
    at = 0
    for i in range(count):
        word, length = edges[2 * i], edges[2 * i + 1] - edges[2 * i]
        matched = 0
        while matched < length:
            if at + length > size:
                return i
            if text[at + matched] == words[word + matched]:
                matched += 1
            else:
                at, matched = at + 1, 0
        starts[i] = at
        at += length
    return count
