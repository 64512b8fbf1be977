"""Counting on this machine, within the memory budget."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from cooc.count.pruning import Pruned, prune
from cooc.count.spilling import Partial, spill_and_sum
from cooc.count.windows import (
    BYTES_PER_TOKEN,
    MAX_SEGMENT_TOKENS,
    Segment,
    cut_segments,
    renumber,
    with_boundary,
)
from cooc.model.settings import Settings
from cooc.model.space import Space
from cooc.runtime.budget import Count
from cooc.runtime.resources import Resources
from cooc.scan.blocks import Text
from cooc.scan.lexicon import BYTES_PER_WORD, Lexicon
from cooc.scan.scanning import scan
from cooc.storage.saving import BandJobs, Destination
from cooc.storage.spool import Spool

_BYTES_PER_WORD_AND_THREAD = 32  # a row's sums, and room for its cells


def count_here(
    texts: Iterable[Text],
    files: int,
    settings: Settings,
    destination: Destination,
    resources: Resources,
) -> Space:
    # Words cannot be pruned until all are seen, and a pipe cannot be read again: keep the ids.
    with Spool(resources.share(Count.TOKENS)) as stream:
        lexicon, length = Lexicon(resources), 0
        for tokens in scan(texts, settings, lexicon, resources):
            stream.append(tokens)
            length += len(tokens)
        seen = lexicon.vocabulary()
        del lexicon
        pruned = prune(seen, settings, files)
        del seen
        resources, room = share_memory(pruned, resources)
        jobs = _count(stream, length, pruned, room, resources)
    return destination.put_cells(pruned.origin, pruned.vocabulary, jobs, resources, "Counting")


def share_memory(pruned: Pruned, resources: Resources) -> tuple[Resources, int]:
    """The threads that this vocabulary leaves memory for, and the bytes left for the input."""
    words = pruned.grid.words
    threads = min(
        resources.threads,
        max(1, resources.share(Count.BANDS) // _BYTES_PER_WORD_AND_THREAD // words),
    )
    for_words = BYTES_PER_WORD * words + len(pruned.vocabulary.text)
    # The rest is for bands in flight and the spools of tokens and values.
    return replace(resources, threads=threads), resources.share(Count.INPUT) - for_words


def _count(stream: Spool, length: int, pruned: Pruned, room: int, resources: Resources) -> BandJobs:
    grid, close_gaps = pruned.grid, pruned.origin.build.context.close_gaps
    new_ids = with_boundary(pruned.new_ids)
    tokens = resources.map(lambda old: renumber(old, new_ids, grid, close_gaps), stream.drain())
    parts = math.ceil(length / min(room // BYTES_PER_TOKEN, MAX_SEGMENT_TOKENS))

    def partials() -> Iterator[Partial]:
        for stretch in cut_segments(tokens, math.ceil(length / parts), grid):
            segment = Segment.index(stretch, grid, resources)
            largest = np.max(segment.additions(slice(0, grid.words), grid))
            yield segment.jobs(grid, resources.band_cells), float(largest)
            del segment

    return next(partials())[0] if parts == 1 else spill_and_sum(partials(), grid, resources)
