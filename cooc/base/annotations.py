"""Checking a value against a type annotation, and saying in plain words what was wanted."""

import inspect
import math
import numbers
import os
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, ForwardRef, Literal, Union, get_args, get_origin

import numpy as np

from cooc.base.errors import UsageError

Size = Annotated[int, "or 1e5"]  # a number of words or occurrences

_LISTS = (Iterable, Collection, Sequence, list)
_DESCRIPTIONS: dict[Any, str] = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "a string",
    os.PathLike: "a path",
    np.ndarray: "a NumPy array",
}
_LONGEST_QUOTE = 60
_LONGEST_PATH = 32_000  # No system takes more, and on Windows Python then raises a `ValueError`.

TEXT_IS_NO_CORPUS = (
    "A corpus is made of paths. Give the text itself as lines=, or many texts, such as a list or a "
    "pandas Series, as documents=."
)


class _MisfitError(Exception):
    """Carries the value, or the item of it, that does not fit."""


def checked(name: str, value: Any, hint: Any) -> Any:
    """The value in the form that `hint` describes, or a `UsageError` that names it.

    With the hint `str | Iterable[str]`, `np.array(["a", "b"])` becomes `["a", "b"]`, and `[1990]`
    gives "words must be a string or a list in which each is a string, not 1990."
    """
    try:
        return _convert(name, value, hint)
    except _MisfitError as misfit:
        wrong, wanted = misfit.args[0], _describe(hint)
    advice = _advice_on_text(name, wrong) or _advice_on_files(wrong, wanted)
    raise UsageError(f"{name} must be {wanted}, not {_quote(wrong)}.{advice}")


def _advice_on_text(name: str, wrong: Any) -> str:
    """Which parameter of `build` and `index` takes what the caller gave to another."""
    parameter = name.removeprefix("Each of ")
    if parameter in ("corpus", "lines", "documents") and _is_table(wrong):
        return " Give a data frame as table=, and name its column with text=."
    if parameter in ("corpus", "lines") and _is_list(wrong):
        return " Give lists of tokens as documents=."
    if name == "Each of corpus":  # such as the NaN in a pandas Series of texts
        return " Give texts as documents=, without missing values."
    return ""


def _advice_on_files(wrong: Any, wanted: str) -> str:
    """How to get a Space or an Index from what the caller has."""
    if "Space" not in wanted and "Index" not in wanted:
        return ""
    if isinstance(wrong, str | os.PathLike):
        return f" Open the file with cooc.{'load' if 'Space' in wanted else 'load_index'}()."
    steps = {"Index": " Count it with cooc.build().", "Space": " Make one with cooc.index()."}
    return steps.get(type(wrong).__name__, "")


def _alternatives(hint: Any) -> list[Any]:
    """`int | None` gives both, and any other hint itself."""
    if get_origin(hint) in (Union, UnionType):
        return [choice for member in get_args(hint) for choice in _alternatives(member)]
    if get_origin(hint) is Annotated and hint != Size:
        return _alternatives(get_args(hint)[0])
    if hasattr(hint, "__value__"):  # made by a `type` statement, as NumPy's array types are
        return _alternatives(hint.__value__)
    return [hint]


def _convert(name: str, value: Any, hint: Any) -> Any:
    if type(value) is hint and hint not in (int, float):
        return value
    choices = _alternatives(hint)
    if Any in choices:
        return value
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and not value.ndim):
        value = value.item()
    if _has_kind(choices, os.PathLike) and isinstance(value, str | os.PathLike):
        _require_possible_path(name, value)
    # Lists come last, because a vector or a pair of numbers could pass for one.
    lists = [choice for choice in choices if get_origin(choice) in _LISTS]
    for choice in choices:
        if choice not in lists:
            try:
                return _convert_single(name, value, choice)
            except _MisfitError:
                continue
    if lists and _is_list(value):
        return _convert_list(name, value, lists)
    raise _MisfitError(value)


def _convert_single(name: str, value: Any, hint: Any) -> Any:
    kind, members = get_origin(hint) or hint, get_args(hint)
    is_number = _is_number(value)
    if hint == Size or kind is int:
        is_whole_float = hint == Size and isinstance(value, float) and value.is_integer()
        if is_number and (isinstance(value, numbers.Integral) or is_whole_float):
            return int(value)
    elif kind is float:
        if is_number:
            return value if type(value) is int else float(value)
    elif kind is bool:
        if isinstance(value, int) and value in (0, 1):
            return bool(value)
    elif kind is Literal:
        if isinstance(value, str | int) and value in members:
            return value
    elif kind is Callable:
        if callable(value) and _takes(value, members[0]):
            return value
    elif kind is tuple and isinstance(value, tuple | list):
        hints = members[:1] * len(value) if ... in members else members
        if len(hints) == len(value):
            return tuple(_convert(name, *pair) for pair in zip(value, hints, strict=True))
    elif kind in (Mapping, dict) and isinstance(value, Mapping):
        keys, items = members
        return {_convert(name, k, keys): _convert(name, v, items) for k, v in value.items()}
    elif isinstance(kind, str | ForwardRef) or isinstance(value, kind):
        return value  # A type in quotes is one that is not imported, and so cannot be checked.
    raise _MisfitError(value)


