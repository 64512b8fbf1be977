"""`plot`: from a request to a picture file."""

import re
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from cooc.base.arguments import Size, StrPath, as_strings, public
from cooc.base.errors import UsageError, needs_extra, require_range
from cooc.base.statistics_choices import PLOT_DPI
from cooc.model.index import Index
from cooc.model.space import Space
from cooc.plotting import selection, trend_selection
from cooc.plotting.options import Options
from cooc.plotting.requests import PIXEL_BYTES, request_for
from cooc.query.lookup import OnError, Words
from cooc.readers.sources import is_own_pdf
from cooc.runtime.blas import single_threaded_blas
from cooc.runtime.budget import Score
from cooc.runtime.resources import Progress, Resources
from cooc.scan.rewrites.wordlists import Entries
from cooc.storage.output import Output

_DPI_RANGE = 30, 2400

# The module that draws each selection. They import slowly, so only the one that is needed is.
_DRAWN_BY = {
    selection.Neighbourhood: "word_map",
    selection.Network: "network",
    selection.Table: "heatmap",
    trend_selection.Trend: "trend",
}

_SUFFIXES = (".png", ".svg", ".pdf")
# An SVG's root must be <svg>: a web page or a corpus may well contain one further in.
_PICTURE = re.compile(
    rb"\x89PNG\r\n\x1a\n|(\xef\xbb\xbf)?(\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE svg.*?>)*+<svg\s",
    re.DOTALL,
)


@public
def plot(
    space: Space | Index,
    words: Words | None = None,
    output: StrPath = "plot.png",
    *,
    kind: str = "map",
    top: Size | None = None,
    min_count: Size | None = None,
    min_pairs: float | None = None,
    measure: str | None = None,
    edges: int | None = None,
    stopwords: Entries | None = None,
    by: str | None = None,
    where: str | Iterable[str] | None = None,
    lemma: bool | None = None,
    title: str | None = None,
    dpi: int = PLOT_DPI,
    force: bool = False,
    on_error: OnError = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> None:
    """Draw a map, a network, a heatmap or a trend.

    Args:
        space: Counts, PPMI weights or vectors, or for a trend an index.
        words: What to draw. A network without words shows the corpus's strongest pairs.
        output: The picture's file. Its suffix chooses PNG, SVG or PDF.
        kind: "map" places words among their nearest neighbours, "network" links them to their
            collocates, "heatmap" tabulates them, and "trend" shows their frequency by a field.
        top: How many neighbours or collocates each word brings. By default 10, or as many as
            fit. With 0, a map or heatmap shows only the words themselves.
        min_count: Bring in no word with a lower frequency.
        min_pairs: Leave out pairs with a lower count. By default pairs seen once or twice are
            used only where there are no others.
        measure: How pairs of counts are scored, as in `collocates`. By default "logdice", or
            "jaccard" for `window="whole"`. A heatmap then shows scores in place of counts.
        edges: The most edges in a network. By default 60 for the whole corpus.
        stopwords: A file or list of words that a network or heatmap must not bring in.
        by: For a trend, the field that groups the documents, as in `freq`: "year:10".
        where: For a trend, conditions that a document must meet, such as "author=Dickens".
        lemma: For a trend, whether to count dictionary forms.
        title: Text above the picture.
        dpi: Pixels per inch of a PNG.
        force: Replace `output` even if it is not a picture.
        on_error: Called with the error of each unknown word. By default the first is raised.
        threads: How many threads to use. By default, all usable cores.
        memory: The most memory to use, such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    options = Options(
        kind, top, min_count, min_pairs, measure, edges, stopwords, by, where or None, lemma
    )
    require_range("--dpi", dpi, *_DPI_RANGE)
    suffix = Path(output).suffix.lower()
    if suffix not in _SUFFIXES:
        raise UsageError(f"Cannot tell the format of {output}. End its name in .png, .svg or .pdf.")
    words = as_strings(words)
    if not words and kind != "network":
        raise UsageError(f"Name the words for the {kind}. Only --kind network needs none.")
    target = Output(output, [space.path], force, _is_picture)
    resources = Resources.of(threads, memory, progress)
    pixels_per_square_inch = dpi**2 if suffix == ".png" else 0

    chosen: object
    if kind == "trend":
        chosen = trend_selection.trend(space, words, options, resources)
        resources = resources.reserve(space.fixed_bytes, f"This picture of {space.name}")
    else:
        request = request_for(space, words, options, on_error, pixels_per_square_inch, resources)
        chosen, resources = selection.select(kind, request), request.resources

    with needs_extra("plot", "plot"):
        from cooc.plotting.canvas import plain_style

        drawing = import_module(f"cooc.plotting.{_DRAWN_BY[type(chosen)]}")
    with plain_style(), single_threaded_blas():
        canvas = drawing.draw(chosen)
        if title:
            canvas.title(title)
        page = canvas.page()
        pixel_bytes = PIXEL_BYTES * page.width * page.height * pixels_per_square_inch
        resources.reserve(0, f"This picture at --dpi {dpi}", (Score.WORDS, pixel_bytes))
        with target.open() as file:
            canvas.save(file, suffix[1:], page, dpi)


def _is_picture(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(4096)
        if start.startswith(b"%PDF-"):  # which is a document, unless cooc drew it
            return is_own_pdf(file)
        return bool(_PICTURE.match(start))
