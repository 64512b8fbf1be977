"""Commands that ask about words."""

from typing import Any

import click

import cooc
from cooc import choices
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
    from cooc.analysis.lookup import resolve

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


@command
@options.file
@click.argument("benchmarks", nargs=-1, required=True)
@count("--max-vocab", choices.ANALOGY_WORDS, "Analogies use only the N commonest words.")
@option("--encoding", metavar="NAME", help="Of the benchmarks.  [default: utf-8]")
@options.result_format
@options.resources
def evaluate(
    reporter: Reporter, file: str, benchmarks: tuple[str, ...], style: str | None, **settings: Any
) -> None:
    """Score a file against rated word pairs or analogies.

    A benchmark has two words and a rating on each line, or the four words of an analogy.

    \b
    Example:
      cooc evaluate matrix.svd.npz wordsim353.csv questions-words.txt
    """
    space = cooc.load(file, threads=settings["threads"])
    scores = []
    for benchmark in benchmarks:
        try:
            scores.append(cooc.evaluate(space, benchmark, **settings))
        except cooc.DataError as error:
            reporter.failed(error)
    for score in scores:
        if not score.used:
            reporter.note(f"No item of {score.benchmark} has all its words in {file}.")
    Printer(reporter, style, ["benchmark", "metric", "score", "used", "total"]).print(scores)


COMMANDS = [similar, cosine, analogy, collocates, compare, drift, evaluate]
