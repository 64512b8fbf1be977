"""`explain`: the evidence behind a cosine."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from cooc.base.arguments import public
from cooc.base.arrays import I64
from cooc.base.ranking import best
from cooc.model.space import Space
from cooc.query.lookup import resolve
from cooc.query.similarity import Neighbour

_ROWS_AT_ONCE = 2**14  # Words are looked up far faster together.


class Explained(NamedTuple):
    query: str
    rank: int
    word: str
    score: float
    contexts: list[str]


@public
def explain(space: Space, neighbours: Iterable[Neighbour], *, top: int = 5) -> Iterator[Explained]:
    """Add to each row of `similar` the shared contexts that contribute most to its cosine."""
    cells = space.cells("--explain")

    def explained(neighbour: Neighbour, ids: I64) -> Explained:
        a, b = map(cells.row, ids)
        shared, in_a, in_b = np.intersect1d(a.indices, b.indices, True, return_indices=True)
        shares = a.data[in_a] / space.norms[ids[0]] * b.data[in_b] / space.norms[ids[1]]
        return Explained(*neighbour, space.vocabulary.spell(shared[best(shares, top)]))

    def in_batches(rows: Iterator[Neighbour]) -> Iterator[Explained]:
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            words = [word for row in batch for word in (row.query, row.word)]
            pairs = resolve(space, words, need_contexts=False).reshape(-1, 2)
            yield from map(explained, batch, pairs)

    return in_batches(iter(neighbours))
