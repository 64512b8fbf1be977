"""Commands that show what a file holds."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import cooc
from cooc.cli import options, questions
from cooc.cli.messages import Reporter
from cooc.cli.options import command
from cooc.cli.paths import load_either
from cooc.cli.rendering import Printer

if TYPE_CHECKING:
    from cooc.base.arrays import I64
    from cooc.model.index import Index
    from cooc.model.space import Space
    from cooc.model.vocabulary import Vocabulary

# With more words than this, `show` prints only the commonest. A screen has room for fewer.
_WHOLE_MATRIX_WORDS = {"table": 24, "tsv": 200, "csv": 200, "json": 200}
_SAMPLE_WORDS = 10
_BYTES_PER_WORD = 24  # to sort the words by count, or to pick some columns from a full row
_LISTED_ENTRIES = 10  # of a word list, in a table
_WORDS_AT_ONCE, _WORD_BYTES_AT_ONCE = 2**15, 2**20


@command
@options.file
@options.words()
@options.result_format
@options.resources
def show(
    reporter: Reporter, file: str, words: tuple[str, ...], style: str | None, **resources: Any
) -> None:
    """Print the labelled matrix, or its cells for some words.

    Given no WORDS, a large matrix is shown for its commonest words only.

    \b
    Example:
      cooc show matrix.npz
      cooc show matrix.ppmi.npz you say hello
    """
    space = cooc.load(file, threads=resources["threads"])
    cells = space.cells("show")
    _require_room(space, _BYTES_PER_WORD * len(space), resources)
    style = Printer.choose_style(style)
    ids = _named_ids(space, words, reporter) if words else _default_ids(space, style, reporter)
    labels = space.vocabulary.words_at(ids)
    # The word `word` must not overwrite the first JSON key. No real word ends in a space.
    keys = ["word " if label == "word" and style == "json" else label for label in labels]
    printer = Printer(reporter, style, ["word", *keys])
    if style == "tsv" and labels:  # TSV has no header of its own, but a matrix needs one.
        printer.print([("word", *labels)])
    rows = (cells.row(word_id).columns(ids)[0].tolist() for word_id in ids)
    printer.print((label, *row) for label, row in zip(labels, rows, strict=True))


def _named_ids(space: "Space", words: tuple[str, ...], reporter: Reporter) -> "I64":
    """The ids of the words that the space has, once each, in the order given."""
    import numpy as np

    from cooc.query.lookup import resolve

    found = resolve(space, questions.all_words(words), reporter.failed, need_contexts=False)
    return np.array(list(dict.fromkeys(found.tolist())), np.int64)


def _default_ids(space: "Space", style: str, reporter: Reporter) -> "I64":
    import numpy as np

    if len(space) <= _WHOLE_MATRIX_WORDS[style]:
        return np.arange(len(space))
    reporter.note(
        f"These are the {_SAMPLE_WORDS} commonest of {len(space):,} words. Name the words to show, "
        "or get every cell with `cooc export --to pairs`."
    )
    return space.vocabulary.commonest(_SAMPLE_WORDS)


def _require_room(opened: "Space | Index", working_bytes: int, resources: dict[str, Any]) -> None:
    from cooc.runtime.budget import Stream
    from cooc.runtime.resources import Resources

    what = f"The vocabulary of {opened.name}"
    Resources.of(**resources).reserve(opened.fixed_bytes, what, (Stream.WORDS, working_bytes))


@command
@options.file
@options.result_format
@options.resources
def vocab(reporter: Reporter, file: str, style: str | None, **resources: Any) -> None:
    """List the words and their counts, in row order.

    FILE may also be an index.

    \b
    Example:
      cooc vocab matrix.npz | sort -k3,3nr | head
    """
    opened = load_either(file, resources["threads"])
    _require_room(opened, 0, resources)
    vocabulary = opened.vocabulary
    printer = Printer(reporter, style, ["id", "word", "count"])
    for ids in _batches(vocabulary):
        if printer.is_plain_tsv:
            printer.write_bytes(_as_tsv(vocabulary, ids))
        else:
            words, counts = vocabulary.between(ids), vocabulary.counts[ids].tolist()
            printer.print(zip(range(ids.start, ids.stop), words, counts, strict=True))


def _as_tsv(vocabulary: "Vocabulary", ids: slice) -> bytes:
    """The words' own text becomes the format, such as `%d⇥tea⇥%d⏎`, which is quick to fill."""
    import numpy as np

    text = vocabulary.text[vocabulary.starts[ids.start] : vocabulary.starts[ids.stop] - 1]
    rows = b"%d\t" + text.replace(b"%", b"%%").replace(b"\n", b"\t%d\n%d\t") + b"\t%d\n"
    numbers = np.stack([np.arange(ids.start, ids.stop), vocabulary.counts[ids]], axis=1)
    return rows % tuple(numbers.ravel().tolist())


def _batches(vocabulary: "Vocabulary") -> Iterator[slice]:
    """Runs of ids whose words are few and short enough to become Python strings together."""
    import numpy as np

    from cooc.model.rows import cut_bands, even_slices

    for ids in even_slices(len(vocabulary), _WORDS_AT_ONCE):
        sizes = np.diff(vocabulary.starts[ids.start : ids.stop + 1])
        for band in cut_bands(sizes, _WORD_BYTES_AT_ONCE):
            yield slice(ids.start + band.start, ids.start + band.stop)


@command
@options.file
@options.result_format
@options.resources
def info(reporter: Reporter, file: str, style: str | None, **resources: Any) -> None:
    """Give a file's kind, size and settings.

    \b
    Example:
      cooc info matrix.npz
    """
    opened = load_either(file, resources["threads"])
    _require_room(opened, 0, resources)
    facts = opened.info()
    printer = Printer(reporter, style, ["key", "value"])
    if printer.style != "json":
        briefly = printer.style == "table"
        facts = {key: _as_typed(key, value, briefly) for key, value in facts.items()}
    printer.print(facts.items())


def _as_typed(key: str, value: Any, briefly: bool) -> str:
    """A setting as it would be typed on the command line."""
    from cooc.model.settings import WORD_LISTS

    if value is None or value == ():
        return "none"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):  # A window of (5, 5) is typed as 5.
        return ",".join(map(str, dict.fromkeys(value)))
    if briefly and key in WORD_LISTS and (size := value.count(" ") + 1) > _LISTED_ENTRIES:
        first = value.split(" ", _LISTED_ENTRIES)[:_LISTED_ENTRIES]
        return f"{' '.join(first)} … ({size:,} words)"
    return str(round(value, 6) if isinstance(value, float) else value)


COMMANDS = [show, vocab, info]
