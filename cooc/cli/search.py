"""Commands that ask an index."""

import sys
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

import cooc
from cooc.base import choices
from cooc.base.errors import many
from cooc.cli import options, questions
from cooc.cli.messages import Reporter
from cooc.cli.options import command, count, one_of, option
from cooc.cli.paths import load_either
from cooc.cli.rendering import Printer

if TYPE_CHECKING:
    from cooc.model.index import Index
    from cooc.model.space import Space
    from cooc.search.concordance import Concordance

_LINES_ON_TERMINAL = 40
_LINES_PER_DRAWING = 1000

selection = options.combined(
    option(
        "--where",
        multiple=True,
        type=questions.as_word,
        metavar="CONDITION",
        help="Use only documents that meet it, such as 'year<1880'. Repeatable.",
    ),
    option(
        "--lemma/--no-lemma",
        default=None,
        help="Use dictionary forms.  [default: as the index was made]",
    ),
)
word_filters = options.combined(
    option("--pos", metavar="TAGS", help="List only these parts of speech, such as NOUN,PROPN."),
    option("--stopwords", metavar="FILE", help="Leave out the words in this file."),
    count("--min-docs", 1, "List only what occurs in this many documents."),
)


def min_docs_advice(file: "Index | Space", min_docs: int, otherwise: str) -> str:
    """What to do about an empty list, for which --min-docs may be to blame."""
    if file.kind != "index" or min_docs == 1:
        return otherwise
    if (documents := file.document_count) < min_docs:
        return f"--min-docs is {min_docs}, but {file.name} has only {many(documents, 'document')}."
    return f"{otherwise} Or lower --min-docs."


@command
@click.argument("index")
@options.words(required=True, metavar="QUERY")
@count("--width", 8, "Words to show on each side.")
@option("--near", type=questions.as_word, metavar="WORD", help="Only matches with this close by.")
@option(
    "--window", type=options.as_window, default="5", metavar="N|L,R", help="How far --near may be."
)
@one_of("--boundary", choices.BOUNDARIES, "What no match or window may cross.", default="file")
@one_of(
    "--sort",
    choices.SORTS,
    "Order by place in the corpus, or by the words on one side.",
    default="position",
)
@count("--top", None, f"Lines to print.  [default: {_LINES_ON_TERMINAL} on a terminal, else all]")
@count("--sample", None, "Print this many lines from all over the corpus.")
@option(
    "--show",
    multiple=True,
    type=questions.as_word,
    metavar="FIELD",
    help="Add this field to each line. Repeatable.",
)
@selection
@options.separate
@options.result_format
@options.resources
def kwic(
    reporter: Reporter,
    index: str,
    words: tuple[str, ...],
    separate: bool,
    style: str | None,
    **settings: Any,
) -> None:
    """Show each match of a query in its context.

    A QUERY is one or more words in a row. In it, machine* is any word that starts so, * is any
    one word, and grey|gray is either. In place of QUERY, - reads one a line from standard input.

    \b
    Example:
      cooc kwic corpus.npz 'young man' --sort right
      cooc kwic corpus.npz gay --near little --show author --where 'year<1880'
    """
    opened = cooc.load_index(index)
    is_cut_short = sys.stdout.isatty() and settings["top"] is None and settings["sample"] is None
    if is_cut_short:
        settings["top"] = _LINES_ON_TERMINAL
    printer: Printer | None = None  # One serves every query, so that CSV has one header.

    def answer(query: str) -> None:
        nonlocal printer
        lines = cooc.kwic(opened, query, **settings)
        printer = printer or Printer(reporter, style, lines.columns)
        printed = _print_lines(lines, printer, colour=sys.stdout.isatty())
        if sys.stdout.isatty() or not printed:
            may_be_more = printed in (settings["top"], settings["sample"])
            total = lines.total if may_be_more else printed  # Counting takes another search.
            near = f" near '{settings['near']}'" if settings["near"] else ""
            reporter.note(_tell_total(f"'{query}'{near}", printed, total, is_cut_short))

    # The words of one query may come as several arguments: `cooc kwic corpus.npz young man`.
    queries = words if words == ("-",) else (" ".join(words),)
    questions.answer_each(questions.batches(queries, separate=separate), answer, reporter)


