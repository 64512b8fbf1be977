"""Counting on this machine, within the memory budget."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from cooc.count.filling import BYTES_PER_WORD_AND_THREAD
from cooc.count.pruning import Pruned, prune
from cooc.count.segments import (
    BYTES_PER_TOKEN,
    MAX_SEGMENT_TOKENS,
    Segment,
    closes_gaps,
    cut_segments,
    renumber,
)
from cooc.count.spilling import Subtotal, spill_and_sum
from cooc.count.tallying import Tally
from cooc.count.uniting import BYTES_PER_WORD
from cooc.count.windows import reach_of, windows_of
from cooc.model.corpus import Corpus
from cooc.model.settings import Settings
from cooc.model.space import Space
from cooc.model.vocabulary import Vocabulary
from cooc.runtime.budget import Count
from cooc.runtime.resources import Resources
from cooc.storage.saving import BandJobs, Destination
from cooc.storage.spool import Spool


def count_corpus(
    corpus: Corpus, settings: Settings, files: int, destination: Destination, resources: Resources
) -> Space:
    """Count a corpus from the scanner or an index. Its types are words, or else `DROPPED`."""
    # Words cannot be pruned until all are seen, and a pipe cannot be read again: keep the ids.
    with Spool(resources.share(Count.TOKENS)) as spool:
        tally = Tally(settings)
        for tokens in tally.read(corpus):
            spool.append(tokens)
        seen, units = tally.vocabulary(), tally.units
        del tally
        pruned = prune(seen, settings, files)
        del seen
        resources, room = share_memory(pruned.vocabulary, resources)
        jobs, *word_order = _count(spool, _tokens_left(pruned) + units, pruned, room, resources)
    origin, vocabulary = pruned.origin, pruned.vocabulary
    del pruned  # Its new ids may be many times the vocabulary.
    return destination.put_cells(origin, vocabulary, jobs, resources, "Counting", word_order)


def share_memory(vocabulary: Vocabulary, resources: Resources) -> tuple[Resources, int]:
    """The threads that this vocabulary leaves memory for, and the bytes left for the input."""
    for_words = BYTES_PER_WORD * len(vocabulary) + len(vocabulary.text)
    # The input gets at least a quarter as much as the words, or its segments would be countless.
    need = Count.INPUT, 1.25 * for_words
    resources = resources.reserve(0, f"A vocabulary of {len(vocabulary):,} words", need)
    most_threads = resources.share(Count.BANDS) // (BYTES_PER_WORD_AND_THREAD * len(vocabulary))
    threads = min(resources.threads, max(1, most_threads))
    return replace(resources, threads=threads), resources.share(Count.INPUT) - for_words


def _tokens_left(pruned: Pruned) -> int:
    """How many tokens keep a position."""
    vocabulary = pruned.vocabulary
    if vocabulary.unit_counts is not None:
        return int(vocabulary.unit_counts.sum())
    if closes_gaps(pruned.origin.build.context):
        return int(vocabulary.counts.sum())
    return pruned.origin.corpus.tokens


def _count(
    spool: Spool, length: int, pruned: Pruned, room: int, resources: Resources
) -> list[BandJobs]:
    """The jobs of each matrix. `length` counts the tokens and the boundaries among them."""
    context, words = pruned.origin.build.context, len(pruned.vocabulary)
    windows = windows_of(context)
    renumbered = partial(renumber, new_ids=pruned.new_ids, gap=words, context=context)
    # Blocks are then copied into the segment on one thread, so more threads would only hold more.
    blocks = replace(resources, threads=min(resources.threads, 2)).map(renumbered, spool.drain())
    segments = math.ceil(length / min(room // BYTES_PER_TOKEN, MAX_SEGMENT_TOKENS))

    def subtotals() -> Iterator[list[Subtotal]]:
        for tokens in cut_segments(blocks, math.ceil(length / segments), reach_of(windows)):
            segment = Segment.index(tokens, words, windows, resources)
            yield [
                Subtotal(
                    segment.jobs(window, resources.band_cells),
                    segment.additions(slice(0, words), window).max(),
                )
                for window in windows
            ]
            del segment  # before the next one is made

    if segments == 1:
        return [subtotal.jobs for subtotal in next(subtotals())]
    return spill_and_sum(subtotals(), words, windows, resources)
