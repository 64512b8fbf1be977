"""Kernels for many sparse queries at once.

The queries are indexed by context (see `ContextLists`), and the matrix streams past them a band
at a time, so it may be of any size. `indptr`, `indices` and `data` are always that band.
"""

import numpy as np

from cooc.base.arrays import F32, F64, I32, I64, U8
from cooc.base.ranking import ID_BITS, STEPS
from cooc.runtime.native import inline, kernel
from cooc.runtime.native.intrinsics import prefetch

LAST_ID = 2**ID_BITS - 1
_CELLS_AHEAD = 6  # Working through so many lists takes about as long as fetching one from memory.
# A cosine must be half a step above a score to round to a higher one. A little less than that
# allows for the rounding of the comparison itself.
_NEARLY_HALF = 0.499


@kernel
def pick_common_cells(
    indptr: I64, indices: I32, data: F32, rows: int,
    panel_rows: I32, new_indptr: I64, new_indices: I32, new_data: F32,
) -> int:  # fmt: skip
    """Copy the cells whose contexts have a row in the panels, with those rows as their columns.

    The new arrays are as long as the old ones.
    """
    size = 0
    for row in range(rows):
        for cell in range(indptr[row], indptr[row + 1]):
            # Writing every cell, and moving on only after a wanted one, avoids a branch that the
            # processor could not predict.
            panel_row = panel_rows[indices[cell]]
            new_indices[size], new_data[size] = panel_row, data[cell]
            size += panel_row >= 0
        new_indptr[row + 1] = size
    return 0


@kernel
def add_listed_products(
    indptr: I64, indices: I32, data: F32, rows: int,
    starts: I64, queries: I32, values: F32, dots: F32, width: int,
) -> int:  # fmt: skip
    """Add to `dots[row, query]` the products of the contexts that have lists."""
    last_cell = indptr[rows] - 1
    for row in range(rows):
        for cell in range(indptr[row], indptr[row + 1]):
            coming = starts[indices[min(cell + _CELLS_AHEAD, last_cell)]]
            prefetch(queries, coming)
            prefetch(values, coming)
            context, value = indices[cell], data[cell]
            for entry in range(starts[context], starts[context + 1]):
                dots[row * width + queries[entry]] += value * values[entry]
    return 0


@kernel
def keep_best_overlaps(
    indptr: I64, indices: I32, data: F64, first_word: int, rows: int, norms: F64, allowed: U8,
    starts: I64, queries: I32, values: F64,
    query_count: int, query_words: I64, query_norms: F64, last_filler: int,
    dots: F64, floors: F64, heaps: I64, top: int,
) -> int:  # fmt: skip
    """Offer each word of a band to the queries with which it shares a context.

    Words up to `last_filler` are offered to every query, to fill the lists of those that share
    too little with any word. Bands must come in order.

    `dots` and `floors` have a place for each query, and `heaps` has `top`. `dots` is all zeros
    between words. A word's dot product must exceed the floor, times its norm, to enter the heap.
    """
    for row in range(rows):
        word = first_word + row
        if not allowed[word]:
            continue
        for cell in range(indptr[row], indptr[row + 1]):
            context, value = indices[cell], data[cell]
            for entry in range(starts[context], starts[context + 1]):
                dots[queries[entry]] += value * values[entry]

        norm = norms[word]
        if word <= last_filler:
            for query in range(query_count):
                if query_words[query] != word:
                    _offer(word, norm, query, query_norms[query], dots[query], floors, heaps, top)
                dots[query] = 0
            continue
        # Going through the same lists again finds every query that has a sum. One that comes up
        # twice has been reset to zero by then, which is below every floor.
        for cell in range(indptr[row], indptr[row + 1]):
            context = indices[cell]
            for entry in range(starts[context], starts[context + 1]):
                query = queries[entry]
                if dots[query] > floors[query] * norm and query_words[query] != word:
                    _offer(word, norm, query, query_norms[query], dots[query], floors, heaps, top)
                dots[query] = 0
    return 0


@inline
def _offer(
    word: int, norm: float, query: int, query_norm: float, dot: float,
    floors: F64, heaps: I64, top: int,
) -> None:  # fmt: skip
    """Put a word in a query's heap if it beats the worst there, which is at the root.

    A key holds the rounded cosine above the reversed id, so that a better answer has a larger key.
    """
    steps = int(np.rint(dot / (query_norm * norm) * STEPS)) if dot > 0 else 0
    key, root = steps << ID_BITS | (LAST_ID - word), query * top
    if key <= heaps[root]:
        return
    place = 0
    while 2 * place + 1 < top:  # The smaller child moves up until the key's place is found.
        child = 2 * place + 1
        if child + 1 < top and heaps[root + child + 1] < heaps[root + child]:
            child += 1
        if key <= heaps[root + child]:
            break
        heaps[root + place] = heaps[root + child]
        place = child
    heaps[root + place] = key
    floors[query] = ((heaps[root] >> ID_BITS) + _NEARLY_HALF) / STEPS * query_norm
