"""The command that draws pictures."""

from typing import Any

import cooc
from cooc.base.statistics_choices import MEASURE_NAMES, PLOT_DPI, PLOT_EDGES, PLOTS
from cooc.cli import options, questions
from cooc.cli.messages import Reporter
from cooc.cli.options import command, count, one_of, option
from cooc.cli.paths import load_either
from cooc.cli.search import selection


@command
@options.file
@options.words()
@options.output("A .png, .svg or .pdf file.", default="plot.png")
@one_of("--kind", PLOTS, "What to draw.", default="map")
@count("--top", None, "Neighbours or collocates of each word.  [default: by kind]")
@count("--min-count", None, "Bring in no word that is rarer than this.")
@count("--min-pairs", None, "Leave out pairs with a lower count.")
@one_of(
    "--measure",
    MEASURE_NAMES,
    "How pairs are scored.  [default: logdice, or jaccard after --window whole]",
)
@count("--edges", None, f"Most edges in a network.  [default: {PLOT_EDGES}, if no word is named]")
@option("--stopwords", metavar="FILE", help="Bring in none of these words.")
@option(
    "--by",
    type=questions.as_word,
    metavar="FIELD",
    help="What a trend groups documents by, as for freq: year:10, date:month or author.",
)
@selection
@option("--title", type=questions.as_word, metavar="TEXT", help="Text above the picture.")
@count("--dpi", PLOT_DPI, "Pixels per inch of a PNG.")
@options.resources
def plot(
    reporter: Reporter, file: str, words: tuple[str, ...], output: str, **settings: Any
) -> None:
    """Draw a map, a network, a heatmap or a trend.

    A map places WORDS among their nearest neighbours. A network links them to their collocates,
    or without WORDS shows the corpus's strongest pairs. A heatmap tabulates them. A trend shows
    how common they are in each group of documents, and for that FILE is an index.

    \b
    Examples:
      cooc plot matrix.svd.npz king paris piano -o map.png
      cooc plot matrix.npz --kind network --stopwords stop.txt -o network.pdf
      cooc plot corpus.npz gentleman 'machine*' --kind trend --by year:10
    """
    space = load_either(file, settings["threads"])
    chosen = questions.all_words(words)
    cooc.plot(space, chosen, output, on_error=reporter.failed, **settings)
    reporter.wrote(output)


COMMANDS = [plot]
