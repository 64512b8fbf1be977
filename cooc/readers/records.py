"""Tables whose rows are objects with keys, as in JSON. Any row may lack a key or add one."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain, compress, repeat
from operator import not_
from typing import Any

from cooc.base.errors import DataError
from cooc.readers.cells import as_cells, flatten
from cooc.readers.field_names import field_key
from cooc.readers.request import Request
from cooc.readers.selection import MAX_FIELDS
from cooc.readers.tables import Rows, has_text, no_text, text_names

log = logging.getLogger(__name__)

# A text column that none of this many rows has is taken for a mistake, without reading on.
_PATIENCE = 10_000


def as_rows(batches: Iterable[list[Any]], request: Request) -> Iterator[Rows]:
    """Rows from JSON values: objects, or strings that are nothing but the text."""
    texts = list(dict.fromkeys(map(field_key, text_names(request))))
    names: dict[str, None] = {}  # every column so far
    count = lacking = 0
    only = None  # without --text, the key of a first row that has just one

    def wanted(name: str) -> bool:
        if len(names) < MAX_FIELDS or field_key(name) in texts:
            names[name] = None
        return field_key(name) in texts or (bool(name.strip()) and request.selection.wants(name))

    for values in filter(None, batches):
        records = _as_objects(values, count, request)
        if not count and not request.reading.text and len(first := columns_of(records[0])) == 1:
            only = texts[0] = field_key(first[0])
        count += len(records)
        columns: dict[str, tuple[str, list[str]]] = {}
        for key in dict.fromkeys(chain.from_iterable(records)):
            for name, column in flatten(str(key), list(map(dict.get, records, repeat(key)))):
                if not wanted(name):
                    continue
                cells = as_cells(column, is_text=field_key(name) in texts)
                # `Text` in some rows and `text` in others are one column.
                name, earlier = columns.setdefault(field_key(name), (name, cells))
                if earlier is not cells:
                    earlier[:] = [one or other for one, other in zip(earlier, cells, strict=True)]
        if only not in (None, "text") and len(set(map(field_key, names))) > 1:
            raise no_text(list(names), request)  # It was not the only column after all.
        if not only and count > _PATIENCE and not has_text(names, request):
            break
        empty = "", [""] * len(records)
        text_columns = [columns.pop(key, empty)[1] for key in texts]
        for record in compress(records, map(not_, text_columns[0])):
            lacking += set(texts).isdisjoint(map(field_key, columns_of(record)))
        yield Rows(text_columns, dict(columns.values()))
    if count and not only and not has_text(names, request):
        raise no_text(list(names), request)
    if lacking:
        keys = " or ".join(map(repr, texts))
        log.info(
            f"{request.name} has no key {keys}, and so no text, in {lacking:,} of {count:,} rows."
        )


def columns_of(record: Any) -> list[str]:
    """The names of an object's columns, such as `id` and `user.name`."""
    if not isinstance(record, dict):
        return []
    columns = (flatten(str(key), [value]) for key, value in record.items())
    return [name for name, _ in chain.from_iterable(columns)]


def row_problem(value: Any) -> str | None:
    """Why a JSON value cannot be a row, if it cannot."""
    if isinstance(value, dict | str | None):
        return None
    found = "a list" if isinstance(value, list) else repr(value)
    return f"each row must be an object with named keys, or a string, not {found}."


def _as_objects(values: list[Any], before: int, request: Request) -> list[dict[Any, Any]]:
    if set(map(type, values)) == {dict}:
        return values
    for number, value in enumerate(values, before + 1):
        if problem := row_problem(value):
            raise DataError(f"{request.name}, row {number}: {problem}")
    key = text_names(request)[0]
    return [value if isinstance(value, dict) else {key: value} for value in values]
