"""Commands that weight counts, make vectors and score them."""

import re
from typing import Any

import click

import cooc
from cooc.base import choices
from cooc.base.errors import many
from cooc.cli import options
from cooc.cli.messages import Reporter
from cooc.cli.options import command, count, one_of, option
from cooc.cli.rendering import Printer
from cooc.cli.summary import summarize
from cooc.vectors import defaults

_VECTOR_ENDING = re.compile(r"(\.(txt|vec|bin))?(\.(gz|bz2|xz|zst))?$", re.IGNORECASE)


def beside(file: str, kind: str) -> str:
    return f"{file.removesuffix('.npz')}.{kind}.npz"


@command
@options.file
@options.output("Where to save the weights.  [default: NAME.ppmi.npz]")
@option("--smoothing", default=1.0, help="Power of the context counts; 0.75 is usual.")
@option("--shift", default=1.0, help="Subtract log2 of this from every PMI.")
@options.resources
def ppmi(reporter: Reporter, file: str, output: str | None, **settings: Any) -> None:
    """Weight counts by positive pointwise mutual information.

    \b
    Example:
      cooc ppmi matrix.npz --smoothing 0.75
    """
    output = output or beside(file, "ppmi")
    counts = cooc.load(file, threads=settings["threads"])
    summarize(reporter, cooc.ppmi(counts, output=output, **settings), output)


@command
@options.file
@options.output("Where to save the vectors.  [default: NAME.svd.npz]")
@count("--dims", None, f"Dimensions.  [default: up to {defaults.USUAL_DIMS}, by the corpus's size]")
@option(
    "--exponent",
    type=float,
    help=f"Power of the singular values.  [default: {defaults.EXPONENT}; "
    f"{defaults.PLAIN_EXPONENT} for PPMI or a few sentences]",
)
@option("--add-contexts/--no-add-contexts", default=False, help="Add V to U.")
@options.resources
def svd(reporter: Reporter, file: str, output: str | None, **settings: Any) -> None:
    """Make dense word vectors from counts or PPMI.

    Counts from `build --preset prose` give the best vectors, which also draw on word order and
    spelling. A PPMI file is factored as it is.

    \b
    Example:
      cooc svd matrix.npz
    """
    output = output or beside(file, "svd")
    space = cooc.load(file, threads=settings["threads"])
    vectors = cooc.svd(space, output=output, **settings)
    if missing := int((vectors.norms == 0).sum()):
        reporter.note(
            f"No vector for {many(missing, 'word')}, whose contexts the dimensions do not describe."
        )
    summarize(reporter, vectors, output)


@command
@options.file
@options.output("Where to save the vectors.  [default: NAME.svd.npz]")
@option("--encoding", metavar="NAME", default="utf-8", help="Of the words.")
@one_of(
    "--encoding-errors",
    choices.ENCODING_ERRORS,
    "Refuse a word that cannot be decoded, or mark its bad bytes.",
    default="strict",
)
@options.resources
def import_(reporter: Reporter, file: str, output: str | None, **settings: Any) -> None:
    """Read vectors from word2vec, GloVe or fastText.

    FILE is word2vec text or binary, GloVe text or fastText's .vec, and may be compressed.

    \b
    Example:
      cooc import cc.en.300.vec.gz
    """
    output = output or beside("vectors" if file == "-" else _VECTOR_ENDING.sub("", file), "svd")
    summarize(reporter, cooc.import_vectors(file, output=output, **settings), output)


@command
@options.file
@click.argument("benchmarks", nargs=-1, required=True)
@option(
    "--columns",
    metavar="A,B,RATING",
    help="The columns to read, by title or by number from 1. Analogies take four.",
)
@count("--max-vocab", defaults.ANALOGY_WORDS, "Analogies use only the N commonest words.")
@option("--encoding", metavar="NAME", help="Of the benchmarks.  [default: utf-8]")
@options.result_format
@options.resources
def evaluate(
    reporter: Reporter, file: str, benchmarks: tuple[str, ...], style: str | None, **settings: Any
) -> None:
    """Score a file against rated pairs, analogies or neighbour lists.

    Each line of a benchmark has two words and a rating, or the four words of an analogy, or a
    word, a tab and its relatives.

    \b
    Example:
      cooc evaluate matrix.svd.npz wordsim353.csv questions-words.txt
    """
    space = cooc.load(file, threads=settings["threads"])
    scores = []
    for benchmark in benchmarks:
        try:
            scores.append(score := cooc.evaluate(space, benchmark, **settings))
        except cooc.DataError as error:
            reporter.failed(error)
            continue
        if not score.used:
            reporter.failed(cooc.DataError(f"No item of {benchmark} has its words in {file}."))
        elif score.score is None:
            reporter.note(f"{benchmark} gets no score: its ratings or cosines are all the same.")
    Printer(reporter, style, ["benchmark", "metric", "score", "used", "total"]).print(scores)


COMMANDS = [ppmi, svd, import_, evaluate]