def _convert_list(name: str, items: Iterable[Any], hints: list[Any]) -> Iterable[Any]:
    item_hint: Any = Union[tuple(get_args(hint)[0] for hint in hints)]  # noqa: UP007
    fits = _quick_test(item_hint)
    is_stream = not isinstance(items, list | tuple | set | frozenset | np.ndarray)
    if is_stream and _has_kind(hints, Iterable):
        # A stream can be read only once, so its items are checked as they are used.
        each = f"Each of {name}"
        return (item if fits(item) else checked(each, item, item_hint) for item in items)
    return [item if fits(item) else _convert(name, item, item_hint) for item in items]


def _quick_test(hint: Any) -> Callable[[Any], bool]:
    """Passes the strings, or lists of strings, of which a corpus has millions."""
    choices = _alternatives(hint)
    takes_text = str in choices and not _has_kind(choices, os.PathLike)
    takes_tokens = any(get_origin(each) in _LISTS and get_args(each) == (str,) for each in choices)
    return lambda item: (
        takes_text
        if type(item) is str
        else takes_tokens and type(item) is list and {str}.issuperset(map(type, item))
    )


def _has_kind(hints: list[Any], kind: Any) -> bool:
    return any(get_origin(hint) is kind for hint in hints)


def _is_number(value: Any) -> bool:
    """Not True or False, not NaN, and not too large to calculate with."""
    is_real = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_real and (abs(value) <= sys.float_info.max or abs(value) == math.inf)


def _is_table(value: Any) -> bool:
    return hasattr(type(value), "columns")


def _is_list(value: Any) -> bool:
    """Looping over a dict or a DataFrame gives its keys, which is never what the caller meant."""
    is_keyed = isinstance(value, Mapping) or _is_table(value)
    is_text = isinstance(value, str | bytes | bytearray)
    is_file = hasattr(type(value), "require_unchanged")
    return isinstance(value, Iterable) and not (is_keyed or is_text or is_file)


def _takes(function: Callable[..., Any], parameters: Any) -> bool:
    """Whether a function can be called with as many arguments as these."""
    try:
        if parameters is not ...:
            inspect.signature(function).bind(*parameters)
    except TypeError:
        return False
    except ValueError:  # Some built-in functions do not tell.
        pass
    return True


def _require_possible_path(name: str, path: Any) -> None:
    text = os.fspath(path)
    try:
        is_possible = isinstance(text, str) and b"\0" not in os.fsencode(text)
    except UnicodeError:
        is_possible = False
    if not is_possible or len(text) > _LONGEST_PATH:
        advice = f" {TEXT_IS_NO_CORPUS}" if name.endswith("corpus") else ""
        raise UsageError(f"{name} holds {_quote(text)}, which cannot be a file's name.{advice}")


def _describe(hint: Any) -> str:
    choices = [choice for choice in _alternatives(hint) if choice is not NoneType]
    return " or ".join(dict.fromkeys(map(_describe_single, choices)))


def _describe_single(hint: Any) -> str:
    kind, members = get_origin(hint) or hint, get_args(hint)
    if hint == Size:
        return _DESCRIPTIONS[int]
    if kind is Literal:
        return " or ".join(map(repr, members))
    if kind is Callable:
        count = "any" if members[0] is ... else len(members[0])
        return f"a function of {count} argument{'' if count == 1 else 's'}"
    if kind in _LISTS or ... in members:
        return f"a list in which each is {_describe(members[0])}"
    if kind is tuple:
        return f"({', '.join(map(_describe, members))})"
    return _DESCRIPTIONS.get(kind) or _with_article(getattr(kind, "__name__", "object"))


def _quote(value: Any) -> str:
    if isinstance(value, int) and abs(value) > sys.float_info.max:  # `repr` refuses the longest.
        return "a number this large"
    if isinstance(value, numbers.Number | str | bytes | os.PathLike | None):
        return repr(value)[:_LONGEST_QUOTE]
    return _with_article(type(value).__name__)


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"
