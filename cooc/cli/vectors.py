"""Commands that weight counts, make vectors and score them."""

from typing import Any

import click

import cooc
from cooc.cli import options
from cooc.cli.messages import Reporter
from cooc.cli.options import command, count, option
from cooc.cli.rendering import Printer
from cooc.cli.summary import many, summarize
from cooc.vectors import defaults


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
@click.argument("benchmarks", nargs=-1, required=True)
@count("--max-vocab", defaults.ANALOGY_WORDS, "Analogies use only the N commonest words.")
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


COMMANDS = [ppmi, svd, evaluate]
