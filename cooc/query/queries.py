"""What the neighbour search is asked, and what it answers."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cooc.base.arrays import F64, I64, Mask, divide_or_zero
from cooc.model.space import Space
from cooc.query.cosines import Matrix, exact_cosines

ALONE = np.ones(1)
"""The signs of a query that is one word."""


@dataclass(frozen=True, eq=False, repr=False)
class Queries:
    """Each query is a sum of terms: rows of `matrix` as unit vectors, each times its sign.

    A plain word is one term with the sign 1. "man is to king as woman is to what?" has the terms
    (man, king, woman) and the signs (-1, 1, 1).
    """

    matrix: Matrix  # the space that is searched, or rows from outside it
    terms: I64  # a row for each query
    signs: F64  # one for each column of `terms`
    left_out: I64  # for each query, a row of the words that may not answer it
    least_counts: I64  # for each query, how often a word must have been seen to answer it

    def __len__(self) -> int:
        return len(self.terms)

    def batch(self, places: slice) -> "Queries":
        return replace(
            self,
            terms=self.terms[places],
            left_out=self.left_out[places],
            least_counts=self.least_counts[places],
        )

    def cosines(self, places: I64, space: Space, words: I64) -> F64:
        """The exact cosine of the query at each place with the word beside it."""
        return divide_or_zero(self._dots(places, space, words), self.lengths[places])

    @cached_property
    def lengths(self) -> F64:
        """The length of each sum, which is the root of its dot product with itself."""
        if len(self.signs) == 1:
            return np.ones(len(self))
        every = np.arange(len(self))
        with_terms = [self._dots(every, self.matrix, column) for column in self.terms.T]
        squares = (np.column_stack(with_terms) * self.signs).sum(axis=1)
        return np.sqrt(np.maximum(squares, 0))  # Terms that cancel may round to below zero.

    def _dots(self, places: I64, other: Matrix, rows: I64) -> F64:
        """The dot product of each query with the unit vector of a row of `other`."""
        dots = np.zeros(len(places))
        for sign, terms in zip(self.signs, self.terms.T, strict=True):
            dots += sign * exact_cosines(self.matrix, terms[places], rows, other)
        return dots


class Search(NamedTuple):
    """The `top` words of `space` that are nearest to each query, of those that are `allowed`."""

    space: Space
    queries: Queries
    top: int
    allowed: Mask  # for each word of the space

    @property
    def asks_plain_words(self) -> bool:
        """Whether each query is one word of the space itself."""
        return self.queries.matrix is self.space and np.array_equal(self.queries.signs, ALONE)

    def batch(self, places: slice) -> "Search":
        return self._replace(queries=self.queries.batch(places))


class Answers(NamedTuple):
    """Columns, with a row for each answer, in order of query and then of rank."""

    queries: I64  # places in the list of queries
    ranks: I64  # from 1
    words: I64
    scores: F64

    def only(self, rows: slice | Mask) -> "Answers":
        return Answers(self.queries[rows], self.ranks[rows], self.words[rows], self.scores[rows])
