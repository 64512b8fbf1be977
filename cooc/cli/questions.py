"""Queries, from arguments or from standard input."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from typing import TypeVar

import click

from cooc.base.errors import DataError, WordError
from cooc.cli.messages import Reporter
from cooc.runtime.streams import read_stdin, write_stdout

Query = TypeVar("Query")

_ROWS_PER_BATCH = 100_000  # About 20 MB of result rows wait to be printed.
_READ_BYTES = 2**20
_LONGEST_LINE = 2**21  # twice the longest word


def as_word(argument: str) -> str:
    """Under an ASCII locale, Python hands over an argument's UTF-8 bytes undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="replace").strip()


def batches(
    arguments: tuple[str, ...], rows_each: int = 1, separate: bool = False
) -> Iterator[list[str]]:
    """The queries, with `-` standing for the lines of standard input.

    Lines that have arrived are answered together, which is much faster, and without waiting for
    more, so another program can hold a dialogue. With `separate`, a batch is one query, and an
    empty line is printed when the caller has dealt with it.
    """
    size = 1 if separate else max(1, _ROWS_PER_BATCH // max(1, rows_each))
    for is_stream, group in groupby(arguments, lambda argument: argument == "-"):
        for lines in _arriving_lines() if is_stream else [list(group)]:
            for start in range(0, len(lines), size):
                batch = lines[start : start + size]
                if queries := list(filter(None, batch)) if is_stream else batch:
                    yield queries
                if separate:  # after a blank line too, whose sender is also waiting
                    write_stdout(b"\n")


def all_words(arguments: tuple[str, ...]) -> list[str]:
    return list(chain.from_iterable(batches(arguments)))


def question_batches(
    arguments: tuple[str, ...],
    size: int,
    reporter: Reporter,
    separate: bool = False,
    rows_each: int = 1,
) -> Iterator[list[tuple[str, ...]]]:
    """One question of `size` words, or for `-` those on the lines of standard input.

    They come as `batches` gives them. A line with the wrong number of words is reported.
    """
    if arguments == ("-",):
        for lines in batches(arguments, rows_each, separate):
            questions = []
            for line in lines:
                # Tabs let a word hold spaces, as in "new york<tab>paris".
                words = line.split("\t" if line.count("\t") == size - 1 else None)
                if len(words) == size:
                    questions.append(tuple(map(str.strip, words)))
                else:
                    reporter.failed(WordError(f"Each line needs {size} words, not '{line[:60]}'."))
            if questions:
                yield questions
    elif len(arguments) == size:
        yield [arguments]
        if separate:
            write_stdout(b"\n")
    else:
        raise click.UsageError(
            f"Give {size} words, or - to read {size} a line from standard input."
        )


def answer_each(
    in_batches: Iterable[list[Query]], answer: Callable[[Query], object], reporter: Reporter
) -> None:
    """Answer queries one at a time. One that raises `WordError` is reported, and the rest go on."""
    for query in chain.from_iterable(in_batches):
        try:
            answer(query)
        except WordError as error:
            reporter.failed(error)


def _arriving_lines() -> Iterator[list[str]]:
    """The whole lines that each read of standard input brings. They end in LF, CRLF or CR."""
    unfinished, after_cr = b"", False
    while data := read_stdin(_READ_BYTES):
        text = data.removeprefix(b"\n") if after_cr else data  # A read can split a CRLF.
        after_cr = data.endswith(b"\r")
        text = unfinished + text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        *lines, unfinished = text.split(b"\n")
        if len(unfinished) > _LONGEST_LINE:
            raise DataError("Standard input has a line of over 2M. Give one query a line.")
        yield list(map(_as_query, lines))
    if unfinished:
        yield [_as_query(unfinished)]


def _as_query(line: bytes) -> str:
    return line.decode(errors="replace").replace("\ufeff", "").strip()
