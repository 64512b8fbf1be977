"""Corpora that are Python objects: lines, documents and tables."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from cooc.base.errors import UsageError
from cooc.model.documents import Documents
from cooc.readers import plain, tables
from cooc.readers.cutting import in_batches
from cooc.readers.decoding import encode_text
from cooc.readers.request import Request
from cooc.readers.tagged import TaggedBatch

_TOKENS_AT_ONCE = 4096  # so that a long document is cut into blocks too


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
        if are_strings:
            rows = (tables.Rows([texts], {}) for texts in in_batches(run, request.block_bytes))
            yield from tables.as_documents(rows, request)
        else:
            yield from _from_tokens(run, request)


def _from_tokens(documents: Iterable[Any], request: Request) -> Iterator[Documents]:
    """The text of a list of tokens is those tokens with spaces between them."""
    if not request.selection.keep({}, 1)[0]:  # They have no fields, so one stands for all.
        return
    batch = TaggedBatch(request)
    for number, document in enumerate(documents, 1):
        words = _as_tokens(document)
        batch.begin_document(number, {})
        for start in range(0, len(words) or 1, _TOKENS_AT_ONCE):
            is_last = start + _TOKENS_AT_ONCE >= len(words)
            batch.add_words(words[start : start + _TOKENS_AT_ONCE], "\n" if is_last else " ")
            if batch.is_full:
                yield batch.take()
    if not batch.is_empty:
        yield batch.take()


def _as_tokens(document: Any) -> list[str]:
    is_list = isinstance(document, Iterable) and not isinstance(document, bytes | Mapping)
    words = list(document) if is_list else [document]
    if not is_list or not all(issubclass(kind, str) for kind in set(map(type, words))):
        wrong = next(word for word in words if not isinstance(word, str))
        raise UsageError(
            f"Each of documents= must be a string or a list of strings, not {repr(wrong)[:60]}."
        )
    return list(filter(None, words))
