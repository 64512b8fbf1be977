"""The first pass over a corpus: which words it has, and how often."""

from collections.abc import Iterator

import numpy as np

from cooc.base.arrays import U32, with_room
from cooc.count import kernels
from cooc.count.windows import refuse_long_unit
from cooc.model.corpus import BOUNDARY_BITS, BREAK_BITS, Corpus
from cooc.model.settings import Settings
from cooc.model.vocabulary import Vocabulary


class Tally:
    def __init__(self, settings: Settings) -> None:
        self.units = 0
        self.ends_unit = False  # whether a boundary follows the last token
        self._settings = settings
        self._is_whole = settings.context.window == "whole"
        self._unit_bit = BOUNDARY_BITS[settings.context.boundary]
        self._text = bytearray()
        self._types = 0
        self._counts = np.zeros(0, np.int64)
        # Only for `--window whole`: how many units hold each type, and which of them was last.
        self._unit_counts = np.zeros(0, np.int64)
        self._last_units = np.zeros(0, np.int64)

    def read(self, corpus: Corpus) -> Iterator[U32]:
        """Tally the blocks, and yield the tokens whose windows are to be counted."""
        for block in corpus:
            self._text += block.new_types
            self._types += block.new_type_count
            self._counts = with_room(self._counts, self._types)
            tokens = block.tokens
            ends_unit = bool(block.trailing_breaks & self._unit_bit)
            self.ends_unit = ends_unit or (self.ends_unit and not len(tokens))
            if not len(tokens):
                continue
            if tokens.max() >> BREAK_BITS >= self._types:  # The kernels check no bounds.
                raise IndexError("a token's type was never given")
            new_units = kernels.tally(tokens, len(tokens), self._unit_bit, self._counts)
            if self._is_whole:
                tokens = self._once_in_each_unit(tokens)
                if not new_units:
                    self._check_open_unit()
            self.units += new_units
            yield tokens

    def vocabulary(self) -> Vocabulary:
        """Every type, also `DROPPED` and any that never occurred."""
        text, counts = bytes(self._text), self._counts[: self._types].copy()
        if not self._is_whole:
            return Vocabulary(text, counts)
        unit_counts = with_room(self._unit_counts, self._types)[: self._types].copy()
        return Vocabulary(text, counts, unit_counts, self.units)

    def _once_in_each_unit(self, tokens: U32) -> U32:
        self._unit_counts = with_room(self._unit_counts, self._types)
        self._last_units = with_room(self._last_units, self._types)
        result = np.empty_like(tokens)
        kept = kernels.keep_once_in_unit(
            tokens, len(tokens), self._unit_bit, self.units,
            self._last_units, self._unit_counts, result,
        )  # fmt: skip
        return result[:kept].copy()

    def _check_open_unit(self) -> None:
        """Refuse a unit that is sure to be too long, without reading the rest of the corpus.

        Only pruning decides which words count, so each segment is checked again after it.
        """
        cuts = self._settings.vocabulary
        if cuts.max_vocab is None:
            is_in_unit = self._last_units[: self._types] == self.units
            is_kept = self._counts[: self._types] >= cuts.min_count
            refuse_long_unit(int((is_in_unit & is_kept).sum()) - 1)  # One may be DROPPED.
