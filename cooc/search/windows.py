"""The words around a query's matches: the counting behind `collocates` and `compare`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cooc.base.arrays import I64, ranges
from cooc.base.errors import UsageError, WordError
from cooc.model.corpus import BOUNDARY_BITS
from cooc.model.rows import even_slices
from cooc.model.settings import ContextSettings, parse_window
from cooc.search.matching import Matches, find_matches, most_matches
from cooc.search.patterns import compile_query
from cooc.search.scope import Scope
from cooc.search.tally import Sightings, Tally

Window = int | tuple[int, int] | str


class WindowCounts(NamedTuple):
    ids: I64  # of the words seen in the windows, rising
    counts: I64  # of each beside the query
    documents: I64  # that hold the pair
    frequencies: I64  # of each in the selected documents
    matches: int
    window_tokens: int  # listed or not. A token in two windows counts twice.


def check_window(window: Window, boundary: str) -> tuple[tuple[int, int], int]:
    """A window's two sides, and the bit that marks a token at which it stops."""
    context = ContextSettings(window=parse_window(window), boundary=boundary)
    if context.window == "whole":
        raise UsageError(
            "On an index, --window must be a number of words, or two. For whole sentences or "
            "documents, count them with `cooc build INDEX --window whole`."
        )
    return context.sides, BOUNDARY_BITS[boundary]


def count_windows(scope: Scope, query: str, window: Window, boundary: str) -> WindowCounts:
    """For a query of one word, the counts are that word's row of a matrix with flat weights."""
    sides, boundary_bit = check_window(window, boundary)
    pattern = compile_query(query, scope).require_known(scope)
    batch_matches = max(1, scope.batch_tokens // sum(sides))

    def batches() -> Iterator[Matches]:
        margins = sides[0] + scope.reach, sides[1] + scope.reach
        for matches in find_matches(scope, pattern, boundary_bit, margins):
            yield from map(matches.only, even_slices(len(matches), batch_matches))

    def count(matches: Matches) -> tuple[Sightings, int, int]:
        firsts, lasts = matches.windows(sides, boundary_bit)
        starts, stops = np.append(firsts, matches.stops), np.append(matches.starts, lasts)
        words = scope.listed_words(matches.tokens.values, ranges(starts, stops))
        documents = np.repeat(np.tile(matches.documents, 2), stops - starts)
        return Sightings.of(words, documents), len(matches), len(words)

    # Starting threads would take longer than an ordinary word's whole query.
    run = scope.resources.map if most_matches(scope.index, pattern) > batch_matches else map
    tally, match_count, window_tokens = Tally(len(scope.vocabulary)), 0, 0
    for sightings, matches, tokens in run(count, batches()):
        tally.add(sightings)
        match_count, window_tokens = match_count + matches, window_tokens + tokens
    if not match_count:
        place = "" if scope.documents is None else "the selected documents of "
        raise WordError(f"'{query}' does not occur in {place}{scope.index.name}.")
    ids = np.flatnonzero(tally.counts != 0)
    counts, documents = tally.counts[ids], tally.documents[ids]
    return WindowCounts(ids, counts, documents, scope.frequencies[ids], match_count, window_tokens)
