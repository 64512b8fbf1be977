"""`collocates` and `compare`: the company that words keep."""

from typing import NamedTuple

import numpy as np

from cooc.base.arguments import Size, public
from cooc.base.arrays import Array, Mask
from cooc.base.errors import require_choice, require_range
from cooc.base.ranking import DECIMALS, as_rows, rounded
from cooc.model.measures import MEASURES, Pairs, log_likelihood, logdice
from cooc.model.space import Space
from cooc.query.attestation import THIN_COUNT, best_first_among, check_min_pairs, strongest
from cooc.query.lookup import OnError, Words, resolve
from cooc.query.matrix_contexts import rows_as_contexts
from cooc.query.word_contexts import Contexts
from cooc.runtime.resources import Progress, Resources

_LEANING = 2  # A context belongs to one word if its share there is this many times as large.
# The G² that chance passes one time in twenty, with plain counts of independent events. Here it
# only orders a list, so it is no claim of significance.
_CLEAR_LEAN = 3.84
_COMPARED_CELL_BYTES = 320  # two rows, and both scored over the contexts of either


class Collocate(NamedTuple):
    query: str
    rank: int
    word: str
    score: float
    count: float  # type: ignore[assignment]
    expected: float


class Contrast(NamedTuple):
    side: str  # "both", "a" or "b"
    context: str
    score_a: float
    score_b: float
    count_a: float
    count_b: float


@public
def collocates(
    counts: Space,
    words: Words,
    *,
    measure: str = "logdice",
    top: Size = 10,
    min_pairs: float | None = None,
    on_error: OnError = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Collocate]:
    """The words that occur near one word or each of many, ranked by an association measure."""
    require_choice("--measure", measure, MEASURES)
    require_range("--top", top, 1)
    check_min_pairs(min_pairs)
    counts.cells("collocates", "counts")
    resources = Resources.of(threads, memory, progress)
    found: list[Collocate] = []
    for contexts in rows_as_contexts(counts, resolve(counts, words, on_error), resources):
        found += _ranked(contexts, measure, top, min_pairs)
    return found


def _ranked(contexts: Contexts, measure: str, top: int, min_pairs: float | None) -> list[Collocate]:
    scores = MEASURES[measure](contexts.pairs)
    chosen = strongest(scores, contexts.counts, top, min_pairs)
    return as_rows(
        Collocate,
        [contexts.query] * len(chosen),
        range(1, len(chosen) + 1),
        contexts.vocabulary.words_at(contexts.ids[chosen]),
        rounded(scores[chosen]).tolist(),
        contexts.counts[chosen].round(DECIMALS).tolist(),
        rounded(contexts.pairs.expected[chosen]).tolist(),
    )


@public
def compare(
    counts: Space,
    a: str,
    b: str,
    *,
    top: Size = 10,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Contrast]:
    """The contexts that two words share, then those typical of each alone, scored by logDice."""
    require_range("--top", top, 1)
    counts.cells("compare", "counts")
    resources = Resources.of(threads, memory, progress)
    ids = resolve(counts, [a, b])
    first, second = rows_as_contexts(counts, ids, resources, cell_bytes=_COMPARED_CELL_BYTES)
    return _contrasts(first, second, top)


def _contrasts(a: Contexts, b: Contexts, top: int) -> list[Contrast]:
    # Each array has a row for a and a row for b, and a column for each context of either.
    ids = np.union1d(a.ids, b.ids)
    counts = np.zeros((2, len(ids)), a.counts.dtype)
    scores = np.zeros(counts.shape)  # An unseen pair has no logDice, and is shown as 0.
    attracted = np.zeros(counts.shape, bool)
    for row, contexts in enumerate([a, b]):
        columns = np.searchsorted(ids, contexts.ids)
        counts[row, columns] = contexts.counts
        scores[row, columns] = logdice(contexts.pairs)
        attracted[row, columns] = contexts.pairs.observed > contexts.pairs.expected

    observed, sizes = counts.astype(np.float64), np.array([[a.size], [b.size]])
    shares = observed / sizes
    leans = shares > _LEANING * shares[::-1]
    # This table sets a against b, and the context against all others. It is the same for both.
    contrast = log_likelihood(Pairs(observed[0], sizes[0], observed.sum(axis=0), a.size + b.size))
    leans_clearly = leans & (counts > THIN_COUNT) & (np.abs(contrast) > _CLEAR_LEAN)

    def side(name: str, eligible: Mask, preferred: Mask, ranked_by: Array) -> list[Contrast]:
        places = np.flatnonzero(eligible)
        chosen = places[best_first_among(ranked_by[places], preferred[places], top)]
        return as_rows(
            Contrast,
            [name] * len(chosen),
            a.vocabulary.words_at(ids[chosen]),
            *rounded(scores[:, chosen]).tolist(),
            *counts[:, chosen].round(DECIMALS).tolist(),
        )

    shared = attracted.all(axis=0) & ~leans_clearly.any(axis=0)
    alone = attracted & leans & ~shared
    return [
        *side("both", shared, counts.min(axis=0) > THIN_COUNT, scores.min(axis=0)),
        *side("a", alone[0], leans_clearly[0], scores[0]),
        *side("b", alone[1], leans_clearly[1], scores[1]),
    ]
