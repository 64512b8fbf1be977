"""CSV and TSV, as programs write them and as spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from cooc.readers.conditions import field_key
from cooc.readers.request import Request
from cooc.readers.tables import HEAD_ROWS, Columns, Rows, filled_cells, find_header, has_text

DELIMITERS = ",;\t|"
_NO_DELIMITER = "\uffff"  # for a table of one column, whose text may hold any of the above
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')  # a first line that names the delimiter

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
    rows, ends = split_rows(head[:HEAD_ROWS], delimiter)
    if (place := find_header(rows, request)) is None:
        if not any(map(str.strip, chain(head, chain.from_iterable(batches)))):
            return
        raise request.error(HEAD_ROWS, "there is still no header. Delete the empty rows above it.")
    table = _Table(rows[place], delimiter, request)
    request.selection.note_all_columns_seen()
    yield from table.read(chain([head[ends[place] :]], batches), first_line=ends[place] + 1)


def split_rows(lines: Iterable[str], delimiter: str) -> tuple[list[list[str]], list[int]]:
    """Rows as a spreadsheet would open them, and the number of the line that ends each."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    rows, ends = [], []
    with suppress(csv.Error):  # such as a delimiter that `csv` cannot use
        for row in reader:
            rows.append(row)
            ends.append(reader.line_num)
    return rows, ends


def _choose_delimiter(head: list[str], request: Request) -> str:
    """The one that gives the best header: with the text columns, and then with most columns."""

    def merit(delimiter: str) -> tuple[bool, int]:
        rows, _ = split_rows(head, delimiter)
        header = rows[find_header(rows, request) or 0] if rows else []
        return has_text(header, request), filled_cells(header)

    # A tie goes to the first. So a header of one cell means a table without delimiters, unless
    # that cell has empty ones beside it.
    is_tsv = (request.reading.input or request.source.extension) in ("tsv", ".tsv", ".tab")
    return max([_NO_DELIMITER, *"\t" * is_tsv, *DELIMITERS], key=merit)


class _Table:
    """The rows below a header."""

    def __init__(self, header: list[str], delimiter: str, request: Request) -> None:
        while not field_key(header[-1]) and len(header) > 1:
            header = header[:-1]
        self._header, self._delimiter, self._request = header, delimiter, request
        self._columns = Columns(header, request)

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

    def _parse(self, lines: list[str], first_line: int, final: bool) -> tuple[list[list[str]], int]:
        """The whole rows in some lines, and how many lines they take."""
        rows: list[list[str]] = []
        width, header, is_tsv = len(self._header), self._header, self._delimiter == "\t"
        done = 0
        while done < len(lines):
            start = done
            reader = csv.reader(
                map(lines.__getitem__, range(start, len(lines))),
                delimiter=self._delimiter,
                skipinitialspace=not is_tsv,
                strict=True,
            )
            try:
                for row in reader:
                    end = start + reader.line_num
                    if is_tsv and end > done + 1 and self._stands_alone(lines, done):
                        break
                    if len(row) == width and row[0] and row[-1] != header[-1]:
                        rows.append(row)
                    else:
                        rows += self._check(row, first_line + done)
                    done = end
                else:
                    break
            except csv.Error as error:
                is_open = "end of data" in str(error)
                if is_open and not final and not (is_tsv and self._stands_alone(lines, done)):
                    break
                if not is_tsv and (is_open or start + reader.line_num > done + 1):
                    raise self._request.error(
                        first_line + done,
                        "a cell starts with a quotation mark that does not close where the cell "
                        'ends. Check that the file is whole, and write " inside a cell as "".',
                    ) from None
            rows += self._check(self._split_loosely(lines[done]), first_line + done)
            done += 1
        return rows, done

    def _stands_alone(self, lines: list[str], place: int) -> bool:
        """Whether a line of TSV and the next are whole rows, so that a " in it is only text.

        Spreadsheets quote a cell that holds a line end, but most programs never quote TSV.
        """
        filled = (lines[at] for at in range(place, len(lines)) if lines[at].strip("\r\n"))
        tabs = [line.count("\t") for line in islice(filled, 2)]
        return len(tabs) == 2 and min(tabs) >= len(self._header) - 1

    def _split_loosely(self, line: str) -> list[str]:
        """A line whose quotation marks are part of its text, as in `1,"Hi" she said`."""
        if self._delimiter == "\t":
            return line.rstrip("\r\n").split("\t")
        return split_rows([line.rstrip("\r\n")], self._delimiter)[0][0]

    def _check(self, row: list[str], line: int) -> list[list[str]]:
        """An unusual row as no row or as one of the header's width. One that loses text fails."""
        width = len(self._header)
        if not "".join(row).strip() or self._repeats_header(row):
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
        return [row[:width] + [""] * (width - len(row))]

    def _repeats_header(self, row: list[str]) -> bool:
        """As where files were joined end to end. A single cell could as well be text."""
        return (
            len(self._header) > 1
            and row[1 : len(self._header)] == self._header[1:]
            and (field_key(row[0]) == field_key(self._header[0]))
        )
