"""Commands that find similar words."""

from typing import Any

import click

import cooc
from cooc.cli import options, questions
from cooc.cli.messages import Reporter
from cooc.cli.options import command, count, option
from cooc.cli.rendering import Printer


@command
@options.file
@options.words()
@count("--top", 5, "Neighbours of each word.")
@count("--min-count", 1, "Keep words seen fewer times out of the answers.")
@option("--explain", is_flag=True, help="Add the shared contexts that contribute most.")
@option("--all", "every_word", is_flag=True, help="Answer for every word: a thesaurus.")
@options.result_format
@options.resources
def similar(
    reporter: Reporter,
    file: str,
    words: tuple[str, ...],
    explain: bool,
    every_word: bool,
    style: str | None,
    **settings: Any,
) -> None:
    """List the nearest words by cosine.

    In place of WORDS, - reads one word a line from standard input.

    \b
    Example:
      cooc similar matrix.npz you --top 5
    """
    if every_word == bool(words):
        raise click.UsageError("Give either WORDS or --all.")
    space = cooc.load(file, threads=settings["threads"])
    printer = Printer(reporter, style, ["query", "rank", "word", "score"] + ["contexts"] * explain)

    def show(neighbours: Any) -> None:
        printer.print(cooc.explain(space, neighbours) if explain else neighbours)

    if every_word:
        show(cooc.similar_all(space, **settings))
    for batch in questions.batches(words, settings["top"]):
        show(cooc.similar(space, batch, on_error=reporter.failed, **settings))


@command
@options.file
@options.words(metavar="A B")
@options.result_format
def cosine(reporter: Reporter, file: str, words: tuple[str, ...], style: str | None) -> None:
    """Give the cosine of two words.

    In place of A B, - reads one pair a line from standard input.

    \b
    Example:
      cooc cosine matrix.npz you i
    """
    from cooc.query.lookup import resolve

    space = cooc.load(file)
    printer = Printer(reporter, style, ["a", "b", "score"])

    def answer(*typed: str) -> None:
        pair = space.vocabulary.spell(resolve(space, typed, reporter.failed))
        if len(pair) == 2:
            printer.print([(*pair, cooc.cosine(space, *typed))])

    questions.answer_each(words, 2, answer, reporter)


@command
@options.file
@options.words(metavar="A B C")
@count("--top", 5, "Answers to list.")
@options.result_format
@options.resources
def analogy(
    reporter: Reporter, file: str, words: tuple[str, ...], style: str | None, **settings: Any
) -> None:
    """A is to B as C is to what?

    In place of A B C, - reads one question a line from standard input.

    \b
    Example:
      cooc analogy matrix.svd.npz man king woman
    """
    space = cooc.load(file, threads=settings["threads"])
    show = Printer(reporter, style, ["rank", "word", "score"]).print
    questions.answer_each(
        words, 3, lambda *abc: show(cooc.analogy(space, *abc, **settings)), reporter
    )


COMMANDS = [similar, cosine, analogy]
