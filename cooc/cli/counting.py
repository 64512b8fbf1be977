"""Commands that read a corpus or add counts."""

from typing import Any

import click

import cooc
from cooc.base import choices
from cooc.cli import options
from cooc.cli.messages import Reporter
from cooc.cli.options import command, count, option
from cooc.cli.summary import summarize


def _window(text: str) -> tuple[int, int]:
    try:
        left, right = map(int, text.split(",") if "," in text else (text, text))
    except ValueError:
        raise ValueError(f"{text!r} is not a number of words, or two such as 0,3.") from None
    return left, right


def _one_of(name: str, values: tuple[str, ...], text: str) -> options.Decorator:
    """A choice that stays None unless given, so that a preset can fill it in."""
    kind = click.Choice(values, case_sensitive=False)
    return option(name, type=kind, help=f"{text}  [default: {values[0]}]")


@command
@click.argument("corpus", nargs=-1, required=True)
@options.output("Where to save the counts.", default="matrix.npz")
@option(
    "--preset",
    type=click.Choice(list(choices.PRESETS), case_sensitive=False),
    help="Settings for good neighbours on ordinary text. Other options win over it.",
)
@option("--window", type=_window, metavar="N|L,R", help="Words counted on each side.  [default: 1]")
@_one_of("--weights", choices.WEIGHTS, "Weight at distance d: 1, (N-d+1)/N or 1/d.")
@_one_of("--boundary", choices.BOUNDARIES, "What a window never crosses.")
@_one_of("--tokenizer", choices.TOKENIZERS, "How text becomes words.")
@option("--keep-case", is_flag=True, default=None, help="Do not lowercase.")
@count("--min-count", None, "Drop words seen fewer times.  [default: 1]")
@count("--max-vocab", None, "Keep only the N commonest words.")
@option("--stopwords", metavar="FILE", help="Drop the words in this list.")
@option("--vocab", metavar="FILE", help="Keep only the words in this list.")
@option("--close-gaps", is_flag=True, default=None, help="Dropped words give up their positions.")
@option("--encoding", metavar="NAME", help="Of the corpus and word lists.  [default: utf-8]")
@_one_of("--encoding-errors", choices.ENCODING_ERRORS, "What undecodable bytes do.")
@option("--scheduler", metavar="ADDRESS", help="Count on the Dask cluster at tcp://HOST:PORT.")
@options.resources
def build(reporter: Reporter, corpus: tuple[str, ...], output: str, **settings: Any) -> None:
    """Count which words occur near which.

    Each CORPUS is a file (plain, gz, bz2, xz or zst), a folder, or - for standard input.

    \b
    Example:
      cooc build corpus.txt
      cooc build books/ --preset prose -o books.npz
    """
    summarize(reporter, cooc.build(corpus, output=output, **settings), output)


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


COMMANDS = [build, merge]
