"""Small files that are read whole: word lists, and tables of benchmark items."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import Any, Literal

from cooc.base.arguments import StrPath
from cooc.base.errors import DataError
from cooc.model.settings import ReadingSettings, codec_name
from cooc.readers.cells import cell_text
from cooc.readers.conditions import field_key, list_names
from cooc.readers.decoding import decode_text
from cooc.readers.delimited import DELIMITERS, split_rows
from cooc.readers.formats import format_of
from cooc.readers.json_documents import Cursor
from cooc.readers.request import Request
from cooc.readers.sources import named_source
from cooc.readers.tables import filled_cells
from cooc.runtime.resources import Resources

Row = tuple[int, list[str]]
"""The number of a line or row, and its cells."""

# The header of the column that holds the entries, the likeliest first.
_ENTRY_COLUMNS = (
    "word", "words", "term", "phrase", "stopword", "stopwords", "stop word", "stop words",
    "stop_word", "stop_words", "token", "entry", "text",
)  # fmt: skip
_HEAD_ROWS = 10  # how far down the header may be

# `#word` alone is a hashtag, and `#` or `|` alone is a word.
_COMMENT_LINE = re.compile(r"\s*(#\S*\s+[^#\s]|\|.*\S)")
_COMMENT_AT_END = re.compile(r"(?<=\S)\s+(#\s|\|).*")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)*(e[+-]?\d+)?", re.IGNORECASE)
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
    path: StrPath, encoding: str = "utf-8", one_line: Literal["words", "entry"] = "words"
) -> list[str]:
    """The entries of a word list, as written. docs/corpora.md states the rules.

    `one_line` is what a file of a single line holds: several words, or one entry, such as a phrase.
    """
    request = _request(path, encoding)
    kind = format_of(request.source, request.reading).name
    if kind in ("xlsx", "parquet"):
        return _column_of_entries(_binary_rows(request), request.name)
    lines = _lines(request)
    if kind in ("json", "jsonl") or _JSON_START.match("".join(lines[:3])):
        rows = _json_rows(lines, request)
        has_keys = bool(rows) and rows[0][0] == 0
        return _column_of_entries(rows, request.name) if has_keys else _cells(rows)
    if table := _as_table(lines, kind):
        return _column_of_entries(table, request.name)
    return _plain_entries(lines, request.name, one_line)


def read_rows(path: StrPath, encoding: str = "utf-8") -> list[Row]:
    """The rows of any table file, with its titles and header but without empty rows and comments.

    Text is split at the delimiter that most of its lines have, or else at white space.
    """
    request = _request(path, encoding)
    kind = format_of(request.source, request.reading).name
    if kind in ("xlsx", "parquet"):
        return _binary_rows(request)
    lines = _lines(request)
    if kind in ("json", "jsonl"):
        return [(number or 1, cells) for number, cells in _json_rows(lines, request)]
    lines = ["" if line.startswith("# ") else line for line in lines]
    # In `cat dog 4,5` the comma is a decimal one.
    unambiguous = [_DECIMAL_COMMA.sub(" 0", line) for line in lines]
    return _split(lines, _delimiter(unambiguous, DELIMITERS))


def read_text_lines(path: StrPath, encoding: str = "utf-8") -> list[str]:
    """The lines of a small file, read with the same care as a corpus."""
    return _lines(_request(path, encoding))


def _request(path: StrPath, encoding: str) -> Request:
    reading = ReadingSettings(encoding=codec_name(encoding))
    return Request(named_source(path), reading, Resources.of(threads=1))


def _lines(request: Request) -> list[str]:
    data, encoding = b"".join(request.data()), request.reading.encoding
    # A legacy codec would turn such a file into other words, which then match nothing.
    is_utf8 = not data.isascii() and data.decode(errors="ignore").encode() == data
    if is_utf8 and not encoding.startswith("utf-"):
        raise DataError(
            f"{request.name} seems to be UTF-8, but --encoding applies to it too. "
            f"Save it as {encoding}."
        )
    text = "".join(decode_text([data], request.source, request.reading))
    return text.replace("\ufeff", "").split("\n")


def _tidied(rows: Iterable[tuple[int, Iterable[Any]]]) -> list[Row]:
    """Cells as stripped text, without empty rows or empty cells at the end of a row."""
    result = []
    for number, row in rows:
        cells = [cell_text(cell).strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            result.append((number, cells))
    return result


def _cells(rows: list[Row]) -> list[str]:
    return [cell for _, cells in rows for cell in cells if cell]


def _binary_rows(request: Request) -> list[Row]:
    cells = format_of(request.source, request.reading).load().read_cells(request)
    return _tidied(enumerate(cells, 1))


def _json_rows(lines: list[str], request: Request) -> list[Row]:
    """Each item of a list, or each of several values, is a row. Objects' keys make row 0."""
    cursor, items = Cursor(request, iter(["\n".join(lines)])), []
    while cursor.peek():
        items.append(cursor.value())
    if len(items) == 1 and isinstance(items[0], dict):
        lists = [value for value in items[0].values() if isinstance(value, list)]
        if len(lists) > 1:
            raise DataError(
                f"{request.name} has several lists, under {list_names(list(items[0]))}. Keep one."
            )
        items = lists or items
    if len(items) == 1 and isinstance(items[0], list):
        items = items[0]
    if items and all(isinstance(item, dict) for item in items):
        keys = list(dict.fromkeys(chain.from_iterable(items)))
        return _tidied(enumerate([keys, *([item.get(key) for key in keys] for item in items)]))
    return _tidied(enumerate((item if isinstance(item, list) else [item] for item in items), 1))


