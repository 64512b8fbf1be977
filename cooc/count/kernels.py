"""Kernels that fill a matrix a row at a time, so that no list of pairs ever exists.

A row is added up in a dense array, `sums`. Three levels of marks (`bits`, a bit for each cell,
then a byte for each 64 and for each 4,096 cells) lead back to the cells in column order, at a
cost that follows the row's length and not the vocabulary's. Column `gap`, the last, takes the
words that were dropped, and is thrown away.
"""

import numpy as np

from cooc.base.arrays import F64, I32, I64, U8, U64, Counts
from cooc.runtime.native import inline, kernel
from cooc.runtime.native.intrinsics import bit_count, bytes_between, lowest_bit, prefetch
from cooc.scan.kernels import BOUNDARY, ONE

SPARE_CELLS = 8
"""How far past its last cell a kernel may write."""


@kernel
def renumber(tokens: I32, size: int, new_ids: I32, removed: int, result: I32) -> int:
    """Give tokens their new ids, leave out those that become `removed`, and return the rest.

    `new_ids` is shifted by one, so that its first entry is that of BOUNDARY.
    """
    kept = 0
    for i in range(size):
        token = new_ids[tokens[i] + 1]
        result[kept] = token
        kept += token != removed
    return kept


@kernel
def count_words(tokens: I32, start: int, stop: int, counts: I32) -> int:
    for position in range(start, stop):
        if tokens[position] != BOUNDARY:
            counts[tokens[position]] += 1
    return 0


@kernel
def file_positions(tokens: I32, start: int, stop: int, cursors: I32, positions: I32) -> int:
    """The second half of a counting sort: put each position at its word's cursor."""
    for position in range(start, stop):
        prefetch(positions, cursors[max(tokens[min(position + 16, stop - 1)], 0)])
        word = tokens[position]
        if word != BOUNDARY:
            positions[cursors[word]] = position
            cursors[word] += 1
    return 0


@inline
def _add(column: int, amount: float, sums: F64, bits: U64, fine: U8, coarse: U8) -> None:
    sums[column] += amount
    bits[column >> 6] |= ONE << np.uint64(column & 63)
    fine[column >> 6] = 1
    coarse[column >> 12] = 1


@inline
def _list_bits(mask: np.uint64, base: int, result: I32, size: int) -> int:
    """Append `base` plus the position of each set bit."""
    end = size + bit_count(mask)
    while size < end:  # Four at a time, regardless, spares branches that cannot be predicted.
        for i in range(4):
            result[size + i] = base + lowest_bit(mask)
            mask &= mask - ONE
        size += 4
    return end


@inline
def _drain(
    gap: int, sums: F64, bits: U64, fine: U8, coarse: U8, columns: I32, values: F64, start: int
) -> int:
    """Append the row's cells at `start`, clear the row, and return where the cells end."""
    end = start
    for base in range(0, (gap >> 12) + 1, 64):
        coarse_marks = bytes_between(coarse, base, 1, 1)
        while coarse_marks:
            region = base + lowest_bit(coarse_marks)
            coarse_marks &= coarse_marks - ONE
            coarse[region] = 0
            fine_marks = bytes_between(fine, region << 6, 1, 1)
            while fine_marks:
                group = (region << 6) + lowest_bit(fine_marks)
                fine_marks &= fine_marks - ONE
                end = _list_bits(bits[group], group << 6, columns, end)
                fine[group] = 0
                bits[group] = 0
    for cell in range(start, end):
        values[cell] = sums[columns[cell]]
        sums[columns[cell]] = 0
    return end - 1 if end > start and columns[end - 1] == gap else end


@kernel
def count_rows(
    tokens: I32, positions: I32, starts: I32, rows: int,
    left: F64, left_size: int, right: F64, right_size: int,
    gap: int, sums: F64, bits: U64, fine: U8, coarse: U8, indptr: I64, columns: I32, values: F64,
) -> int:  # fmt: skip
    """Add up the windows around `positions[starts[row] : starts[row + 1]]`, for each row.

    `tokens` must reach a whole window beyond every position.
    """
    last = starts[rows] - 1
    for row in range(rows):
        for occurrence in range(starts[row], starts[row + 1]):
            coming = positions[min(occurrence + 12, last)]
            prefetch(tokens, coming - left_size)
            prefetch(tokens, coming + right_size)
            position = positions[occurrence]
            for distance in range(left_size):
                word = tokens[position - 1 - distance]
                if word == BOUNDARY:
                    break
                _add(word, left[distance], sums, bits, fine, coarse)
            for distance in range(right_size):
                word = tokens[position + 1 + distance]
                if word == BOUNDARY:
                    break
                _add(word, right[distance], sums, bits, fine, coarse)
        indptr[row + 1] = _drain(gap, sums, bits, fine, coarse, columns, values, indptr[row])
    return 0


@kernel
def gather_rows(
    indptr: I64, indices: I32, data: Counts, sources: I64, targets: I64, count: int,
    new_ids: I32, scale: float, cursors: I64, columns: I32, amounts: F64,
) -> int:  # fmt: skip
    """Copy each source row to its target's cursor, with new column ids and in whole units."""
    for i in range(count):
        coming = indptr[sources[min(i + 4, count - 1)]]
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
    gap: int, sums: F64, bits: U64, fine: U8, coarse: U8, indptr: I64, columns: I32, values: F64,
) -> int:  # fmt: skip
    """Add up the gathered cells of each row."""
    for row in range(rows):
        for cell in range(starts[row], starts[row + 1]):
            _add(gathered[cell], amounts[cell], sums, bits, fine, coarse)
        indptr[row + 1] = _drain(gap, sums, bits, fine, coarse, columns, values, indptr[row])
    return 0
