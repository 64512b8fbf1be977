"""JSON: a list of rows, an object that holds them, or objects one after another."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from cooc.base.errors import DataError
from cooc.readers.json_lines import DECODER, describe
from cooc.readers.records import as_rows, columns_of
from cooc.readers.request import Request
from cooc.readers.tables import Rows, has_text, no_text

_SPACE = re.compile(r"[\s\ufeff]*")
# A value that fails or ends this near the end of the text so far may only be cut short there, as
# `-Infinit` or `1e` is.
_MARGIN = 16


def read(request: Request) -> Iterator[Rows]:
    return as_rows(_batches(request), request)


class _TooLongError(DataError):
    """A value does not fit in memory."""


class Cursor:
    """A place in a JSON text. `json` parses whole values, and this steps between them."""

    def __init__(self, request: Request, text: Iterator[str]) -> None:
        self._request, self._blocks = request, filter(None, text)
        self._text, self._at, self._line, self._dropped = "", 0, 1, 0

    @property
    def position(self) -> int:
        return self._dropped + self._at

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def value(self) -> Any:
        """Parse the next value, reading on for as long as it may only be cut short."""
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut = error.pos > len(self._text) - _MARGIN or "Unterminated" in error.msg
                place = error.pos - self._at
                if not (is_cut and self._read_more()):
                    raise self._error(self._at + place, describe(error)) from None
            except (ValueError, RecursionError) as error:
                raise self._error(self._at, describe(error)) from None
            else:
                length = end - self._at
                if end < len(self._text) - _MARGIN or not self._read_more():
                    self._at += length
                    return value

    def values(self) -> Iterator[Any]:
        """All the values that are left, with the items of a list in its place."""
        while opening := self.peek():
            if opening == "[":
                yield from (self.value() for _ in self.items())
            else:
                yield self.value()

    def items(self) -> Iterator[None]:
        """Stop before each item of a list or object, for the caller to read it."""
        closing = "]" if self.take("[{") == "[" else "}"
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self.take(",")
                yield
        self.take(closing)

    def take(self, allowed: str) -> str:
        """Step over one of some punctuation marks."""
        found = self.peek()
        if not found or found not in allowed:
            error = json.JSONDecodeError(f"Expecting {allowed!r}", "", 0)
            raise self._error(self._at, describe(error))
        self._at += 1
        return found

    def _read_more(self) -> bool:
        """At least double the unread text, so that a long value is parsed only a few times."""
        unread, blocks = len(self._text) - self._at, []
        wanted = min(unread, self._request.row_limit - unread)
        for block in self._blocks:
            blocks.append(block)
            if (wanted := wanted - len(block)) < 0:
                break
        if not blocks:
            return False
        self._line += self._text.count("\n", 0, self._at)
        text = self._text[self._at :] + "".join(blocks)
        self._text, self._dropped, self._at = text, self.position, 0
        try:
            self._request.require_row_fits(unread, self._line, ", or save it as JSONL")
        except DataError as error:
            raise _TooLongError(error.for_command_line) from None
        return True

    def _error(self, place: int, problem: str) -> DataError:
        return self._request.error(self._line + self._text.count("\n", 0, place), problem)


def _batches(request: Request) -> Iterator[list[Any]]:
    cursor, batch, start = Cursor(request, request.text()), [], 0
    for row in _rows(cursor, request):
        batch.append(row)
        if cursor.position - start > request.block_bytes:
            yield batch
            batch, start = [], cursor.position
    yield batch


def _rows(cursor: Cursor, request: Request) -> Iterator[Any]:
    """Each value and each item of a list is a row, except in a file that is a single object."""
    if cursor.peek() == "{":
        try:
            first = cursor.value()
        except _TooLongError:
            rows = _rows_in_long_object(cursor, request)
            if not (some := list(islice(rows, 1))):
                raise
            yield from chain(some, rows)
        else:
            yield from [first] if cursor.peek() else _rows_in_object(first, request)
    yield from cursor.values()


def _rows_in_object(whole: dict[str, Any], request: Request) -> list[Any]:
    """The rows of a file that is one object: itself, unless it has one of these shapes.

    {"id": [1, 2], "text": ["a", "b"]}                  columns
    {"id": {"0": 1}, "text": {"0": "a"}}                columns, as pandas saves them
    {"doc1": {"text": "a"}, "doc2": {"text": "b"}}      rows by name
    {"version": 2, "data": [{"text": "a"}]}             lists of rows
    """
    values = list(whole.values())
    are_objects = bool(values) and all(isinstance(value, dict) for value in values)
    are_lists = bool(values) and all(isinstance(value, list) for value in values)
    if are_lists and len(set(map(len, values))) == 1 and not any(map(columns_of, values[0])):
        return [dict(zip(whole, row, strict=True)) for row in zip(*values, strict=True)]
    if are_objects and has_text(whole, request):
        labels = dict.fromkeys(chain.from_iterable(values))
        return [{name: whole[name].get(row) for name in whole} for row in labels]
    if _is_row(whole, request):
        return [whole]
    if are_objects and _is_row(values[0], request):
        return values
    lists = [
        value for value in values if isinstance(value, list) and value and columns_of(value[0])
    ]
    if rows := [row for rows in lists if _is_row(rows[0], request) for row in rows]:
        return rows
    if lists:
        raise no_text(columns_of(lists[0][0]), request)
    return [whole]


def _rows_in_long_object(cursor: Cursor, request: Request) -> Iterator[Any]:
    """The last two shapes of `_rows_in_object`, a row at a time."""
    for _ in cursor.items():
        cursor.value()
        cursor.take(":")
        if cursor.peek() != "[":
            if _is_row(value := cursor.value(), request):
                yield value
            continue
        holds_rows = None
        for _ in cursor.items():
            value = cursor.value()
            holds_rows = _is_row(value, request) if holds_rows is None else holds_rows
            if holds_rows:
                yield value


def _is_row(value: Any, request: Request) -> bool:
    return has_text(columns_of(value), request)
