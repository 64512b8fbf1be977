"""The exceptions that cooc raises. Each message names the cause and the remedy."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any


class CoocError(Exception):
    """Anything that cooc refuses to do."""


class UsageError(CoocError, ValueError):
    """An option has a value that makes no sense."""


class DataError(CoocError):
    """A corpus or file cannot be used as it is, or the machine cannot hold it."""


class WordError(DataError, LookupError):
    """A query word is unknown or has no contexts."""


def require_choice(option: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise UsageError(f"{option} must be one of {', '.join(choices)}, not {value!r}.")


def require_range(option: str, value: float, least: float, most: float = 2**62) -> None:
    if not least <= value <= most:
        allowed = f"at least {least}" if most == 2**62 > value else f"from {least} to {most:,}"
        raise UsageError(f"{option} must be {allowed}, not {value}.")


def whole(option: str, value: Any) -> int:
    """A plain int from any whole number, such as NumPy's or 1e5."""
    if isinstance(value, str) or value % 1:
        raise UsageError(f"{option} must be a whole number, not {value!r}.")
    return int(value)


@contextmanager
def os_errors_as(failure: str, remedy: str) -> Iterator[None]:
    """Put an operating system's error in terms of what the user asked for."""
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has seen enough, which is no fault.
    except OSError as error:
        raise DataError(f"{failure}: {error.strerror or error}. {remedy}") from error


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the imports of an optional dependency."""
    try:
        yield
    except ImportError as error:
        raise DataError(
            f"{purpose} needs {error.name}, which is not installed. Run: pip install "
            f"'cooc[{extra}]' (in a checkout: pip install '.[{extra}]')"
        ) from error
