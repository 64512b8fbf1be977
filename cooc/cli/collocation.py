"""Commands about the company that words keep."""

from typing import TYPE_CHECKING, Any

import click

import cooc
from cooc.base.statistics_choices import MEASURE_NAMES
from cooc.cli import options, questions
from cooc.cli.messages import Reporter
from cooc.cli.options import command, count, option
from cooc.cli.rendering import Printer

if TYPE_CHECKING:
    from cooc.query.collocation import Contrast


@command
@options.file
@options.words(required=True)
@option(
    "--measure",
    type=click.Choice(list(MEASURE_NAMES), case_sensitive=False),
    default="logdice",
    help="What to rank by.",
)
@count("--top", 10, "Collocates of each word.")
@count("--min-pairs", None, "Leave out pairs with a lower count, and rank by score alone.")
@options.result_format
@options.separate
@options.resources
def collocates(
    reporter: Reporter,
    file: str,
    words: tuple[str, ...],
    style: str | None,
    separate: bool,
    **settings: Any,
) -> None:
    """List the words that occur near a word.

    FILE holds counts. Pairs seen only once or twice come after the others. In place of WORDS, -
    reads one word a line from standard input.

    \b
    Example:
      cooc collocates matrix.npz tea --measure log-likelihood
    """
    counts = cooc.load(file, threads=settings["threads"])
    columns = ["query", "rank", "word", "score", "count", "expected"]
    titles = {"score": MEASURE_NAMES[settings["measure"]], "count": _count_name(counts)}
    if settings["measure"] == "count":
        titles["score"] = "score"
    printer = Printer(reporter, style, columns, titles)
    for batch in questions.batches(words, settings["top"], separate):
        printer.print(cooc.collocates(counts, batch, on_error=reporter.failed, **settings))
    _note_weights(reporter, counts)


@command
@options.file
@options.words(metavar="A B")
@count("--top", 10, "Contexts on each side.")
@options.result_format
@options.separate
@options.resources
def compare(
    reporter: Reporter,
    file: str,
    words: tuple[str, ...],
    style: str | None,
    separate: bool,
    **settings: Any,
) -> None:
    """Show the contexts that two words share or differ in.

    FILE holds counts. The scores are logDice, or 0 for a pair that was never seen. In place of
    A B, - reads one pair a line from standard input.

    \b
    Example:
      cooc compare matrix.npz strong powerful
    """
    counts = cooc.load(file, threads=settings["threads"])
    columns = ["side", "context", "score_a", "score_b", "count_a", "count_b"]
    printer = Printer(reporter, style, columns)

    def answer(a: str, b: str) -> None:
        rows = cooc.compare(counts, a, b, **settings)
        if printer.style == "table":
            _print_contrasts_by_name(reporter, rows, a, b, _count_name(counts))
        else:
            printer.print(rows)

    questions.answer_each(words, 2, answer, reporter, separate)
    _note_weights(reporter, counts)


@command
@click.argument("old")
@click.argument("new")
@options.words()
@count("--top", None, "Words to list.  [default: 20, or all that are named]")
@count("--min-count", None, "Judge only words seen this often in both.  [default: by corpus size]")
@options.result_format
@options.resources
def drift(
    reporter: Reporter,
    old: str,
    new: str,
    words: tuple[str, ...],
    style: str | None,
    **settings: Any,
) -> None:
    """List the words whose use differs most between two corpora.

    OLD and NEW hold counts, built with the same window and tokenizer. With WORDS, only those are
    judged.

    \b
    Example:
      cooc drift 1900s.npz 2000s.npz
    """
    before, after = (cooc.load(file, threads=settings["threads"]) for file in (old, new))
    named = questions.all_words(words) if words else None
    shifts = cooc.drift(before, after, named, on_error=reporter.failed, **settings)
    columns = ["rank", "word", "score", "old", "new"]
    Printer(reporter, style, columns, {"old": old, "new": new}).print(shifts)


def _print_contrasts_by_name(
    reporter: Reporter, rows: "list[Contrast]", a: str, b: str, count_name: str
) -> None:
    """A table for people, in which each word heads its own score and count."""
    titles = ["goes with", "context", f"{a} logDice", count_name, f"{b} logDice", count_name]
    names = {"both": "both", "a": a, "b": b}
    Printer(reporter, "table", titles).print(
        (names[row.side], row.context, row.score_a, row.count_a, row.score_b, row.count_b)
        for row in rows
    )


def _count_name(counts: "cooc.Space") -> str:
    return "count" if counts.origin.build.context.weights == "flat" else "weighted count"


def _note_weights(reporter: Reporter, counts: "cooc.Space") -> None:
    if (weights := counts.origin.build.context.weights) != "flat":
        reporter.note(
            f"These are weighted counts (--weights {weights}), not numbers of occurrences, so no "
            "score is a test of significance. For that, build with --weights flat."
        )


COMMANDS = [collocates, compare, drift]
