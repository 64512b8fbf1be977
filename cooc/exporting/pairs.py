"""`--to pairs`: a line of word, context and value for each cell."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cooc.base.arrays import I32, Array
from cooc.exporting.lines import WordColumn, pair_lines
from cooc.exporting.planning import cut_text, reserve_for_export
from cooc.model.rows import Cells, even_slices
from cooc.model.space import Space
from cooc.runtime.resources import Resources

_CELLS_AT_ONCE = 2**15  # about a megabyte of lines, if the words are of ordinary length


class _Pairs(NamedTuple):
    words: I32
    contexts: I32
    values: Array


def pairs(space: Space, cells: Cells, resources: Resources) -> Iterator[memoryview]:
    resources = reserve_for_export(space, resources)

    def lines(some: _Pairs) -> tuple[int, memoryview]:
        words = WordColumn(space.vocabulary, some.words)
        contexts = WordColumn(space.vocabulary, some.contexts)
        return len(some.values), pair_lines(words, contexts, some.values)

    def blocks() -> Iterator[memoryview]:
        done = 0
        for count, text in resources.map(lines, _in_small_batches(space, cells)):
            yield text
            done += count
            resources.progress("Writing", done, len(cells.data))

    return blocks()


def _in_small_batches(space: Space, cells: Cells) -> Iterator[_Pairs]:
    """One row may have millions of cells, and one word a million bytes."""
    sizes = np.diff(space.vocabulary.starts)
    for rows in cells.bands(_CELLS_AT_ONCE):
        band = cells.band(rows)
        words = band.spread(np.arange(rows.start, rows.stop, dtype=np.int32))
        for run in even_slices(len(words), _CELLS_AT_ONCE):
            some = _Pairs(words[run], band.indices[run], band.data[run])
            for lines in cut_text(sizes.take(some.words) + sizes.take(some.contexts)):
                yield _Pairs(some.words[lines], some.contexts[lines], some.values[lines])
