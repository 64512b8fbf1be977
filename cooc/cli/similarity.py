"""Commands that find similar words. They print answers as they come, so none piles up in memory."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

import cooc
from cooc.cli import options, questions
from cooc.cli.messages import Reporter
from cooc.cli.options import command, count, option
from cooc.cli.rendering import Printer

if TYPE_CHECKING:
    from cooc.query.neighbours import Asker, Found

# Python prints fewer rows than this before the kernels would have loaded.
_ROWS_WORTH_A_KERNEL = 20_000
_ROWS_PER_VECTOR = 50  # With --by-spelling, a query's own vector takes the memory of so many rows.
_CONTEXT_LETTERS_AT_ONCE = 2**20  # Short words may share very long contexts.

_min_count = count(
    "--min-count",
    None,
    "Keep words seen fewer times out of the answers.  [default: 1, but vectors keep barely "
    "attested words out of a common word's answers]",
)


@command
@options.file
@options.words()
@count("--top", 5, "Neighbours of each word.")
@_min_count
@option("--explain", is_flag=True, help="Add the shared contexts that contribute most.")
@option("--by-spelling", is_flag=True, help="Answer a word with no vector from its spelling.")
@option("--all", "every_word", is_flag=True, help="Answer for every word: a thesaurus.")
@options.result_format
@options.separate
@options.resources
def similar(
    reporter: Reporter,
    file: str,
    words: tuple[str, ...],
    top: int,
    min_count: int | None,
    explain: bool,
    by_spelling: bool,
    every_word: bool,
    style: str | None,
    separate: bool,
    **limits: Any,
) -> None:
    """List the nearest words by cosine.

    In place of WORDS, - reads one word a line from standard input.

    \b
    Example:
      cooc similar matrix.npz you --top 5
    """
    if every_word == bool(words):
        raise click.UsageError("Give either WORDS or --all.")
    if every_word and (by_spelling or separate):
        raise click.UsageError("--by-spelling and --separate are for WORDS, not for --all.")
    asker = _open(file, top, min_count, limits)
    space = asker.space
    if explain:
        space.cells("--explain")
    if by_spelling:
        space.origin.require("--by-spelling", space.name, "svd")
    printer = Printer(reporter, style, ["query", "rank", "word", "score"] + ["contexts"] * explain)
    show = _print_explained if explain else _print_neighbours

    if every_word:
        show(printer, asker.every_word())
    ask = asker.words_or_spellings if by_spelling else asker.words
    rows_each = top + _ROWS_PER_VECTOR * by_spelling
    for batch in questions.batches(words, rows_each, separate):
        show(printer, ask(batch, reporter.failed))


def _open(file: str, top: int, min_count: int | None, limits: dict[str, Any]) -> "Asker":
    from pathlib import Path

    from cooc.query.neighbours import Asker
    from cooc.runtime.budget import Nearest
    from cooc.runtime.resources import Resources
    from cooc.storage.loading import read_space

    resources = Resources.of(**limits)
    # The search reads again all that loading has checked, so a file that fits stays in memory. Its
    # vocabulary is not reserved yet and will shrink the share, so it may take only half.
    space = read_space(Path(file), resources, resources.share(Nearest.ROWS) // 2)
    return Asker(space, top, min_count, resources)


def _print_neighbours(printer: Printer, stream: Iterable["Found"]) -> None:
    for found in stream:
        queries, ranks, words, scores = found.answers
        all_rows = len(found.question.queries) * ranks.max()
        if printer.is_plain_tsv and all_rows > _ROWS_WORTH_A_KERNEL:
            from cooc.exporting.lines import WordColumn, pair_lines

            left = WordColumn(found.question.labels, queries)
            right = WordColumn(found.space.vocabulary, words)
            printer.write_bytes(pair_lines(left, right, scores, ranks))
        else:
            printer.print(zip(*found.columns(), strict=True))
    printer.print([])  # CSV has its header even if there is no answer.


def _print_explained(printer: Printer, stream: Iterable["Found"]) -> None:
    from cooc.query.explanation import shared_contexts

    for found in stream:
        queries = found.question.queries.terms[found.answers.queries, 0]
        pairs = zip(queries.tolist(), found.answers.words.tolist(), strict=True)
        rows, size = [], 0
        for row, (a, b) in zip(zip(*found.columns(), strict=True), pairs, strict=True):
            contexts = shared_contexts(found.space, a, b)
            rows.append((*row, contexts))
            if (size := size + sum(map(len, contexts))) > _CONTEXT_LETTERS_AT_ONCE:
                printer.print(rows)
                rows, size = [], 0
        printer.print(rows)
    printer.print([])


@command
@options.file
@options.words(metavar="A B")
@options.result_format
@options.separate
@options.resources
def cosine(
    reporter: Reporter,
    file: str,
    words: tuple[str, ...],
    style: str | None,
    separate: bool,
    **limits: Any,
) -> None:
    """Give the cosine of two words.

    In place of A B, - reads one pair a line from standard input.

    \b
    Example:
      cooc cosine matrix.npz you i
    """
    from cooc.query.lookup import resolve_groups
    from cooc.query.similarity import pair_cosines
    from cooc.runtime.resources import Resources

    resources = Resources.of(**limits)
    space = cooc.load(file, threads=resources.threads)
    printer = Printer(reporter, style, ["a", "b", "score"], {"a": "word", "b": "compared with"})
    for batch in questions.question_batches(words, 2, reporter, separate):
        pairs = resolve_groups(space, batch, 2, reporter.failed)
        if len(pairs):
            scores = pair_cosines(space, pairs, resources).tolist()
            printer.print(zip(*map(space.vocabulary.words_at, pairs.T), scores, strict=True))


@command
@options.file
@options.words(metavar="A B C")
@count("--top", 5, "Answers to list.")
@_min_count
@options.result_format
@options.separate
@options.resources
def analogy(
    reporter: Reporter,
    file: str,
    words: tuple[str, ...],
    top: int,
    min_count: int | None,
    style: str | None,
    separate: bool,
    **limits: Any,
) -> None:
    """A is to B as C is to what?

    In place of A B C, - reads one question a line from standard input. A last column then names
    each answer's question.

    \b
    Example:
      cooc analogy matrix.svd.npz paris france rome
    """
    from cooc.query.lookup import resolve_groups

    asker = _open(file, top, min_count, limits)
    space = asker.space
    names_questions = words == ("-",)
    printer = Printer(reporter, style, ["rank", "word", "score"] + ["question"] * names_questions)
    for batch in questions.question_batches(words, 3, reporter, separate, top):
        for found in asker.analogies(resolve_groups(space, batch, 3, reporter.failed)):
            labels, ranks, answers, scores = found.columns()
            columns = [ranks, answers, scores] + [labels] * names_questions
            printer.print(zip(*columns, strict=True))


COMMANDS = [similar, cosine, analogy]
