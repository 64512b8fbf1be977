"""File names on the command line: completing them, expanding wildcards and opening them."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import cooc
from cooc.base.errors import DataError

if TYPE_CHECKING:
    from cooc.model.index import Index
    from cooc.model.space import Space

_FILE_METAVARS = ("FILE", "TABLE")


def mark_paths(command: click.Command) -> None:
    """Every plain argument names a file, and so does an option whose value is a FILE or TABLE.

    Words and queries have a type of their own, `questions.as_word`, and are left as they are.
    """
    for parameter in command.params:
        is_argument = isinstance(parameter, click.Argument)
        if parameter.type is click.STRING and (is_argument or parameter.metavar in _FILE_METAVARS):
            # The shell then completes it. Checks are left to the library, which words them better.
            parameter.type = click.Path(readable=False)
            if is_argument and sys.platform == "win32":
                parameter.callback = _expand_argument


def _expand_argument(_: click.Context, __: click.Parameter, value: Any) -> Any:
    """Windows shells leave wildcards to the program.

    click could expand them, but in every argument, and so would spoil a query such as `walk*`.
    """
    if isinstance(value, tuple):
        return tuple(name for pattern in value for name in expand(pattern))
    if value is not None and len(names := expand(value)) > 1:
        raise click.BadParameter(f"'{value}' matches {len(names)} files. Name one of them.")
    return value and names[0]


def expand(pattern: str) -> list[str]:
    """The names that `*`, `?` and `**` match, sorted. Brackets are plain, as in cmd.exe."""
    from glob import glob

    pattern = os.path.expanduser(pattern) if pattern.startswith(("~/", "~\\")) else pattern
    if not {"*", "?"} & set(pattern.removeprefix("\\\\?\\")):  # the prefix of a long path
        return [pattern]
    if names := glob(pattern.replace("[", "[[]"), recursive=True):
        return sorted(names, key=lambda name: name.replace(os.sep, "/"))
    raise DataError(f"No file matches '{pattern}'. Check the name and the working folder.")


def load_either(file: str, threads: int | None) -> "Index | Space":
    """An index or a space, whichever the file holds."""
    from cooc.storage.opening import kind_of

    is_index = kind_of(Path(file)) == "index"
    return cooc.load_index(file) if is_index else cooc.load(file, threads=threads)
