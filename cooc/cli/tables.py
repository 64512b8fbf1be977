"""Drawing rich tables in which every word is whole and only text."""

import io
import shutil

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

_PADDING = 3  # around each column
_LEAST_WIDTH = 16  # to which a column of text may be folded


def draw(columns: list[str], rows: list[list[str]], numeric: list[bool], colour: bool) -> str:
    """One table, or several with the first column repeated if it is too wide for the screen."""
    screen = shutil.get_terminal_size((100, 24)).columns
    widths = [max(map(cell_len, cells)) for cells in zip(columns, *rows, strict=True)]
    least = [
        width if is_number and width < _LEAST_WIDTH else min(width, _LEAST_WIDTH)
        for width, is_number in zip(widths, numeric, strict=True)
    ]
    groups = [[0]]
    for column in range(1, len(columns)):
        if len(groups[-1]) > 1 and _span(least, [*groups[-1], column]) > screen:
            groups.append([0])
        groups[-1].append(column)

    text = io.StringIO()
    for group in groups:
        width = max(screen, _span(least, group))
        while _span(widths, group) > width:
            widest = max(group, key=lambda column: widths[column] - least[column])
            widths[widest] = max(least[widest], min(widths[widest] - 1, width))
        table = Table(box=box.ROUNDED, border_style="dim")
        for column in group:
            table.add_column(
                Text(columns[column]),
                justify="right" if numeric[column] else "left",
                style="" if numeric[column] else "cyan",
                overflow="fold",
                width=widths[column],
            )
        for row in rows:
            table.add_row(*(Text(row[column]) for column in group))
        Console(file=text, width=width, force_terminal=colour).print(table)
    return text.getvalue()


def _span(widths: list[int], group: list[int]) -> int:
    return sum(widths[column] + _PADDING for column in group) + 1
