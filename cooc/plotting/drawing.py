"""The look of the three kinds of picture."""

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.text import Text

from cooc.base.arrays import F64
from cooc.plotting.canvas import GREY, INK, Canvas
from cooc.plotting.layout import embed, place
from cooc.plotting.selection import Graph, Table

# Each is dark enough to read on white, and to carry white text.
_COLOURS = ["#1f6fb4", "#c9510c", "#1b8553", "#8a4fb5", "#c22f5e", "#0c8291", "#8c6d1f", "#4b4fc4"]
_DOT, _PADDING = 6, 3  # points
_ALONG = np.linspace(0, 1, 25)[:, None]
_MOST_WRITTEN_COLUMNS, _MOST_WRITTEN_CELLS = 40, 625
_LEVEL_WIDTH = 560  # Column labels stand upright if lying level would make a row wider.


def draw_map(graph: Graph) -> Canvas:
    canvas = Canvas(graph.words)
    colours = _colours(graph)
    texts, sizes = _labels(canvas, graph, colours, boxed=len(graph.links))
    points = embed(graph.distances) * _spread(sizes, 1.05)
    centres = place(points, sizes, _DOT)
    canvas.axes.scatter(points[:, 0], points[:, 1], s=_DOT**2, c=colours, linewidths=0, zorder=2.5)
    for text, point, centre, size in zip(texts, points, centres, sizes, strict=True):
        text.set_position(centre)
        edge = np.clip(point, centre - size / 2, centre + size / 2)
        if np.hypot(*(edge - point)) > 1.5 * _DOT:
            canvas.axes.plot(*np.transpose([point, edge]), color=GREY, linewidth=0.4)
    canvas.caption("Words with a higher cosine lie closer, as far as two dimensions allow.")
    return canvas


def draw_network(graph: Graph) -> Canvas:
    canvas = Canvas(graph.words)
    colours, linked = _colours(graph), ~np.isnan(graph.links)
    for word in range(len(linked), len(colours)):
        if linked[:, word].sum() > 1:
            colours[word] = INK
    texts, sizes = _labels(canvas, graph, colours, boxed=len(colours))
    centres = place(embed(graph.distances) * _spread(sizes, 0.95), sizes)
    for text, centre in zip(texts, centres, strict=True):
        text.set_position(centre)
    scores = graph.links[linked]
    if not len(scores):
        canvas.caption("No collocates.")
        return canvas
    least, most = scores.min(), scores.max()
    widths = np.interp(scores, [least, most + 1e-6], [0.8, 5])
    for (query, word), width in zip(np.argwhere(linked), widths, strict=True):
        start, span = centres[query], centres[word] - centres[query]
        # A line between two queries bends, to pass the collocates that they share.
        bend = span[::-1] * (0.7, -0.7) * (word < len(linked))
        line = start + _ALONG * span + _ALONG * (1 - _ALONG) * bend
        canvas.axes.plot(*line.T, color=colours[query], linewidth=width, alpha=0.4)
    canvas.caption(f"Wider lines are stronger: {graph.measure} from {least:.1f} to {most:.1f}.")
    return canvas


def _colours(graph: Graph) -> list[str]:
    """Each query has a colour, and lends it to the words that score best with it."""
    owners = np.nan_to_num(graph.links, nan=-np.inf).argmax(axis=0)
    owners[: len(graph.links)] = range(len(graph.links))
    return [_COLOURS[owner % len(_COLOURS)] for owner in owners]


def _labels(canvas: Canvas, graph: Graph, colours: list[str], boxed: int) -> tuple[list[Text], F64]:
    """The labels and their sizes, of which the first `boxed` include a box."""
    texts = []
    for word, (label, colour) in enumerate(zip(canvas.labels, colours, strict=True)):
        size, ink, fill = (
            (13, "white", colour) if word < len(graph.links) else (10, colour, "white")
        )
        box = {"boxstyle": f"round,pad={_PADDING / size}", "fc": fill, "ec": colour, "lw": 0.6}
        texts.append(canvas.write(label, size=size, color=ink, bbox=box if word < boxed else None))
    sizes = canvas.measure(texts)
    sizes[:boxed] += 2 * _PADDING
    return texts, sizes


def _spread(sizes: F64, airiness: float) -> float:
    """A scale at which the page grows with the area of its labels."""
    return max(45, airiness * np.sqrt(sizes.prod(axis=1).sum()))


def draw_heatmap(table: Table) -> Canvas:
    canvas, values = Canvas(table.words), table.values
    rows, columns = values.shape
    heads = [canvas.write(label, va="bottom") for label in canvas.labels]
    written = columns <= _MOST_WRITTEN_COLUMNS and values.size <= _MOST_WRITTEN_CELLS
    filled = np.argwhere(values).tolist() if written else []
    numbers = [canvas.write(_number(values[*at], table.measure), size=8) for at in filled]

    widest, tallest = canvas.measure(heads).max(axis=0) + 4
    height = max(tallest, 26 if written else 0)
    width = max(height, canvas.measure(numbers)[:, 0].max() + 10 if numbers else 0)
    level = widest <= width or widest * columns <= _LEVEL_WIDTH
    width = max(width, widest + 4) if level else width
    xs, ys = np.arange(columns + 1) * width, np.arange(rows, -1, -1) * height
    for head, x in zip(heads, xs, strict=False):
        head.set(position=(x + width / 2, ys[0] + 5), rotation=0 if level else 90)
    for label, y in zip(canvas.labels, ys[1:], strict=False):
        canvas.write(label, -6, y + height / 2, ha="right")

    # A few huge counts would leave every other cell blank on a linear scale.
    power = 0.5 if values.max() > 50 else 1
    most = values.max() or 1
    scale = PowerNorm(power, values.min() if values.min() < most else 0, most)
    mesh = canvas.axes.pcolormesh(xs, ys, values, cmap="Blues", norm=scale, ec="white", lw=0.5)
    for number, (row, column) in zip(numbers, filled, strict=True):
        number.set_position((xs[column] + width / 2, ys[row] - height / 2))
        number.set_color("white" if scale(values[row, column]) > 0.6 else INK)
    length = np.clip(ys[0], 110, 260)
    box = xs[-1] + 14, ys[0] - length, 10, length
    bar = canvas.figure.colorbar(mesh, canvas.inset(*box), label=table.measure)
    bar.ax.tick_params(labelsize=8, length=2)
    bar.ax.locator_params(nbins=4)
    bar.ax.spines[:].set_visible(False)
    return canvas


def _number(value: float, measure: str) -> str:
    if measure != "count":
        return f"{value:z.2f}"
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
