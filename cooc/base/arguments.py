"""Checking the arguments of public functions against their annotations."""

import inspect
import numbers
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from types import NoneType, UnionType
from typing import Annotated, Any, ParamSpec, TypeVar, Union, get_args, get_origin

import numpy as np

from cooc.base.errors import UsageError

P = ParamSpec("P")
Result = TypeVar("Result")

StrPath = str | os.PathLike[str]
Size = Annotated[int, "A number of words or occurrences, which people also write as 1e5."]

_DESCRIPTIONS: dict[Any, str] = {
    NoneType: "None",
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "a string",
    os.PathLike: "a path",
    Callable: "a function",
}


class _WrongTypeError(Exception):
    """Carries the value, or the item of it, that does not fit."""


def public(function: Callable[P, Result]) -> Callable[P, Result]:
    """Make a wrong argument a `UsageError` that names the parameter.

    NumPy's numbers and strings arrive in the function as Python's own.
    """
    signature = inspect.signature(function)

    @wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> Result:
        try:
            call = signature.bind(*args, **kwargs)
        except TypeError as error:
            raise UsageError(f"{function.__name__}(): {error}.") from None
        for name, value in call.arguments.items():
            call.arguments[name] = _checked(name, value, signature.parameters[name].annotation)
        return function(*call.args, **call.kwargs)

    return checked


def as_paths(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _checked(name: str, value: Any, hint: Any) -> Any:
    try:
        return _convert(name, value, hint)
    except _WrongTypeError as error:
        raise _refusal(name, error.args[0], hint) from None


def _refusal(name: str, value: Any, hint: Any) -> UsageError:
    is_short = isinstance(value, numbers.Number | str | None)
    found = repr(value)[:60] if is_short else f"a {type(value).__name__}"
    advice = " Open the file with cooc.load()." if isinstance(value, str | os.PathLike) else ""
    wanted = _describe(hint)
    return UsageError(f"{name} must be {wanted}, not {found}.{advice * ('Space' in wanted)}")


def _convert(name: str, value: Any, hint: Any) -> Any:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if isinstance(value, np.generic):
        value = value.item()
    if kind in (Union, UnionType):
        wrong = value
        for alternative in parts:
            try:
                return _convert(name, value, alternative)
            except _WrongTypeError as error:
                wrong = wrong if error.args[0] is value else error.args[0]
        raise _WrongTypeError(wrong)
    if kind is Annotated:
        is_whole = hint == Size and isinstance(value, float) and value.is_integer()
        return _convert(name, int(value) if is_whole else value, parts[0])
    if kind is tuple and isinstance(value, tuple | list) and len(value) == len(parts):
        return tuple(_convert(name, item, part) for item, part in zip(value, parts, strict=True))
    if kind is Iterable and _is_collection(value):
        if isinstance(value, list | tuple | set | frozenset):
            return [_convert(name, item, parts[0]) for item in value]
        return _checked_items(name, value, parts[0])
    if kind is Any or (kind not in (tuple, Iterable) and _is_instance(value, kind)):
        return value
    raise _WrongTypeError(value)


def _checked_items(name: str, items: Iterable[Any], hint: Any) -> Iterator[Any]:
    """A stream can be read only once, so its items are checked as they are used."""
    for item in items:
        yield item if type(item) is hint else _checked(f"Each of {name}", item, hint)


def _is_collection(value: Any) -> bool:
    """Looping over a dict or a DataFrame gives its keys, which is never what the caller meant."""
    is_keyed = isinstance(value, Mapping) or hasattr(value, "columns")
    return isinstance(value, Iterable) and not is_keyed and not isinstance(value, str | bytes)


def _is_instance(value: Any, kind: Any) -> bool:
    if kind in (int, float):
        return isinstance(value, (int, kind)) and not isinstance(value, bool)
    return isinstance(value, kind) or (kind is bool and value in (0, 1))


def _describe(hint: Any) -> str:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return " or ".join(dict.fromkeys(_describe(part) for part in parts if part is not NoneType))
    if kind is Annotated:
        return _describe(parts[0])
    if kind is tuple:
        return f"({', '.join(map(_describe, parts))})"
    if kind is Iterable:
        return f"a list in which each is {_describe(parts[0])}"
    return _DESCRIPTIONS.get(kind) or f"a {kind.__name__}"
