"""`collocates` and `compare`: the company that words keep, in a matrix or in an index.

Importing takes longer than an ordinary query does, so the code for each of the two is imported
only when it is needed.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from cooc.base.arguments import Size, StrPath, as_strings, public
from cooc.base.arrays import Array, Mask, divide_or_zero
from cooc.base.errors import WordError, require_choice, require_range
from cooc.base.ranking import DECIMALS, as_rows, rounded
from cooc.model.index import Index
from cooc.model.measures import MEASURES, Pairs, log_likelihood, logdice
from cooc.model.space import Space
from cooc.query.attestation import THIN_COUNT, best_first_among, check_min_pairs, strongest
from cooc.query.index_options import IndexOptions
from cooc.query.word_contexts import SCORED_CELL_BYTES, Contexts
from cooc.runtime.resources import Progress, Resources

_LEANING = 2  # A context belongs to one word if its share there is this many times as large.
# The G² that chance passes one time in twenty, with plain counts of independent events. Here it
# only orders a list, so it is no claim of significance.
_CLEAR_LEAN = 3.84
_COMPARED_CELL_BYTES = 240  # two rows, and both scored over the contexts of either


class Collocate(NamedTuple):
    query: str
    rank: int
    word: str
    score: float
    count: float  # type: ignore[assignment]
    expected: float


class IndexCollocate(NamedTuple):
    query: str
    rank: int
    word: str
    score: float
    count: int  # type: ignore[assignment]
    expected: float
    frequency: int
    documents: int


class Contrast(NamedTuple):
    side: str  # "both", "a" or "b"
    context: str
    score_a: float
    score_b: float
    count_a: float
    count_b: float


@public
def collocates(
    counts: Space | Index,
    words: str | Iterable[str],
    *,
    measure: str = "logdice",
    top: Size = 10,
    min_pairs: float | None = None,
    window: int | tuple[int, int] | str | None = None,
    boundary: str | None = None,
    where: str | Iterable[str] | None = None,
    lemma: bool | None = None,
    pos: str | Iterable[str] | None = None,
    stopwords: StrPath | Iterable[str] | None = None,
    min_docs: int = 1,
    on_error: Callable[[WordError], object] | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Collocate | IndexCollocate]:
    """The words that occur near one word or each of many, ranked by an association measure.

    A row has the query, rank, word, score, count and expected count. From an index, it also has
    the word's frequency and the number of documents that hold the pair.

    Args:
        counts: Counts, or an index.
        words: One query or many. On an index, a query may be several words, with `*` and `|`.
        measure: "logdice", "jaccard", "pmi", "npmi", "t-score", "log-likelihood" or "count".
        top: How many collocates of each query to give.
        min_pairs: Leave out pairs with a lower count, and rank the rest by score alone. By
            default no pair is left out, but those with a count of 2 or less come last.
        window: For an index, the words counted on each side (5), or `(left, right)`.
        boundary: For an index, what no window crosses: "file" (the default), "paragraph",
            "sentence" or "line".
        where: For an index, conditions that a document must meet, such as "year<1880".
        lemma: For an index, whether to use dictionary forms.
        pos: For an index, the parts of speech to list, such as "ADJ".
        stopwords: For an index, a file or list of words not to list.
        min_docs: For an index, list only pairs that occur in at least so many documents.
        on_error: Called with the error of each unknown query. By default the first is raised.
        threads: How many to use. By default, one for each core.
        memory: The most to use, in bytes or as a size such as "600M". By default 2G.
        progress: Called with a stage's name, the work done, and the total or None.
    """
    require_choice("--measure", measure, MEASURES)
    require_range("--top", top, 1)
    require_range("--min-docs", min_docs, 1)
    check_min_pairs(min_pairs)
    queries = as_strings(words)
    options = IndexOptions(window, boundary, where, lemma, pos, stopwords, min_docs)
    resources = Resources.of(threads, memory, progress)
    found: list[Collocate | IndexCollocate] = []
    for contexts in _contexts(counts, queries, options, on_error, resources, "collocates"):
        found += _ranked(contexts, measure, top, min_pairs, min_docs)
    return found


@public
def compare(
    counts: Space | Index,
    a: str,
    b: str,
    *,
    top: Size = 10,
    window: int | tuple[int, int] | str | None = None,
    boundary: str | None = None,
    where: str | Iterable[str] | None = None,
    lemma: bool | None = None,
    pos: str | Iterable[str] | None = None,
    stopwords: StrPath | Iterable[str] | None = None,
    min_docs: int = 1,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Contrast]:
    """The contexts that two words share, and then those that are typical of each alone.

    A row has the side ("both", "a" or "b"), the context, its logDice with each word, and its
    count with each word. A pair that was never seen scores 0.

    Args:
        counts: Counts, or an index.
        a: The first word, or on an index any query.
        b: The second.
        top: How many contexts to give on each of the three sides.
        window: For an index, the words counted on each side (5), or `(left, right)`.
        boundary: For an index, what no window crosses: "file" (the default), "paragraph",
            "sentence" or "line".
        where: For an index, conditions that a document must meet, such as "year<1880".
        lemma: For an index, whether to use dictionary forms.
        pos: For an index, the parts of speech to list, such as "ADJ".
        stopwords: For an index, a file or list of words not to list.
        min_docs: For an index, list only pairs that occur in at least so many documents.
        threads: How many to use. By default, one for each core.
        memory: The most to use, in bytes or as a size such as "600M". By default 2G.
        progress: Called with a stage's name, the work done, and the total or None.
    """
    require_range("--top", top, 1)
    require_range("--min-docs", min_docs, 1)
    options = IndexOptions(window, boundary, where, lemma, pos, stopwords, min_docs)
    resources = Resources.of(threads, memory, progress)
    first, second = _contexts(counts, [a, b], options, None, resources, "compare")
    return _contrasts(first, second, top, min_docs)


def _contexts(
    source: Space | Index,
    queries: list[str],
    options: IndexOptions,
    on_error: Callable[[WordError], object] | None,
    resources: Resources,
    command: str,
) -> Iterator[Contexts]:
    """The contexts of each query that can be answered."""
    cell_bytes = _COMPARED_CELL_BYTES if command == "compare" else SCORED_CELL_BYTES
    if isinstance(source, Space):
        from cooc.query.lookup import resolve
        from cooc.query.matrix_contexts import rows_as_contexts

        source.cells(command, "counts")
        options.refuse(source.name)
        yield from rows_as_contexts(
            source, resolve(source, queries, on_error), resources, cell_bytes
        )
        return

    from cooc.query.index_contexts import counted_contexts
    from cooc.search.scope import Scope

    window, boundary = options.windows
    scope = Scope.of(
        source,
        resources,
        options.where,
        options.lemma,
        options.pos,
        options.stopwords,
        needs=cell_bytes,
        boundary=boundary,
    )
    for query in queries:
        try:
            yield counted_contexts(scope, query, window, boundary)
        except WordError as error:
            if on_error is None:
                raise
            on_error(error)


def _ranked(
    contexts: Contexts, measure: str, top: int, min_pairs: float | None, min_docs: int
) -> list[Any]:
    scores = MEASURES[measure](contexts.pairs)
    places = np.flatnonzero(contexts.in_enough_documents(min_docs))
    chosen = places[strongest(scores[places], contexts.counts[places], top, min_pairs)]
    columns: list[Iterable[Any]] = [
        [contexts.query] * len(chosen),
        range(1, len(chosen) + 1),
        contexts.vocabulary.words_at(contexts.ids[chosen]),
        rounded(scores[chosen]).tolist(),
        contexts.counts[chosen].round(DECIMALS).tolist(),
        rounded(contexts.pairs.expected[chosen]).tolist(),
    ]
    if contexts.frequencies is None or contexts.documents is None:
        return as_rows(Collocate, *columns)
    columns += contexts.frequencies[chosen].tolist(), contexts.documents[chosen].tolist()
    return as_rows(IndexCollocate, *columns)


def _contrasts(a: Contexts, b: Contexts, top: int, min_docs: int) -> list[Contrast]:
    # Each array has a row for a and a row for b, and a column for each context of either.
    ids = np.union1d(a.ids, b.ids)
    counts = np.zeros((2, len(ids)), a.counts.dtype)
    scores = np.zeros(counts.shape)  # An unseen pair has no logDice, and is shown as 0.
    attracted, widespread = np.zeros(counts.shape, bool), np.zeros(counts.shape, bool)
    for row, contexts in enumerate([a, b]):
        columns = np.searchsorted(ids, contexts.ids)
        counts[row, columns] = contexts.counts
        scores[row, columns] = logdice(contexts.pairs)
        attracted[row, columns] = contexts.pairs.observed > contexts.pairs.expected
        widespread[row, columns] = contexts.in_enough_documents(min_docs)

    observed, sizes = counts.astype(np.float64), np.array([[a.size], [b.size]])
    shares = divide_or_zero(observed, sizes)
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

    shared = attracted[0] & attracted[1] & ~leans_clearly[0] & ~leans_clearly[1]
    alone = attracted & leans & ~shared & widespread
    shared &= widespread[0] & widespread[1]
    return [
        *side("both", shared, counts.min(axis=0) > THIN_COUNT, scores.min(axis=0)),
        *side("a", alone[0], leans_clearly[0], scores[0]),
        *side("b", alone[1], leans_clearly[1], scores[1]),
    ]
