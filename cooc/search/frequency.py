"""`freq`: how often queries occur, and the commonest words and runs of words."""

import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cooc.base.arguments import StrPath, as_strings, public
from cooc.base.arrays import I32, I64, divide_or_zero, offsets
from cooc.base.errors import DataError, UsageError, WordError, require_range
from cooc.base.ranking import as_rows, rounded
from cooc.model.corpus import DOCUMENT
from cooc.model.index import Index
from cooc.runtime.budget import Lookup
from cooc.runtime.resources import Progress, Resources
from cooc.search.matching import find_matches
from cooc.search.patterns import compile_query
from cooc.search.scope import Scope
from cooc.search.tally import Sightings, Tally

# Groups and runs are imported where they are used, so that a plain query starts quickly.
if TYPE_CHECKING:
    from cooc.search.runs import Runs
    from cooc.search.selection import Groups

_BYTES_PER_ROW, _BYTES_PER_WORD_IN_ROW = 300, 80  # as Python objects
_BYTES_PER_GROUPED_DOCUMENT = 9  # its group, and at worst a value of its own with a group
# The first bar lets this many times as many counters pass as there are rows to fill, and each
# later one is this many times as low. Some counters are high only because runs share them.
_MARGIN = 4
_LIKELY_BAR = 32  # The commonest runs of any corpus large enough to matter pass this.

log = logging.getLogger(__name__)


class Frequency(NamedTuple):
    term: str
    count: int  # type: ignore[assignment]
    per_million: float
    documents: int


class GroupFrequency(NamedTuple):
    group: str
    term: str
    count: int  # type: ignore[assignment]
    per_million: float
    documents: int


class _Counted(NamedTuple):
    groups: I64
    terms: list[str]
    counts: I64
    documents: I64


