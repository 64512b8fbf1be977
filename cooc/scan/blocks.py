"""Packing batches of documents into the blocks that the scanner takes."""

from collections.abc import Iterable, Iterator

import numpy as np

from cooc.base.arrays import I64
from cooc.base.records import record
from cooc.model.documents import Documents, Tagged
from cooc.scan.interning import PADDING


@record
class TextBlock:
    text: bytearray  # padded
    offset: int  # of the text in the whole corpus's text
    batches: list[tuple[int, Documents]]  # each after the place in `text` at which it starts

    @property
    def size(self) -> int:
        return len(self.text) - len(PADDING)

    @property
    def document_starts(self) -> I64:
        return np.concatenate([start + batch.starts for start, batch in self.batches])

    @property
    def tagged(self) -> list[tuple[int, Tagged]]:
        """The ready-made tokens of each batch. Either every batch has them, or none does."""
        return [(start, batch.tagged) for start, batch in self.batches if batch.tagged]


def pack_blocks(documents: Iterable[Documents], size: int) -> Iterator[TextBlock]:
    """Small files share a block, so that ten thousand of them cost little more than one."""
    texts: list[bytes] = []
    batches: list[tuple[int, Documents]] = []
    offset = filled = 0
    at_line_start = True

    def block() -> TextBlock:
        nonlocal texts, batches, offset, filled
        packed = TextBlock(bytearray().join([*texts, PADDING]), offset, batches)
        texts, batches, offset, filled = [], [], offset + filled, 0
        return packed

    for batch in documents:
        if batches and (batch.tagged is None) != (batches[0][1].tagged is None):
            yield block()
        begins_document = len(batch.starts) and batch.starts[0] == 0
        if begins_document and not at_line_start:  # or its first word would join the last one
            texts.append(b"\n")
            filled, at_line_start = filled + 1, True
        batches.append((filled, batch))
        texts.append(batch.text)
        filled += len(batch.text)
        at_line_start = batch.text.endswith(b"\n") if batch.text else at_line_start
        if filled >= size // 2:
            yield block()
    if batches:
        yield block()
