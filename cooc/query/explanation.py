"""`explain`: the evidence behind a cosine."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from cooc.base.arguments import public
from cooc.base.errors import UsageError, WordError, require_range
from cooc.base.ranking import best
from cooc.model.space import Space
from cooc.query.lookup import quoted, resolve_groups
from cooc.query.similarity import Neighbour, cosine

CONTEXTS_SHOWN = 5
_ROWS_AT_ONCE = 2**14  # Words are looked up far faster together.


class Explained(NamedTuple):
    query: str
    rank: int
    word: str
    score: float
    contexts: list[str]


@public
def explain(
    space: Space, neighbours: Iterable[Neighbour], *, top: int = CONTEXTS_SHOWN
) -> Iterator[Explained]:
    """Add to each row of `similar` the shared contexts that contribute most to its cosine.

    Args:
        space: The counts or PPMI weights that were searched.
        neighbours: Rows from `similar` or `similar_all`, whose queries are single words, and not
            sums or vectors.
        top: How many contexts to give in each row.
    """
    require_range("--top", top, 1)
    space.cells("--explain")

    def in_batches(rows: Iterator[Neighbour]) -> Iterator[Explained]:
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            words = [_two_words(space, row) for row in batch]
            pairs = resolve_groups(space, words, 2, need_contexts=False).tolist()
            for row, (a, b) in zip(batch, pairs, strict=True):
                yield Explained(*row, shared_contexts(space, a, b, top))

    return in_batches(iter(neighbours))  # An inner generator lets the checks above run at once.


def _two_words(space: Space, row: Neighbour) -> list[str]:
    # No word has a space in it, as the labels "king - man" and "vector 0" do.
    if " " in row.query or (row.query == "vector" and not _has_cosine_of_words(space, row)):
        raise UsageError(
            f"explain lists the contexts that two words share, and {quoted(row.query)} is not one "
            "word. Give it rows from similar(space, words), not those for a vector or for "
            "positive= and negative=."
        )
    return [row.query, row.word]


def _has_cosine_of_words(space: Space, row: Neighbour) -> bool:
    """Only the score tells the label of a lone vector from the word `vector`."""
    try:
        return cosine(space, row.query, row.word) == row.score
    except WordError:
        return False


def shared_contexts(space: Space, a: int, b: int, top: int = CONTEXTS_SHOWN) -> list[str]:
    """A cosine is a sum with a term for each shared context. These have the largest terms."""
    row_a, row_b = map(space.cells("--explain").row, (a, b))
    shared, in_a, in_b = np.intersect1d(
        row_a.indices, row_b.indices, assume_unique=True, return_indices=True
    )
    terms = row_a.data[in_a] / space.norms[a] * row_b.data[in_b] / space.norms[b]
    return [space.vocabulary[context] for context in shared[best(terms, top)].tolist()]
