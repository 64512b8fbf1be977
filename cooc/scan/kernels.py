"""Kernels that cut UTF-8 at white space and give each distinct chunk an id.

Every `text` is followed by 64 bytes of padding.
"""

import numpy as np

from cooc.base.arrays import I32, I64, U8, U32, U64
from cooc.runtime.native import inline, kernel
from cooc.runtime.native.intrinsics import (
    bit_count,
    bytes_between,
    eight_bytes,
    lowest_bit,
    prefetch,
)

LF, CR, SPACE = 10, 13, 32
ONE = np.uint64(1)
MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, as in Fibonacci hashing
ID_BITS = 31  # the low bits of a slot's second half, which hold the id
_AHEAD = 16  # Memory is asked for this many chunks early, so that it has arrived when it is needed.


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
        while changes:
            edges[found] = base + lowest_bit(changes)
            found += 1
            changes &= changes - ONE
    line_ends[0] = lines
    return found // 2


@kernel
def make_keys(text: U8, edges: I32, count: int, keys: U64) -> int:
    """A chunk of up to eight bytes is its own key. A longer one gets a hash with a zero low byte.

    No chunk starts with NUL, so the two kinds never meet, and no key is zero.
    """
    for i in range(count):
        start, end = edges[2 * i], edges[2 * i + 1]
        key = _first_bytes(text, start, end - start)
        mixed = key * MIXER + np.uint64(end - start)
        for at in range(start + 8, end - 8, 8):
            mixed = (mixed ^ mixed >> np.uint64(32) ^ eight_bytes(text, at)) * MIXER
        mixed = (mixed ^ mixed >> np.uint64(32) ^ eight_bytes(text, max(end - 8, start))) * MIXER
        hashed = (mixed ^ mixed >> np.uint64(32) | ONE) << np.uint64(8)
        keys[i] = key if end - start <= 8 else hashed
    return 0


@inline
def _signed(number: np.uint64) -> int:
    return np.int64(number)  # type: ignore[return-value]  # In a kernel, int is int64.


@inline
def _home(key: np.uint64, bits: int) -> int:
    return _signed((key ^ key >> np.uint64(29)) * MIXER >> np.uint64(64 - bits))


@inline
def _is_stored_at(store: U8, stored: int, text: U8, start: int, length: int) -> bool:
    """Compare a chunk of more than eight bytes with the one at `store[stored]`."""
    differences = eight_bytes(store, stored + length - 8) ^ eight_bytes(text, start + length - 8)
    differences |= eight_bytes(store, stored) ^ eight_bytes(text, start)
    for at in range(8, length - 8, 8):
        differences |= eight_bytes(store, stored + at) ^ eight_bytes(text, start + at)
    return differences == 0 and store[stored + length] == LF


@kernel
def intern(
    text: U8,
    edges: I32,
    keys: U64,
    count: int,
    slots: U64,
    bits: int,
    store: U8,
    used: I64,
    adds: int,
    ids: I32,
) -> int:
    """Find or add each chunk, and return how many were done before the table was half full.

    A slot is a key, then the chunk's place in `store` above its id. `used` is the number of
    entries and of stored bytes. `store` must have room for the whole text. Unless it `adds`, a
    chunk that is not in the table gets the id -1.
    """
    entries, stored = used[0], used[1]
    last_slot = (1 << bits) - 1
    done = 0
    while done < count and (2 * entries < last_slot or not adds):
        prefetch(slots, 2 * _home(keys[min(done + _AHEAD, count - 1)], bits))
        key = keys[done]
        start, length = edges[2 * done], edges[2 * done + 1] - edges[2 * done]
        slot = _home(key, bits)
        while True:
            entry = _signed(slots[2 * slot + 1])
            if slots[2 * slot] == key:
                if length <= 8 or _is_stored_at(store, entry >> ID_BITS, text, start, length):
                    break
            elif slots[2 * slot] == 0 and not adds:
                entry = -1
                break
            elif slots[2 * slot] == 0:
                entry = stored << ID_BITS | entries
                slots[2 * slot], slots[2 * slot + 1] = key, entry
                for i in range(length):
                    store[stored + i] = text[start + i]
                store[stored + length] = LF
                entries, stored = entries + 1, stored + length + 1
                break
            slot = (slot + 1) & last_slot
        ids[done] = entry if entry < 0 else entry & ((1 << ID_BITS) - 1)
        done += 1
    used[0], used[1] = entries, stored
    return done


@kernel
def rehash(old: U64, old_bits: int, slots: U64, bits: int) -> int:
    for i in range(1 << old_bits):
        if old[2 * i]:
            slot = _home(old[2 * i], bits)
            while slots[2 * slot]:
                slot = (slot + 1) & ((1 << bits) - 1)
            slots[2 * slot], slots[2 * slot + 1] = old[2 * i], old[2 * i + 1]
    return 0


@kernel
def count_tokens(chunk_ids: I32, count: int, entries: I32, sources: I32, targets: I32) -> int:
    """Find where each chunk's words lie in the memo, and where they go among the block's tokens.

    The words of chunk id `c` are the memo's `entries[c] : entries[c + 1]`. `targets` gets one more
    place than there are chunks, and the last is the number of tokens.
    """
    size = 0
    for i in range(count):
        prefetch(entries, chunk_ids[min(i + _AHEAD, count - 1)])
        sources[i], targets[i] = entries[chunk_ids[i]], size
        size += entries[chunk_ids[i] + 1] - entries[chunk_ids[i]]
    targets[count] = size
    return size


@kernel
def copy_tokens(sources: I32, targets: I32, count: int, memo: U32, tokens: U32) -> int:
    """Copy each chunk's words from the memo. Both arrays need two spare places."""
    for i in range(count):
        prefetch(memo, sources[min(i + _AHEAD, count - 1)])
        source, target = sources[i], targets[i]
        # Nearly every chunk has at most two words. Copying two in any case, and letting the next
        # chunk overwrite the excess, avoids a branch that the processor cannot predict.
        tokens[target], tokens[target + 1] = memo[source], memo[source + 1]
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
