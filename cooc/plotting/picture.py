"""`plot`: from a request to a picture file."""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from cooc.base.arguments import Size, StrPath, public
from cooc.base.arrays import I64, Mask
from cooc.base.errors import UsageError, WordError, needs_extra, require_choice, require_range
from cooc.base.statistics_choices import MEASURE_NAMES, PLOT_DPI, PLOT_EDGES, PLOTS
from cooc.model.rows import even_slices
from cooc.model.space import Space
from cooc.plotting import selection
from cooc.query.attestation import check_min_pairs
from cooc.query.lookup import OnError, Words, resolve
from cooc.query.matrix_contexts import SCORED_CELL_BYTES
from cooc.runtime.budget import MIB, Stream
from cooc.runtime.resources import Progress, Resources, single_threaded_blas
from cooc.scan.rewrites.wordlists import Entries, WordList, read_word_list, word_list_bytes
from cooc.storage.output import Output
from cooc.vectors.association import MARGIN_BYTES, frequencies_of

_USUAL_TOP = 10
_USUAL_HEATMAP_ROWS = 30
_MOST_WORDS = {"map": 300, "network": 300, "heatmap": 100}
_MOST_EDGES = 500
_DPI_RANGE = 30, 2400
_WORDS_AT_ONCE = 2**16

_KINDS_WITH_OPTION = {
    "--top": ("map", "network", "heatmap"),
    "--min-count": ("map", "network", "heatmap"),
    "--min-pairs": ("network", "heatmap"),
    "--measure": ("network", "heatmap"),
    "--stopwords": ("network", "heatmap"),
    "--edges": ("network",),
}
# Each kind of selection is drawn by a module, which is imported only then because it is slow to.
_DRAWN_BY = {
    selection.Neighbourhood: "word_map",
    selection.Network: "network",
    selection.Table: "heatmap",
    selection.Trend: "trend",
}

# What the libraries take beyond any command's own memory. A network adds NetworkX and SciPy.
_MATPLOTLIB_BYTES, _NETWORK_BYTES = 16 * MIB, 64 * MIB
_PAGE_SHARE = Stream.WORDS + Stream.RESULTS
_PIXEL_BYTES = 5  # red, green, blue and alpha, and a quarter again for the compressed file
# The page's size is known only when it is drawn, so memory is first planned for a generous guess.
_SQUARE_INCHES, _SQUARE_INCHES_PER_WORD = 40, {"map": 0.8, "network": 1.2, "heatmap": 5}

_SUFFIXES = (".png", ".svg", ".pdf")
# An SVG's root must be <svg>: a web page or a corpus may well contain one further in.
_PICTURE = re.compile(
    rb"\x89PNG\r\n\x1a\n|(\xef\xbb\xbf)?(\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE svg.*?>)*+<svg\s",
    re.DOTALL,
)


