"""Postings: which pages of tokens hold each type.

A segment is 1,024 pages of tokens. Each of its postings is one uint32, a type above the number of
a page in the segment, and they are sorted. So type 7 on the segment's pages 0 and 3 gives

    7 << 10 | 0,   7 << 10 | 3

That leaves 22 bits for the type, so ids that are 2²² apart share their postings. No harm is done:
postings only say which pages to read, and the tokens there decide what matches.
"""

import numpy as np

from cooc.base.arrays import I64, U32, Array
from cooc.model.corpus import BREAK_BITS
from cooc.model.index import Index
from cooc.model.paged import PAGE_BITS, PAGE_LENGTH, distinct, is_first_of_run, ranges

_SEGMENT_BITS = 10
SEGMENT_TOKENS = 2 ** (_SEGMENT_BITS + PAGE_BITS)
_PAGE_IN_SEGMENT = 2**_SEGMENT_BITS - 1
_DISTINCT_TYPES = 2 ** (32 - _SEGMENT_BITS)
_PAGES_AT_ONCE = 256


def make_postings(segment: U32, is_last: bool) -> U32:
    """A segment's postings. The last is repeated to fill its page, so no page has two segments."""
    postings: Array = segment >> BREAK_BITS << _SEGMENT_BITS
    postings |= np.arange(len(segment), dtype=np.uint32) >> PAGE_BITS
    postings.sort()
    postings = postings[is_first_of_run(postings)]
    return postings if is_last else np.pad(postings, (0, -len(postings) % PAGE_LENGTH), "edge")


def make_directory(postings: U32, segment_number: int) -> I64:
    """The first posting on each page, below the number of its segment. These rise throughout."""
    return segment_number << 32 | postings[::PAGE_LENGTH].astype(np.int64)


def page_count(index: Index) -> int:
    return -(-index.token_count // PAGE_LENGTH)


def pages_holding(index: Index, types: I64) -> I64:
    """The numbers of some pages of tokens, among which are all that hold any of these types."""
    segments = np.arange(-(-index.token_count // SEGMENT_TOKENS))
    pages = page_count(index)
    is_common = index.type_counts[types].sum() > 2 * pages  # Nearly every page would be read.
    if is_common or len(types) * len(segments) > pages:  # The postings would cost as much.
        return np.arange(pages)

    types = distinct(types % _DISTINCT_TYPES)
    directory = index.array("posting_directory").read().astype(np.int64)
    lowest = (segments[:, None] << 32 | types << _SEGMENT_BITS).ravel()
    firsts = np.maximum(directory.searchsorted(lowest, "right") - 1, 0)
    stops = directory.searchsorted(lowest + _PAGE_IN_SEGMENT, "right")
    numbers = distinct(ranges(firsts, stops))

    is_wanted = np.zeros(min(index.type_count, _DISTINCT_TYPES), bool)
    is_wanted[types] = True
    holds = np.zeros(pages, bool)
    for start in range(0, len(numbers), _PAGES_AT_ONCE):
        read = index.array("postings").pages(numbers[start : start + _PAGES_AT_ONCE])
        spots = np.flatnonzero(is_wanted.take(read.values >> _SEGMENT_BITS))
        segment = directory[read.numbers[spots >> PAGE_BITS]] >> 32
        holds[segment << _SEGMENT_BITS | read.values[spots] & _PAGE_IN_SEGMENT] = True
    return np.flatnonzero(holds)
