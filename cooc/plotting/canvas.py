"""A page without edges, measured in points. The saved picture is whatever was drawn on it."""

from contextlib import AbstractContextManager
from typing import IO, Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from cooc.base.arrays import F64
from cooc.base.escaping import visible
from cooc.plotting.fonts import families_for

INK, GREY = "#22262b", "#6b7280"
_DPI = 144
_POINTS = 72  # in an inch
_MARGIN = 0.3  # inches
_LONGEST = 30  # characters of a label
_METADATA: dict[str, dict[str, Any]] = {
    "svg": {"Date": None},
    "pdf": {"CreationDate": None, "Creator": "cooc"},
}


def plain_style() -> AbstractContextManager[None]:
    """matplotlib's defaults in place of the user's, with text that is only ever text."""
    settings = {
        "text.parse_math": False,
        "text.hinting": "no_hinting",  # so that a label measures the same in every format
        "text.color": INK,
        "svg.hashsalt": "cooc",  # SVG ids are otherwise random.
    }
    return style.context(["default", settings])


class Canvas:
    def __init__(self, words: list[str]) -> None:
        self.labels = [
            text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"
            for text in map(visible, words)
        ]
        self._families = families_for(self.labels)
        self.figure = Figure(figsize=(1, 1), dpi=_DPI)
        FigureCanvasAgg(self.figure)
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, _POINTS), ylim=(0, _POINTS))
        self.axes.set_axis_off()

    def write(self, text: str, x: float = 0, y: float = 0, **look: Any) -> Text:
        usual: dict[str, Any] = {"ha": "center", "va": "center", "family": self._families}
        return self.axes.text(x, y, text, **usual | look)

    def measure(self, texts: list[Text]) -> F64:
        """The width and height of each text."""
        return np.array([text.get_window_extent().size for text in texts]) * _POINTS / _DPI

    def inset(self, left: float, bottom: float, width: float, height: float) -> Axes:
        return self.axes.inset_axes((left, bottom, width, height), transform=self.axes.transData)

    def caption(self, text: str) -> None:
        """Write below all that has been drawn."""
        drawn = self._drawn()
        middle = (drawn.x0 + drawn.x1) / 2 * _POINTS
        self.write(text, middle, drawn.y0 * _POINTS - 16, va="top", size=8, color=GREY)

    def save(self, file: IO[bytes], format: str) -> None:
        page = self._drawn().padded(_MARGIN)
        self.figure.savefig(file, format=format, metadata=_METADATA.get(format), bbox_inches=page)

    def _drawn(self) -> Bbox:
        """The extent, in inches, of all that has been drawn. The axes only set the scale."""
        axes = self.axes
        artists = [*axes.texts, *axes.lines, *axes.collections, *axes.child_axes]
        for artist in artists:
            artist.set_clip_on(False)
        boxes = [box for artist in artists if (box := artist.get_tightbbox()) and box.width > 0]
        return Bbox.union(boxes).transformed(self.figure.dpi_scale_trans.inverted())
