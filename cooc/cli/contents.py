"""Commands that show what a file holds."""

from typing import Any

import cooc
from cooc.cli import options, questions
from cooc.cli.messages import Reporter
from cooc.cli.options import command
from cooc.cli.rendering import Printer

_WHOLE_MATRIX_WORDS = {"table": 24, "tsv": 200, "csv": 200, "json": 200}
_SAMPLE_WORDS = 10
_LISTED_WORDS = 10


@command
@options.file
@options.words()
@options.result_format
def show(reporter: Reporter, file: str, words: tuple[str, ...], style: str | None) -> None:
    """Print the labelled matrix, or its part for some words.

    Given no WORDS, a large matrix is shown for its commonest words only.

    \b
    Example:
      cooc show matrix.npz
      cooc show matrix.ppmi.npz you say hello
    """
    import numpy as np

    from cooc.query.lookup import resolve

    space = cooc.load(file)
    cells = space.cells("show")
    style = Printer.choose_style(style)
    if words:
        chosen = questions.all_words(words)
        found = resolve(space, chosen, reporter.failed, need_contexts=False)
        ids = np.array(list(dict.fromkeys(found)), int)
    elif len(space) <= _WHOLE_MATRIX_WORDS[style]:
        ids = np.arange(len(space))
    else:
        ids = space.vocabulary.commonest(_SAMPLE_WORDS)
        reporter.note(
            f"These are the {len(ids)} commonest of {len(space):,} words. Name the words to show, "
            "or get every cell with `cooc export --to pairs`."
        )
    labels = space.vocabulary.spell(ids)
    # JSON keys must differ, and no word ends in a space.
    keys = ["word " if label == "word" and style == "json" else label for label in labels]
    printer = Printer(reporter, style, ["word", *keys])
    if style == "tsv" and labels:
        printer.print([("word", *labels)])
    rows = (cells.row(word_id).columns(ids)[0].tolist() for word_id in ids)
    printer.print((label, *row) for label, row in zip(labels, rows, strict=True))


@command
@options.file
@options.result_format
def vocab(reporter: Reporter, file: str, style: str | None) -> None:
    """List the words and their counts, in row order.

    \b
    Example:
      cooc vocab matrix.npz | sort -k3,3nr | head
    """
    from cooc.model.rows import even_slices

    vocabulary = cooc.load(file).vocabulary
    printer = Printer(reporter, style, ["id", "word", "count"])
    for ids in even_slices(len(vocabulary), 2**16):
        words, counts = vocabulary.between(ids), vocabulary.counts[ids].tolist()
        printer.print(zip(range(ids.start, ids.stop), words, counts, strict=True))


@command
@options.file
@options.result_format
def info(reporter: Reporter, file: str, style: str | None) -> None:
    """Give a file's kind, size and settings.

    \b
    Example:
      cooc info matrix.npz
    """
    facts = cooc.load(file).info()
    printer = Printer(reporter, style, ["key", "value"])
    if printer.style != "json":
        facts = {key: _describe(value, printer.style == "table") for key, value in facts.items()}
    printer.print(facts.items())


def _describe(value: Any, briefly: bool) -> str:
    """A setting as it would be typed."""
    if isinstance(value, tuple):
        return ",".join(map(str, dict.fromkeys(value)))
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if briefly and len(words := str(value).split()) > _LISTED_WORDS:
        return f"{' '.join(words[:_LISTED_WORDS])} … ({len(words):,} words)"
    return str(round(value, 6) if isinstance(value, float) else value)


COMMANDS = [show, vocab, info]
