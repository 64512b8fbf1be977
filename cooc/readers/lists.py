"""Word lists, and tables of benchmark items."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, Literal

from cooc.base.arguments import StrPath
from cooc.base.errors import DataError
from cooc.model.settings import ReadingSettings, codec_name
from cooc.readers.cells import cell_text
from cooc.readers.decoding import decode_text, is_utf8
from cooc.readers.field_names import field_key, list_names
from cooc.readers.formats import format_of
from cooc.readers.json_documents import Cursor
from cooc.readers.request import Request
from cooc.readers.sources import Source, named_source
from cooc.readers.tables import filled_cells
from cooc.runtime.resources import Resources

Row = tuple[int, list[str]]
"""The number of a line or row, and its cells."""

# The header of the column that holds the entries, the likeliest first.
_ENTRY_COLUMNS = (
    "word", "words", "term", "phrase", "stopword", "stopwords", "stop word", "stop words",
    "stop_word", "stop_words", "token", "entry", "text",
)  # fmt: skip
_HEADER_ROWS = 10  # how far down the header may be
# The first rows show a list's layout. The rest are only passed through, since holding a million
# rows as lists of cells would take more memory than the job may have.
_SAMPLE_ROWS = 1000

# `#word` alone is a hashtag, and `#` or `|` alone is a word.
_COMMENT_LINE = re.compile(r"\s*(#\S*\s+[^#\s]|\|.*\S)")
_COMMENT_AT_END = re.compile(r"(?<=\S)\s+(#\s|\|).*")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)*(e[+-]?\d+)?", re.IGNORECASE)
# GloVe's lists have a word and its count, and others an id before them. `#` can be that word.
_COUNTED = re.compile(r"\s*(\d+\s+)?\S+\s+\d+\s*")
_DECIMAL_COMMA = re.compile(r" [+-]?\d+,\d+(?!\S)")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*[,\]]')
_KIWI_TAG = re.compile(
    r"N(N[GPB]|[RP])|V([VAX](-[RI])?|C[PN])|M(M|A[GJ])|IC|J(K[SCGOBVQ]|[XC])|E([PFC]|T[NM])"
    r"|X(PN|R|S[NVM]|SA(-[RI])?)|S([FPSEOWLHNB]|S[OC])|USER\d"
)
_INNER_COMMA = re.compile(r"[^\W\d][\"']?[,;] ?\S")
_WORDS_WITH_COMMAS = re.compile(r"(\S+[,;] ){2}|\".*\"[,;] ?\"")
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@＝＋－＠])")  # which cooc's CSV puts before such a word


def read_entries(
    path: StrPath | Source, encoding: str = "utf-8", one_line: Literal["words", "entry"] = "words"
) -> list[str]:
    """The entries of a word list, as written. docs/corpora.md states the rules.

    `one_line` is what a file of a single line holds: several words, or one entry, such as a phrase.
    """
    request, kind = _request(path, encoding)
    if kind in ("xlsx", "parquet"):
        return _column_of_entries(_binary_rows(request), request.name)
    text = _text(request)
    if kind in ("json", "jsonl") or _JSON_START.match(text):
        has_keys, rows = _json_rows(text, request)
        return _column_of_entries(rows, request.name) if has_keys else _cells(rows)
    if delimiter := _table_delimiter(text, kind):
        entries = _column_of_entries(_split(text, delimiter), request.name)
        return entries if delimiter == "\t" else [_FORMULA_GUARD.sub("", one) for one in entries]
    return _plain_entries(text, request.name, one_line)


def read_rows(path: StrPath, encoding: str = "utf-8") -> list[Row]:
    """The rows of any table file, with its titles and header but without empty rows and comments.

    Text is split at the delimiter that most of its lines have, or else at white space.
    """
    request, kind = _request(path, encoding)
    if kind in ("xlsx", "parquet"):
        return list(_binary_rows(request))
    text = _text(request)
    if kind in ("json", "jsonl"):
        return list(_json_rows(text, request)[1])
    # In `cat dog 4,5` the comma is a decimal one.
    sample = [_DECIMAL_COMMA.sub(" 0", line) for line in _sample(text)]
    return list(_split(text, _delimiter(sample, "\t;|,")))


def _request(path: StrPath | Source, encoding: str) -> tuple[Request, str]:
    source = path if isinstance(path, Source) else named_source(path)
    reading = ReadingSettings(encoding=codec_name(encoding))
    return Request(source, reading, Resources.of(threads=1)), format_of(source, reading).name


def _text(request: Request) -> str:
    data, encoding = b"".join(request.data()), request.reading.encoding
    # A legacy codec would turn such a file into other words, which then match nothing.
    if not encoding.startswith("utf-") and not data.isascii() and is_utf8(data + b"\n"):
        raise DataError(
            f"{request.name} seems to be UTF-8, but --encoding applies to it too. "
            f"Save it as {encoding}."
        )
    return "".join(decode_text([data], request.source, request.reading)).replace("\ufeff", "")


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer("^.*", text, re.MULTILINE))


def _table_lines(text: str) -> Iterator[str]:
    return ("" if line.startswith("# ") else line for line in _lines(text))


def _sample(text: str) -> list[str]:
    return list(islice(filter(str.strip, _table_lines(text)), _SAMPLE_ROWS))


def _tidied(rows: Iterable[tuple[int, Iterable[Any]]]) -> Iterator[Row]:
    """Cells as stripped text, without empty rows or empty cells at the end of a row."""
    for number, row in rows:
        cells = [cell_text(cell).strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _cells(rows: Iterable[Row]) -> list[str]:
    return [cell for _, cells in rows for cell in cells if cell]


def _binary_rows(request: Request) -> Iterator[Row]:
    cells = format_of(request.source, request.reading).reader.read_cells(request)
    return _tidied(enumerate(cells, 1))


def _json_rows(text: str, request: Request) -> tuple[bool, Iterator[Row]]:
    """Whether the rows are objects, and the rows. The keys of objects are their header."""
    values = Cursor(request, iter([text])).values()
    sample = list(islice(values, _SAMPLE_ROWS))
    if len(sample) == 1 and isinstance(sample[0], dict):  # as in {"words": ["the", "and"]}
        lists = [value for value in sample[0].values() if isinstance(value, list)]
        if len(lists) > 1:
            raise DataError(
                f"{request.name} has several lists, under {list_names(list(sample[0]))}. Keep one."
            )
        sample = lists[0] if lists else sample
    keys = list({key: None for item in sample if isinstance(item, dict) for key in item})

    def cells(item: Any) -> list[Any]:
        if isinstance(item, dict):
            return [item.get(key) for key in keys]
        return item if isinstance(item, list) else [item]

    rows = enumerate(map(cells, chain(sample, values)), 1)
    return bool(keys), _tidied(chain([(1, keys)], rows))


def _delimiter(lines: list[str], choices: str) -> str | None:
    """The first that at least half the lines have. Put a comma last: it is also in `4,5`."""
    for delimiter in choices:
        if lines and 2 * sum(delimiter in line for line in lines) >= len(lines):
            return delimiter
    return None


def _table_delimiter(text: str, kind: str) -> str | None:
    """A list is a table if its extension, its tabs or its header say so."""
    sample = _sample(text)
    if kind == "csv":
        return _delimiter(sample, "\t;,") or ","
    uncommented = [_COMMENT_AT_END.sub("", line).strip() for line in sample]
    rows = [line.split("\t") for line in uncommented]
    if kind == "tsv" or any(map(_is_tagged, rows)):
        return "\t"
    if _delimiter(uncommented, "\t"):  # One line of words between tabs is no table.
        return "\t" if len(rows) > 1 or _has_number(rows[0]) else None
    if len(sample) > 1 and (delimiter := _delimiter(sample, ";,")):
        _, header = next(_split(text, delimiter), (0, []))
        if len(header) > 1 and _entry_column(header) is not None:
            return delimiter
    return None


def _split(text: str, delimiter: str | None) -> Iterator[Row]:
    quotes_close = sum(line.count('"') for line in _table_lines(text)) % 2 == 0
    if delimiter and delimiter != "\t" and quotes_close:
        lines = (line + "\n" for line in _table_lines(text))
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        return _tidied((reader.line_num - "".join(row).count("\n"), row) for row in reader)
    # Here a quotation mark may be a word, as in cooc's own TSV, and must not swallow other rows.
    rows = _tidied(enumerate((line.split(delimiter) for line in _table_lines(text)), 1))
    sample = list(islice(rows, _SAMPLE_ROWS))
    rows = chain(sample, rows)
    # R quotes every word, even between tabs or spaces.
    if all(_is_quoted(cell) or _NUMBER.fullmatch(cell) for cell in _cells(sample)):
        return ((number, list(map(_unquoted, cells))) for number, cells in rows)
    return rows


def _is_quoted(cell: str) -> bool:
    return len(cell) > 2 and cell[0] == cell[-1] == '"'


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _is_quoted(cell) else cell


def _has_number(cells: list[str]) -> bool:
    return any(map(_NUMBER.fullmatch, cells))


def _is_tagged(cells: list[str]) -> bool:
    return len(cells) > 1 and bool(_KIWI_TAG.fullmatch(cells[1].rpartition("/")[2]))


def _entry_column(header: list[str]) -> int | None:
    keys = list(map(field_key, header))
    if _has_number([key for key in keys if key]):  # `word⇥120` is a word and its count.
        return None
    return next((keys.index(name) for name in _ENTRY_COLUMNS if name in keys), None)


def _column_of_entries(rows: Iterator[Row], name: str) -> list[str]:
    """The column whose header says so, or else the only one that is not numbers."""
    rest = (cells for _, cells in rows)
    sample = list(islice(rest, _SAMPLE_ROWS))
    if sample[:1] == [["", "0"]]:  # the header that pandas gives a column without a name
        del sample[0]

    def column(place: int, first_row: int = 0) -> list[str]:
        table = chain(sample[first_row:], rest)
        return [cells[place] for cells in table if place < len(cells) and cells[place]]

    for number, header in enumerate(sample[:_HEADER_ROWS]):
        # Only a title may lie above the header. In a single column, that would be an entry.
        is_widest = filled_cells(header) > max(map(filled_cells, sample[:number]), default=0)
        if is_widest and (place := _entry_column(header)) is not None:
            return column(place, number + 1)
    if any(map(_is_tagged, sample)) and all(len(row) == 1 or _is_tagged(row) for row in sample):
        # Kiwi's user dictionary: a word, its tag and perhaps a score.
        return [
            f"{row[0]}/{row[1].rpartition('/')[2]}" if len(row) > 1 else row[0]
            for row in chain(sample, rest)
        ]
    if len(sample) == 1 and not _has_number(sample[0]):
        return list(filter(None, sample[0]))
    return column(_column_of_words(sample, name))


def _column_of_words(table: list[list[str]], name: str) -> int:
    width = max(map(len, table), default=0)
    worded = {
        at for row in table for at, cell in enumerate(row) if cell and not _NUMBER.fullmatch(cell)
    }
    if width == 5 and worded == {0, 1}:  # `cooc freq --by`: a group, the term and three numbers
        return 1
    if len(worded) > 1:
        raise DataError(
            f"{name} has several columns, which begin {list_names(table[0])}. "
            "Name the one that holds the entries 'word', in a header."
        )
    # Words can all be numbers. `cooc vocab` has them second of three, and other lists first.
    return worded.pop() if worded else int(width == 3)


def _plain_entries(text: str, name: str, one_line: str) -> list[str]:
    # A list of phrases may be `apollo 11` and `windows 10`, which are no counts.
    if one_line == "words" and all(map(_COUNTED.fullmatch, filter(str.strip, _lines(text)))):
        return [line.split()[-2] for line in _lines(text) if line.strip()]
    kept = (_COMMENT_AT_END.sub("", line) for line in _lines(text) if not _COMMENT_LINE.match(line))
    entries = [" ".join(words) for line in kept if (words := line.split())]
    with_commas = sum(bool(_INNER_COMMA.search(entry)) for entry in entries)
    if 2 * with_commas > len(entries) or any(map(_WORDS_WITH_COMMAS.match, entries)):
        raise DataError(
            f"{name} seems to separate its words with commas or semicolons, which can also be "
            "part of a word. Put one word on each line."
        )
    if all(map(_is_quoted, entries)):  # a column of CSV
        return list(map(_unquoted, entries))
    return entries[0].split() if len(entries) == 1 and one_line == "words" else entries
