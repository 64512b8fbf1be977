"""Counting the windows in a segment: as much of the corpus as fits in memory."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

import numpy as np

from cooc.base.arrays import I32, I64, U32, offsets
from cooc.base.records import record
from cooc.count import kernels
from cooc.count.filling import fill_band
from cooc.count.windows import Window, reach_of, refuse_long_unit
from cooc.model.corpus import BOUNDARY_BITS
from cooc.model.rows import Cells, cut_bands, even_slices
from cooc.model.settings import ContextSettings
from cooc.runtime.resources import Resources
from cooc.storage.saving import BandJobs

BYTES_PER_TOKEN = 8  # its id and its position
MAX_SEGMENT_TOKENS = 2**30  # Positions are int32.
_MAX_SORTING_THREADS = 4  # Each needs a cursor for every word.
_ADDITIONS_PER_CELL = 8  # So many additions take about as long as draining and saving one cell.


def closes_gaps(context: ContextSettings) -> bool:
    """Whether dropped words are left out. In a whole unit, their positions make no difference."""
    return context.close_gaps or context.window == "whole"


def renumber(tokens: U32, new_ids: I32, gap: int, context: ContextSettings) -> I32:
    """A corpus's packed tokens under their final ids, with a boundary before each unit."""
    result = np.empty(2 * len(tokens), np.int32)  # Every token may begin a unit.
    removed = gap if closes_gaps(context) else gap + 1  # No token has the second of these.
    unit_bit = BOUNDARY_BITS[context.boundary]
    return result[: kernels.renumber(tokens, len(tokens), unit_bit, new_ids, removed, result)]


def boundaries(size: int) -> I32:
    """What a window finds beyond either end of the corpus."""
    return np.full(size, kernels.BOUNDARY, np.int32)


def cut_segments(blocks: Iterable[I32], size: int, margin: int) -> Iterator[I32]:
    """Runs of `size` tokens, each with `margin` of its neighbours on either side.

    With a size of 3 and a margin of 1, `a b c d e` gives `| a b c d` and `c d e |`.
    They share one buffer: finish with each before asking for the next.
    """
    overlap = 2 * margin
    buffer = np.empty(size + overlap, np.int32)
    filled = 0
    for tokens in chain([boundaries(margin)], blocks, [boundaries(margin)]):
        while len(tokens):
            if filled == len(buffer):
                yield buffer
                buffer[:overlap], filled = buffer[-overlap:], overlap
            taken, tokens = tokens[: len(buffer) - filled], tokens[len(buffer) - filled :]
            buffer[filled : filled + len(taken)] = taken
            filled += len(taken)
    yield buffer[:filled]


@record
class Segment:
    """Tokens, and the positions of each word among them. Tokens in the margins are only context."""

    tokens: I32
    positions: I32
    starts: I32  # where each word's positions start, then the gap's, then where those end
    companions: I64 | None  # For `--window whole`: how many tokens share a unit with each word.

    @classmethod
    def index(
        cls, tokens: I32, words: int, windows: list[Window], resources: Resources
    ) -> "Segment":
        companions = None
        if windows[0].whole:
            companions = np.zeros(words, np.int64)
            refuse_long_unit(kernels.measure_units(tokens, len(tokens), companions))

        # A counting sort, in which each thread takes one span of the tokens.
        margin = reach_of(windows)
        size = len(tokens) - 2 * margin
        threads = min(resources.threads, _MAX_SORTING_THREADS)
        spans = [
            (margin + span.start, margin + span.stop)
            for span in even_slices(size, size // threads + 1)
        ]
        counts = np.zeros((len(spans), words + 1), np.int32)
        resources.each(
            lambda i: kernels.count_words(tokens, *spans[i], counts[i]), range(len(spans))
        )
        starts = offsets(counts.sum(axis=0)).astype(np.int32)
        # A span's positions of a word go after those of the spans before it.
        cursors = starts[:-1] + counts.cumsum(axis=0, dtype=np.int32) - counts
        positions = np.empty(size, np.int32)
        resources.each(
            lambda i: kernels.sort_positions(tokens, *spans[i], cursors[i], positions),
            range(len(spans)),
        )
        return cls(tokens, positions, starts, companions)

    @property
    def words(self) -> int:
        return len(self.starts) - 2

    def additions(self, rows: slice, window: Window) -> I64:
        """A bound on how often each row is added to."""
        if self.companions is not None:
            return self.companions[rows]
        return np.diff(self.starts[rows.start : rows.stop + 1]).astype(np.int64) * window.places

    def count(self, rows: slice, window: Window) -> Cells:
        additions = self.additions(rows, window)
        inputs = (
            self.tokens, self.positions, self.starts[rows.start :], rows.stop - rows.start,
            window.left, len(window.left), window.right, len(window.right), window.skipped,
            additions,
        )  # fmt: skip
        largest_sum = int(additions.max()) * window.scale  # No weight is above 1.
        return fill_band(kernels.count_rows, inputs, additions, self.words, window, largest_sum)

    def jobs(self, window: Window, band_cells: int) -> BandJobs:
        additions = self.additions(slice(0, self.words), window)
        # Bands are bounded in work as well as in cells, so that the threads get even shares.
        sizes = np.minimum(additions, self.words) + additions // _ADDITIONS_PER_CELL
        return [partial(self.count, rows, window) for rows in cut_bands(sizes, band_cells)]
