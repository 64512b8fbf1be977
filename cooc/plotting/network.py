"""Drawing a network: discs sized by frequency and coloured by group, with a legend."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle, Rectangle

from cooc.base.arrays import F64, I64, Array, Mask
from cooc.plotting.canvas import COLOURS, GREY, SMALL, Canvas, label_for
from cooc.plotting.network_layout import lay_out
from cooc.plotting.selection import Network

# Light enough to carry black text, and in the hues of `COLOURS` as far as those go.
# Groups beyond these, and words of no group, are grey.
_FILLS = [
    "#9cc7ec", "#fbc184", "#a9dba0", "#c9b5e8", "#f4a6ae", "#8fdcd4",
    "#f5e67f", "#a9aef5", "#d9b99b", "#f6c6ec", "#cfdd7e", "#ff9f80",
]  # fmt: skip
_NO_FILL = "#dfe2e7"
_FAINT = "#d0d4da"  # for an edge between two collocates, where the queries' edges matter more

# These are all in points.
_LEAST_RADIUS, _MOST_RADIUS = 7, 25
_THINNEST, _THICKEST = 0.6, 3.2
_EDGE, _EDGE_BETWEEN_GROUPS, _EDGE_OF_COLLOCATES = 18, 40, 80
_LINE = 13  # of the legend


def draw(network: Network) -> Canvas:
    canvas = Canvas([*network.words, *network.group_names])
    labels = [
        canvas.write_word(word, size=12 if number < network.queries else 9, zorder=4)
        for number, word in enumerate(network.words)
    ]
    label_sizes, radii = canvas.measure(labels), _radii(network.frequencies, network)

    # Each kind of network has its own lesser edges, which are longer and less heavily drawn.
    if network.queries:
        is_lesser, longer = network.ends.min(axis=1) >= network.queries, _EDGE_OF_COLLOCATES
    else:
        is_lesser, longer = np.not_equal(*network.groups[network.ends].T), _EDGE_BETWEEN_GROUPS
    order = np.argsort(is_lesser, kind="stable")
    sizes = np.maximum(label_sizes + 2, 2 * radii[:, None])
    centres = lay_out(sizes, network.ends[order], np.where(is_lesser, longer, _EDGE)[order])

    _draw_edges(canvas, network, centres, is_lesser, order[::-1])
    for node, (label, centre, size) in enumerate(zip(labels, centres, label_sizes, strict=True)):
        label.set_position(centre)
        # White behind a label keeps edges from running through its letters.
        canvas.axes.add_patch(Rectangle(centre - size / 2, *size, color="white", zorder=2))
        _disc(canvas, centre, radii[node], _fill(network.groups[node]))
    _Legend(canvas).draw(network, has_dashes=not network.queries and bool(is_lesser.any()))
    canvas.caption(network.caption)
    return canvas


def _draw_edges(
    canvas: Canvas, network: Network, centres: F64, is_lesser: Mask, from_the_back: I64
) -> None:
    widths = _widths(network.scores, network)[from_the_back]
    colours, styles = [], []
    for edge, width in zip(from_the_back, widths, strict=True):
        first, second = sorted(network.ends[edge])
        if first < min(network.queries, len(COLOURS)) and second >= network.queries:
            colours.append(COLOURS[first])  # from a query to its collocate
        else:
            colours.append(_FAINT if network.queries and is_lesser[edge] else GREY)
        styles.append(_dashes(width) if is_lesser[edge] and not network.queries else "solid")
    if colours:
        lines = list(centres[network.ends[from_the_back]])
        collection = LineCollection(lines, colors=colours, linewidths=widths, linestyles=styles)
        collection.set_zorder(1)
        canvas.axes.add_collection(collection, autolim=False)


def _radii(frequencies: Array, network: Network) -> F64:
    """Radii follow the square root, as areas follow frequency, but even the least is visible."""
    relative = np.sqrt(frequencies / network.frequencies.max())
    return _LEAST_RADIUS + (_MOST_RADIUS - _LEAST_RADIUS) * relative


def _widths(scores: F64, network: Network) -> F64:
    if not len(scores):
        return scores
    extremes = np.array([network.scores.min(), network.scores.max()])
    if extremes[0] > 0:  # On a linear scale, one fixed phrase would leave all other lines thin.
        scores, extremes = np.log(scores), np.log(extremes)
    return np.interp(scores, extremes, [_THINNEST, _THICKEST])


def _dashes(width: float) -> Any:
    """matplotlib measures dashes in line widths. These are the same on every line."""
    return 0, (3.5 / width, 2 / width)


def _fill(group: int) -> str:
    return _FILLS[group] if 0 <= group < len(_FILLS) else _NO_FILL


def _disc(canvas: Canvas, centre: Any, radius: float, fill: str) -> None:
    """It has no outline, which would run through a long label."""
    canvas.axes.add_patch(Circle(centre, radius, facecolor=fill, linewidth=0, zorder=3))


class _Legend:
    """A column to the right of the network, written from the top down."""

    def __init__(self, canvas: Canvas) -> None:
        drawn = canvas.drawn()
        self.canvas, self.left, self.y = canvas, drawn.x1 + 24, drawn.y1

    def draw(self, network: Network, has_dashes: bool) -> None:
        names = [label_for(name) for name in network.group_names]
        if len(names) > 1:
            self._heading(network.group_heading)
            for group, name in enumerate(names[: len(_FILLS)]):
                _disc(self.canvas, self._entry(name, 10), 4.5, _fill(group))
            if network.groups.min() < 0 or len(names) > len(_FILLS):
                _disc(self.canvas, self._entry(network.other_groups, 10), 4.5, _NO_FILL)

        self._heading(network.frequency_heading)
        frequencies = _round_samples(network.frequencies)
        radii = _radii(frequencies, network)
        for frequency, radius in zip(frequencies, radii, strict=True):
            centre = self._entry(f"{frequency:,.0f}", 2 * radii.max(), 2 * radius + 4)
            _disc(self.canvas, centre, radius, _NO_FILL)

        if len(network.scores):
            self._heading(network.measure)
            scores = np.unique(np.quantile(network.scores, [0, 0.75, 1], method="nearest"))
            for score, width in zip(scores, _widths(scores, network), strict=True):
                self._line(f"{score:,.0f}" if score >= 1000 else f"{score:.3g}", width, "solid")
        if has_dashes:
            self._line("joins communities", 1, _dashes(1))

    def _heading(self, text: str) -> None:
        self.canvas.write(text, self.left, self.y - _LINE, ha="left", size=SMALL + 1)
        self.y -= _LINE + 9

    def _entry(self, text: str, width: float, height: float = _LINE) -> tuple[float, float]:
        """Write one entry's text, and return the centre of the room that is left for its symbol."""
        middle = self.y - height / 2
        self.canvas.write(text, self.left + width + 5, middle, ha="left", size=SMALL)
        self.y -= height
        return self.left + width / 2, middle

    def _line(self, text: str, width: float, style: Any) -> None:
        x, y = self._entry(text, 18)
        self.canvas.axes.plot([x - 8, x + 8], [y, y], color=GREY, linewidth=width, linestyle=style)


def _round_samples(frequencies: Array) -> F64:
    """Round numbers that span the frequencies: from 340 to 45,210, they are 300, 3,000, 40,000."""
    samples = np.geomspace(frequencies.min(), frequencies.max(), 3).round(6)
    powers = 10 ** np.floor(np.log10(samples))
    return np.unique(samples // powers * powers)
