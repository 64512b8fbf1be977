"""Commands that write a file."""

from typing import TYPE_CHECKING, Any

import click

import cooc
from cooc import choices
from cooc.cli import options, questions
from cooc.cli.messages import Reporter
from cooc.cli.options import command, count, option

if TYPE_CHECKING:
    from cooc.space import Space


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


def _beside(file: str, kind: str) -> str:
    return f"{file.removesuffix('.npz')}.{kind}.npz"


def _many(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _summarize(reporter: Reporter, space: "Space", path: str) -> None:
    corpus, words = space.origin.corpus, _many(len(space), "word")
    if space.origin.svd:
        reporter.note(f"{words}, {_many(space.origin.svd.dims, 'dimension')}.")
    else:
        cells = _many(len(space.rows.data), "cell")
        reporter.note(f"{_many(corpus.tokens, 'token')}, {words}, {cells}.")
    settings = space.origin.build
    if space.kind == "counts" and (settings.stopwords, settings.vocab) != (None, None):
        reporter.note(f"Word lists dropped {_many(corpus.excluded_tokens, 'token')}.")
    if space.kind == "counts" and corpus.pruned_words:
        tokens = _many(corpus.pruned_tokens, "token")
        reporter.note(f"Pruned {_many(corpus.pruned_words, 'word')} ({tokens}).")
    reporter.wrote(path)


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
    _summarize(reporter, cooc.build(corpus, output=output, **settings), output)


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
    _summarize(reporter, cooc.merge(files, output=output, **settings), output)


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
    output = output or _beside(file, "ppmi")
    counts = cooc.load(file, threads=settings["threads"])
    _summarize(reporter, cooc.ppmi(counts, output=output, **settings), output)


@command
@options.file
@options.output("Where to save the vectors.  [default: NAME.svd.npz]")
@count("--dims", None, f"Dimensions.  [default: {choices.SVD_DIMS}, or fewer if words are few]")
@option("--exponent", default=choices.SVD_EXPONENT, help="Power of the singular values.")
@option(
    "--add-contexts/--no-add-contexts",
    default=None,
    help=f"Add V to U.  [default: if there are over {choices.SVD_DIMS} words]",
)
@options.resources
def svd(reporter: Reporter, file: str, output: str | None, **settings: Any) -> None:
    """Make dense word vectors from counts or PPMI.

    Counts are first weighted by smoothed PPMI. A PPMI file is used as it is.

    \b
    Example:
      cooc svd matrix.npz --dims 100
    """
    output = output or _beside(file, "svd")
    space = cooc.load(file, threads=settings["threads"])
    _summarize(reporter, cooc.svd(space, output=output, **settings), output)


@command
@options.file
@option("--to", type=click.Choice(choices.EXPORTS), required=True, help="The format.")
@options.output("Where to write, or - for standard output.", required=True)
@count("--top", None, f"Edges in a graphml network.  [default: {choices.GRAPH_EDGES}]")
@options.resources
def export(reporter: Reporter, file: str, to: str, output: str, **settings: Any) -> None:
    """Write a file for another tool.

    The word2vec formats need vectors. glove also writes its word list, as OUTPUT.vocab.

    \b
    Example:
      cooc export matrix.svd.npz --to word2vec -o vectors.txt
    """
    written = cooc.export(cooc.load(file, threads=settings["threads"]), to, output, **settings)
    reporter.wrote(" and ".join(written))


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


COMMANDS = [build, merge, ppmi, svd, export, plot]
