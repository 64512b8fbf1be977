"""Drawing rich tables in which every word is whole and only text."""

import io
import shutil
from dataclasses import dataclass, field

from rich import box
from rich.cells import cell_len
from rich.console import Console, detect_legacy_windows
from rich.table import Table
from rich.text import Text

_PADDING = 3  # a border, and a space on each side of a cell
_LEAST_WIDTH = 16  # to which a column may be folded


@dataclass
class Column:
    title: str
    cells: list[str]
    is_numeric: bool
    is_right_aligned: bool
    width: int = field(init=False)

    def __post_init__(self) -> None:
        self.width = max(map(cell_len, [self.title, *self.cells]))

    @property
    def least_width(self) -> int:
        return min(self.width, _LEAST_WIDTH)


def draw(columns: list[Column], colour: bool) -> str:
    """One table, or several with the first column repeated if it is too wide for the screen."""
    screen = shutil.get_terminal_size((100, 24)).columns
    colour = colour and not detect_legacy_windows()  # An old console would print the codes.
    first = columns[0]
    tables = [[first]]
    for column in columns[1:]:
        if len(tables[-1]) > 1 and _least_width([*tables[-1], column]) > screen:
            tables.append([first])
        tables[-1].append(column)
    return "".join(_draw(table, max(screen, _least_width(table)), colour) for table in tables)


def _draw(columns: list[Column], width: int, colour: bool) -> str:
    _narrow(columns, width)
    table = Table(box=box.ROUNDED, border_style="dim")
    for column in columns:
        table.add_column(
            Text(column.title),  # rich reads markup in a plain string, but not in a Text.
            justify="right" if column.is_numeric or column.is_right_aligned else "left",
            style="" if column.is_numeric else "cyan",
            overflow="fold",
            width=column.width,
        )
    for row in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*map(Text, row))
    text = io.StringIO()
    Console(file=text, width=width, force_terminal=colour, legacy_windows=False).print(table)
    return text.getvalue()


def _narrow(columns: list[Column], width: int) -> None:
    """Take from the widest column until the table fits. Its cells then fold onto more lines."""
    while _table_width([column.width for column in columns]) > width:
        widest = max(columns, key=lambda column: column.width)
        widest.width = min(widest.width - 1, width)


def _least_width(columns: list[Column]) -> int:
    return _table_width([column.least_width for column in columns])


def _table_width(widths: list[int]) -> int:
    return sum(widths) + _PADDING * len(widths) + 1  # and the last border
