"""Kernels for the cosines of many sparse queries at once.

The queries are indexed by context and the matrix streams past them, so it may be of any size.
A context that many queries have gets a slot: a dense row of weights for `multiply_panels`. Any
other gets a list of its queries.
"""

from cooc.base.arrays import F32, I32, I64
from cooc.runtime.native import kernel
from cooc.runtime.native.intrinsics import prefetch
from cooc.vectors.kernels import PANEL


@kernel
def index_queries(
    indptr: I64, indices: I32, weights: F32, queries: int,
    slots: I32, panels: F32, height: int, cursors: I64, listed_queries: I32, listed_weights: F32,
) -> int:  # fmt: skip
    """Put each weight in its context's dense row (`slots[context] >= 0`) or at its cursor."""
    for query in range(queries):
        for cell in range(indptr[query], indptr[query + 1]):
            context = indices[cell]
            if slots[context] >= 0:
                row = query // PANEL * height + slots[context]
                panels[row * PANEL + query % PANEL] = weights[cell]
            else:
                listed_queries[cursors[context]] = query
                listed_weights[cursors[context]] = weights[cell]
                cursors[context] += 1
    return 0


@kernel
def pick_slotted(
    indptr: I64, indices: I32, weights: F32, rows: int,
    slots: I32, new_indptr: I64, new_indices: I32, new_weights: F32,
) -> int:  # fmt: skip
    """Copy the cells whose contexts have slots, with those slots as their columns."""
    size = 0
    for row in range(rows):
        for cell in range(indptr[row], indptr[row + 1]):
            new_indices[size], new_weights[size] = slots[indices[cell]], weights[cell]
            size += slots[indices[cell]] >= 0
        new_indptr[row + 1] = size
    return 0


@kernel
def add_listed(
    indptr: I64, indices: I32, weights: F32, rows: int,
    starts: I64, listed_queries: I32, listed_weights: F32, scores: F32, width: int,
) -> int:  # fmt: skip
    """Add to `scores[row, query]` the products of the contexts that have lists."""
    last = indptr[rows] - 1
    for row in range(rows):
        base = row * width
        for cell in range(indptr[row], indptr[row + 1]):
            coming = starts[indices[min(cell + 6, last)]]
            prefetch(listed_queries, coming)
            prefetch(listed_weights, coming)
            context, weight = indices[cell], weights[cell]
            for entry in range(starts[context], starts[context + 1]):
                scores[base + listed_queries[entry]] += weight * listed_weights[entry]
    return 0
