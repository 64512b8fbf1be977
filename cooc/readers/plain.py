"""Running text as documents: one for the whole file, or one for each line."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from cooc.base.arrays import I64
from cooc.model.documents import Documents
from cooc.readers.cutting import count_line_ends, cut_between_words, line_starts
from cooc.readers.decoding import Undecoded, encode_text, is_strict_utf8
from cooc.readers.request import Request

log = logging.getLogger(__name__)

_LINE_IN_BRACES = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\{[^\r\n]*)")  # after any byte-order mark


def read(request: Request) -> Iterator[Documents]:
    # UTF-8 is not decoded here: the scanner decodes only distinct chunks, which is much less work.
    return as_documents(_with_hint(request), request, unchecked=is_strict_utf8(request.reading))


def _with_hint(request: Request) -> Iterator[bytes]:
    """The text, with a warning if it looks like JSONL and nobody said that it is text."""
    data = request.utf8()
    head = next(data, b"")
    is_default = request.reading.input is None and not request.source.start
    if is_default and "jsonl" not in request.hinted and _starts_with_object(head):
        request.hinted.add("jsonl")
        log.warning(
            f"{request.name} starts with a JSON object, but is read as text, keys and all. "
            "Give --input jsonl, or --input text if that is what you want."
        )
    yield head
    yield from data


def _starts_with_object(head: bytes) -> bool:
    if line := _LINE_IN_BRACES.match(head):
        with suppress(ValueError, RecursionError):
            return bool(json.loads(line[1]))
    return False


def from_strings(strings: Iterable[str], request: Request) -> Iterator[Documents]:
    data = (encode_text(text, request.name, request.reading) for text in strings)
    return as_documents(data, request, unchecked=False)


def as_documents(data: Iterable[bytes], request: Request, unchecked: bool) -> Iterator[Documents]:
    """A batch for each block. A range that starts midway continues an earlier document."""
    source, by_line = request.source, request.reading.documents == "line"
    fields = request.selection.fields({})
    line, byte = 1, source.start
    # Counting lines slows a build by 3%. A file can be read again if an error needs the number.
    counts_lines = by_line or source.size is None
    begins = not source.start  # whether a document may begin with the next block
    for text in cut_between_words(data, request.block_bytes, source.name):
        starts, rows = np.zeros(int(begins), np.int64), None
        if by_line:
            starts, rows = _filled_lines(text, begins, line)
        if unchecked:
            place = (line if counts_lines else None, byte)
            yield Undecoded(
                source.file, text, starts, rows, fields, unchecked_from=place, source=source
            )
        else:
            yield Documents(source.file, text, starts, rows, fields)
        begins = by_line and text.endswith((b"\n", b"\r"))
        line += count_line_ends(text) if counts_lines else 0
        byte += len(text)
    if not by_line and not byte:  # An empty file is still a document.
        yield Documents(source.file, b"", np.zeros(1, np.int64), None, fields)


def _filled_lines(text: bytes, begins_line: bool, first_line: int) -> tuple[I64, I64]:
    """Where each line that is not empty starts, and its number."""
    starts = np.concatenate([[0], line_starts(text)])
    numbers = np.arange(len(starts)) + first_line
    first_bytes = np.frombuffer(text + b"\n", np.uint8)[starts]
    filled = (first_bytes != ord("\n")) & (first_bytes != ord("\r"))
    filled[0] &= begins_line
    return starts[filled], numbers[filled]
