"""Drawing a heatmap: a table of numbers, darker where they are higher."""

import numpy as np
from matplotlib.collections import QuadMesh
from matplotlib.colors import PowerNorm

from cooc.base.arrays import F64
from cooc.plotting.canvas import INK, SMALL, Canvas
from cooc.plotting.selection import Table

# A larger table is read by its colours alone.
_MOST_WRITTEN_COLUMNS, _MOST_WRITTEN_CELLS = 40, 625
_LEVEL_WIDTH = 480  # Column labels stand upright if lying level would make the table wider.
_ROW_HEIGHT = 15  # points
_DARK = 0.6  # From here up the colour scale, numbers are written in white.


def draw(table: Table) -> Canvas:
    canvas, values = Canvas([*table.rows, *table.columns]), table.values
    rows, columns = values.shape
    heads = [canvas.write_word(word, va="bottom") for word in table.columns]
    written = columns <= _MOST_WRITTEN_COLUMNS and values.size <= _MOST_WRITTEN_CELLS
    filled = np.argwhere(~np.isnan(values)).tolist() if written else []
    numbers = [canvas.write(_number(values[*at], table.are_counts), size=SMALL) for at in filled]

    widest_head = canvas.measure(heads)[:, 0].max() + 8
    width = max(_ROW_HEIGHT, canvas.measure(numbers)[:, 0].max(initial=0) + 12)
    level = widest_head <= width or widest_head * columns <= _LEVEL_WIDTH
    width = max(width, widest_head) if level else width
    xs, ys = np.arange(columns + 1) * width, np.arange(rows, -1, -1) * float(_ROW_HEIGHT)
    middles_x, middles_y = xs[:-1] + width / 2, ys[:-1] - _ROW_HEIGHT / 2
    for head, x in zip(heads, middles_x, strict=True):
        head.set(position=(x, ys[0] + 4), rotation=0 if level else 90)
    for word, y in zip(table.rows, middles_y, strict=True):
        canvas.write_word(word, -6, y, ha="right")

    scale = _colour_scale(values, table.are_counts)
    mesh = canvas.axes.pcolormesh(xs, ys, values, cmap="Blues", norm=scale, ec="white", lw=0.5)
    for number, (row, column) in zip(numbers, filled, strict=True):
        number.set_position((middles_x[column], middles_y[row]))
        number.set_color("white" if scale(values[row, column]) > _DARK else INK)
    _colour_bar(canvas, mesh, xs[-1] + 14, ys[0], table.measure)
    if table.caption:
        canvas.caption(table.caption)
    return canvas


def _colour_scale(values: F64, are_counts: bool) -> PowerNorm:
    seen = values[~np.isnan(values)]
    least, most = (seen.min(), seen.max()) if len(seen) else (0, 1)
    if are_counts or least == most:
        least, most = min(least, 0), max(most, 0) or 1
    # A few huge counts would leave every other cell pale on a linear scale.
    return PowerNorm(0.5 if are_counts and most > 50 else 1, least, most)


def _colour_bar(canvas: Canvas, mesh: QuadMesh, left: float, top: float, measure: str) -> None:
    length = float(np.clip(top, 90, 180))
    bar = canvas.figure.colorbar(mesh, canvas.inset(left, top - length, 8, length))
    bar.set_label(measure, size=SMALL + 1)
    bar.ax.tick_params(labelsize=SMALL, length=2)
    bar.ax.locator_params(nbins=4)
    bar.ax.spines[:].set_visible(False)


def _number(value: float, is_count: bool) -> str:
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.3g}" if is_count else f"{value:z.2f}"
