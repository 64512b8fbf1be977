"""Counting the windows in a segment: a stretch of the corpus that fits in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from cooc.base.arrays import I32, I64, offsets
from cooc.count import kernels
from cooc.count.grid import Grid
from cooc.model.rows import Cells, cut_bands, even_slices
from cooc.runtime.resources import Resources
from cooc.scan.kernels import BOUNDARY
from cooc.storage.saving import BandJobs

BYTES_PER_TOKEN = 8  # its id and its position
MAX_SEGMENT_TOKENS = 2**30  # Positions are int32.
_MAX_SORTING_THREADS = 4  # Each needs a cursor for every word.


def renumber(tokens: I32, new_ids: I32, grid: Grid, close_gaps: bool) -> I32:
    """Tokens under their final ids. `new_ids` is from `with_boundary`."""
    result = np.empty_like(tokens)
    removed = grid.gap if close_gaps else grid.gap + 1
    return result[: kernels.renumber(tokens, len(tokens), new_ids, removed, result)]


def with_boundary(new_ids: I32) -> I32:
    return np.append(np.int32(BOUNDARY), new_ids)


def wall(grid: Grid) -> I32:
    """What lies beyond either end of the corpus."""
    return np.full(grid.reach, BOUNDARY, np.int32)


def cut_segments(stream: Iterable[I32], size: int, grid: Grid) -> Iterator[I32]:
    """Stretches of `size` tokens, each with a window's reach of its neighbours on either side.

    They share one buffer: finish with each before asking for the next.
    """
    margins = 2 * grid.reach
    buffer = np.empty(size + margins, np.int32)
    filled = 0
    for tokens in chain([wall(grid)], stream, [wall(grid)]):
        while len(tokens):
            if filled == len(buffer):
                yield buffer
                buffer[:margins], filled = buffer[-margins:], margins
            taken, tokens = tokens[: len(buffer) - filled], tokens[len(buffer) - filled :]
            buffer[filled : filled + len(taken)] = taken
            filled += len(taken)
    yield buffer[:filled]


@dataclass(frozen=True)
class Segment:
    """Tokens, and the positions of each word among them. Tokens in the margins are only context."""

    tokens: I32
    positions: I32
    starts: I32  # where each word's positions start

    @classmethod
    def index(cls, tokens: I32, grid: Grid, resources: Resources) -> "Segment":
        size = len(tokens) - 2 * grid.reach
        threads = min(resources.threads, _MAX_SORTING_THREADS)
        shares = even_slices(size, size // threads + 1)
        spans = [(share.start + grid.reach, share.stop + grid.reach) for share in shares]
        counts = np.zeros((len(spans), grid.gap + 1), np.int32)
        resources.each(
            lambda i: kernels.count_words(tokens, *spans[i], counts[i]), range(len(spans))
        )

        starts = offsets(counts.sum(axis=0)).astype(np.int32)
        cursors = starts[:-1] + counts.cumsum(axis=0, dtype=np.int32) - counts
        positions = np.empty(size, np.int32)
        resources.each(
            lambda i: kernels.file_positions(tokens, *spans[i], cursors[i], positions),
            range(len(spans)),
        )
        return cls(tokens, positions, starts)

    def additions(self, rows: slice, grid: Grid) -> I64:
        occurrences = np.diff(self.starts[rows.start : rows.stop + 1]).astype(np.int64)
        return occurrences * (len(grid.left) + len(grid.right))

    def count(self, rows: slice, grid: Grid) -> Cells:
        inputs = self.tokens, self.positions, self.starts[rows.start :], rows.stop - rows.start
        window = grid.left, len(grid.left), grid.right, len(grid.right)
        return grid.fill(kernels.count_rows, inputs + window, self.additions(rows, grid))

    def jobs(self, grid: Grid, band_cells: int) -> BandJobs:
        additions = self.additions(slice(0, grid.words), grid)
        # Bands are bounded in work as well as in cells, so that the threads get even shares.
        sizes = grid.most_cells(additions) + additions // 8
        return [partial(self.count, rows, grid) for rows in cut_bands(sizes, band_cells)]
