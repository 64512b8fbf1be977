"""Commands that read a corpus or add counts."""

from typing import Any

import click

import cooc
from cooc.base import choices
from cooc.cli import options
from cooc.cli.messages import Reporter
from cooc.cli.options import command, count, one_of, option
from cooc.cli.summary import suggest_prose, summarize, summarize_index


def _tokenizer(text: str) -> str:
    """A tokenizer's name may be typed in any case, but a model's may not."""
    name, colon, model = text.partition(":")
    return name.lower() + colon + model


def _flag(name: str, text: str) -> options.Decorator:
    return option(name, is_flag=True, default=None, help=text)


def _word_options(default_tokenizer: str) -> options.Decorator:
    return options.combined(
        option(
            "--tokenizer",
            type=_tokenizer,
            metavar="NAME",
            help=f"How text becomes words: {', '.join(choices.TOKENIZERS)}.  "
            f"[default: {default_tokenizer}]",
        ),
        option("--language", metavar="CODE", help="For words: casing, elision and lemmas."),
        _flag("--keep-case", "Do not lowercase."),
        _flag("--lemma", "Use dictionary forms."),
        option(
            "--pos", metavar="TAG,...", help="Keep only these parts of speech, such as NOUN,ADJ."
        ),
        option("--phrases", metavar="FILE", help="Join each run of words in this list."),
        option("--user-words", metavar="FILE", help="Words that korean must keep whole."),
    )


_reading_options = options.combined(
    one_of(
        "--input",
        choices.INPUTS,
        f"The files' format: {', '.join(choices.INPUTS)}.  [default: by extension]",
        metavar="KIND",
    ),
    option("--text", multiple=True, metavar="COLUMN", help="A table's column of text. Repeatable."),
    one_of("--documents", choices.DOCUMENTS, "What a plain file's documents are.  [default: file]"),
    option("--name-fields", metavar="PATTERN", help="Fields from names: '{author}_{year}.txt'."),
    option("--metadata", metavar="TABLE", help="Fields from a table that has a file column."),
    option(
        "--where",
        multiple=True,
        metavar="CONDITION",
        help="Keep only such documents, as in 'rating<=4'. Repeatable.",
    ),
    option("--exclude", multiple=True, metavar="GLOB", help="Skip such files. Repeatable."),
    option("--encoding", metavar="NAME", help="Of the corpus and word lists.  [default: utf-8]"),
    one_of(
        "--encoding-errors",
        choices.ENCODING_ERRORS,
        "What undecodable bytes do.  [default: strict]",
    ),
)


@command
@click.argument("corpus", nargs=-1, required=True)
@options.output("Where to save the counts.", default="matrix.npz")
@one_of("--preset", choices.PRESETS, "Settings for ordinary text. Other options win over it.")
@option(
    "--window",
    type=options.as_window,
    metavar="N|L,R|whole",
    help="Words counted on each side, or the whole unit.  [default: 1]",
)
@one_of("--weights", choices.WEIGHTS, "Weight at distance d: 1, (N-d+1)/N or 1/d.  [default: flat]")
@one_of("--boundary", choices.BOUNDARIES, "The unit that a window stays in.  [default: file]")
@option(
    "--word-order/--no-word-order",
    default=None,
    help="Also count the next two words apart, for svd.  [default: with the preset]",
)
@count("--min-count", None, "Drop words seen fewer times.  [default: 1]")
@count("--max-vocab", None, "Keep only the N commonest words.")
@option("--stopwords", metavar="FILE", help="Drop the words in this list.")
@option("--vocab", metavar="FILE", help="Keep only the words in this list.")
@_flag("--close-gaps", "Dropped words give up their positions.")
@_word_options("period")
@_reading_options
@option("--scheduler", metavar="ADDRESS", help="Count on the Dask cluster at tcp://HOST:PORT.")
@options.resources
def build(reporter: Reporter, corpus: tuple[str, ...], output: str, **settings: Any) -> None:
    """Count which words occur near which.

    Each CORPUS is a file (text, a table or a document, which may be compressed), a folder, or - for
    standard input. It may also be one index.

    \b
    Example:
      cooc build corpus.txt
      cooc build books/ --preset prose -o books.npz
      cooc build reviews.csv --text review --where 'rating<=4' --preset prose
    """
    counts = cooc.build(corpus, output=output, **settings)
    summarize(reporter, counts, output)
    chose_nothing = not any(settings[name] for name in ("preset", "tokenizer", "window"))
    if chose_nothing and counts.origin.build.tokens.tokenizer == "period":
        suggest_prose(reporter, counts, output)


@command
@click.argument("files", nargs=-1, required=True)
@options.output("Where to save the sum.", required=True)
@count("--min-count", 1, "Drop words seen fewer times in all.")
@count("--max-vocab", None, "Keep only the N commonest words.")
@options.resources
def merge(reporter: Reporter, files: tuple[str, ...], output: str, **settings: Any) -> None:
    """Add count files, as if their texts were built together.

    \b
    Example:
      cooc merge shards/*.npz -o all.npz --min-count 5
    """
    summarize(reporter, cooc.merge(files, output=output, **settings), output)


@command
@click.argument("corpus", nargs=-1, required=True)
@options.output("Where to save the index.", default="corpus.npz")
@_word_options("words")
@_reading_options
@options.resources
def index(reporter: Reporter, corpus: tuple[str, ...], output: str, **settings: Any) -> None:
    """Read a corpus once, to search it and to count from it.

    CORPUS is as for build. The index holds the whole text and its fields.

    \b
    Example:
      cooc index novels/ --name-fields '{author}_{title}_{year}.txt'
      cooc index reviews.csv --text review --tokenizer korean -o reviews.npz
    """
    summarize_index(reporter, cooc.index(corpus, output, **settings), output)


COMMANDS = [build, index, merge]
