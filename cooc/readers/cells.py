"""Typed values as the text that the same table would hold as CSV."""

import datetime
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any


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


def flatten(
    name: str, values: list[Any], wanted: Callable[[str], bool]
) -> Iterator[tuple[str, list[str]]]:
    """A column as text, if it is wanted. One that holds objects becomes a column for each key.

    `user` with `[{"id": 7}, None]` gives `user.id` with `["7", ""]`. Lists of objects are
    gathered by key: `turns` with `[[{"say": "Hi"}, {"say": "Bye"}]]` gives `turns.say`.
    """
    types = set(map(type, values))
    objects = list(map(_as_object, values)) if types & {dict, list} else []
    if any(objects):
        for key in dict.fromkeys(chain.from_iterable(objects)):
            yield from flatten(f"{name}.{key}", [one.get(key) for one in objects], wanted)
        values = [None if one else value for value, one in zip(values, objects, strict=True)]
        if not any(values):
            return
    if wanted(name):
        if types != {str}:
            values = list(map(cell_text, values))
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