def _delimiter(lines: list[str], choices: str) -> str | None:
    """The one that at least half the lines have. A comma comes last: it is also in `4,5`."""
    filled = [line for line in lines if line.strip()]
    for delimiter in sorted(choices, key="\t;|,".index):
        if filled and 2 * sum(delimiter in line for line in filled) >= len(filled):
            return delimiter
    return None


def _split(lines: list[str], delimiter: str | None) -> list[Row]:
    if delimiter and delimiter != "\t" and sum(line.count('"') for line in lines) % 2 == 0:
        rows, ends = split_rows((line + "\n" for line in lines), delimiter)
        return _tidied(zip([1, *(end + 1 for end in ends)], rows, strict=False))
    # Here a quotation mark may be a word, as in cooc's own TSV, and must not swallow other rows.
    table = _tidied(enumerate((line.split(delimiter) for line in lines), 1))
    words = [cell for cell in _cells(table) if not _NUMBER.fullmatch(cell)]
    if all(map(_is_quoted, words)):  # as R writes them, even between tabs or spaces
        return [(number, list(map(_unquoted, row))) for number, row in table]
    return table


def _is_quoted(cell: str) -> bool:
    return len(cell) > 2 and cell[0] == cell[-1] == '"'


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _is_quoted(cell) else cell


def _as_table(lines: list[str], kind: str) -> list[Row] | None:
    """The rows of a list that is a table: by its extension, its tabs or its header."""
    lines = ["" if line.startswith("# ") else line for line in lines]
    if kind == "csv":
        return _without_guards(_split(lines, _delimiter(lines, "\t;,") or ","))
    has_tabs = _delimiter([_COMMENT_AT_END.sub("", line).strip() for line in lines], "\t")
    if has_tabs or kind == "tsv" or any(_is_tagged(line.strip().split("\t")) for line in lines):
        rows = _split(lines, "\t")
        is_one_line = len(rows) == 1 and not _has_number(rows[0][1]) and not _is_tagged(rows[0][1])
        return None if is_one_line and kind != "tsv" else rows
    if delimiter := _delimiter(lines, ";,"):
        rows = _split(lines, delimiter)
        if len(rows) > 1 and len(rows[0][1]) > 1 and _entry_column(rows[0][1]) is not None:
            return _without_guards(rows)
    return None


def _without_guards(rows: list[Row]) -> list[Row]:
    return [(number, [_FORMULA_GUARD.sub("", cell) for cell in cells]) for number, cells in rows]


def _has_number(cells: list[str]) -> bool:
    return any(map(_NUMBER.fullmatch, cells))


def _is_tagged(cells: list[str]) -> bool:
    return len(cells) > 1 and bool(_KIWI_TAG.fullmatch(cells[1].rpartition("/")[2]))


def _entry_column(header: list[str]) -> int | None:
    keys = list(map(field_key, header))
    if _has_number([key for key in keys if key]):  # `word⇥120` is a word and its count.
        return None
    return next((keys.index(name) for name in _ENTRY_COLUMNS if name in keys), None)


def _column_of_entries(rows: list[Row], name: str) -> list[str]:
    """The column whose header says so, or else the only one that is not numbers."""
    table = [cells for _, cells in rows]
    if table[:1] == [["", "0"]]:  # the header that pandas gives a column without a name
        del table[0]
    if not table:
        return []
    for place, header in enumerate(table[:_HEAD_ROWS]):
        # Only a title may lie above the header. In a single column, that would be an entry.
        is_header = filled_cells(header) > max(map(filled_cells, table[:place]), default=0)
        if is_header and (column := _entry_column(header)) is not None:
            return [
                cells[column] for cells in table[place + 1 :] if cells[column : column + 1] > [""]
            ]
    if any(map(_is_tagged, table)) and all(len(row) == 1 or _is_tagged(row) for row in table):
        # Kiwi's user dictionary: a word, its tag and perhaps a score.
        return ["/".join([row[0], *(tag.rpartition("/")[2] for tag in row[1:2])]) for row in table]
    if len(table) == 1 and not _has_number(table[0]):
        return _cells(rows)
    width = max(map(len, table))
    columns = [[row[at] for row in table if at < len(row) and row[at]] for at in range(width)]
    worded = [at for at, column in enumerate(columns) if not all(map(_NUMBER.fullmatch, column))]
    if width == 5 and worded == [0, 1]:  # `cooc freq --by`: a group, the term and three numbers
        return columns[1]
    if len(worded) > 1:
        raise DataError(
            f"{name} has several columns, which begin {list_names(table[0])}. "
            "Name the one that holds the entries 'word', in a header."
        )
    # Words can all be numbers. `cooc vocab` has them second of three, and other lists first.
    return columns[worded[0] if worded else int(width == 3)]


def _plain_entries(lines: list[str], name: str, one_line: str) -> list[str]:
    rows = [words for line in lines if (words := line.split())]
    # GloVe's lists have a word and its count, and others an id before them. `#` can be that word.
    are_counted = all(
        len(row) in (2, 3) and "".join(row[:-2] + row[-1:]).isdecimal() for row in rows
    )
    if are_counted and one_line == "words":  # A list of phrases may be `apollo 11`, `windows 10`.
        return [row[-2] for row in rows]
    kept = (_COMMENT_AT_END.sub("", line) for line in lines if not _COMMENT_LINE.match(line))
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
