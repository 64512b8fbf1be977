"""Arguments and options that several commands share, and the frame around every command."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

import click

from cooc.cli.messages import Reporter
from cooc.cli.paths import mark_paths
from cooc.cli.questions import as_word

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_LOADED_ARGUMENTS = ("file", "target", "reference")  # files whose words must fit in --memory


def command(function: Callable[..., None]) -> click.Command:
    """Make a command with --quiet. Its function gets a `Reporter`, and then the arguments.

    One that takes --memory also gets `progress`, to pass on to the library with it. The command
    has the function's name, without the underscore of a name such as `import_`.
    """

    @wraps(function)
    def run(quiet: bool, **arguments: Any) -> int:
        # From deep inside other imports, NumPy's can take a third longer: Python then keeps
        # adding and freeing a piece of its stack.
        import numpy  # noqa: F401

        from cooc.runtime.allocator import share_freed_memory
        from cooc.runtime.truncation import surviving_cut_files

        share_freed_memory()
        reporter = Reporter(quiet)
        if "memory" in arguments:
            arguments["progress"] = reporter.progress
            if files := [arguments[name] for name in _LOADED_ARGUMENTS if name in arguments]:
                from cooc.storage.sizing import require_room_to_load

                require_room_to_load(files, arguments["memory"])
        try:
            with surviving_cut_files():
                function(reporter, **arguments)
        finally:
            reporter.hide_bars()
        return reporter.status

    result = click.command(function.__name__.rstrip("_"))(run)
    result.params.append(click.Option(["-q", "--quiet"], is_flag=True, help="Print only errors."))
    mark_paths(result)
    return result


def combined(*decorators: Decorator) -> Decorator:
    """Several options as one decorator. `--help` lists them in this order."""

    def apply(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def option(*names: str, **settings: Any) -> Decorator:
    """`click.option`, showing its default."""
    return click.option(*names, show_default=True, **settings)


def count(name: str, default: int | None, text: str) -> Decorator:
    return option(name, type=int, metavar="N", default=default, help=text)


def one_of(name: str, values: Collection[str], text: str, **settings: Any) -> Decorator:
    """A choice, in any letter case."""
    choice = click.Choice(list(values), case_sensitive=False)
    return option(name, type=choice, help=text, **settings)


def output(text: str, **settings: Any) -> Decorator:
    return combined(
        option("-o", "--output", metavar="FILE", help=text, **settings),
        option("--force", is_flag=True, help="Replace the output, whatever file it is."),
    )


def as_window(text: str) -> tuple[int, int] | str:
    """The words to the left and right, from "5" or "0,3"."""
    if text.lower() == "whole":
        return "whole"
    try:
        left, right = map(int, text.split(",") if "," in text else (text, text))
    except ValueError:
        raise ValueError(f"{text!r} is not a number of words, two such as 0,3, or whole.") from None
    return left, right


def words(**settings: Any) -> Decorator:
    """Words or queries. Unlike any other argument, they are not taken for file names."""
    return click.argument("words", type=as_word, nargs=-1, **settings)


file = click.argument("file")
result_format = option(
    "--format",
    "style",
    type=click.Choice(["table", "tsv", "csv", "json"], case_sensitive=False),
    help="How to print results.  [default: table on a terminal, else tsv]",
)
separate = option(
    "--separate",
    is_flag=True,
    help="End each query's answer with an empty line, even if the query fails.",
)
resources = combined(
    count("--threads", None, "Threads to use.  [default: all usable cores]"),
    option(
        "--memory",
        metavar="SIZE",
        help="Most memory to use, such as 600M.  [default: 2G, or what a container allows]",
    ),
)
