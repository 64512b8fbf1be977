"""The words seen near a query, in one form whether a matrix holds them or an index is searched."""

import numpy as np

from cooc.base.arrays import I64, Array, Mask
from cooc.base.records import record
from cooc.model.measures import Pairs
from cooc.model.vocabulary import Vocabulary

SCORED_CELL_BYTES = 112
"""Contexts are scored all at once. G² is the dearest measure, with 14 float64 for each."""


@record
class Contexts:
    query: str  # as it is shown in results
    size: float  # its margin in each 2×2 table: how many pairs it is in, with any word
    vocabulary: Vocabulary
    # The rest have an entry for each word seen near the query.
    ids: Array  # in `vocabulary`, and rising
    counts: Array  # whole numbers, unless they are weighted
    pairs: Pairs
    # These two are given only for an index.
    frequencies: I64 | None = None
    documents: I64 | None = None  # that hold the pair

    def in_enough_documents(self, min_docs: int) -> Mask:
        if self.documents is None:
            return np.ones(len(self.ids), bool)
        return self.documents >= min_docs
