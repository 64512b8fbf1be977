"""Drawing rich tables in which every word is whole and only text."""

import io
import shutil
from dataclasses import dataclass, field, replace

from rich import box
from rich.cells import cell_len
from rich.console import Console, detect_legacy_windows
from rich.table import Table
from rich.text import Text

_PADDING = 3  # a border, and a space on each side of a cell
_TIGHT_PADDING = 2  # two spaces, and no border
_FEWER_DECIMALS = 3
_NAMING_COLUMNS = 3  # A row's word is among its first columns, as in query, rank, word.
_LEAST_WIDTH = 16  # to which a column may be folded


@dataclass
class Column:
    title: str
    cells: list[str]
    is_numeric: bool
    width: int = field(init=False)

    def __post_init__(self) -> None:
        self.width = max(map(cell_len, [self.title, *self.cells]))

    @property
    def least_width(self) -> int:
        return min(self.width, _LEAST_WIDTH)


def draw(columns: list[Column], colour: bool) -> str:
    """A table too wide for the screen loses its borders, then some decimals, or else is split."""
    screen = shutil.get_terminal_size((100, 24)).columns
    colour = colour and not detect_legacy_windows()  # An old console would print the codes.
    for padding in (_PADDING, _TIGHT_PADDING):
        if _least_width(columns, padding) <= screen:
            return _draw(columns, screen, padding, colour)
    rounded = list(map(_with_fewer_decimals, columns))
    if _least_width(rounded, _TIGHT_PADDING) <= screen:
        return _draw(rounded, screen, _TIGHT_PADDING, colour)
    return "".join(
        _draw(table, max(screen, _least_width(table, _PADDING)), _PADDING, colour)
        for table in _split(columns, screen)
    )


def _with_fewer_decimals(column: Column) -> Column:
    if not column.is_numeric:
        return column
    cells = [f"{float(cell):.{_FEWER_DECIMALS}f}" if "." in cell else cell for cell in column.cells]
    return replace(column, cells=cells)


def _split(columns: list[Column], screen: int) -> list[list[Column]]:
    """Tables that fit. Each repeats the first column, and the word that a row is about."""
    words = [column for column in columns[1:_NAMING_COLUMNS] if not column.is_numeric]
    repeated = [columns[0], *words[:1]]
    tables = [[columns[0]]]
    for column in columns[1:]:
        is_full = _least_width([*tables[-1], column], _PADDING) > screen
        if is_full and len(tables[-1]) > len(repeated) and column not in repeated:
            tables.append(repeated.copy())
        tables[-1].append(column)
    return tables


def _draw(columns: list[Column], width: int, padding: int, colour: bool) -> str:
    _narrow(columns, width, padding)
    if padding == _PADDING:
        table = Table(box=box.ROUNDED, border_style="dim")
    else:
        table = Table(box=box.HORIZONTALS, border_style="dim", padding=(0, 1, 0, 0))
    for column in columns:
        table.add_column(
            Text(column.title),  # rich reads markup in a plain string, but not in a Text.
            justify="right" if column.is_numeric else "left",
            style="" if column.is_numeric else "cyan",
            overflow="fold",
            width=column.width,
        )
    for row in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*map(Text, row))
    text = io.StringIO()
    Console(file=text, width=width, force_terminal=colour, legacy_windows=False).print(table)
    return text.getvalue()


def _narrow(columns: list[Column], width: int, padding: int) -> None:
    """Take from the widest column until the table fits. Its cells then fold onto more lines."""
    while _table_width([column.width for column in columns], padding) > width:
        widest = max(columns, key=lambda column: column.width)
        widest.width = min(widest.width - 1, width)


def _least_width(columns: list[Column], padding: int) -> int:
    return _table_width([column.least_width for column in columns], padding)


def _table_width(widths: list[int], padding: int) -> int:
    return sum(widths) + padding * len(widths) + 1  # and the last border
