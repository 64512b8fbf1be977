"""The words seen near a query, in one form whether a matrix holds them or an index is searched."""

from dataclasses import dataclass

from cooc.base.arrays import I64, Array
from cooc.model.measures import Pairs
from cooc.model.vocabulary import Vocabulary


@dataclass(frozen=True)
class Contexts:
    query: str  # as it is shown in results
    size: float  # its margin in each 2×2 table: how many pairs it is in, with any word
    vocabulary: Vocabulary
    # The rest have an entry for each word seen near the query.
    ids: Array  # in `vocabulary`, and rising
    counts: Array  # whole numbers, unless they are weighted
    pairs: Pairs
    documents: I64 | None = None  # that hold the pair; only an index knows them
