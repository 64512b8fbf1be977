"""Excel workbooks, through openpyxl, a row at a time."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import IO, Any

import openpyxl

from cooc.readers.cells import cell_text
from cooc.readers.cutting import in_batches
from cooc.readers.opening import damage_as_error
from cooc.readers.request import Request
from cooc.readers.tables import HEAD_ROWS, Columns, Rows, filled_cells, find_header, has_text

_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")  # Excel writes a carriage return as _x000D_.


def read(request: Request) -> Iterator[Rows]:
    """Every visible sheet that has the text columns. If none has, the widest sheet."""
    with _sheets(request) as sheets:
        tables = []
        for sheet in sheets:
            head = list(islice(_rows(sheet), HEAD_ROWS))
            if (place := find_header(head, request)) is not None:
                tables.append((sheet, place, head[place]))
        chosen = [table for table in tables if has_text(table[2], request)]
        if not chosen and tables:
            widest = max((header for _, _, header in tables), key=filled_cells)
            chosen = [table for table in tables if table[2] == widest]
        for sheet, place, header in chosen:
            columns = Columns(header, request)
            names_sheet = len(chosen) > 1 and request.selection.wants("sheet")
            body = _body(sheet, place, header)
            for batch in in_batches(body, request.block_bytes, lambda row: len("\t".join(row))):
                rows = columns.take(batch)
                if names_sheet:
                    rows.fields.setdefault("sheet", [sheet.title] * len(batch))
                yield rows


def read_cells(request: Request) -> list[list[Any]]:
    """The rows of the first sheet that has any."""
    with _sheets(request) as sheets:
        tables = (list(_rows(sheet)) for sheet in sheets)
        return next((rows for rows in tables if any(map(any, rows))), [])


def cost(file: IO[bytes]) -> int:
    """A workbook keeps the text of all its cells in one list, which openpyxl loads whole.

    As Python strings that takes up to three times its size. openpyxl also keeps the height and
    style of each row that it has read, which took up to twice the size of a sheet's XML.
    """
    with zipfile.ZipFile(file) as archive:
        sizes = [(entry.filename.lower(), entry.file_size) for entry in archive.infolist()]
    strings = sum(size for name, size in sizes if "sharedstrings" in name)
    sheet = max((size for name, size in sizes if "worksheets/" in name), default=0)
    return 3 * strings + 2 * sheet


@contextmanager
def _sheets(request: Request) -> Iterator[list[Any]]:
    with damage_as_error(request.source, "xlsx"), request.seekable(cost) as file:
        # openpyxl warns of styles and features that it could not save again.
        warnings.filterwarnings("ignore", module="openpyxl")
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs state a wrong size, and rows past it would be lost.
    for row in sheet.iter_rows(values_only=True):
        yield [_ESCAPE.sub(_unescape, cell_text(value)) for value in row]


def _unescape(match: re.Match[str]) -> str:
    return chr(int(match[1], 16))


def _body(sheet: Any, place: int, header: list[str]) -> Iterator[list[str]]:
    """The rows below a header, at its width, without empty rows and repeats of the header."""
    width = len(header)
    for row in islice(_rows(sheet), place + 1, None):
        row = row[:width] + [""] * (width - len(row))
        if filled_cells(row) and (row != header or width == 1):
            yield row
