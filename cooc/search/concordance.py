"""`kwic`: each match of a query in its context."""

import heapq
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise
from typing import Any

import numpy as np

from cooc.base.arguments import as_strings, public
from cooc.base.arrays import I64, U64, Array, Mask, offsets, ranges
from cooc.base.choices import MAX_WINDOW, SORTS
from cooc.base.errors import require_choice, require_range
from cooc.model.corpus import BREAK_BITS, DOCUMENT
from cooc.model.index import Index
from cooc.model.rows import even_slices
from cooc.runtime.budget import Lookup
from cooc.runtime.resources import Progress, Resources
from cooc.search.lines import MARGIN, lines_of
from cooc.search.matching import Matches, find_matches, most_matches
from cooc.search.patterns import Pattern, compile_query
from cooc.search.scope import Scope
from cooc.search.windows import check_window

COLUMNS = ("document", "left", "match", "right")
SORTED_WORDS = 5  # Lines that agree on so many words stay in the corpus's order.

_SORTED_CHARACTERS = 100  # of each word
_LINES_AT_ONCE = 2048
_MOST_PRESELECTED = 10_000  # Up to so many `top` lines are chosen before any text is read.
_BYTES_PER_SAMPLED_LINE = 32  # its shuffled position, and the copies that sorting makes
_LINES_IN_REPR = 10


