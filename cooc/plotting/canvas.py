"""A page without edges, measured in points. The saved picture is whatever was drawn on it."""

import textwrap
from collections.abc import Iterable, Sequence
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

INK, GREY, PALE = "#22262b", "#5f6672", "#d9dce1"
COLOURS = ["#1f6fb4", "#c9510c", "#1b8553", "#8a4fb5", "#c22f5e", "#0c8291", "#8c6d1f", "#4b4fc4"]
"""Each is dark enough to read on white, and to carry white text."""

SMALL = 8  # the size of captions, legends and ticks, and the least that journals accept
_POINTS = 72  # in an inch
_MARGIN = 14
_LONGEST_LABEL = 30  # characters
_LEAST_TEXT_WIDTH = 300  # to which a caption or title is wrapped under a narrow picture
# Without a date, the same picture has the same bytes. "cooc" marks a PDF that may be replaced.
_METADATA: dict[str, dict[str, Any]] = {
    "svg": {"Date": None},
    "pdf": {"CreationDate": None, "Creator": "cooc"},
}


def plain_style() -> AbstractContextManager[None]:
    """matplotlib's defaults in place of the user's, with text that is only ever text."""
    settings = {
        "text.parse_math": False,
        "text.hinting": "no_hinting",  # so that a label measures the same at any resolution
        "text.color": INK,
        "svg.hashsalt": "cooc",  # SVG ids are otherwise random.
    }
    return style.context(["default", settings])


def label_for(word: str) -> str:
    text = visible(word)
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"


class Canvas:
    """Draw on `axes`, whose unit is the point. It is only a scale, and nothing is clipped to it."""

    def __init__(self, texts: Iterable[str]) -> None:
        """`texts` are all of the user's words that will be written, so that fonts can be found."""
        self.families = families_for([label_for(text) for text in texts])
        self.figure = Figure(figsize=(1, 1), dpi=_POINTS)
        FigureCanvasAgg(self.figure)
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, _POINTS), ylim=(0, _POINTS))
        self.axes.set_axis_off()

    def write(self, text: str, x: float = 0, y: float = 0, **look: Any) -> Text:
        usual: dict[str, Any] = {"ha": "center", "va": "center", "family": self.families}
        return self.axes.text(x, y, text, **usual | look)

    def write_word(self, word: str, x: float = 0, y: float = 0, **look: Any) -> Text:
        return self.write(label_for(word), x, y, **look)

    def measure(self, texts: Sequence[Text]) -> F64:
        """The width and height of each text."""
        return np.array([text.get_window_extent().size for text in texts]).reshape(-1, 2)

    def inset(self, left: float, bottom: float, width: float, height: float) -> Axes:
        return self.axes.inset_axes((left, bottom, width, height), transform=self.axes.transData)

    def caption(self, text: str) -> None:
        """Write below all that has been drawn."""
        drawn = self.drawn()
        self._paragraph(text, drawn, drawn.y0 - 14, va="top", size=SMALL, color=GREY)

    def title(self, text: str) -> None:
        """Write above all that has been drawn."""
        drawn = self.drawn()
        lines = [visible(line) for line in text.splitlines()]
        look = {"va": "bottom", "size": 13, "family": families_for(lines)}
        self._paragraph("\n".join(lines), drawn, drawn.y1 + 14, **look)

    def _paragraph(self, text: str, drawn: Bbox, y: float, **look: Any) -> None:
        """Text that starts at the picture's left edge, and is wrapped at about its right edge."""
        written = self.write(text, drawn.x0, y, ha="left", linespacing=1.4, **look)
        lines, room = text.split("\n"), max(drawn.width, _LEAST_TEXT_WIDTH)
        if (width := self.measure([written])[0, 0]) > room:
            characters = max(1, int(max(map(len, lines)) * room / width))
            written.set_text("\n".join(textwrap.fill(line, characters) for line in lines))

    def drawn(self) -> Bbox:
        """The extent of all that has been drawn."""
        axes = self.axes
        artists = [*axes.texts, *axes.lines, *axes.patches, *axes.collections, *axes.child_axes]
        for artist in artists:
            artist.set_clip_on(False)
        boxes = [artist.get_tightbbox() for artist in artists]
        return Bbox.union([box for box in boxes if box and box.width > 0])

    def page(self) -> Bbox:
        """The extent of the saved picture, in inches."""
        return self.drawn().padded(_MARGIN).transformed(self.figure.dpi_scale_trans.inverted())

    def save(self, file: IO[bytes], format: str, page: Bbox, dpi: int) -> None:
        metadata = _METADATA.get(format)
        self.figure.savefig(file, format=format, metadata=metadata, bbox_inches=page, dpi=dpi)
