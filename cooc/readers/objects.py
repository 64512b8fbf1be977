"""Corpora that are Python objects: lines, documents and tables."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

from cooc.base.errors import UsageError
from cooc.model.documents import Documents
from cooc.readers import plain, tables
from cooc.readers.cutting import WHITE_SPACE, as_one_chunk, in_batches
from cooc.readers.decoding import encode_text
from cooc.readers.request import Request


def read_lines(lines: Iterable[str], request: Request) -> Iterator[Documents]:
    size = request.block_bytes

    def ended() -> Iterator[bytes]:
        for number, line in enumerate(lines, 1):
            if not isinstance(line, str):
                raise UsageError(f"Each of lines= must be a string, not {type(line).__name__}.")
            place, rest = f"lines=, line {number}", line
            if len(line) > size:  # It may be a whole book, which must not be copied at once.
                starts = range(0, len(line), size)
                for start in starts[:-1]:
                    yield encode_text(line[start : start + size], place, request.reading)
                rest = line[starts[-1] :]
            # A lone CR at the end must not join an empty line after it into one CRLF.
            yield encode_text(rest if rest.endswith("\n") else rest + "\n", place, request.reading)

    blocks = map(b"".join, in_batches(ended(), size))
    return plain.as_documents(blocks, request, unchecked=False)


def read_table(table: Any, request: Request) -> Iterator[Documents]:
    from cooc.readers import frames

    return tables.as_documents(frames.read(table, request), request)


def read_documents(documents: Iterable[Any], request: Request) -> Iterator[Documents]:
    runs = groupby(documents, lambda document: isinstance(document, str))
    for number, (are_strings, run) in enumerate(runs):
        if number:
            raise UsageError(
                "documents= must be all strings or all lists of tokens, but it also has "
                f"{repr(next(run))[:60]}."
            )
        texts = run if are_strings else map(_joined_tokens, run)
        rows = (tables.Rows([batch], {}) for batch in in_batches(texts, request.block_bytes))
        for batch in tables.as_documents(rows, request):
            yield replace(batch, is_split=not are_strings)


def _joined_tokens(document: Any) -> str:
    """`New_York is` for `["New York", "is"]`."""
    is_list = isinstance(document, Iterable) and not isinstance(document, bytes | Mapping)
    words = list(document) if is_list else [document]
    try:
        has_spaces = WHITE_SPACE.search("".join(words))
    except TypeError:
        wrong = next(word for word in words if not isinstance(word, str))
        raise UsageError(
            f"Each of documents= must be a string or a list of strings, not {repr(wrong)[:60]}."
        ) from None
    return " ".join(filter(None, map(as_one_chunk, words) if has_spaces else words))
