"""Sparse queries turned on their side: for each context, the queries that have it."""

from typing import NamedTuple

import numpy as np

from cooc.base.arrays import I32, I64, Array, offsets
from cooc.model.rows import Cells


class ContextLists(NamedTuple):
    """Context c's queries are `queries[starts[c] : starts[c + 1]]`, with their values beside them.

    The queries {0: 5, 2: 6} and {2: 7} give the starts [0, 1, 1, 3], the queries [0, 0, 1] and
    the values [5, 6, 7].
    """

    starts: I64
    queries: I32
    values: Array

    @classmethod
    def of(cls, queries: Cells, width: int) -> "ContextLists":
        # Each cell's place goes in the low 32 bits of its context. Sorting those numbers is
        # several times as fast as a stable `argsort`, and gives the same order.
        keys = queries.indices.astype(np.int64) << 32 | np.arange(len(queries.indices))
        order = np.sort(keys) & (2**32 - 1)
        owners = queries.spread(np.arange(len(queries), dtype=np.int32))
        starts = offsets(np.bincount(queries.indices, minlength=width))
        return cls(starts, owners[order], queries.data[order])
