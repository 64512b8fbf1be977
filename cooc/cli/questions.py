"""Query words, from arguments or from standard input."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, groupby

import click

from cooc.base.errors import DataError, WordError
from cooc.cli.messages import Reporter

_ROWS_PER_BATCH = 100_000


def as_word(argument: str) -> str:
    """Under an ASCII locale, Python hands over an argument's UTF-8 bytes undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="replace").strip()


def batches(arguments: tuple[str, ...], rows_each: int = 1) -> Iterator[list[str]]:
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


def all_words(arguments: tuple[str, ...]) -> list[str]:
    return list(chain.from_iterable(batches(arguments)))


def answer_each(
    arguments: tuple[str, ...], size: int, answer: Callable[..., None], reporter: Reporter
) -> None:
    """Answer one question of `size` words, or for `-` one on each line of standard input."""
    if len(arguments) == size:
        answer(*arguments)
        return
    if arguments != ("-",):
        raise click.UsageError(
            f"Give {size} words, or - to read {size} a line from standard input."
        )
    for line in chain.from_iterable(batches(arguments)):
        try:
            if len(words := line.split()) != size:
                raise WordError(f"Each line needs {size} words, not '{line[:60]}'.")
            answer(*words)
        except WordError as error:
            reporter.failed(error)
