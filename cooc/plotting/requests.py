"""From the options of a map, network or heatmap to a request that fits the page and the memory."""

from cooc.base.arrays import I64
from cooc.base.errors import DataError, UsageError, WordError
from cooc.base.statistics_choices import PLOT_EDGES
from cooc.model.index import Index
from cooc.model.space import Space
from cooc.plotting import selection
from cooc.plotting.options import Options
from cooc.query.lookup import OnError, resolve
from cooc.query.word_contexts import SCORED_CELL_BYTES
from cooc.runtime.budget import MIB, Score
from cooc.runtime.resources import Resources
from cooc.scan.rewrites.wordlists import listed_words, read_word_list, word_list_bytes
from cooc.vectors.association import MARGIN_BYTES, frequencies_of

_USUAL_TOP = 10
_USUAL_HEATMAP_ROWS = 30
_MOST_WORDS = {"map": 300, "network": 300, "heatmap": 100}

# matplotlib fits in what the budget allows any process. NetworkX and SciPy take this much more.
_NETWORK_LIBRARY_BYTES = 20 * MIB
PIXEL_BYTES = 5  # red, green, blue and alpha, and a quarter again for the compressed file


def request_for(
    space: Space | Index,
    words: list[str],
    options: Options,
    on_error: OnError,
    pixels_per_square_inch: int,
    resources: Resources,
) -> selection.Request:
    """The options with their defaults filled in, once there is sure to be memory for them."""
    kind, space = options.kind, _suitable(space, options)
    need_contexts = kind != "heatmap" or space.kind == "svd"
    queries = selection.once_each(resolve(space, words, on_error, need_contexts))
    if len(queries):
        top, edges = _fitting_top(space, kind, options.top, len(queries)), options.edges
        most_words = min(len(queries) * (top + 1), len(space))
    elif words:
        raise WordError("There is no word to draw, so no picture was written.")
    elif options.top is not None:
        raise UsageError("--top is for named words. Give --edges for the whole corpus's network.")
    else:
        top, edges = 0, options.edges or PLOT_EDGES
        most_words = min(2 * edges, len(space))

    settings = space.origin.build
    stop_list = read_word_list(options.stopwords, settings.tokens, settings.reading.encoding)
    pixels = _likely_square_inches(kind, most_words) * pixels_per_square_inch
    resources = _reserve(resources, space, kind, queries, stop_list, pixels)
    allowed = frequencies_of(space) >= (options.min_count or 1)
    if stop_list:
        allowed &= ~listed_words(space.vocabulary, stop_list, settings.tokens)
    return selection.Request(
        space,
        queries,
        top,
        allowed,
        options.min_count,
        options.min_pairs,
        options.measure,
        edges,
        resources,
    )


def _suitable(space: Space | Index, options: Options) -> Space:
    """Refuse a kind of file that cannot give this picture, or could only ignore an option."""
    if isinstance(space, Index):
        raise DataError(
            f"A {options.kind} needs counts, and {space.name} is an index. Count it first: "
            f"`cooc build {space.name}`."
        )
    if options.kind == "network":
        space.cells("--kind network")
    if options.stopwords is not None:
        space.cells("--stopwords")
    if options.measure is not None:
        space.cells("--measure", "counts")
    if options.min_pairs is not None:
        space.cells("--min-pairs", "counts")
    return space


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


def _likely_square_inches(kind: str, words: int) -> float:
    """A page's size is known only once it is drawn, so memory is first planned for this guess."""
    margins_and_legend = 20
    return margins_and_legend + (0.06 * words**2 if kind == "heatmap" else 0.45 * words)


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
    libraries = _NETWORK_LIBRARY_BYTES if kind == "network" else 0
    return resources.reserve(
        space.fixed_bytes + word_list_bytes(stop_list),
        f"This picture of {space.name}",
        (Score.WORDS, libraries + scoring_bytes + PIXEL_BYTES * pixels),
    )
