"""Millions of TSV lines about pairs of words, made without a Python string for any of them."""

from typing import NamedTuple

import numpy as np

from cooc.base.arrays import I64, U8, Array
from cooc.base.errors import DataError
from cooc.base.ranking import DECIMALS
from cooc.exporting.kernels import write_lines
from cooc.model.vocabulary import Vocabulary

_LARGEST_VALUE = 2**62  # The kernel takes a number's whole part as an int64.


class WordColumn(NamedTuple):
    vocabulary: Vocabulary
    ids: Array

    def spans(self) -> tuple[U8, I64, I64]:
        """The text of all words, and the start and size of each of these."""
        starts, sizes = self.vocabulary.starts[self.ids], self.vocabulary.sizes_of(self.ids)
        text = np.frombuffer(self.vocabulary.text, np.uint8)
        return text, starts.astype(np.int64), sizes.astype(np.int64)


def pair_lines(
    left: WordColumn, right: WordColumn, values: Array, ranks: I64 | None = None
) -> memoryview:
    """A line for each pair: `tea⇥milk⇥7`, or with ranks and floats, `tea⇥1⇥milk⇥0.500000`."""
    largest = np.abs(values).max(initial=0)
    if not largest < _LARGEST_VALUE:
        raise DataError(f"{largest} is too large to be a count or a weight. Build the file again.")
    has_ranks, has_decimals = ranks is not None, values.dtype.kind == "f"
    ranks = np.zeros(1, np.int64) if ranks is None else np.ascontiguousarray(ranks)
    left_spans, right_spans = left.spans(), right.spans()

    # No line's numbers are longer than these: rounding may carry into the whole part.
    longest_numbers = f"{ranks.max(initial=0)}\t-{int(largest) + 1}.{'0' * DECIMALS}\n"
    size = left_spans[2].sum() + right_spans[2].sum() + len(values) * len(longest_numbers)
    out = np.empty(size, np.uint8)
    end = write_lines(
        len(values), *left_spans, ranks, has_ranks,
        *right_spans, values.astype(np.float64), has_decimals, out,
    )  # fmt: skip
    return out[:end].data
