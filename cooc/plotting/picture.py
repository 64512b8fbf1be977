"""`plot`: from a request to a picture file."""

import re
from pathlib import Path

import numpy as np

from cooc.base.arguments import StrPath, public
from cooc.base.choices import PLOTS
from cooc.base.errors import UsageError, WordError, needs_extra, require_choice, require_range
from cooc.model.space import Space
from cooc.plotting import selection
from cooc.query.lookup import OnError, Words, resolve
from cooc.storage.output import Output

_USUAL_TOP = 10
_MOST_WORDS = {"map": 300, "network": 300, "heatmap": 100}
_SUFFIXES = (".png", ".svg", ".pdf")
# An SVG's root must be <svg>: a web page or a corpus may well contain one further in.
_PICTURE = re.compile(
    rb"\x89PNG\r\n\x1a\n|(\xef\xbb\xbf)?(\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE svg.*?>)*+<svg\s",
    re.DOTALL,
)


@public
def plot(
    space: Space,
    words: Words,
    output: StrPath = "plot.png",
    *,
    kind: str = "map",
    top: int | None = None,
    min_count: int = 1,
    force: bool = False,
    on_error: OnError = None,
) -> None:
    """Draw a map of words and their neighbours, a network of their collocates, or a heatmap.

    The suffix of `output` chooses PNG, SVG or PDF. Each word brings `top` others that were seen
    at least `min_count` times: by default 10, or as many as fit, but none to a heatmap of several.
    """
    require_choice("--kind", kind, PLOTS)
    require_range("--min-count", min_count, 1)
    if top is not None:
        require_range("--top", top, 1)
    suffix = Path(output).suffix.lower()
    if suffix not in _SUFFIXES:
        raise UsageError(f"Cannot tell the format of {output}. End its name in .png, .svg or .pdf.")
    if kind == "network":
        space.cells("plot --kind network")
    target = Output(output, [space.path], force, _is_picture)
    with needs_extra("plot", "plot"):
        from cooc.plotting import canvas, drawing

    found = resolve(space, words, on_error, need_contexts=kind != "heatmap" or space.kind == "svd")
    if not len(found):
        raise WordError(f"There is no word to draw, so {output} was not written.")
    ids = np.array(list(dict.fromkeys(found)))
    request = space, ids, _fitting_top(kind, top, len(ids), len(space)), min_count
    with canvas.plain_style():
        if kind == "map":
            picture = drawing.draw_map(selection.neighbourhood(*request))
        elif kind == "network":
            picture = drawing.draw_network(selection.collocations(*request))
        else:
            picture = drawing.draw_heatmap(selection.table(*request))
        with target.open() as file:
            picture.save(file, suffix[1:])


def _is_picture(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(4096)
        if start.startswith(b"%PDF-"):  # which is a document, unless cooc drew it
            file.seek(max(0, path.stat().st_size - 2**20))
            return b"/Creator (cooc)" in file.read()
        return bool(_PICTURE.match(start))


def _fitting_top(kind: str, top: int | None, queries: int, vocabulary: int) -> int:
    """How many others each word brings. Too many are refused before any search."""
    most = _MOST_WORDS[kind]
    if top is None:
        least = 1 if kind == "network" else 0
        usual = 0 if kind == "heatmap" and queries > 1 else _USUAL_TOP
        top = max(least, min(usual, most // queries - 1))
    if (wanted := min(queries * (top + 1), vocabulary)) > most:
        raise UsageError(
            f"A {kind} has room for {most} words, and this one could have {wanted:,}. "
            "Name fewer words or lower --top."
        )
    return top
