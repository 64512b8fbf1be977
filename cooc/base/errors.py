"""The exceptions that cooc raises. Each message names the cause and the remedy."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from cooc.base import choices, statistics_choices

# An option and its value. Quoted text and `commands` are matched only to be passed over.
_OPTION = re.compile(
    r"""
    (?<!\w)'[^']*' | `[^`]*`
    | (?<![^\s(]) (?P<option> --[a-z][a-z-]* | -o)
      (?![\w/-] | \.\w)  # not the start of a file's name
      (?: [ ] (?P<word> \w+ (?: [.:-] \w+ )* ) )?
    """,
    re.VERBOSE,
)
_FLAGS = ("force", "lemma", "keep_case", "close_gaps", "word_order", "by_spelling")
_NUMBER = re.compile(r"[\d.]+")
_SIZE_OR_NAME = re.compile(r"[\d.]+[KMGT] | (?:utf|cp)-?\d.* | spacy:.*", re.VERBOSE)
_CHOICES: dict[str, Collection[str]] = {
    "boundary": choices.BOUNDARIES,
    "documents": choices.DOCUMENTS,
    "encoding_errors": choices.ENCODING_ERRORS,
    "input": choices.INPUTS,
    "kind": statistics_choices.PLOTS,
    "measure": statistics_choices.MEASURE_NAMES,
    "preset": choices.PRESETS,
    "to": choices.EXPORTS,
    "tokenizer": choices.TOKENIZERS,
    "weights": choices.WEIGHTS,
    "window": ("whole",),
}
_LARGEST = 2**62  # so that the sum of two values fits in 64 bits


class CoocError(Exception):
    """Anything that cooc refuses to do.

    Messages are written once, naming options as the command line does. `str` gives them to a
    Python caller as keywords: "Lower --min-count" becomes "Lower min_count=".
    """

    advice_in_python = ""
    """A last sentence that has no counterpart on the command line."""

    @property
    def for_command_line(self) -> str:
        return super().__str__()

    def __str__(self) -> str:
        return f"{_OPTION.sub(_as_keyword, self.for_command_line)} {self.advice_in_python}".rstrip()


def _as_keyword(match: re.Match[str]) -> str:
    """`--top 5`, `--memory 1G` and `--force` become `top=5`, `memory='1G'` and `force=True`."""
    option, word = match["option"], match["word"] or ""
    if option is None:
        return match[0]
    name = "output" if option == "-o" else option.removeprefix("--").replace("-", "_")
    if _NUMBER.fullmatch(word):
        return f"{name}={word}"
    if _SIZE_OR_NAME.fullmatch(word) or word in _CHOICES.get(name, ()):
        return f"{name}={word!r}"
    rest_of_sentence = match[0].removeprefix(option)
    return f"{name}={True if name in _FLAGS else ''}{rest_of_sentence}"


class UsageError(CoocError, ValueError):
    """An option has a value that makes no sense."""


class DataError(CoocError):
    """A corpus or file cannot be used as it is, or the machine cannot hold it."""


class WordError(DataError, LookupError):
    """A query word is unknown or has no contexts."""


def many(number: int, noun: str) -> str:
    """For messages: "1 file" or "2,000 files"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def require_choice(option: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise UsageError(f"{option} must be one of {', '.join(choices)}, not {value!r}.")


def require_range(option: str, value: float, least: float, most: float = _LARGEST) -> None:
    if not least <= value <= most:
        is_open_ended = most == _LARGEST and value < most
        allowed = f"at least {least}" if is_open_ended else f"from {least} to {most:,}"
        raise UsageError(f"{option} must be {allowed}, not {value}.")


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
