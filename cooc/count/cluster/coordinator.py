"""The client's side of a build. It sees the vocabularies and the finished bands, and nothing else.

Every step is a task that depends only on the files, so Dask can redo whatever a lost worker held.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from cooc import __version__
from cooc.count.cluster import tasks
from cooc.count.cluster.connection import connect, fetch
from cooc.count.cluster.pieces import as_shared, cut_pieces
from cooc.count.grid import Grid
from cooc.count.pruning import prune
from cooc.count.windows import BYTES_PER_TOKEN, MAX_SEGMENT_TOKENS, wall
from cooc.model.rows import Cells, cut_bands, even_slices
from cooc.model.settings import Settings
from cooc.model.space import Space
from cooc.model.vocabulary import Vocabulary
from cooc.readers.sources import Source
from cooc.runtime.native.library import load_kernels
from cooc.runtime.resources import Resources
from cooc.scan.lexicon import Lexicon
from cooc.storage.saving import BandJobs, Destination

_DASK_BYTES = 60 * 2**20
_FAN_IN = 8  # bands that one task adds


def count_on_cluster(
    address: str,
    sources: list[Source],
    settings: Settings,
    destination: Destination,
    resources: Resources,
) -> Space:
    sources = as_shared(sources)
    resources = resources.reserve(_DASK_BYTES, "Dask's client")
    with connect(address, sources) as client:
        load_kernels()
        threads = sum(client.nthreads().values()) or 1
        pieces = cut_pieces(sources, _piece_size(sources, threads, resources), settings)
        scan = partial(
            tasks.scan_piece, settings=settings, memory=resources.budget.limit, version=__version__
        )
        scanned = client.map(scan, pieces, key="scan", pure=False)

        lexicon = Lexicon(resources)
        for done, words in enumerate(client.map(tasks.words_of, scanned), 1):
            lexicon.absorb(Vocabulary(*fetch(words)))
            resources.progress("Reading", done, len(pieces))
        pruned = prune(lexicon.vocabulary(), settings, len(sources))
        grid = pruned.grid

        # Scattered data would die with its worker. A task's arguments do not.
        kept_words = client.submit(bytes, pruned.vocabulary.text, pure=False)
        streams = [
            client.submit(
                tasks.renumber_piece, piece, kept_words, grid, settings.context.close_gaps
            )
            for piece in scanned
        ]
        segments = _index_segments(client, streams, grid, resources)
        del lexicon, scanned, streams  # Workers free a result when no future refers to it.

        additions = pruned.vocabulary.counts * sum(settings.context.sides)
        bands = cut_bands(grid.most_cells(additions), 16 * resources.band_cells)
        sums = _count_and_sum(client, segments, bands, grid)
        del segments
        jobs: BandJobs = [partial(_collect, sums, number) for number in range(len(bands))]
        return destination.put_cells(pruned.origin, pruned.vocabulary, jobs, resources, "Counting")


def _piece_size(sources: list[Source], threads: int, resources: Resources) -> int:
    """Equal pieces, as large as memory allows: each one adds a partial matrix to be summed."""
    total = sum(source.size or 0 for source in sources)
    rounds = math.ceil(total / threads / (resources.budget.spare // 3)) or 1
    return total // (threads * rounds) + 1


def _index_segments(client: Any, streams: list[Any], grid: Grid, resources: Resources) -> list[Any]:
    """Give each piece the tokens just before and after it, so that windows cross the cuts."""
    outlines = [fetch(outline) for outline in client.map(tasks.outline, streams, grid=grid)]
    before, after = [wall(grid)], [wall(grid)]
    for (_, _, tail), (_, head, _) in zip(outlines, reversed(outlines), strict=True):
        before.append(np.append(before[-1], tail)[-grid.reach :])
        after.append(np.append(head, after[-1])[: grid.reach])
    size = min(resources.budget.spare // 2 // BYTES_PER_TOKEN, MAX_SEGMENT_TOKENS)
    return [
        client.submit(
            tasks.index_segment, span, stream, before[i], after[-2 - i], grid, priority=-i
        )
        for i, (stream, (length, _, _)) in enumerate(zip(streams, outlines, strict=True))
        for span in even_slices(length, size)
    ]


def _count_and_sum(client: Any, segments: list[Any], bands: list[slice], grid: Grid) -> list[Any]:
    # Earlier segments go first, so that a worker finishes with one before it loads the next.
    partials = [
        client.map(tasks.count_band, bands, segment=segment, grid=grid, priority=-number)
        for number, segment in enumerate(segments)
    ]
    while len(partials) > 1:
        partials = [
            client.map(tasks.sum_bands, *partials[group], grid=grid, priority=1)
            for group in even_slices(len(partials), _FAN_IN)
        ]
    return partials[0]


def _collect(sums: list[Any], number: int) -> Cells:
    future, sums[number] = sums[number], None
    return Cells(*fetch(future))
