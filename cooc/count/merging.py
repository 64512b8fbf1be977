"""`merge`: adding counts whose vocabularies differ."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from cooc.base.arguments import Size, StrPath, public
from cooc.base.errors import DataError, UsageError
from cooc.base.records import record
from cooc.count.agreement import merged_settings, require_addable
from cooc.count.local import share_memory
from cooc.count.pruning import Pruned, prune
from cooc.count.spilling import Subtotal, spill_and_sum
from cooc.count.summing import Addend, sum_jobs
from cooc.count.uniting import Sizes, Union
from cooc.count.windows import Window, windows_of
from cooc.model.origin import Origin
from cooc.model.rows import Cells
from cooc.model.settings import VocabularySettings
from cooc.model.space import Space
from cooc.model.vocabulary import Vocabulary
from cooc.runtime.budget import Count
from cooc.runtime.native.library import load_kernels
from cooc.runtime.resources import Progress, Resources
from cooc.storage.loading import load, load_header, vocabulary_sizes
from cooc.storage.opening import repeats_among
from cooc.storage.saving import BandJobs, Destination
from cooc.storage.spool import Spool

_RESERVED_FILES = 16  # standard streams, spools, the spill and the output
_FILES_PER_SHARD = 2  # the file itself, and its map
_MOST_OPEN_FILES = 2**14  # Linux allows a process only about 65,000 maps.
_OPEN_FILES_ON_WINDOWS = 512  # the least that its C library allows
_ADDEND_BYTES_PER_WORD = 20  # a row's start, a new id, a source and a target

_Numbered = tuple[int, Addend]  # after the number of its matrix: 0, or 1 and 2 for word order

log = logging.getLogger(__name__)


@public
def merge(
    files: StrPath | Space | Iterable[StrPath | Space],
    *,
    min_count: Size = 1,
    max_vocab: Size | None = None,
    output: StrPath | None = None,
    force: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Space:
    """Add counts. The result is that of one build over all their texts, in the same order.

    Args:
        files: Count files or Spaces, built with the same words and windows and without pruning.
        min_count: Words seen fewer times in all are dropped.
        max_vocab: Only so many of the commonest words are kept.
        output: A file to stream the sum to. Without it, the sum is held in memory, which `memory`
            does not count.
        force: Whether `output` may replace a file that is not counts.
        threads: How many to use. By default, one for each core.
        memory: The most to use, in bytes or as a size such as "600M". By default 2G.
        progress: Called with a stage's name, the work done, and the total or None.
    """
    given = [files] if isinstance(files, str | os.PathLike | Space) else files
    shards = [_Shard.of(shard, number) for number, shard in enumerate(given, 1)]
    if not shards:
        raise UsageError("merge needs at least one file.")
    if warning := repeats_among(shard.name for shard in shards if shard.space is None):
        log.warning(warning)
    cuts = VocabularySettings(min_count, max_vocab)
    resources = Resources.of(threads, memory, progress)
    destination = Destination(output, "counts", [shard.path for shard in shards], force)
    load_kernels()

    with Spool(resources.share(Count.TOKENS)) as shard_ids:
        pruned = _unite_vocabularies(shards, cuts, shard_ids, resources)
        resources, room = share_memory(pruned.vocabulary, resources)
        jobs, *word_order = _sum(shards, shard_ids, pruned, room, resources)
    origin, vocabulary = pruned.origin, pruned.vocabulary
    return destination.put_cells(origin, vocabulary, jobs, resources, "Adding", word_order)


@record
class _Shard:
    """A Space, or a file that is open only while it is needed."""

    name: str
    path: Path | None
    space: Space | None = None

    @classmethod
    def of(cls, given: StrPath | Space, number: int) -> "_Shard":
        if isinstance(given, Space):
            return cls(str(given.path or f"space {number}"), given.path, given)
        if os.path.isdir(given):
            raise DataError(
                f"{given} is a folder. Name the files in it, as in "
                f"`cooc merge {os.path.join(given, '*.npz')}`."
            )
        return cls(os.fspath(given), Path(given))

    def vocabulary_sizes(self) -> Sizes:
        if self.space is None:
            return vocabulary_sizes(Path(self.name))
        return len(self.space), len(self.space.vocabulary.text)

    def header(self) -> tuple[Origin, Vocabulary]:
        if self.space is None:
            return load_header(Path(self.name))
        return self.space.origin, self.space.vocabulary

    def matrices(self, word_order: bool, resources: Resources) -> list[Cells]:
        space = load(self.name, threads=resources.threads) if self.space is None else self.space
        return [space.cells("merge", "counts"), *(space.word_order if word_order else ())]

    @property
    def nbytes(self) -> int:
        if self.space is None:
            return os.path.getsize(self.name)
        matrices = self.space.rows, *self.space.word_order
        return self.space.fixed_bytes + sum(cells.nbytes for cells in matrices)


def _unite_vocabularies(
    shards: list[_Shard], cuts: VocabularySettings, shard_ids: Spool, resources: Resources
) -> Pruned:
    """Check the shards, and put in `shard_ids` the ids that each one's words have in the union."""
    union = Union([shard.vocabulary_sizes() for shard in shards], resources)
    settings, files, excluded = None, 0, 0
    without_word_order = []
    for done, shard in enumerate(shards, 1):
        origin, vocabulary = shard.header()
        settings = settings or origin.build
        require_addable(origin, shard.name, settings, shards[0].name)
        settings = merged_settings(settings, origin.build, cuts)
        if not origin.build.context.word_order:
            without_word_order.append(shard.name)
        files, excluded = files + origin.corpus.files, excluded + origin.corpus.excluded_tokens
        shard_ids.append(union.add(vocabulary))
        resources.progress("Reading vocabularies", done, len(shards))
        del vocabulary  # before the next one is read
    assert settings
    if 0 < len(without_word_order) < len(shards):
        log.warning(
            "%s has no counts of word order, so the sum has none, and its vectors will be poorer. "
            "To keep them, build every shard with word order.",
            without_word_order[0],
        )
    seen = union.vocabulary()
    del union
    pruned = prune(seen, settings, files, excluded)
    context = settings.context
    if context.close_gaps and context.window != "whole" and pruned.origin.corpus.pruned_words:
        raise DataError(
            "These files were built with --close-gaps, but merge cannot close the gaps of the "
            "words that it prunes. Merge without pruning, or build every file on one --vocab list."
        )
    return pruned


