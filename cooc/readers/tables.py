"""What all tables share: finding the header and the text, and making each row a document."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from operator import itemgetter

import numpy as np

from cooc.base.arrays import I64, offsets
from cooc.base.errors import DataError
from cooc.base.records import record
from cooc.model.documents import Documents
from cooc.readers.cutting import cut_between_words
from cooc.readers.decoding import encode_text
from cooc.readers.field_names import field_key, list_names
from cooc.readers.request import Request

HEAD_ROWS = 100
"""How far down the header is looked for."""


@record
class Rows:
    """Consecutive rows of a table, by column."""

    texts: list[list[str]]
    fields: dict[str, list[str]]  # only those that the job wants


def text_names(request: Request) -> Sequence[str]:
    return request.reading.text or ("text",)


def has_text(names: Iterable[str], request: Request) -> bool:
    return set(map(field_key, text_names(request))) <= set(map(field_key, names))


def no_text(names: Sequence[str], request: Request) -> DataError:
    keys = set(map(field_key, names))
    missing = [name for name in request.reading.text if field_key(name) not in keys]
    listed = f"Its columns are: {list_names([name for name in names if name.strip()])}."
    if request.source.in_folder:  # where it may be a stray table, or an old export
        listed += " Or skip the file with --exclude, or read all files as text with --input text."
    if missing:
        option = request.text_option
        return DataError(f"{request.name} has no column {missing[0]!r} for {option}. {listed}")
    return DataError(f"Name the column of {request.name} that holds the text with --text. {listed}")


def filled_cells(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def find_header(head: Sequence[Sequence[str]], request: Request) -> int | None:
    """Which of a table's first rows is its header. None if they are all empty.

    It is the widest row that names the text columns, since a title may repeat a name. If none
    does, it is the first row that is more than half as wide as a usual one.
    """
    widths = list(map(filled_cells, head))
    usual = int(np.median([width for width in widths if width] or [0]) + 0.5)
    first = next((number for number, width in enumerate(widths) if 2 * width > usual), None)
    named = [number for number, row in enumerate(head) if has_text(row, request)]
    if not request.reading.text:
        # `text` may also be a value, as in a column of types. A header follows no row like it.
        named = [row for row in named if row == 0 or widths[row - 1] < widths[row]]
    # Prefer a row that is at or above the first full one, or else that follows an empty row.
    likely = [row for row in named if row <= (first or 0) or not widths[row - 1]]
    return max(likely or named[:1], key=widths.__getitem__, default=first)


class Columns:
    """What each column of a table is for."""

    def __init__(self, header: Sequence[str], request: Request) -> None:
        # Columns without a name, such as pandas's row numbers, are neither text nor fields.
        named = {place: name for place, name in enumerate(header) if field_key(name)}
        if not request.reading.text and len(named) == 1:
            self.texts = list(named)
        elif has_text(header, request):
            places = (_find_column(name, header, request) for name in text_names(request))
            self.texts = list(dict.fromkeys(places))
        else:
            raise no_text(header, request)

        self.fields: dict[str, int] = {}
        seen: dict[str, int] = {}
        for place, name in named.items():
            key = field_key(name)
            seen[key] = seen.get(key, 0) + 1
            if seen[key] > 1 and request.selection.tests(name):
                raise _repeated(name, request)
            name = name if seen[key] == 1 else f"{name}.{seen[key]}"
            if place not in self.texts and request.selection.wants(name):
                self.fields[name] = place

    def take(self, rows: Sequence[Sequence[str]]) -> Rows:
        """The wanted columns of rows that are as long as the header."""

        def column(place: int) -> list[str]:
            return list(map(itemgetter(place), rows))

        fields = {name: column(place) for name, place in self.fields.items()}
        return Rows(list(map(column, self.texts)), fields)


def _find_column(name: str, header: Sequence[str], request: Request) -> int:
    exact = [place for place, cell in enumerate(header) if cell == name]
    places = exact or [at for at, cell in enumerate(header) if field_key(cell) == field_key(name)]
    if len(places) > 1:
        raise _repeated(name, request)
    return places[0]


def _repeated(name: str, request: Request) -> DataError:
    return DataError(f"{request.name} has two columns named {name!r}. Rename one of them.")


def as_documents(table: Iterable[Rows], request: Request) -> Iterator[Documents]:
    """The rows that --where keeps. They are numbered from 1, as they are before it picks."""
    first = 1
    for rows in table:
        # Several text columns are paragraphs of one document.
        texts = rows.texts[0]
        if len(rows.texts) > 1:
            texts = ["\n\n".join(filter(None, cells)) for cells in zip(*rows.texts, strict=True)]
        kept = request.selection.keep(rows.fields, len(texts))
        numbers, first = np.flatnonzero(kept) + first, first + len(texts)
        fields = rows.fields
        if not kept.all():
            marks = kept.tolist()
            texts = list(compress(texts, marks))
            fields = {name: list(compress(values, marks)) for name, values in fields.items()}
        yield from _batches(_encoded(texts, numbers, request), numbers, fields, request)


def _encoded(texts: list[str], numbers: I64, request: Request) -> list[bytes]:
    try:
        return list(map(str.encode, texts))
    except UnicodeEncodeError:
        places = (f"{request.name}, row {number}" for number in numbers)
        return [encode_text(*pair, request.reading) for pair in zip(texts, places, strict=True)]


def _batches(
    texts: list[bytes], numbers: I64, columns: dict[str, list[str]], request: Request
) -> Iterator[Documents]:
    """As many whole rows as fit in a block, each ended by a line feed. A longer one is cut."""
    file, size = request.source.file, request.block_bytes
    edges = offsets(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    start = 0
    while start < len(texts):
        stop = max(start + 1, int(np.searchsorted(edges, edges[start] + size, "right")) - 1)
        text = b"\n".join([*texts[start:stop], b""])
        blocks = iter([text])
        if len(text) > size:
            blocks = cut_between_words([text], size, f"{request.name}, row {numbers[start]},")
        fields = request.selection.fields({name: columns[name][start:stop] for name in columns})
        starts = edges[start:stop] - edges[start]
        yield Documents(file, next(blocks), starts, numbers[start:stop], fields)
        for block in blocks:
            yield Documents(file, block, starts[:0], numbers[:0])
        start = stop
