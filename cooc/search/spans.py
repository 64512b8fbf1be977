"""Where each token is written, in two bytes.

The high byte is the token's *advance* from the start of the token before, and the low byte is its
length. In `Hi, there`, they are (0, 2) and (4, 5). The rare span that does not fit is marked as
wide, and its two numbers go to a list of their own.
"""

from typing import TYPE_CHECKING

import numpy as np

from cooc.base.arrays import I64
from cooc.model.index import Index
from cooc.model.paged import PAGE_BITS, PAGE_LENGTH, distinct

if TYPE_CHECKING:  # Queries have no use for temporary files, which are slow to import.
    from cooc.storage.backlog import Backlog

_WIDE = 0xFFFF
_LARGEST = 0xFE  # so that no ordinary span looks like the mark


class SpanWriter:
    def __init__(self, backlog: "Backlog") -> None:
        self._backlog = backlog
        self._tokens = self._wide_spans = self._last_start = 0

    def add(self, starts: I64, ends: I64) -> None:
        advances, lengths = np.diff(starts, prepend=self._last_start), ends - starts
        spans = advances.astype(np.uint16) << 8 | lengths.astype(np.uint16)
        wide = np.flatnonzero((advances > _LARGEST) | (lengths > _LARGEST))
        spans[wide] = _WIDE
        self._backlog.append("spans", spans)
        self._backlog.append("wide_spans", np.stack([advances[wide], lengths[wide]], 1).ravel())

        page_starts = np.arange(-self._tokens % PAGE_LENGTH, len(starts), PAGE_LENGTH)
        self._backlog.append("page_places", starts[page_starts])
        self._backlog.append("page_wide_spans", self._wide_spans + wide.searchsorted(page_starts))
        self._tokens += len(starts)
        self._wide_spans += len(wide)
        self._last_start = int(starts[-1])


def read_spans(index: Index, positions: I64) -> tuple[I64, I64]:
    """The places in the text at which some tokens start and end."""
    pages = index.array("spans").pages(distinct(positions >> PAGE_BITS))
    spots = pages.spots(positions)
    # The advances are added up only between the tokens that are asked for, and the pages' starts.
    page_spots = np.arange(len(pages.numbers)) << PAGE_BITS
    marks = distinct(np.append(spots, page_spots))
    advances = np.append(pages.values >> 8, np.uint16(0))
    lengths = (pages.values[spots] & 0xFF).astype(np.int64)

    if len(wide := np.flatnonzero(pages.values == _WIDE)):
        wide_pages = wide >> PAGE_BITS
        earlier_on_page = np.arange(len(wide)) - wide.searchsorted(page_spots)[wide_pages]
        numbers = index.array("page_wide_spans").take(pages.numbers)[wide_pages] + earlier_on_page
        advances = advances.astype(np.int64)
        advances[wide] = index.array("wide_spans").take(2 * numbers)
        is_wide = pages.values[spots] == _WIDE
        wide_numbers = numbers[wide.searchsorted(spots[is_wide])]
        lengths[is_wide] = index.array("wide_spans").take(2 * wide_numbers + 1)

    steps = np.add.reduceat(advances[1:], marks, dtype=np.int64)  # from each mark to the next
    totals = np.cumsum(steps) - steps
    page_bases = index.array("page_places").take(pages.numbers)
    page_bases -= totals[marks.searchsorted(page_spots)]
    starts = page_bases[spots >> PAGE_BITS] + totals[marks.searchsorted(spots)]
    return starts, starts + lengths
