"""Drawing a trend: how common some queries are in each group of documents."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from cooc.base.arrays import F64
from cooc.plotting.canvas import COLOURS, GREY, INK, PALE, SMALL, Canvas, label_for
from cooc.plotting.trend_selection import Trend

_WIDTH, _HEIGHT = 400, 220  # points; with its labels, the width of a printed page's text
_MOST_MARKED = 40  # groups, beyond which a dot for each would clog the lines
_LABEL_HEIGHT = 12
_BAR, _BETWEEN_GROUPS = 8, 6
# Lines differ in more than colour, for a page that is printed in grey.
_MARKERS = "osD^vPXh"
_RATE = "per million words"


def draw(trend: Trend) -> Canvas:
    """Lines if the groups are numbers or dates. Others have no order to follow, and get bars."""
    canvas = Canvas([*trend.queries, *trend.groups, trend.field])
    if trend.positions is None:
        _draw_bars(canvas, trend)
    else:
        _draw_lines(canvas, trend, trend.positions)
    # A line that rests on a handful of matches looks as firm as any other, so say how many.
    totals = zip(map(label_for, trend.queries), trend.matches, strict=True)
    matches = "; ".join(f"{query} {count:,}" for query, count in totals)
    canvas.caption(f"Matches in all: {matches}. {trend.caption}".strip())
    return canvas


def _draw_lines(canvas: Canvas, trend: Trend, positions: F64) -> None:
    axes = _chart(canvas, _WIDTH, _HEIGHT, grid="y")
    order = np.argsort(positions, kind="stable")
    xs, rates = positions[order], trend.per_million[:, order]
    for number, ys in enumerate(rates):
        marker = _MARKERS[number] if len(xs) <= _MOST_MARKED else ""
        axes.plot(xs, ys, color=COLOURS[number], marker=marker, ms=3.5, clip_on=False, zorder=3)
    top = 1.05 * rates.max() or 1
    axes.set_ylim(0, top)
    axes.margins(x=0.02)
    axes.yaxis.set_major_formatter("{x:,g}")
    ticks = _ticks(xs)
    axes.set_xticks(xs[ticks], [label_for(trend.groups[group]) for group in order[ticks]])
    axes.set_xlabel(label_for(trend.field), size=SMALL + 1, color=INK, family=canvas.families)
    axes.set_ylabel(_RATE, size=SMALL + 1, color=INK)

    # Each line is named at its end, where the eye follows it to.
    heights = _spread_out(rates[:, -1] / top * _HEIGHT)
    for query, height, colour in zip(trend.queries, heights, COLOURS, strict=False):
        canvas.write_word(query, _WIDTH + 3, height, ha="left", color=colour)


def _ticks(xs: F64) -> list[int]:
    """Which groups are named on the axis: from the left, each that has room beside the last."""
    least_gap = (xs[-1] - xs[0]) / 11
    chosen = [0]
    for group in range(1, len(xs)):
        if xs[group] - xs[chosen[-1]] > least_gap:
            chosen.append(group)
    return chosen


def _spread_out(heights: F64) -> F64:
    """Raise labels just enough not to touch the one below: [50, 0, 4] becomes [50, 0, 12]."""
    order = np.argsort(heights, kind="stable")
    steps = np.arange(len(heights)) * _LABEL_HEIGHT
    spread = np.empty_like(heights)
    spread[order] = np.maximum.accumulate(heights[order] - steps) + steps
    return spread


def _draw_bars(canvas: Canvas, trend: Trend) -> None:
    pitch = _BAR * len(trend.queries) + _BETWEEN_GROUPS
    height = pitch * len(trend.groups)
    axes = _chart(canvas, 0.75 * _WIDTH, height, grid="x")
    order = np.argsort(-trend.per_million[0], kind="stable")
    tops = np.arange(len(order)) * pitch + _BETWEEN_GROUPS / 2
    for number, (query, rates) in enumerate(zip(trend.queries, trend.per_million, strict=True)):
        colour = COLOURS[number]
        axes.barh(tops + (number + 0.5) * _BAR, rates[order], _BAR - 1, color=colour, zorder=3)
        y = height - (number + 0.5) * _LABEL_HEIGHT
        canvas.write_word(query, 0.75 * _WIDTH + 8, y, ha="left", color=colour)
    for row, group in enumerate(order):
        y = height - (row + 0.5) * pitch
        canvas.write_word(trend.groups[group], -5, y, ha="right", size=SMALL + 1)
    axes.set(ylim=(height, 0), yticks=[], xlim=(0, 1.02 * trend.per_million.max() or 1))
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.set_xlabel(_RATE, size=SMALL + 1, color=INK)


def _chart(canvas: Canvas, width: float, height: float, grid: str) -> Axes:
    """Axes with nothing but a base line and a pale grid."""
    axes = canvas.inset(0, 0, width, height)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(GREY)
    axes.tick_params(labelsize=SMALL, color=GREY, labelcolor=INK, length=3)
    axes.tick_params(axis="y", length=0)
    (axes.xaxis if grid == "x" else axes.yaxis).grid(color=PALE, linewidth=0.6)
    return axes
