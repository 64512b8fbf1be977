"""Running text as documents: one for the whole file, or one for each line."""

from collections.abc import Iterable, Iterator

import numpy as np

from cooc.base.arrays import I64
from cooc.model.documents import Documents
from cooc.readers.cutting import count_line_ends, line_starts
from cooc.readers.decoding import Undecoded
from cooc.readers.sources import Source


def as_documents(
    blocks: Iterable[bytes], source: Source, by_line: bool, unchecked: bool = False
) -> Iterator[Documents]:
    """A batch for each block. A range that starts midway continues an earlier document."""
    line, byte = 1, source.start
    begins = not source.start  # whether a document begins with the next block
    for text in blocks:
        rows = None
        if by_line:
            starts, rows = _filled_lines(text, begins, line)
        else:
            starts = np.zeros(int(begins), np.int64)
        if unchecked:
            place = None if source.start else line, byte
            yield Undecoded(source.file, text, starts, rows, unchecked_from=place, source=source)
        else:
            yield Documents(source.file, text, starts, rows)
        begins = by_line and text.endswith((b"\n", b"\r"))
        line, byte = line + count_line_ends(text), byte + len(text)
    if begins and not by_line and not byte:  # An empty file is still a document.
        yield Documents(source.file, b"", np.zeros(1, np.int64))


def _filled_lines(text: bytes, begins_line: bool, first_line: int) -> tuple[I64, I64]:
    """Where each line that is not empty starts, and its number."""
    starts = np.concatenate([[0], line_starts(text)])
    numbers = np.arange(len(starts)) + first_line
    first_bytes = np.frombuffer(text + b"\n", np.uint8)[starts]
    filled = (first_bytes != ord("\n")) & (first_bytes != ord("\r"))
    filled[0] &= begins_line
    return starts[filled], numbers[filled]
