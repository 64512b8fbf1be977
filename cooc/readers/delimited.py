"""CSV and TSV, as programs write them and as spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, compress, count, islice, repeat, takewhile
from operator import attrgetter, eq, itemgetter, not_
from typing import Any

from cooc.base.errors import DataError
from cooc.readers.field_names import field_key
from cooc.readers.request import Request
from cooc.readers.tables import HEAD_ROWS, Columns, Rows, filled_cells, find_header, has_text

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\uffff"  # for a table of one column, whose text may hold any of the above
_EXCEL_HINT = re.compile(r'"?sep=([,;\t|:^~])"?\s*')  # a first line that names the delimiter

Row = list[str]

# The module's own limit of 128 KiB is below real cells. `Request.row_limit` applies instead.
csv.field_size_limit(2**31 - 1)


def read(request: Request) -> Iterator[Rows]:
    batches, head = request.lines(), list[str]()
    while len(head) < HEAD_ROWS and sum(map(len, head)) < request.row_limit:
        if not (lines := next(batches, None)):
            break
        head += lines
    hint = _EXCEL_HINT.fullmatch(head[0]) if head else None
    if hint:
        head[0] = "\n"
    delimiter = hint[1] if hint else _choose_delimiter(head[:HEAD_ROWS], request)
    rows, ends = _split_rows(head[:HEAD_ROWS], delimiter)
    if (place := find_header(rows, request)) is None:
        if not any(map(str.strip, chain(head, chain.from_iterable(batches)))):
            return
        raise request.error(HEAD_ROWS, "there is still no header. Delete the empty rows above it.")
    # Someone who types `id, review` also types `1, "Hot, strong"`.
    skips_spaces = delimiter != "\t" and f"{delimiter} " in head[ends[place] - 1]
    table = _Table(rows[place], delimiter, skips_spaces, request)
    request.selection.note_all_columns_seen()
    yield from table.read(chain([head[ends[place] :]], batches), first_line=ends[place] + 1)


def _split_rows(lines: Iterable[str], delimiter: str) -> tuple[list[Row], list[int]]:
    """Rows as a spreadsheet would open them, and the number of the line that ends each."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    rows, ends = [], []
    for row in reader:
        rows.append(row)
        ends.append(reader.line_num)
    return rows, ends


def _lines_from(lines: list[str], start: int) -> Iterator[str]:
    """Unlike a slice or `islice`, this takes no time for the lines that are not read."""
    return map(lines.__getitem__, range(start, len(lines)))


def _places(marks: Iterable[object]) -> list[int]:
    return list(compress(count(), marks))


def _choose_delimiter(head: list[str], request: Request) -> str:
    """The one that gives the best header: with the text columns, and then with most columns."""

    def merit(delimiter: str) -> tuple[bool, int]:
        rows, _ = _split_rows(head, delimiter)
        header = rows[find_header(rows, request) or 0] if rows else []
        return has_text(header, request), filled_cells(header)

    # A tie goes to the first. So a header of one cell means a table without delimiters, unless
    # that cell has empty ones beside it.
    is_tsv = (request.reading.input or request.source.extension) in ("tsv", ".tsv", ".tab")
    return max([_NO_DELIMITER, *"\t" * is_tsv, *_DELIMITERS], key=merit)