def _print_lines(lines: "Concordance", printer: Printer, colour: bool) -> int:
    rows, printed = lines.rows(), 0
    while batch := list(islice(rows, _LINES_PER_DRAWING)):
        if printer.style == "table":
            from cooc.cli.concordance import draw

            printer.write_bytes(draw(batch, colour).encode())
        else:
            printer.print(batch)
        printed += len(batch)
    printer.print([])  # CSV has its header even with no lines.
    return printed


def _tell_total(sought: str, printed: int, total: int, is_cut_short: bool) -> str:
    if printed == total:
        return f"{total:,} match{'es' * (total != 1)} for {sought}."
    advice = " For more, give --top N or --sample N, or send them to a file." * is_cut_short
    return f"{printed:,} of {total:,} matches for {sought}.{advice}"


@command
@click.argument("index")
@options.words(metavar="[QUERY]...")
@option(
    "--by",
    type=questions.as_word,
    metavar="FIELD",
    help="Count apart for each value. year:10 rounds to tens, and date:year or date:month dates.",
)
@count("--ngram", 1, "With no QUERY, list runs of this many words.")
@count("--top", 20, "With no QUERY, how many to list (for each group).")
@selection
@word_filters
@options.separate
@options.result_format
@options.resources
def freq(
    reporter: Reporter,
    index: str,
    words: tuple[str, ...],
    separate: bool,
    style: str | None,
    **settings: Any,
) -> None:
    """Count queries, or list the commonest words or runs of words.

    Each QUERY is as for kwic, with quotes around one of several words. In place of them, - reads
    one a line from standard input.

    \b
    Example:
      cooc freq corpus.npz gentleman 'machine*' --by year:10
      cooc freq corpus.npz --ngram 4
    """
    opened = cooc.load_index(index)
    grouped = [] if settings["by"] is None else ["group"]
    columns = [*grouped, "term", "count", "per_million", "documents"]
    printer = Printer(reporter, style, columns, titles={"group": settings["by"]})
    for queries in questions.batches(words, separate=separate):
        printer.print(cooc.freq(opened, queries, **settings))
    if not words:
        printer.print(rows := cooc.freq(opened, **settings))
        if not rows:
            reporter.note("Nothing is left to list. Lower --ngram or --min-docs, or filter less.")


@command
@click.argument("target")
@click.argument("reference", required=False)
@option(
    "--against",
    multiple=True,
    type=questions.as_word,
    metavar="CONDITION",
    help="Compare with these documents. Repeatable.  [default: those that --where left out]",
)
@count("--top", 20, "Words to list.")
@selection
@word_filters
@options.result_format
@options.resources
def keywords(
    reporter: Reporter, target: str, reference: str | None, style: str | None, **settings: Any
) -> None:
    """List the words that set some documents apart from others.

    TARGET and REFERENCE are indexes or count files. With one index, --where chooses the target's
    documents. The score is G², and log_ratio is log₂ of how many times as common the word is.

    \b
    Example:
      cooc keywords corpus.npz --where author=Dickens --min-docs 3
      cooc keywords letters.npz novels.npz
    """
    files = [
        load_either(file, settings["threads"]) for file in (target, reference) if file is not None
    ]
    rows = cooc.keywords(*files, **settings)
    columns = ["rank", "word", "score", "log_ratio", "count", "reference_count", "documents"]
    Printer(reporter, style, columns, titles={"score": "G²"}).print(rows)
    if not rows:
        reporter.note("No word that may be listed is commoner in the target.")


@command
@click.argument("index")
@count("--min-count", None, "Fewest occurrences.  [default: 1 in a million tokens, at least 5]")
@count("--top", None, "Phrases to list.  [default: all]")
@selection
@word_filters
@options.result_format
@options.resources
def phrases(reporter: Reporter, index: str, style: str | None, **settings: Any) -> None:
    """List the runs of words that behave as one, such as `new york`.

    Those that are both tight and common come first. --phrases reads the list, and joins each
    phrase into one token.

    \b
    Example:
      cooc phrases corpus.npz > phrases.tsv
      cooc build corpus.npz --preset prose --phrases phrases.tsv
    """
    opened = cooc.load_index(index)
    rows = cooc.phrases(opened, **settings)
    Printer(reporter, style, ["phrase", "count", "score"]).print(rows)
    if not rows:
        advice = min_docs_advice(
            opened, settings["min_docs"], "Try a lower --min-count, or more text."
        )
        reporter.note(f"No phrase was found. {advice}")


COMMANDS = [kwic, freq, keywords, phrases]
