"""What every public function does before and after its own work."""

import inspect
import os
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from itertools import chain, islice
from typing import Any, ParamSpec, TypeVar

from cooc.base.annotations import Size as Size
from cooc.base.annotations import checked
from cooc.base.errors import UsageError

P = ParamSpec("P")
Result = TypeVar("Result")

StrPath = str | os.PathLike[str]
Strings = str | Iterable[str]

_RESULTS_PER_CHECK = 1024  # A check is a system call, and costs as much as a few results.


def public(function: Callable[P, Result]) -> Callable[P, Result]:
    """Check a function's arguments, so that it need not.

    One that does not fit its annotation is a `UsageError` that names the parameter. NumPy's
    numbers and strings arrive in the function as Python's own.

    An argument that is mapped from a file has a method `require_unchanged`. It is called before
    and after the work, so that no result comes from a file that was overwritten meanwhile.
    """
    signature = inspect.signature(function)

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> Any:
        bound = _bind(function.__name__, signature, args, kwargs)
        mapped = _mapped_among(bound.arguments.values())
        _require_unchanged(mapped)
        try:
            result = function(*bound.args, **bound.kwargs)
        finally:
            _require_unchanged(mapped)
        if mapped and isinstance(result, Iterator):
            return chain.from_iterable(_checked_batches(result, mapped))
        return result

    return call


def as_strings(values: Strings | None) -> list[str]:
    """A list, from an argument that takes one string or several."""
    return [values] if isinstance(values, str) else list(() if values is None else values)


def as_paths(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _bind(
    function_name: str, signature: inspect.Signature, args: Any, kwargs: Any
) -> inspect.BoundArguments:
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError as error:
        raise UsageError(
            f"{function_name}(): {error}. `help(cooc.{function_name})` lists its parameters."
        ) from None
    for name, value in bound.arguments.items():
        parameter = signature.parameters[name]
        hint = Any if parameter.annotation is parameter.empty else parameter.annotation
        if parameter.kind is parameter.VAR_POSITIONAL:
            bound.arguments[name] = tuple(checked(f"Each of {name}", item, hint) for item in value)
        elif parameter.kind is not parameter.VAR_KEYWORD:
            bound.arguments[name] = checked(name, value, hint)
    return bound


def _mapped_among(values: Iterable[Any]) -> list[Any]:
    items = chain.from_iterable(value if type(value) is list else [value] for value in values)
    return [item for item in items if type(item) is not str and _is_mapped(item)]


def _is_mapped(value: Any) -> bool:
    return hasattr(type(value), "require_unchanged")


def _require_unchanged(mapped: list[Any]) -> None:
    for argument in mapped:
        argument.require_unchanged()


def _checked_batches(results: Iterator[Any], mapped: list[Any]) -> Iterator[list[Any]]:
    while True:
        _require_unchanged(mapped)
        batch = list(islice(results, _RESULTS_PER_CHECK))
        _require_unchanged(mapped)
        if not batch:
            return
        yield batch
