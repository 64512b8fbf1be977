"""What workers run: the local scanner, counter and summation, on one thread each.

Results are tuples of arrays, whose size Dask can see and so spill to its workers' disks.
"""

import os

import numpy as np

from cooc import __version__
from cooc.base.arrays import I32, I64, Array
from cooc.base.errors import DataError
from cooc.count.grid import Grid
from cooc.count.summing import aligned, sum_jobs
from cooc.count.windows import Segment, renumber, with_boundary
from cooc.model.rows import Cells
from cooc.model.settings import Settings
from cooc.readers.sources import Source
from cooc.runtime.allocator import reuse_freed_memory
from cooc.runtime.resources import Resources
from cooc.scan.blocks import read_texts
from cooc.scan.interning import look_up
from cooc.scan.lexicon import Lexicon
from cooc.scan.scanning import scan
from cooc.tokenizers.korean import make_room_for_tokenizer

Scanned = tuple[bytes, I64, list[I32]]  # words, their counts, and tokens by those ids
Band = tuple[I64, I32, Array]
_BAND_CELLS = 2**19


def first_unseen(sources: list[Source]) -> str | None:
    """A file that is missing here, or is not the one that the client sees."""
    for source in sources:
        if not os.access(source.path, os.R_OK) or os.path.getsize(source.path) != source.size:
            return source.path
    return None


def scan_piece(piece: list[Source], settings: Settings, memory: int, version: str) -> Scanned:
    if version != __version__:  # a worker that joined after the checks
        raise DataError(f"A worker has cooc {__version__}, not {version}. Install the same on all.")
    reuse_freed_memory()
    resources = make_room_for_tokenizer(settings, Resources.of(1, memory))
    lexicon = Lexicon(resources)
    tokens = list(scan(read_texts(piece, settings, resources), settings, lexicon, resources))
    vocabulary = lexicon.vocabulary()
    return vocabulary.text, vocabulary.counts, tokens


def words_of(scanned: Scanned) -> tuple[bytes, I64]:
    return scanned[:2]


def renumber_piece(scanned: Scanned, kept_words: bytes, grid: Grid, close_gaps: bool) -> I32:
    words, _, blocks = scanned
    new_ids = with_boundary(look_up(words, kept_words, grid.gap))
    renumbered = [renumber(tokens, new_ids, grid, close_gaps) for tokens in blocks]
    return np.concatenate([np.empty(0, np.int32), *renumbered])


def outline(tokens: I32, grid: Grid) -> tuple[int, I32, I32]:
    """A piece's length, and the ends of it that its neighbours' windows can reach."""
    return len(tokens), tokens[: grid.reach].copy(), tokens[-grid.reach :].copy()


def index_segment(span: slice, tokens: I32, before: I32, after: I32, grid: Grid) -> tuple[I32, ...]:
    left = np.append(before, tokens[max(0, span.start - grid.reach) : span.start])[-grid.reach :]
    right = np.append(tokens[span.stop : span.stop + grid.reach], after)[: grid.reach]
    segment = Segment.index(np.concatenate([left, tokens[span], right]), grid, Resources.of(1))
    return segment.tokens, segment.positions, segment.starts


def count_band(rows: slice, segment: tuple[I32, ...], grid: Grid) -> Band:
    cells = Segment(*segment).count(rows, grid)
    return cells.indptr, cells.indices, cells.data


def sum_bands(*bands: Band, grid: Grid) -> Band:
    parts = aligned((Cells(*band) for band in bands), grid)
    jobs = sum_jobs(parts, len(parts[0].cells), grid, _BAND_CELLS)
    cells = Cells.stack([job() for job in jobs])
    return cells.indptr, cells.indices, cells.data
