"""Kernels that fill a matrix a row at a time, so that no list of pairs ever exists.

A row is added up in a dense array, `sums`, and then drained into sorted cells. Column `gap`, the
last, takes the words that were dropped, and is thrown away.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from cooc.base.arrays import F64, I32, I64, U8, U32, U64, Counts
from cooc.model.corpus import BREAK_BITS
from cooc.runtime.native import inline, kernel
from cooc.runtime.native.bits import append_set_bits
from cooc.runtime.native.intrinsics import bytes_between, lowest_bit, prefetch

Sums = Annotated[NDArray[Any], np.int32, np.float64]

BOUNDARY = -1
"""Stands between two units in a segment. No window crosses it."""

_ONE = np.uint64(1)  # Numba turns a mix of uint64 and int into a float.
# Memory is asked for this many steps before it is used, which is about the time it takes to come.
_AHEAD = 16
_TOKENS_AHEAD = 128  # The same, where a step is only a few instructions.
_TOKENS_IN_CACHE_LINE = 16
# Going through a whole row marks about this many cells in the time that marking one takes.
_CELLS_MARKED_PER_ADDITION = 8


@kernel
def tally(tokens: U32, size: int, unit_bit: int, counts: I64) -> int:
    """Add packed tokens to their types' counts, and return how many units they begin."""
    units = 0
    for i in range(size):
        prefetch(counts, tokens[min(i + _TOKENS_AHEAD, size - 1)] >> BREAK_BITS)
        counts[tokens[i] >> BREAK_BITS] += 1
        units += (tokens[i] & unit_bit) != 0
    return units


@kernel
def keep_once_in_unit(
    tokens: U32, size: int, unit_bit: int, unit: int, last_units: I64, unit_counts: I64, result: U32
) -> int:
    """Copy the packed tokens whose type is new to their unit, and return how many there are.

    `a b a | b b` becomes `a b | b`. `unit` is the number of units that began before these tokens,
    and `last_units` has the number of the last unit in which each type was seen.
    """
    kept = 0
    for i in range(size):
        unit += (tokens[i] & unit_bit) != 0
        word = tokens[i] >> BREAK_BITS
        is_new = last_units[word] != unit
        last_units[word] = unit
        unit_counts[word] += is_new
        result[kept] = tokens[i]
        kept += is_new
    return kept


@kernel
def renumber(tokens: U32, size: int, unit_bit: int, new_ids: I32, removed: int, result: I32) -> int:
    """Write packed tokens under their new ids, with a BOUNDARY before each unit.

    Those whose new id is `removed` are left out. Returns how many numbers were written.
    """
    written = 0
    for i in range(size):
        prefetch(new_ids, tokens[min(i + _TOKENS_AHEAD, size - 1)] >> BREAK_BITS)
        # Writing always, and moving on only sometimes, is faster than a branch.
        result[written] = BOUNDARY
        written += (tokens[i] & unit_bit) != 0
        word = new_ids[tokens[i] >> BREAK_BITS]
        result[written] = word
        written += word != removed
    return written


@kernel
def count_words(tokens: I32, start: int, stop: int, counts: I32) -> int:
    """The first half of a counting sort."""
    for position in range(start, stop):
        if tokens[position] != BOUNDARY:
            counts[tokens[position]] += 1
    return 0


@kernel
def sort_positions(tokens: I32, start: int, stop: int, cursors: I32, positions: I32) -> int:
    """The second half of a counting sort: put each position at its word's cursor."""
    for position in range(start, stop):
        coming = max(tokens[min(position + _AHEAD, stop - 1)], 0)  # 0 in place of a BOUNDARY
        prefetch(positions, cursors[coming])
        word = tokens[position]
        if word != BOUNDARY:
            positions[cursors[word]] = position
            cursors[word] += 1
    return 0


@kernel
def measure_units(tokens: I32, size: int, companions: I64) -> int:
    """For each word, add up how many others share its units. Returns the longest unit's length."""
    longest = start = 0
    for stop in range(size + 1):
        if stop == size or tokens[stop] == BOUNDARY:
            for position in range(start, stop):
                companions[tokens[position]] += stop - start - 1
            longest = max(longest, stop - start)
            start = stop + 1
    return longest


@inline
def _mark(column: int, bits: U64, groups: U8, regions: U8) -> None:
    """Mark a cell as filled, and also its group of 64 cells and its region of 64 groups."""
    bits[column >> 6] |= _ONE << np.uint64(column & 63)
    groups[column >> 6] = 1
    regions[column >> 12] = 1


@inline
def _mark_all_filled(gap: int, sums: Sums, bits: U64, groups: U8, regions: U8) -> None:
    for group in range((gap >> 6) + 1):
        filled = np.uint64(0)
        for i in range(64):
            filled |= np.uint64(sums[group * 64 + i] != 0) << np.uint64(i)
        bits[group] = filled
        groups[group] = filled != 0
        regions[group >> 6] = 1