@public
def kwic(
    index: Index,
    query: str,
    *,
    width: int = 8,
    near: str | None = None,
    window: int | tuple[int, int] = 5,
    boundary: str = "file",
    sort: str = "position",
    top: int | None = None,
    sample: int | None = None,
    show: str | Iterable[str] | None = None,
    where: str | Iterable[str] | None = None,
    lemma: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> "Concordance":
    """Each match of a query in its context, as it was written.

    Args:
        index: From `index` or `load_index`.
        query: Words in a row. `machine*` is any word that starts so, `*` any one word, and
            `grey|gray` either.
        width: How many words to show on each side.
        near: Keep only matches that have this word or query in their window.
        window: How far `near` may be: a number of words, or a pair (left, right).
        boundary: Matches and windows stop at the end of each "file", "paragraph", "sentence" or
            "line".
        sort: "position" in the corpus, or alphabetically by the words on the "left" or "right".
        top: Give only the first so many lines.
        sample: Give so many lines from all over the corpus. They are the same ones every time.
        show: Fields to add to each line, such as "author".
        where: Search only documents that meet these conditions, such as "year<1880".
        lemma: Match dictionary forms. The default is as the index was made.
        threads: How many to use. The default is every core.
        memory: The most to use, such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    require_range("--width", width, 0, MAX_WINDOW)
    require_choice("--sort", sort, SORTS)
    for option, value in [("--top", top), ("--sample", sample)]:
        if value is not None:
            require_range(option, value, 1)
    sides, boundary_bit = check_window(window, boundary)
    fields = as_strings(show)
    if fields:
        from cooc.readers.field_names import find_field

        fields = list(dict.fromkeys(find_field(name, index.fields) for name in fields))
    scope = Scope.of(index, Resources.of(threads, memory, progress), where, lemma, pos=())

    pattern = compile_query(query, scope).require_known(scope)
    neighbour = None if near is None else compile_query(near, scope).require_known(scope)
    sample_bytes = _BYTES_PER_SAMPLED_LINE * min(sample or 0, most_matches(index, pattern))
    scope.resources.reserve(0, f"--sample {sample}", (Lookup.RESULTS, sample_bytes))
    if neighbour is not None:
        width = max(width, *sides)  # A line shows the word that it was chosen for.
    search = _Search(
        scope, pattern, neighbour, sides, boundary_bit, max(width + MARGIN, SORTED_WORDS)
    )
    return Concordance(search, width, fields, sort, top, sample)


@dataclass(eq=False, repr=False)
class _Search:
    scope: Scope
    pattern: Pattern
    neighbour: Pattern | None
    sides: tuple[int, int]
    boundary_bit: int
    margin: int
    filters: tuple[Callable[[I64], Mask], ...] = ()  # of the matches' positions

    def __iter__(self) -> Iterator[Matches]:
        margins = self.margin, self.margin
        for matches in find_matches(self.scope, self.pattern, self.boundary_bit, margins):
            if self.neighbour is not None:
                matches = matches.only(self._is_near(matches, self.neighbour))
            for keep in self.filters:
                matches = matches.only(keep(matches.positions))
            yield from map(matches.only, even_slices(len(matches), _LINES_AT_ONCE))

    def keeping(self, keep: Callable[[I64], Mask]) -> "_Search":
        return replace(self, filters=(*self.filters, keep))

    def _is_near(self, matches: Matches, neighbour: Pattern) -> Mask:
        tokens = matches.tokens.values
        starts, stops = neighbour.match(
            tokens, neighbour.possible_starts(tokens), self.boundary_bit
        )
        # For each neighbour, the soonest that it or a later one stops. The last is for none.
        soonest = np.minimum.accumulate(np.append(stops, len(tokens) + 1)[::-1])[::-1]
        firsts, lasts = matches.windows(self.sides, self.boundary_bit)
        on_left = soonest[starts.searchsorted(firsts)] <= matches.starts
        return on_left | (soonest[starts.searchsorted(matches.stops)] <= lasts)


class Concordance(Sequence[Any]):
    """Named tuples of document, left, match, right, and any fields that are shown.

    A loop reads them from the index as it goes, so there may be more than memory could hold.
    Indexing, as in `lines[0]`, reads them all and keeps them.
    """

    def __init__(
        self,
        search: _Search,
        width: int,
        fields: list[str],
        sort: str,
        top: int | None,
        sample: int | None,
    ) -> None:
        self._search, self._width, self._fields = search, width, fields
        self._sort, self._top, self._sample = sort, top, sample
        # A table may well have a column called `match` or `document` of its own.
        self.columns = (*COLUMNS, *(f"{name}_" if name in COLUMNS else name for name in fields))

    @cached_property
    def total(self) -> int:
        """How many matches there are, whatever `top` and `sample` leave of them."""
        return sum(map(len, self._search))

    def __len__(self) -> int:
        return min(self.total, self._top or self.total, self._sample or self.total)

    def __iter__(self) -> Iterator[Any]:
        line_type = namedtuple("Line", self.columns, rename=True)  # type: ignore[misc]
        return map(line_type._make, self.rows())

    def __getitem__(self, item: Any) -> Any:
        return self._all_lines[item]

    @cached_property
    def _all_lines(self) -> list[Any]:
        return list(iter(self))

    def __repr__(self) -> str:
        lines = (f"{row[0]}: {row[1]} [{row[2]}] {row[3]}" for row in self.rows(_LINES_IN_REPR))
        return "\n".join([f"<Concordance of {len(self):,} lines>", *lines])

    def rows(self, limit: int | None = None) -> Iterator[tuple[str, ...]]:
        """The first `limit` lines, or all, as plain tuples."""
        top = min(filter(None, (limit, self._top)), default=None)
        search = self._search if self._sample is None else _sampled(self._search, self._sample)
        if self._sort == "position":
            return islice((row for matches in search for row in self._lines(matches)), top)
        from cooc.search.sorting import sorted_rows

        most = most_matches(search.scope.index, search.pattern)
        if top and top <= _MOST_PRESELECTED and top < most:
            search = self._first_by_key(search, top)
        keyed = (
            (*key, *row)
            for matches in search
            for key, row in zip(self._keys(matches), self._lines(matches), strict=True)
        )
        rows = sorted_rows(keyed, search.scope.resources.share(Lookup.RESULTS))
        return islice((row[2:] for row in rows), top)

    def _lines(self, matches: Matches) -> Iterator[tuple[str, ...]]:
        return lines_of(self._search.scope.index, matches, self._width, self._fields)

    def _first_by_key(self, search: _Search, top: int) -> _Search:
        """Only the matches that sort first, so that the text of the others is never read."""
        keys = heapq.nsmallest(top, (key for matches in search for key in self._keys(matches)))
        chosen = np.array([position for _, position in keys], np.int64)
        return search.keeping(lambda positions: np.isin(positions, chosen, assume_unique=True))

    def _keys(self, matches: Matches) -> Iterator[tuple[str, int]]:
        """For each match, its neighbours from the nearest outwards, and its position."""
        scope, step = self._search.scope, 1 if self._sort == "right" else -1
        firsts, lasts = matches.windows((SORTED_WORDS, SORTED_WORDS), DOCUMENT)
        starts, stops = (matches.stops, lasts) if step == 1 else (firsts, matches.starts)
        ids = matches.tokens.values[ranges(starts, stops)] >> BREAK_BITS
        words = scope.vocabulary.words_at(ids if scope.word_ids is None else scope.word_ids[ids])
        words = [word[:_SORTED_CHARACTERS] for word in words]
        # NUL sorts before any letter, so `a b` comes before `ab`.
        extents = pairwise(offsets(stops - starts).tolist())
        keys = ("\0".join(words[start:stop][::step]).lower() for start, stop in extents)
        return zip(keys, matches.positions.tolist(), strict=True)


def _sampled(search: _Search, size: int) -> _Search:
    """Only the matches whose shuffled positions are lowest."""
    lowest = np.zeros(0, np.uint64)
    waiting: list[U64] = []
    for matches in search:
        waiting.append(_shuffled(matches.positions))
        if len(waiting) * _LINES_AT_ONCE > size:
            lowest, waiting = np.sort(np.concatenate([lowest, *waiting]))[:size], []
    bar = np.sort(np.concatenate([lowest, *waiting]))[:size].max(initial=0)
    return search.keeping(lambda positions: _shuffled(positions) <= bar)


def _shuffled(positions: I64) -> U64:
    """A number that looks random for each position, and is never the same for two (SplitMix64)."""
    mixed: Array = (positions.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> 27) * np.uint64(0x94D049BB133111EB)
    return mixed ^ mixed >> 31
