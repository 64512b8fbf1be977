"""The client's side of a build. It sees the vocabularies and the finished bands, and nothing else.

Every step is a task that depends only on the files, so Dask can redo whatever a lost worker held.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from cooc import __version__
from cooc.base.arrays import Mask
from cooc.count.cluster import tasks
from cooc.count.cluster.connection import connect, fetch
from cooc.count.cluster.shards import as_shared, cut_shards
from cooc.count.pruning import prune
from cooc.count.segments import BYTES_PER_TOKEN, MAX_SEGMENT_TOKENS, boundaries
from cooc.count.uniting import Union
from cooc.count.windows import Window, reach_of, windows_of
from cooc.model.rows import Cells, cut_bands, even_slices
from cooc.model.settings import Settings
from cooc.model.space import Space
from cooc.model.vocabulary import Vocabulary
from cooc.readers.reading import reading_cost
from cooc.readers.selection import Matches
from cooc.readers.sources import Source
from cooc.runtime.budget import MIB, Worker
from cooc.runtime.native.library import load_kernels
from cooc.runtime.resources import Resources
from cooc.scan.pipeline import report_unmatched
from cooc.storage.saving import BandJobs, Destination

_DASK_BYTES = 60 * MIB  # what importing Dask and connecting take
_FAN_IN = 8  # bands that one task adds
# A task costs the scheduler about a millisecond, so its band is this many times a local one.
_BANDS_PER_TASK = 16
# A byte of text can give a token of 4 bytes for every 2, which is held again under its new id.
_MEMORY_PER_SHARD_BYTE = 3


def count_on_cluster(
    address: str,
    sources: list[Source],
    settings: Settings,
    destination: Destination,
    resources: Resources,
) -> Space:
    sources = as_shared(sources)
    reading_cost(sources, settings.reading)  # for its checks, which need all the files
    memory = resources.budget.limit
    resources = resources.reserve(_DASK_BYTES, "Dask's client")
    with connect(address, sources) as client:
        load_kernels()
        threads = sum(client.nthreads().values()) or 1
        shards = cut_shards(sources, _shard_size(sources, threads, resources), settings, resources)
        scan = partial(tasks.scan_shard, settings=settings, memory=memory, version=__version__)
        scanned = client.map(scan, shards, key="scan", pure=False)

        seen = _unite(client, scanned, settings, resources)
        pruned = prune(seen, settings.as_saved(), len(sources))
        origin, vocabulary, windows = pruned.origin, pruned.vocabulary, windows_of(settings.context)
        words = len(vocabulary)

        # Scattered data would die with its worker. A task's arguments do not.
        kept_words = client.submit(bytes, vocabulary.text, pure=False)
        renumbered = [
            client.submit(tasks.renumber_shard, shard, kept_words, words, settings.context)
            for shard in scanned
        ]
        segments = _index_segments(client, renumbered, words, windows, resources)
        del seen, pruned, scanned, renumbered  # Workers free a result when no future refers to it.

        matrices = [_cut_bands(vocabulary, window, resources) for window in windows]
        jobs, *word_order = _count_and_sum(client, segments, matrices, words)
        del segments
        return destination.put_cells(origin, vocabulary, jobs, resources, "Counting", word_order)


def _shard_size(sources: list[Source], threads: int, resources: Resources) -> int:
    """Equal shards, as large as memory allows: each one adds a subtotal to be summed."""
    total = sum(source.size or 0 for source in sources)
    largest = resources.budget.spare // _MEMORY_PER_SHARD_BYTE
    rounds = math.ceil(total / threads / largest) or 1
    return total // (threads * rounds) + 1


def _unite(client: Any, scanned: list[Any], settings: Settings, resources: Resources) -> Vocabulary:
    sizes = []
    for shard_sizes in map(fetch, client.map(tasks.vocabulary_sizes, scanned)):
        sizes.append(shard_sizes)
        resources.progress("Reading", len(sizes), len(scanned))

    union, matches = Union(sizes, resources), Matches()
    matched: dict[str, Mask] = {}
    for summary in map(fetch, client.map(tasks.summary_of, scanned)):
        union.add(summary.vocabulary)
        matches += summary.matches
        for option, mask in summary.matched.items():
            matched[option] = mask | matched.get(option, False)
    matches.require_some(settings.reading)
    report_unmatched(matched)
    return union.vocabulary()


def _index_segments(
    client: Any, shards: list[Any], words: int, windows: list[Window], resources: Resources
) -> list[Any]:
    """Give each shard the tokens just before and after it, so that windows cross the cuts."""
    margin = reach_of(windows)
    all_ends = [fetch(ends) for ends in client.map(tasks.ends_of, shards, margin=margin)]
    # A shard can be shorter than the margin, which then has tokens of several.
    before, after = [boundaries(margin)], [boundaries(margin)]
    for ends in all_ends[:-1]:
        before.append(np.append(before[-1], ends.tail)[-margin:])
    for ends in all_ends[:0:-1]:
        after.append(np.append(ends.head, after[-1])[:margin])
    after.reverse()

    size = min(resources.share(Worker.SEGMENT) // BYTES_PER_TOKEN, MAX_SEGMENT_TOKENS)
    return [
        client.submit(
            tasks.index_segment, span, shard, before[i], after[i], words, windows, priority=-i
        )
        for i, shard in enumerate(shards)
        for span in even_slices(all_ends[i].length, size)
    ]


def _cut_bands(
    vocabulary: Vocabulary, window: Window, resources: Resources
) -> list[tuple[slice, Window]]:
    if vocabulary.unit_counts is None:
        additions = vocabulary.counts * window.places
    else:  # an estimate, by the mean length of a unit
        mean_length = vocabulary.unit_counts.sum() / (vocabulary.units or 1)
        additions = vocabulary.unit_counts * math.ceil(2 * mean_length)
    most_cells = np.minimum(additions, len(vocabulary))
    return [
        (rows, window) for rows in cut_bands(most_cells, _BANDS_PER_TASK * resources.band_cells)
    ]


def _count_and_sum(
    client: Any, segments: list[Any], matrices: list[list[tuple[slice, Window]]], words: int
) -> list[BandJobs]:
    """Count every band in every segment, and add them in a tree. The jobs fetch the sums."""
    bands = [band for matrix in matrices for band in matrix]
    # Earlier segments go first, so that a worker finishes with one before it loads the next.
    subtotals = [
        client.map(tasks.count_band, bands, segment=segment, priority=-number)
        for number, segment in enumerate(segments)
    ]
    while len(subtotals) > 1:
        subtotals = [
            client.map(tasks.sum_bands, bands, *subtotals[group], words=words, priority=1)
            for group in even_slices(len(subtotals), _FAN_IN)
        ]
    sums = dict(enumerate(subtotals[0]))

    def collect(number: int) -> Cells:
        return Cells(*fetch(sums.pop(number)))  # Without its future, the worker frees the band.

    numbers = iter(range(len(bands)))
    return [[partial(collect, next(numbers)) for _ in matrix] for matrix in matrices]