class _Table:
    """The rows below a header."""

    def __init__(self, header: Row, delimiter: str, skips_spaces: bool, request: Request) -> None:
        while not field_key(header[-1]) and len(header) > 1:
            header = header[:-1]
        self._header, self._delimiter, self._request = header, delimiter, request
        self._columns = Columns(header, request)
        self._is_tsv, self._skips_spaces = delimiter == "\t", skips_spaces
        reader = csv.reader([], delimiter=delimiter, skipinitialspace=skips_spaces, strict=True)
        self._dialect = reader.dialect

    def read(self, batches: Iterable[list[str]], first_line: int) -> Iterator[Rows]:
        held: list[str] = []  # the lines of a row whose quoted cell goes on in the next batch
        tried = size = 0
        for lines in chain(batches, [None]):
            held += lines or []
            size += sum(map(len, lines or []))
            # Waiting for twice the text before parsing a long row again keeps the time linear.
            if lines is not None and size < min(2 * tried, self._request.row_limit):
                continue
            rows, used = self._parse(held, first_line, final=lines is None)
            held, first_line = held[used:], first_line + used
            tried = size = sum(map(len, held))
            self._request.require_row_fits(size, first_line, ", or close its quotation mark")
            yield self._columns.take(rows)

    def _parse(self, lines: list[str], first_line: int, final: bool) -> tuple[list[Row], int]:
        """The whole rows in some lines, and how many lines they take."""
        rows: list[Row] = []
        edges = [0]  # Row n is lines[edges[n] : edges[n + 1]].
        while edges[-1] < len(lines):
            start = edges[-1]
            reader = csv.reader(_lines_from(lines, start), self._dialect)
            # These iterators look at the reader after each row, without a step in Python.
            lines_read = map(attrgetter("line_num"), repeat(reader))
            run: Iterator[Row] = reader
            if self._is_tsv:  # where a row of several lines may be several rows with stray quotes
                run = compress(reader, takewhile(bool, map(eq, lines_read, count(1))))
            found: list[Any] = []  # a row, the lines read so far, the next row, and so on
            with suppress(csv.Error):  # `extend` keeps the rows before the error.
                found.extend(chain.from_iterable(zip(run, lines_read, strict=False)))
            rows += found[::2]
            edges += [start + read for read in found[1::2]]
            if edges[-1] == len(lines):
                break
            try:
                settled = self._settle_quotes(lines, edges[-1], first_line, final)
            except DataError:
                self._checked(rows, edges, first_line)  # An earlier fault is reported first.
                raise
            if not settled:
                break
            rows.append(settled[0])
            edges.append(settled[1])
        return self._checked(rows, edges, first_line), edges[-1]

    def _settle_quotes(
        self, lines: list[str], start: int, first_line: int, final: bool
    ) -> tuple[Row, int] | None:
        """A row whose quotation marks are in doubt, and its end. None if it is not all here."""
        reader = csv.reader(_lines_from(lines, start), self._dialect)
        try:
            row = next(reader)
            if not self._stands_alone(lines, start):
                return row, start + reader.line_num
        except csv.Error as error:
            is_open = "end of data" in str(error)
            if is_open and not final and not self._stands_alone(lines, start):
                return None
            if not self._is_tsv and (is_open or reader.line_num > 1):
                raise self._request.error(
                    first_line + start,
                    "a cell starts with a quotation mark that does not close where the cell "
                    'ends. Check that the file is whole, and write " inside a cell as "".',
                ) from None
        # The quotation marks are part of the text, as in `1,"Hi" she said`.
        line = lines[start].rstrip("\r\n")
        row = (
            line.split("\t")
            if self._is_tsv
            else next(csv.reader([line], self._dialect, strict=False))
        )
        return row, start + 1

    def _stands_alone(self, lines: list[str], place: int) -> bool:
        """Whether a line of TSV and the next are whole rows, so that a " in it is only text.

        Spreadsheets quote a cell that holds a line end, but most programs never quote TSV.
        """
        if not self._is_tsv:
            return False
        filled = (line for line in _lines_from(lines, place) if line.strip("\r\n"))
        tabs = [line.count("\t") for line in islice(filled, 2)]
        return len(tabs) == 2 and min(tabs) >= len(self._header) - 1

    def _checked(self, rows: list[Row], starts: list[int], first_line: int) -> list[Row]:
        """The rows that hold data, each as wide as the header."""
        width = len(self._header)
        for place in _places(map(width.__ne__, map(len, rows))):
            rows[place] = self._mended(rows[place], first_line + starts[place])
        rows = list(filter(None, rows))
        # One cell is enough to clear nearly every row.
        may_be_blank = map(not_, map(str.strip, map(itemgetter(0), rows)))
        may_be_header = map(self._header[-1].__eq__, map(itemgetter(-1), rows))
        for place in _places(may_be_blank) + _places(may_be_header):
            if self._holds_no_data(rows[place]):
                rows[place] = []
        return list(filter(None, rows))

    def _holds_no_data(self, row: Row) -> bool:
        return not "".join(row).strip() or self._repeats_header(row)

    def _mended(self, row: Row, line: int) -> Row:
        """A ragged row with no cells, or as many as the header. One that loses text fails."""
        width = len(self._header)
        if self._holds_no_data(row):
            return []
        is_long = any(cell.strip() for cell in row[width:])
        # Some programs leave out empty cells at the end. Words in a row that stops short of the
        # text column are more likely the rest of the cell above.
        is_short = len(row) <= max(self._columns.texts) and re.search(r"[^\W\d]", "".join(row))
        if (is_long or is_short) and row[0].startswith("# "):
            return []
        if is_long or is_short:
            raise self._request.error(
                line,
                f"this row has {len(row)} cell{'s' * (len(row) > 1)}, but the header has {width}. "
                f"Put quotation marks around a cell that holds {self._delimiter!r} or a line end, "
                "and delete notes and totals.",
            )
        return row[:width] + [""] * (width - len(row))

    def _repeats_header(self, row: Row) -> bool:
        """As where files were joined end to end. A single cell could as well be text."""
        return (
            len(self._header) > 1
            and row[1 : len(self._header)] == self._header[1:]
            and (field_key(row[0]) == field_key(self._header[0]))
        )
