"""Commands about the company that words keep."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import cooc
from cooc.base.choices import BOUNDARIES
from cooc.base.statistics_choices import INDEX_WINDOW, MEASURE_NAMES
from cooc.cli import options, questions
from cooc.cli.messages import Reporter
from cooc.cli.options import command, count, one_of, option
from cooc.cli.paths import load_either
from cooc.cli.rendering import Printer
from cooc.cli.search import min_docs_advice, selection, word_filters

if TYPE_CHECKING:
    from cooc.model.index import Index
    from cooc.model.space import Space
    from cooc.query.collocation import Contrast

_windows = options.combined(
    option(
        "--window",
        type=options.as_window,
        metavar="N|L,R",
        help=f"On an index, the words counted on each side.  [default: {INDEX_WINDOW}]",
    ),
    one_of("--boundary", BOUNDARIES, "On an index, what no window may cross.  [default: file]"),
)


@command
@options.file
@options.words(required=True)
@one_of("--measure", MEASURE_NAMES, "What to rank by.", default="logdice")
@count("--top", 10, "Collocates of each word.")
@count("--min-pairs", None, "Leave out pairs with a lower count, and rank by score alone.")
@_windows
@selection
@word_filters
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

    FILE holds counts, or is an index. On an index, each of WORDS is a query as for kwic, with
    quotes around one of several words. Pairs seen only once or twice come after the others. In
    place of WORDS, - reads one a line from standard input.

    \b
    Example:
      cooc collocates matrix.npz tea --measure log-likelihood
      cooc collocates corpus.npz 'young man' --where 'year<1880' --min-docs 3
    """
    counts = load_either(file, settings["threads"])
    columns = ["query", "rank", "word", "score", "count", "expected"]
    if counts.kind == "index":
        columns += ["frequency", "documents"]
    titles = {"score": MEASURE_NAMES[settings["measure"]], "count": _count_name(counts)}
    if settings["measure"] == "count":
        titles["score"] = "score"
    printer = Printer(reporter, style, columns, titles)
    for batch in questions.batches(words, settings["top"], separate):
        errors: list[cooc.WordError] = []
        rows = cooc.collocates(counts, batch, on_error=errors.append, **settings)
        for error in errors:
            reporter.failed(error)
        printer.print(rows)
        if not rows and not errors:
            _note_nothing_left(reporter, counts, settings["min_docs"])
    _note_weights(reporter, counts)


@command
@options.file
@options.words(metavar="A B")
@count("--top", 10, "Contexts on each side.")
@_windows
@selection
@word_filters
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

    FILE holds counts, or is an index. The scores are logDice. A pair that was never seen has a
    blank in a table, and 0 in other formats. In place of A B, - reads one pair a line from
    standard input.

    \b
    Example:
      cooc compare matrix.npz strong powerful
    """
    counts = load_either(file, settings["threads"])
    columns = ["side", "context", "score_a", "score_b", "count_a", "count_b"]
    printer = Printer(reporter, style, columns)

    def answer(pair: tuple[str, ...]) -> None:
        a, b = pair
        rows = cooc.compare(counts, a, b, **settings)
        if printer.style == "table":
            _print_contrasts_by_name(reporter, rows, a, b, _count_name(counts))
        else:
            printer.print(rows)
        if not rows:
            _note_nothing_left(reporter, counts, settings["min_docs"])

    questions.answer_each(
        questions.question_batches(words, 2, reporter, separate), answer, reporter
    )
    _note_weights(reporter, counts)


@command
@click.argument("old")
@click.argument("words", nargs=-1, metavar="[NEW] [WORDS]...")
@count("--top", None, "Words to list.  [default: 20, or all that are named]")
@count("--min-count", None, "Judge only words seen this often in both.  [default: by corpus size]")
@_windows
@selection
@option(
    "--against",
    multiple=True,
    type=questions.as_word,
    metavar="CONDITION",
    help="The new documents.  [default: those that --where leaves out]",
)
@option("--pos", metavar="TAGS", help="Count only these parts of speech, such as NOUN,ADJ.")
@option("--stopwords", metavar="FILE", help="Leave out the words in this file.")
@count("--min-docs", None, "Documents that a word must be in.  [default: spread over many]")
@options.result_format
@options.resources
def drift(
    reporter: Reporter, old: str, words: tuple[str, ...], style: str | None, **settings: Any
) -> None:
    """List the words whose use differs most between two corpora.

    OLD and NEW hold counts that were built alike, or are two indexes. One index will do, with
    --where for its old documents. From an index, words that belong to a few documents, such as
    names, are left out. With WORDS, only those are judged.

    \b
    Example:
      cooc drift 1900s.npz 2000s.npz
      cooc drift corpus.npz station --where 'year<1880' --against 'year>=1900'
    """
    from cooc.storage.sizing import require_room_to_load

    require_room_to_load([old, *words[:1]], settings["memory"])
    before, after, new = load_either(old, settings["threads"]), None, None
    if words and (not settings["where"] or _is_cooc_file(words[0])):
        new, words = words[0], words[1:]
        after = load_either(new, settings["threads"])
    named = questions.all_words(tuple(map(questions.as_word, words))) if words else None
    shifts = cooc.drift(before, after, named, on_error=reporter.failed, **settings)
    where, against = ", ".join(settings["where"]), ", ".join(settings["against"])
    titles = {"old": where, "new": against or "the rest"}
    if new is not None:
        titles = {"old": f"{old} {where}".strip(), "new": f"{new} {against}".strip()}
    Printer(reporter, style, ["rank", "word", "score", "old", "new"], titles).print(shifts)


def _note_nothing_left(reporter: Reporter, counts: "Space | Index", min_docs: int) -> None:
    reporter.note(f"Nothing is left to list. {min_docs_advice(counts, min_docs, 'Filter less.')}")


def _is_cooc_file(argument: str) -> bool:
    """With --where, the second argument may be a file or the first word."""
    from cooc.storage.opening import kind_of

    return argument.lower().endswith(".npz") or kind_of(Path(argument)) is not None


def _print_contrasts_by_name(
    reporter: Reporter, rows: "list[Contrast]", a: str, b: str, count_name: str
) -> None:
    """A table for people, in which each word heads its own score and count.

    A pair that was never seen has no score here, since 0 would look higher than a negative one.
    """
    titles = ["goes with", "context", f"{a} logDice", count_name, f"{b} logDice", count_name]
    names = {"both": "both", "a": a, "b": b}
    Printer(reporter, "table", titles).print(
        (
            names[row.side],
            row.context,
            row.score_a if row.count_a else None,
            row.count_a,
            row.score_b if row.count_b else None,
            row.count_b,
        )
        for row in rows
    )


def _count_name(counts: "Space | Index") -> str:
    return "count" if counts.origin.build.context.weights == "flat" else "weighted count"


def _note_weights(reporter: Reporter, counts: "Space | Index") -> None:
    if (weights := counts.origin.build.context.weights) != "flat":
        reporter.note(
            f"These are weighted counts (--weights {weights}), not numbers of occurrences, so no "
            "score is a test of significance. For that, build with --weights flat."
        )


COMMANDS = [collocates, compare, drift]