@public
def plot(
    space: Space,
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
        space: Counts, PPMI weights or vectors. A network cannot be drawn from vectors.
        words: What to draw. A network without words shows the corpus's strongest pairs.
        output: The picture's file. Its suffix chooses PNG, SVG or PDF.
        kind: "map" places words among their nearest neighbours, "network" links them to their
            collocates, and "heatmap" tabulates them.
        top: How many neighbours or collocates each word brings. By default 10, or as many as
            fit. With 0, a map or heatmap shows only the words themselves.
        min_count: Bring in no word with a lower frequency.
        min_pairs: Leave out pairs with a lower count. By default pairs seen once or twice are
            used only where there are no others.
        measure: How pairs of counts are scored, as in `collocates`. By default "logdice", or
            "jaccard" for `window="whole"`. A heatmap then shows scores in place of counts.
        edges: The most edges in a network. By default 60 for the whole corpus.
        stopwords: A file or list of words that a network or heatmap must not bring in.
        title: Text above the picture.
        dpi: Pixels per inch of a PNG.
        force: Replace `output` even if it is not a picture.
        on_error: Called with the error of each unknown word. By default the first is raised.
        threads: How many threads to use. By default, all usable cores.
        memory: The most memory to use, such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    options = {
        "--top": top,
        "--min-count": min_count,
        "--min-pairs": min_pairs,
        "--measure": measure,
        "--stopwords": stopwords,
        "--edges": edges,
    }
    _check_options(kind, options, dpi)
    suffix = Path(output).suffix.lower()
    if suffix not in _SUFFIXES:
        raise UsageError(f"Cannot tell the format of {output}. End its name in .png, .svg or .pdf.")
    if words is None and kind != "network":
        raise UsageError(f"Name the words for the {kind}. Only --kind network needs none.")
    if words is None and top is not None:
        raise UsageError("--top is for named words. Give --edges for the whole corpus's network.")
    target = Output(output, [space.path], force, _is_picture)
    resources = Resources.of(threads, memory, progress)
    pixels_per_square_inch = dpi**2 if suffix == ".png" else 0

    _check_space(space, kind, options)
    queries = _queries(space, words, kind, on_error, output)
    if len(queries):
        top = _fitting_top(space, kind, top, len(queries))
        most_words = min(len(queries) * (top + 1), len(space))
    else:
        top, edges = 0, edges or PLOT_EDGES
        most_words = min(2 * edges, len(space))
    square_inches = _SQUARE_INCHES + _SQUARE_INCHES_PER_WORD[kind] * most_words
    stop_list = read_word_list(stopwords, space.origin.build.tokens, "utf-8")
    pixels = square_inches * pixels_per_square_inch
    resources = _reserve(resources, space, kind, queries, stop_list, pixels)
    allowed = frequencies_of(space) >= (min_count or 1)
    if stop_list:
        allowed &= ~_listed(space, stop_list)
    request = selection.Request(
        space, queries, top, allowed, min_count, min_pairs, measure, edges, resources
    )
    chosen = selection.select(kind, request)

    with needs_extra("plot", "plot"):
        from cooc.plotting.canvas import plain_style

        drawing = import_module(f"cooc.plotting.{_DRAWN_BY[type(chosen)]}")
    with plain_style(), single_threaded_blas():
        canvas = drawing.draw(chosen)
        if title:
            canvas.title(title)
        page = canvas.page()
        pixel_bytes = _PIXEL_BYTES * page.width * page.height * pixels_per_square_inch
        resources.reserve(0, f"This picture at --dpi {dpi}", (_PAGE_SHARE, pixel_bytes))
        with target.open() as file:
            canvas.save(file, suffix[1:], page, dpi)


def _check_options(kind: str, options: dict[str, Any], dpi: int) -> None:
    require_choice("--kind", kind, PLOTS)
    for option, value in options.items():
        if value is not None and kind not in (kinds := _KINDS_WITH_OPTION[option]):
            raise UsageError(f"{option} is for a {' or a '.join(kinds)}, not for a {kind}.")
    require_range("--dpi", dpi, *_DPI_RANGE)
    check_min_pairs(options["--min-pairs"])
    if options["--top"] is not None:
        require_range("--top", options["--top"], 1 if kind == "network" else 0)
    if options["--min-count"] is not None:
        require_range("--min-count", options["--min-count"], 1)
    if options["--edges"] is not None:
        require_range("--edges", options["--edges"], 1, _MOST_EDGES)
    if options["--measure"] is not None:
        require_choice("--measure", options["--measure"], MEASURE_NAMES)


def _check_space(space: Space, kind: str, options: dict[str, Any]) -> None:
    """Refuse an option that this kind of file could only ignore."""
    if kind == "network":
        space.cells("--kind network")
    for option in ("--measure", "--min-pairs"):
        if options[option] is not None:
            space.cells(option, "counts")
    if options["--stopwords"] is not None:
        space.cells("--stopwords")


def _queries(
    space: Space, words: Words | None, kind: str, on_error: OnError, output: StrPath
) -> I64:
    """The ids of the known words, each once."""
    if words is None:
        return np.zeros(0, np.int64)
    found = resolve(space, words, on_error, need_contexts=kind != "heatmap" or space.kind == "svd")
    if not len(found):
        raise WordError(f"There is no word to draw, so {output} was not written.")
    return selection.distinct(found)


def _fitting_top(space: Space, kind: str, top: int | None, queries: int) -> int:
    """How many others each word brings. Too many are refused before any search."""
    most = _MOST_WORDS[kind]
    if top is None:
        top = max(1 if kind == "network" else 0, min(_USUAL_TOP, most // queries - 1))
        if kind == "heatmap" and queries > 1:
            # Any two words have a cosine, but few have a count, so counts need collocates.
            top = 0 if space.kind == "svd" else min(top, _USUAL_HEATMAP_ROWS // queries)
    if (wanted := min(queries * (top + 1), len(space))) > most:
        raise UsageError(
            f"A {kind} has room for {most} words, and this one could have {wanted:,}. "
            "Name fewer words or lower --top."
        )
    return top


def _reserve(
    resources: Resources,
    space: Space,
    kind: str,
    queries: I64,
    stop_list: str | None,
    pixels: float,
) -> Resources:
    scoring_bytes = 0
    if space.kind != "svd":
        longest_row = int(space.cells("plot").sizes_of(queries).max(initial=0))
        scoring_bytes = MARGIN_BYTES * len(space) + SCORED_CELL_BYTES * longest_row
    libraries = _MATPLOTLIB_BYTES + (_NETWORK_BYTES if kind == "network" else 0)
    return resources.reserve(
        space.fixed_bytes + libraries + word_list_bytes(stop_list),
        f"This picture of {space.name}",
        (_PAGE_SHARE, scoring_bytes + _PIXEL_BYTES * pixels),
    )


def _listed(space: Space, entries: str) -> Mask:
    """For each word of the space, whether a list has it."""
    word_list, vocabulary = WordList(entries, space.origin.build.tokens), space.vocabulary
    for ids in even_slices(len(vocabulary), _WORDS_AT_ONCE):
        word_list.learn(vocabulary.text[vocabulary.starts[ids.start] : vocabulary.starts[ids.stop]])
    return word_list.listed_types


def _is_picture(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(4096)
        if start.startswith(b"%PDF-"):  # which is a document, unless cooc drew it
            file.seek(max(0, path.stat().st_size - MIB))
            return b"/Creator (cooc)" in file.read()
        return bool(_PICTURE.match(start))
