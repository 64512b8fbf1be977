"""The command that writes files for other tools."""

from typing import Any

import cooc
from cooc.base import choices
from cooc.base.statistics_choices import GRAPH_EDGES
from cooc.cli import options
from cooc.cli.messages import Reporter
from cooc.cli.options import command, count, one_of


@command
@options.file
@one_of("--to", choices.EXPORTS, "The format.", required=True)
@options.output("Where to write, or - for standard output.", required=True)
@count("--top", None, f"Edges in a graphml network.  [default: {GRAPH_EDGES}]")
@options.resources
def export(reporter: Reporter, file: str, to: str, output: str, **settings: Any) -> None:
    """Write a file for another tool.

    The word2vec formats need vectors. glove also writes its word list, as OUTPUT.vocab. An OUTPUT
    that ends in .gz, .bz2, .xz or .zst is compressed.

    \b
    Example:
      cooc export matrix.svd.npz --to word2vec -o vectors.txt
    """
    written = cooc.export(cooc.load(file, threads=settings["threads"]), to, output, **settings)
    reporter.wrote(" and ".join(written))


COMMANDS = [export]
