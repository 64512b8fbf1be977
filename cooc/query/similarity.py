"""`similar`, `cosine` and `analogy`, on every kind of space."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from cooc.base.arguments import public
from cooc.base.arrays import F64, I64
from cooc.base.errors import UsageError
from cooc.base.ranking import as_rows, rounded
from cooc.model.rows import Cells
from cooc.model.space import Space
from cooc.query.cosines import BYTES_PER_TAKEN_CELL, exact_cosines
from cooc.query.lookup import OnError, Words, resolve_groups
from cooc.query.neighbours import Asker, Found
from cooc.runtime.budget import Nearest
from cooc.runtime.resources import Progress, Resources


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
    words: np.ndarray | Words | None = None,
    *,
    positive: Words = (),
    negative: Words = (),
    top: int = 5,
    min_count: int | None = None,
    by_spelling: bool = False,
    on_error: OnError = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Neighbour]:
    """The nearest words by cosine, as rows of (query, rank, word, score).

    Args:
        space: Counts, PPMI weights or vectors.
        words: A word or many. Many at once is far faster than one at a time. Or a NumPy array of
            numbers: a vector like the space's own rows, or a row for each of several.
        positive: In place of `words`, words whose unit vectors are added up to make one query.
        negative: Words whose unit vectors are taken away from that sum.
        top: How many neighbours to give for each query.
        min_count: Keep words that were seen fewer times out of the answers. By default, vectors
            keep barely attested words out of a common word's answers, and 1 brings them back.
        by_spelling: Answer a word that has no vector from the words that are spelled like it.
        on_error: Takes the `WordError` of each of `words` that cannot be answered, and the others
            still are. By default the first is raised.
        threads: How many to use. By default, all usable cores.
        memory: The most to use beside the returned rows: bytes, or a size such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    asker = Asker(space, top, min_count, Resources.of(threads, memory, progress))
    positive, negative = _as_list(positive), _as_list(negative)
    if (words is not None) == bool(positive or negative):
        raise UsageError("Give either words, or positive= and negative=.")
    is_vector = isinstance(words, np.ndarray) and words.dtype.kind in "iuf"
    if by_spelling and (is_vector or words is None):
        raise UsageError("--by-spelling is for words, not for a vector or a sum.")
    if words is None:
        found = asker.sum_of(positive, negative)
    elif is_vector:
        found = asker.vectors(np.asarray(words))
    else:
        ask = asker.words_or_spellings if by_spelling else asker.words
        found = ask(_as_list(words.tolist() if isinstance(words, np.ndarray) else words), on_error)
    return list(_neighbours(found))


@public
def similar_all(
    space: Space,
    *,
    top: int = 5,
    min_count: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Iterator[Neighbour]:
    """The nearest words of every word that has contexts or a vector, as a stream in id order.

    Args:
        space: Counts, PPMI weights or vectors.
        top: How many neighbours to give for each word.
        min_count: Keep words that were seen fewer times out of the answers, as in `similar`.
        threads: How many to use. By default, all usable cores.
        memory: The most to use: bytes, or a size such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    asker = Asker(space, top, min_count, Resources.of(threads, memory, progress))
    return _neighbours(asker.every_word())


@public
def cosine(space: Space, a: str, b: str, *, memory: int | str | None = None) -> float:
    """The cosine of two words' rows, to six decimals.

    Args:
        space: Counts, PPMI weights or vectors.
        a: One word.
        b: The other.
        memory: The most to use: bytes, or a size such as "600M".
    """
    pairs = resolve_groups(space, [[a, b]], 2)
    return float(pair_cosines(space, pairs, Resources.of(1, memory))[0])


def pair_cosines(space: Space, pairs: I64, resources: Resources) -> F64:
    """The rounded cosine of each row of two ids."""
    cells = space.rows.sizes_of(pairs).sum(axis=1) if isinstance(space.rows, Cells) else np.zeros(1)
    resources.reserve(
        space.fixed_bytes,
        f"Comparing words of {space.name}",
        (Nearest.WORDS, space.norms.nbytes),  # for a row that is laid out with its zeros
        (Nearest.BATCHES, BYTES_PER_TAKEN_CELL * cells.max(initial=0)),
    )
    return rounded(exact_cosines(space, pairs[:, 0], pairs[:, 1]))


@public
def analogy(
    space: Space,
    a: str,
    b: str,
    c: str,
    *,
    top: int = 5,
    min_count: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Candidate]:
    """`a` is to `b` as `c` is to what? Gives rows of (rank, word, score).

    Words are ranked by their cosine with b − a + c, each as a unit vector.

    Args:
        space: Counts, PPMI weights or vectors.
        a: Such as "man". None of the three words can be an answer.
        b: Such as "king".
        c: Such as "woman".
        top: How many answers to give.
        min_count: Keep words that were seen fewer times out of the answers, as in `similar`.
        threads: How many to use. By default, all usable cores.
        memory: The most to use beside the returned rows: bytes, or a size such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    asker = Asker(space, top, min_count, Resources.of(threads, memory, progress))
    answers = _neighbours(asker.analogies(resolve_groups(space, [[a, b, c]], 3)))
    return [Candidate(rank, word, score) for _, rank, word, score in answers]


def _neighbours(stream: Iterator[Found]) -> Iterator[Neighbour]:
    for found in stream:
        yield from as_rows(Neighbour, *found.columns())


def _as_list(words: Any) -> list[str]:
    """A NumPy array may hold anything, so its items are checked here."""
    items: list[Any] = (
        list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [words]
    )
    for item in items:
        if not isinstance(item, str):
            raise UsageError(f"Each of words must be a string, not {item!r:.60}.")
    return items
