"""Commands about the company that words keep."""

from typing import Any

import click

import cooc
from cooc.base import choices
from cooc.cli import options, questions
from cooc.cli.messages import Reporter
from cooc.cli.options import command, count, option
from cooc.cli.rendering import Printer


@command
@options.file
@options.words(required=True)
@option(
    "--measure",
    type=click.Choice(choices.MEASURES, case_sensitive=False),
    default="logdice",
    help="What to rank by.",
)
@count("--top", 10, "Collocates of each word.")
@count("--min-pairs", 1, "Leave out pairs with a lower count.")
@options.result_format
@options.resources
def collocates(
    reporter: Reporter, file: str, words: tuple[str, ...], style: str | None, **settings: Any
) -> None:
    """List the words that occur near a word.

    FILE holds counts. In place of WORDS, - reads one word a line from standard input.

    \b
    Example:
      cooc collocates matrix.npz tea --measure log-likelihood
    """
    counts = cooc.load(file, threads=settings["threads"])
    printer = Printer(reporter, style, ["query", "rank", "word", "score", "count", "expected"])
    for batch in questions.batches(words, settings["top"]):
        printer.print(cooc.collocates(counts, batch, on_error=reporter.failed, **settings))


@command
@options.file
@options.words(metavar="A B")
@count("--top", 10, "Contexts on each side.")
@options.result_format
@options.resources
def compare(
    reporter: Reporter, file: str, words: tuple[str, ...], style: str | None, **settings: Any
) -> None:
    """Show the contexts that two words share or differ in.

    FILE holds counts. The scores are logDice, or 0 for a pair that was never seen. In place of
    A B, - reads one pair a line from standard input.

    \b
    Example:
      cooc compare matrix.npz strong powerful
    """
    counts = cooc.load(file, threads=settings["threads"])
    show = Printer(reporter, style, ["side", "context", "score_a", "score_b"]).print
    questions.answer_each(
        words, 2, lambda *ab: show(cooc.compare(counts, *ab, **settings)), reporter
    )


@command
@click.argument("old")
@click.argument("new")
@count("--top", 20, "Words to list.")
@count("--min-count", None, "Judge only words seen this often in both.  [default: by corpus size]")
@options.result_format
@options.resources
def drift(reporter: Reporter, old: str, new: str, style: str | None, **settings: Any) -> None:
    """List the words whose use differs most between two corpora.

    OLD and NEW hold counts, built with the same window and tokenizer.

    \b
    Example:
      cooc drift 1900s.npz 2000s.npz
    """
    spaces = (cooc.load(file, threads=settings["threads"]) for file in (old, new))
    shifts = cooc.drift(*spaces, **settings)
    Printer(reporter, style, ["rank", "word", "score", "old", "new"]).print(shifts)


COMMANDS = [collocates, compare, drift]
