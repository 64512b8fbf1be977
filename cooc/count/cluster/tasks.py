"""What workers run: the local scanner, counter and summation, on one thread each.

Large results are tuples of arrays, whose size Dask can see and so spill to its workers' disks.
"""

import os
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from cooc import __version__
from cooc.base.arrays import I32, I64, U32, Array, Mask
from cooc.base.errors import DataError
from cooc.count.segments import Segment, boundaries, renumber
from cooc.count.summing import aligned, sum_jobs
from cooc.count.tallying import Tally
from cooc.count.windows import Window, reach_of
from cooc.model.rows import Cells
from cooc.model.settings import ContextSettings, Settings
from cooc.model.vocabulary import Vocabulary
from cooc.readers.formats import format_of
from cooc.readers.reading import read_sources
from cooc.readers.selection import Matches
from cooc.readers.sources import Source
from cooc.runtime.allocator import reuse_freed_memory
from cooc.runtime.resources import MOST_BAND_CELLS, Resources
from cooc.scan.interning import look_up
from cooc.scan.pipeline import Pipeline

Band = tuple[I64, I32, Array]  # indptr, indices and data


class Summary(NamedTuple):
    """What the client needs to know of a scanned shard."""

    vocabulary: Vocabulary
    matches: Matches  # of --where
    matched: dict[str, Mask]  # the entries of each word list
    ends_unit: bool


Scanned = tuple[Summary, list[U32]]


class Ends(NamedTuple):
    """A shard's length, and the ends of it that its neighbours' windows can reach."""

    length: int
    head: I32
    tail: I32


def first_unseen(sources: list[Source]) -> str | None:
    """A file that is missing here, or is not the one that the client sees."""
    for source in sources:
        if not os.access(source.path, os.R_OK) or os.path.getsize(source.path) != source.size:
            return source.path
    return None


def scan_shard(shard: list[Source], settings: Settings, memory: int, version: str) -> Scanned:
    if version != __version__:  # a worker that joined after the checks
        raise DataError(f"A worker has cooc {__version__}, not {version}. Install the same on all.")
    reuse_freed_memory()
    if not any(format_of(source, settings.reading).takes_text for source in shard):
        # The client has checked that --text is of use in some other shard.
        settings = replace(settings, reading=replace(settings.reading, text=()))
    pipeline = Pipeline(settings, Resources.of(1, memory), shard)
    tally, matches = Tally(settings), Matches()
    documents = read_sources(shard, settings.reading, pipeline.resources, False, matches)
    blocks = list(tally.read(pipeline.words(documents)))
    return Summary(tally.vocabulary(), matches, pipeline.matched, tally.ends_unit), blocks


def vocabulary_sizes(scanned: Scanned) -> tuple[int, int]:
    vocabulary = summary_of(scanned).vocabulary
    return len(vocabulary), len(vocabulary.text)


def summary_of(scanned: Scanned) -> Summary:
    return scanned[0]


def renumber_shard(scanned: Scanned, kept_words: bytes, gap: int, context: ContextSettings) -> I32:
    summary, blocks = scanned
    new_ids = look_up(summary.vocabulary.text, kept_words, gap)
    renumbered = [renumber(tokens, new_ids, gap, context) for tokens in blocks]
    return np.concatenate([*renumbered, boundaries(int(summary.ends_unit))])


def ends_of(tokens: I32, margin: int) -> Ends:
    return Ends(len(tokens), tokens[:margin].copy(), tokens[-margin:].copy())


def index_segment(
    span: slice, tokens: I32, before: I32, after: I32, words: int, windows: list[Window]
) -> tuple[Any, ...]:
    """Index a span of a shard's tokens. `before` and `after` are from the neighbouring shards."""
    margin = reach_of(windows)
    left = np.append(before, tokens[max(0, span.start - margin) : span.start])[-margin:]
    right = np.append(tokens[span.stop : span.stop + margin], after)[:margin]
    with_margins = np.concatenate([left, tokens[span], right])
    segment = Segment.index(with_margins, words, windows, Resources.of(1))
    return segment.tokens, segment.positions, segment.starts, segment.companions


def count_band(band: tuple[slice, Window], segment: tuple[Any, ...]) -> Band:
    cells = Segment(*segment).count(*band)
    return cells.indptr, cells.indices, cells.data


def sum_bands(band: tuple[slice, Window], *subtotals: Band, words: int) -> Band:
    rows, window = band
    addends = aligned((Cells(*subtotal) for subtotal in subtotals), words)
    jobs = sum_jobs(addends, rows.stop - rows.start, words, window, MOST_BAND_CELLS)
    cells = Cells.stack([job() for job in jobs])
    return cells.indptr, cells.indices, cells.data