@public
def freq(
    index: Index,
    queries: str | Iterable[str] | None = None,
    *,
    by: str | None = None,
    ngram: int = 1,
    top: int = 20,
    where: str | Iterable[str] | None = None,
    lemma: bool | None = None,
    pos: str | Iterable[str] | None = None,
    stopwords: StrPath | Iterable[str] | None = None,
    min_docs: int = 1,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Frequency] | list[GroupFrequency]:
    """How often each query occurs or, with none, the commonest words or runs of words.

    Args:
        index: From `index` or `load_index`.
        queries: One query or several, such as "young man", "machine*" or "grey|gray".
        by: Count apart for each value of this field. "year:10" rounds numbers down to tens, and
            "date:year" or "date:month" rounds dates. Each row then starts with its `group`. A
            document whose value is a list counts in the group of each item.
        ngram: With no queries, list runs of this many words.
        top: With no queries, how many to list, for each group.
        where: Count only documents that meet these conditions, such as "year<1880".
        lemma: Count dictionary forms. The default is as the index was made.
        pos: With no queries, list only these parts of speech, such as "NOUN,PROPN".
        stopwords: With no queries, leave out these words (a file, or a list).
        min_docs: With no queries, list only what occurs in this many documents.
        threads: How many to use. The default is every core.
        memory: The most to use, such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    require_range("--top", top, 1)
    require_range("--min-docs", min_docs, 1)
    if queries is not None and (ngram != 1 or min_docs > 1 or pos or stopwords is not None):
        raise UsageError(
            "--ngram, --pos, --stopwords and --min-docs choose what to list when there is no "
            "query. Leave out either them or the queries."
        )
    resources = Resources.of(threads, memory, progress)
    grouping_bytes = _BYTES_PER_GROUPED_DOCUMENT * index.document_count * (by is not None)
    scope = Scope.of(index, resources, where, lemma, pos, stopwords, fixed=grouping_bytes)

    labels, groups, tokens = [""], None, np.array([scope.tokens])
    if by is not None:
        from cooc.search.selection import group_documents

        groups = group_documents(index, by, scope.documents, scope.resources)
        labels, tokens = groups.labels, groups.totals(groups.tokens)
    if queries is None:
        if groups and groups.lists:
            raise DataError(
                f"--by {by!r} puts some documents in several groups, since it holds lists. Name "
                "the words to count in each, or list the commonest of one group with --where."
            )
        of_documents = groups.of_documents if groups else None
        counted = _commonest(scope, ngram, top, min_docs, of_documents, tokens)
    else:
        counted = _count_queries(scope, as_strings(queries), groups)

    per_million = rounded(divide_or_zero(1e6 * counted.counts, tokens[counted.groups]))
    columns = (
        counted.terms,
        counted.counts.tolist(),
        per_million.tolist(),
        counted.documents.tolist(),
    )
    if by is None:
        return as_rows(Frequency, *columns)
    return as_rows(GroupFrequency, [labels[group] for group in counted.groups.tolist()], *columns)


def _count_queries(scope: Scope, queries: list[str], groups: "Groups | None") -> _Counted:
    """A row for every group and query, even where the count is 0."""
    group_count = len(groups.labels) if groups else 1
    _require_room(scope, group_count * len(queries), words_each=0)
    counts, documents = np.zeros((2, group_count, len(queries)), np.int64)
    for column, query in enumerate(queries):
        pattern, tally = compile_query(query, scope), Tally(len(groups.tokens) if groups else 1)
        try:
            pattern.require_known(scope)
        except WordError as error:  # A count of 0 is an answer, but the word may be mistyped.
            log.warning("%s", error.for_command_line)
        for matches in find_matches(scope, pattern):
            found_in = matches.documents
            numbers = groups.of_documents[found_in] if groups else np.zeros_like(found_in)
            tally.add(Sightings.of(numbers, found_in))
        for table, sums in [(counts, tally.counts), (documents, tally.documents)]:
            table[:, column] = groups.totals(sums) if groups else sums
    of_rows = np.repeat(np.arange(group_count), len(queries))
    return _Counted(of_rows, queries * group_count, counts.ravel(), documents.ravel())


def _commonest(
    scope: Scope, length: int, top: int, min_docs: int, of_documents: I32 | None, tokens: I64
) -> _Counted:
    """Each group's commonest runs. `tokens` is the size of each group.

    All runs that reach a bar are counted. A group that has `top` of them is done, since any other
    run is rarer. The rest try again with a lower bar.
    """
    from cooc.search.runs import MAX_LENGTH, NEVER, RunCounter, Runs, runs_as_text

    require_range("--ngram", length, 1, MAX_LENGTH)
    most = min(top, len(scope.vocabulary) ** length)
    _require_room(scope, int(np.minimum(tokens, most).sum()), length)
    counter = RunCounter(scope, length, DOCUMENT, _LIKELY_BAR, of_documents)
    average_bar = counter.bar_for(_MARGIN * most * len(tokens))
    bars = (average_bar * tokens / tokens.mean()).astype(np.int64)
    is_open = np.ones(len(tokens), bool)
    finished = []
    while is_open.any():
        bars = np.where(is_open, np.maximum(bars, min_docs), NEVER)
        best: list[Runs] = []
        for runs in counter.count(bars):
            spread = runs.only(runs.documents >= min_docs)
            best = [_top_of_each(Runs.joined([*best, spread]), most)]
        is_full = np.bincount(best[0].groups, minlength=len(tokens)) == most
        is_open &= ~is_full & (bars > min_docs)
        finished.append(best[0].only(~is_open[best[0].groups]))
        bars //= _MARGIN
    runs = _top_of_each(Runs.joined(finished), most)
    terms = runs_as_text(scope, runs.words)
    return _Counted(runs.groups.astype(np.int64), terms, runs.counts, runs.documents)


def _top_of_each(runs: "Runs", top: int) -> "Runs":
    """By group, then by falling count. Ties go to the words that the corpus has first."""
    runs = runs.only(np.lexsort([*runs.words.T[::-1], -runs.counts, runs.groups]))
    ranks = np.arange(len(runs.counts)) - offsets(np.bincount(runs.groups))[runs.groups]
    return runs.only(ranks < top)


def _require_room(scope: Scope, rows: int, words_each: int) -> None:
    size = rows * (_BYTES_PER_ROW + _BYTES_PER_WORD_IN_ROW * words_each)
    scope.resources.reserve(0, f"A list of up to {rows:,} rows", (Lookup.RESULTS, size))
