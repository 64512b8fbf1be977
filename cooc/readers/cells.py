"""Typed values as the text that the same table would hold as CSV."""

import datetime
import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

_LISTS = (list, tuple, set, frozenset)
_PLAIN_TYPES = {str, int, float, bool, type(None)}  # A column of these needs no search for lists.
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or isinstance(value, dict):  # `flatten` takes an object apart.
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        # A column of whole numbers with a gap in it is often stored as floats. The gap is NaN.
        is_whole = value.is_integer() and abs(value) < 2**53
        return str(int(value)) if is_whole else "" if value != value else str(value)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bytes):  # which is how older tools store strings in Parquet
        return value.decode(errors="surrogateescape")
    if isinstance(value, list | tuple):
        items = [text for item in value if (text := cell_text(item))]
        are_words = not any(" " in item for item in items)
        return (" " if are_words else "\n").join(items)
    return cell_text(value.tolist()) if hasattr(value, "tolist") else str(value)  # from NumPy


def field_text(value: Any) -> str:
    """`cell_text`, but a list is written as JSON, so that `--where` can tell its items apart."""
    items = _items(value)
    if items is None:
        return cell_text(value)
    return _as_json(items) if items else ""


def _items(value: Any) -> list[str] | None:
    """What a list holds at any depth, without empty items. None for any other value."""
    if hasattr(value, "tolist"):  # from NumPy
        value = value.tolist()
    if not isinstance(value, _LISTS):
        return None
    items: list[str] = []
    for item in value:
        inner = None if type(item) is str else _items(item)
        items += filter(None, [cell_text(item)] if inner is None else inner)
    return items if isinstance(value, list | tuple) else sorted(items)


def as_cells(values: list[Any], is_text: bool) -> list[str]:
    """One column that `flatten` gave, as the documents' text or as a field."""
    types = set(map(type, values))
    if types == {str}:
        return values
    return list(map(cell_text if is_text or types <= _PLAIN_TYPES else field_text, values))


def flatten(name: str, values: list[Any]) -> Iterator[tuple[str, list[Any]]]:
    """A column with its name. One that holds objects becomes a column for each key.

    `user` with `[{"id": 7}, None]` gives `user.id` with `[7, None]`. Lists of objects are
    gathered by key: `turns` with `[[{"say": "Hi"}, {"say": "Bye"}]]` gives `turns.say`.
    """
    types = set(map(type, values))
    objects = list(map(_as_object, values)) if types & {dict, list} else []
    if any(objects):
        for key in dict.fromkeys(chain.from_iterable(objects)):
            yield from flatten(f"{name}.{key}", [one.get(key) for one in objects])
        values = [None if one else value for value, one in zip(values, objects, strict=True)]
        if not any(values):
            return
    yield name, values


def _as_object(value: Any) -> dict[Any, Any]:
    if isinstance(value, dict):
        return value
    gathered: dict[Any, list[Any]] = {}
    if isinstance(value, list):
        for item in value:
            for key, inner in _as_object(item).items():
                gathered.setdefault(key, []).append(inner)
    return gathered
