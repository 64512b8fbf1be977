"""The command that draws pictures."""

from typing import Any

import click

import cooc
from cooc.base import choices
from cooc.cli import options, questions
from cooc.cli.messages import Reporter
from cooc.cli.options import command, count, option


@command
@options.file
@options.words(required=True)
@options.output("A .png, .svg or .pdf file.", default="plot.png")
@option("--kind", type=click.Choice(choices.PLOTS), default="map", help="What to draw.")
@count("--top", None, "Neighbours or collocates of each word.  [default: by kind]")
@count("--min-count", 1, "Leave out neighbours and collocates seen fewer times.")
def plot(
    reporter: Reporter, file: str, words: tuple[str, ...], output: str, **settings: Any
) -> None:
    """Draw words among their neighbours or collocates.

    \b
    Example:
      cooc plot matrix.svd.npz king paris piano -o map.png
    """
    chosen = questions.all_words(words)
    cooc.plot(cooc.load(file), chosen, output, on_error=reporter.failed, **settings)
    reporter.wrote(output)


COMMANDS = [plot]
