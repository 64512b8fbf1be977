"""`similar`, `cosine` and `analogy`, on every kind of space."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from cooc.base.arguments import public
from cooc.base.arrays import I64, Mask
from cooc.base.errors import DataError, require_range
from cooc.base.ranking import as_rows, rounded
from cooc.model.space import Space
from cooc.query.cosines import exact_cosines
from cooc.query.lookup import OnError, Words, resolve
from cooc.query.nearest import Answers, nearest
from cooc.runtime.resources import Progress, Resources

ANALOGY_SIGNS = np.array([-1.0, 1.0, 1.0])


class Neighbour(NamedTuple):
    query: str
    rank: int
    word: str
    score: float


class Candidate(NamedTuple):
    rank: int
    word: str
    score: float


@public
def similar(
    space: Space,
    words: Words,
    *,
    top: int = 5,
    min_count: int = 1,
    on_error: OnError = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Neighbour]:
    """The nearest words, by cosine, of one word or each of many. Many at once is far faster.

    Words seen fewer than `min_count` times are kept out of the answers.
    """
    allowed = _allowed(space, top, min_count)
    ids = resolve(space, words, on_error)
    return list(_neighbours(space, ids, top, allowed, Resources.of(threads, memory, progress)))


@public
def similar_all(
    space: Space,
    *,
    top: int = 5,
    min_count: int = 1,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Iterator[Neighbour]:
    """The nearest words of every word that has contexts, as a stream in id order."""
    allowed = _allowed(space, top, min_count)
    return _neighbours(
        space, np.flatnonzero(space.norms), top, allowed, Resources.of(threads, memory, progress)
    )


@public
def cosine(space: Space, a: str, b: str) -> float:
    """The cosine of two words' rows."""
    ids = resolve(space, [a, b])
    return float(rounded(exact_cosines(space, ids[:1], ids[1:]))[0])


@public
def analogy(
    space: Space,
    a: str,
    b: str,
    c: str,
    *,
    top: int = 5,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Candidate]:
    """`a` is to `b` as `c` is to what? Ranks words by cosine to b − a + c, as unit vectors."""
    allowed = _allowed(space, top, 1)
    terms = resolve(space, [a, b, c])[None]
    [answers] = nearest(
        space, terms, top, allowed, Resources.of(threads, memory, progress), ANALOGY_SIGNS
    )
    words = space.vocabulary.spell(answers.words)
    return as_rows(Candidate, answers.ranks.tolist(), words, answers.scores.tolist())


def _allowed(space: Space, top: int, min_count: int) -> Mask:
    require_range("--top", top, 1)
    require_range("--min-count", min_count, 1)
    if min_count > space.counts.max():
        raise DataError(f"No word reaches --min-count {min_count}, so lower it.")
    return space.counts >= min_count


def _neighbours(
    space: Space, ids: I64, top: int, allowed: Mask, resources: Resources
) -> Iterator[Neighbour]:
    def rows_of(answers: Answers) -> list[Neighbour]:
        queries, words = map(space.vocabulary.spell, (ids[answers.queries], answers.words))
        return as_rows(Neighbour, queries, answers.ranks.tolist(), words, answers.scores.tolist())

    return chain.from_iterable(map(rows_of, nearest(space, ids[:, None], top, allowed, resources)))