def _sum(
    shards: list[_Shard], shard_ids: Spool, pruned: Pruned, room: int, resources: Resources
) -> list[BandJobs]:
    """The jobs of each matrix.

    A shard's rows are read out of order, so what is being added must stay resident. If that is
    too much, groups of addends are added in turn, and their subtotals wait on disk.
    """
    words, windows = len(pruned.vocabulary), windows_of(pruned.origin.build.context)

    def jobs(addends: list[Addend], window: Window) -> BandJobs:
        return sum_jobs(addends, words, words, window, resources.band_cells)

    def subtotal(addends: list[Addend], window: Window) -> Subtotal:
        largest = sum(float(addend.cells.data.max(initial=0)) for addend in addends)
        return Subtotal(jobs(addends, window), largest)

    def by_matrix(group: list[_Numbered]) -> list[list[Addend]]:
        return [[addend for number, addend in group if number == i] for i in range(len(windows))]

    most_open = _most_open_shards()
    if len(shards) <= most_open and sum(shard.nbytes for shard in shards) <= room:
        everything = list(_addends(shards, shard_ids, pruned, room, resources))
        return list(map(jobs, by_matrix(everything), windows))
    # A group ends once it has half the room, and its last addend may have a quarter.
    addends = _addends(shards, shard_ids, pruned, room // 4, resources)
    groups = _groups(addends, room // 2, most_open)
    subtotals = (list(map(subtotal, by_matrix(group), windows)) for group in groups)
    return spill_and_sum(subtotals, words, windows, resources)


def _most_open_shards() -> int:
    limit = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else _OPEN_FILES_ON_WINDOWS
    return max(1, (min(limit, _MOST_OPEN_FILES) - _RESERVED_FILES) // _FILES_PER_SHARD)


def _addends(
    shards: list[_Shard], shard_ids: Spool, pruned: Pruned, most_bytes: int, resources: Resources
) -> Iterator[_Numbered]:
    """Each matrix of each shard, in bands of at most `most_bytes`."""
    gap = len(pruned.vocabulary)
    for shard, ids in zip(shards, shard_ids.drain(), strict=True):
        matrices = shard.matrices(pruned.origin.build.context.word_order, resources)
        if len(matrices[0]) != len(ids):
            raise DataError(f"{shard.name} changed while it was being merged. Run merge again.")
        new_ids = pruned.new_ids[ids]
        for number, cells in enumerate(matrices):
            for rows in cells.bands(most_bytes // cells.bytes_per_cell):
                cells.pager.release()  # what earlier groups read
                band = replace(cells.band(rows), pager=cells.pager.resident())
                yield number, Addend.renumbered(band, rows.start, new_ids, gap)


def _groups(
    addends: Iterable[_Numbered], least_bytes: int, most_addends: int
) -> Iterator[list[_Numbered]]:
    group: list[_Numbered] = []
    size = 0
    for number, addend in addends:
        group.append((number, addend))
        size += addend.cells.nbytes + _ADDEND_BYTES_PER_WORD * len(addend.new_ids)
        if size >= least_bytes or len(group) >= most_addends:
            yield group
            group.clear()  # which unmaps the files
            size = 0
    if group:
        yield group
