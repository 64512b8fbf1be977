"""Kernels for the cosines of many sparse queries at once.

The queries are indexed by context and the matrix streams past them, so it may be of any size.
A context that many queries have gets a dense row of weights, which the processor adds eight at a
time. Any other gets a list of its queries.
"""

from cooc.arrays import F32, I32, I64
from cooc.native import kernel
from cooc.native.intrinsics import prefetch


@kernel
def index_queries(
    indptr: I64, indices: I32, weights: F32, queries: int,
    slots: I32, dense: F32, cursors: I64, listed_queries: I32, listed_weights: F32,
) -> int:  # fmt: skip
    """Put each weight in its context's dense row (`slots[context] >= 0`) or at its cursor."""
    for query in range(queries):
        for cell in range(indptr[query], indptr[query + 1]):
            context = indices[cell]
            if slots[context] >= 0:
                dense[slots[context] * queries + query] = weights[cell]
            else:
                listed_queries[cursors[context]] = query
                listed_weights[cursors[context]] = weights[cell]
                cursors[context] += 1
    return 0


@kernel
def score_rows(
    indptr: I64, indices: I32, weights: F32, rows: int, queries: int,
    slots: I32, dense: F32, starts: I64, listed_queries: I32, listed_weights: F32, scores: F32,
) -> int:  # fmt: skip
    """Fill `scores[row, query]` with dot products."""
    last = indptr[rows] - 1
    for row in range(rows):
        base = row * queries
        for query in range(queries):
            scores[base + query] = 0
        for cell in range(indptr[row], indptr[row + 1]):
            coming = starts[indices[min(cell + 3, last)]]
            prefetch(listed_queries, coming)
            prefetch(listed_weights, coming)
            context, weight = indices[cell], weights[cell]
            if slots[context] >= 0:
                first = slots[context] * queries
                for query in range(queries):
                    scores[base + query] += weight * dense[first + query]
            for entry in range(starts[context], starts[context + 1]):
                scores[base + listed_queries[entry]] += weight * listed_weights[entry]
    return 0
