"""Arguments and options that several commands share, and the frame around every command."""

import os
from collections.abc import Callable, Iterator
from functools import partial, wraps
from itertools import chain, groupby
from typing import Any

import click

from cooc.cli.messages import Reporter
from cooc.errors import DataError

_ROWS_PER_BATCH = 100_000
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def as_word(argument: str) -> str:
    """Under an ASCII locale, Python hands over an argument's UTF-8 bytes undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="replace").strip()


def command(function: Callable[..., None]) -> click.Command:
    """A command with --quiet, whose function gets a `Reporter` first."""

    @wraps(function)
    def run(quiet: bool, **arguments: Any) -> int:
        reporter = Reporter(quiet)
        if "memory" in arguments:
            arguments["progress"] = reporter.progress
        try:
            function(reporter, **arguments)
        finally:
            reporter.hide_bars()
        return reporter.status

    result = click.command()(run)
    result.params.append(click.Option(["-q", "--quiet"], is_flag=True, help="Print only errors."))
    return result


def _combined(*decorators: Decorator) -> Decorator:
    def apply(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def option(*names: str, **settings: Any) -> Decorator:
    """`click.option`, showing its default."""
    return click.option(*names, show_default=settings.pop("show_default", True), **settings)


def count(name: str, default: int | None, text: str) -> Decorator:
    return option(name, type=int, metavar="N", default=default, help=text)


def output(text: str, **settings: Any) -> Decorator:
    return _combined(
        option("-o", "--output", metavar="FILE", help=text, **settings),
        option("--force", is_flag=True, help="Replace the output, whatever file it is."),
    )


def words(name: str = "words", **settings: Any) -> Decorator:
    return click.argument(name, type=as_word, **settings)


file = click.argument("file")
result_format = option(
    "--format",
    "style",
    type=click.Choice(["table", "tsv", "csv", "json"], case_sensitive=False),
    help="How to print results.  [default: table on a terminal, else tsv]",
)
resources = _combined(
    count("--threads", None, "Threads to use.  [default: all usable cores]"),
    option("--memory", default="2G", metavar="SIZE", help="Most memory to use, such as 600M."),
)


def query_batches(arguments: tuple[str, ...], rows_each: int = 1) -> Iterator[list[str]]:
    """The query words, with `-` standing for the lines of standard input.

    Lines that have arrived are answered together, which is much faster, and without waiting for
    more, so another program can hold a dialogue.
    """
    for is_stream, group in groupby(arguments, lambda argument: argument == "-"):
        if not is_stream:
            yield list(group)
            continue
        held = b""
        for data in chain(iter(partial(os.read, 0, 2**20), b""), [b"\n"]):
            *lines, held = (held + data).replace(b"\r", b"\n").split(b"\n")
            if len(held) > 2**21:
                raise DataError("Standard input has a line of over 2M. Give one word a line.")
            text = b"\n".join(lines).decode(errors="replace").replace("\ufeff", "")
            queries = [word for word in map(str.strip, text.split("\n")) if word]
            size = max(1, _ROWS_PER_BATCH // max(1, rows_each))
            yield from (queries[at : at + size] for at in range(0, len(queries), size))
