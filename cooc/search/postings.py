"""Postings: which pages of tokens hold each type.

A segment is 1,024 pages of tokens. Each of its postings is one uint32, a type above the number of
a page in the segment, and they are sorted. So type 7 on the segment's pages 0 and 3 gives

    7 << 10 | 0,   7 << 10 | 3

That leaves 22 bits for the type, so ids that are 2²² apart share their postings. No harm is done:
postings only say which pages to read, and the tokens there decide what matches.

Common types have no postings, since a search for one reads every page anyway.
"""

import numpy as np

from cooc.base.arrays import I64, U32, Array, Mask, ranges
from cooc.model.corpus import BREAK_BITS
from cooc.model.index import Index
from cooc.model.paged import PAGE_BITS, PAGE_LENGTH, distinct

_SEGMENT_BITS = 10
SEGMENT_TOKENS = 2 ** (_SEGMENT_BITS + PAGE_BITS)
_PAGE_IN_SEGMENT = 2**_SEGMENT_BITS - 1
_DISTINCT_TYPES = 2 ** (32 - _SEGMENT_BITS)
_PAGES_AT_ONCE = 256


def is_common(counts: Array, token_count: int) -> Mask:
    """Once in two pages. Reading them all in a row is then as quick as picking some out."""
    return counts * 2 * PAGE_LENGTH > token_count


def make_postings(segment: U32, is_posted: Mask, is_last: bool) -> U32:
    """A segment's postings. The last is repeated to fill its page, so no page has two segments."""
    types = segment >> BREAK_BITS
    spots = np.flatnonzero(is_posted.take(types))
    postings = distinct(types[spots] << _SEGMENT_BITS | (spots >> PAGE_BITS).astype(np.uint32))
    return np.append(postings, postings[-1:].repeat(0 if is_last else -len(postings) % PAGE_LENGTH))


def make_directory(postings: U32, segment_number: int) -> I64:
    """The first posting on each page, below the number of its segment. These rise throughout."""
    return segment_number << 32 | postings[::PAGE_LENGTH].astype(np.int64)


def page_count(index: Index) -> int:
    return -(-index.token_count // PAGE_LENGTH)


def pages_holding(index: Index, types: I64) -> I64:
    """The numbers of some pages of tokens, among which are all that hold any of these types."""
    segments = np.arange(-(-index.token_count // SEGMENT_TOKENS))
    pages = page_count(index)
    has_many_postings = len(types) * len(segments) > pages  # They would cost as much as the tokens.
    if has_many_postings or is_common(index.type_counts[types].sum(), index.token_count):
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