@inline
def _drain(
    gap: int, sums: Sums, bits: U64, groups: U8, regions: U8, columns: I32, values: F64, start: int
) -> int:
    """Append the row's cells at `start`, clear the row, and return where the cells end.

    The marks lead to the cells in column order, so nothing is sorted, and a short row of a large
    vocabulary is quick. A row with cells in columns 3, 70 and 4100 has these marks:

        regions[0]  ->  groups[0]   ->  bit 3 of bits[0]   ->  column  0 * 64 + 3 = 3
                        groups[1]   ->  bit 6 of bits[1]   ->  column  1 * 64 + 6 = 70
        regions[1]  ->  groups[64]  ->  bit 4 of bits[64]  ->  column 64 * 64 + 4 = 4100
    """
    end = start
    for first_region in range(0, (gap >> 12) + 1, 64):
        marked_regions = bytes_between(regions, first_region, 1, 1)
        while marked_regions:
            region = first_region + lowest_bit(marked_regions)
            marked_regions &= marked_regions - _ONE
            regions[region] = 0
            marked_groups = bytes_between(groups, region * 64, 1, 1)
            while marked_groups:
                group = region * 64 + lowest_bit(marked_groups)
                marked_groups &= marked_groups - _ONE
                end = append_set_bits(bits[group], group * 64, columns, end)
                groups[group] = 0
                bits[group] = 0
    for cell in range(start, end):
        column = columns[cell]
        values[cell], sums[column] = sums[column], 0
    return end - 1 if end > start and columns[end - 1] == gap else end


@inline
def _add_windows(
    tokens: I32, occurrences: Any, window: Any, sums: Sums, marks: Any, marks_now: bool
) -> None:
    """The part of `count_rows` that is compiled twice: with marking, and without."""
    positions, start, stop, last = occurrences
    left, left_size, right, right_size, skipped = window
    for occurrence in range(start, stop):
        coming = positions[min(occurrence + _AHEAD, last)]
        prefetch(tokens, coming - min(left_size, _TOKENS_IN_CACHE_LINE))
        prefetch(tokens, coming)
        prefetch(tokens, coming + min(right_size, _TOKENS_IN_CACHE_LINE))
        position = positions[occurrence]
        _add_side(tokens, position, -1, left, 0, left_size, sums, marks, marks_now)
        _add_side(tokens, position, 1, right, skipped, right_size, sums, marks, marks_now)


@inline
def _add_side(
    tokens: I32, position: int, step: int, weights: I32, skipped: int, size: int,
    sums: Sums, marks: Any, marks_now: bool,
) -> None:  # fmt: skip
    bits, groups, regions = marks
    for distance in range(size):
        word = tokens[position + step * (1 + distance)]
        if word == BOUNDARY:
            return
        if distance >= skipped:
            sums[word] += weights[distance]
            if marks_now:
                _mark(word, bits, groups, regions)


@kernel
def count_rows(
    tokens: I32, positions: I32, starts: I32, rows: int,
    left: I32, left_size: int, right: I32, right_size: int, skipped: int, additions: I64,
    gap: int, sums: Sums, bits: U64, groups: U8, regions: U8,
    indptr: I64, columns: I32, values: F64,
) -> int:  # fmt: skip
    """Add up the windows around `positions[starts[row] : starts[row + 1]]`, for each row.

    `tokens` must reach a whole window beyond every position.
    """
    last = starts[rows] - 1
    window = left, left_size, right, right_size, skipped
    marks = bits, groups, regions
    for row in range(rows):
        occurrences = positions, starts[row], starts[row + 1], last
        if additions[row] * _CELLS_MARKED_PER_ADDITION > gap:
            # A common word's cells are added to again and again. It is quicker to mark them once.
            _add_windows(tokens, occurrences, window, sums, marks, False)
            _mark_all_filled(gap, sums, bits, groups, regions)
        else:
            _add_windows(tokens, occurrences, window, sums, marks, True)
        indptr[row + 1] = _drain(gap, sums, bits, groups, regions, columns, values, indptr[row])
    return 0


@kernel
def gather_rows(
    indptr: I64, indices: I32, data: Counts, sources: I64, targets: I64, count: int,
    new_ids: I32, scale: float, cursors: I64, columns: I32, amounts: F64,
) -> int:  # fmt: skip
    """Copy each source row to its target's cursor, with new column ids and scaled weights."""
    for i in range(count):
        coming = indptr[sources[min(i + _AHEAD // 4, count - 1)]]  # A row is several steps' work.
        prefetch(indices, coming)
        prefetch(data, coming)
        start, at = indptr[sources[i]], cursors[targets[i]]
        length = indptr[sources[i] + 1] - start
        for cell in range(length):
            columns[at + cell] = new_ids[indices[start + cell]]
            amounts[at + cell] = np.rint(data[start + cell] * scale)
        cursors[targets[i]] = at + length
    return 0


@kernel
def sum_rows(
    starts: I64, gathered: I32, amounts: F64, rows: int,
    gap: int, sums: F64, bits: U64, groups: U8, regions: U8,
    indptr: I64, columns: I32, values: F64,
) -> int:  # fmt: skip
    """Add up the gathered cells of each row."""
    for row in range(rows):
        for cell in range(starts[row], starts[row + 1]):
            sums[gathered[cell]] += amounts[cell]
            _mark(gathered[cell], bits, groups, regions)
        indptr[row + 1] = _drain(gap, sums, bits, groups, regions, columns, values, indptr[row])
    return 0
