"""`merge`: adding count files whose vocabularies differ."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from cooc.base.arguments import Size, StrPath, as_paths, public
from cooc.base.errors import DataError, UsageError
from cooc.count.local import share_memory
from cooc.count.pruning import Pruned, prune
from cooc.count.spilling import Partial, spill_and_sum
from cooc.count.summing import Part, sum_jobs
from cooc.model.origin import Origin
from cooc.model.settings import WORD_LISTS, Settings
from cooc.model.space import Space
from cooc.runtime.budget import Count
from cooc.runtime.native.library import load_kernels
from cooc.runtime.resources import Progress, Resources
from cooc.scan.lexicon import Lexicon
from cooc.storage.loading import load, load_header
from cooc.storage.saving import Destination
from cooc.storage.spool import Spool

_MUST_AGREE = ("window", "weights", "boundary", "tokenizer", "keep_case", "close_gaps", *WORD_LISTS)
_RESERVED_FILES = 14  # standard streams, spools, the spill and the output


@public
def merge(
    files: StrPath | Iterable[StrPath],
    *,
    min_count: Size = 1,
    max_vocab: Size | None = None,
    output: StrPath | None = None,
    force: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Space:
    """Add count files. The result is that of one build over all their texts, in the same order."""
    paths = [Path(file) for file in as_paths(files)]
    if not paths:
        raise UsageError("merge needs at least one file.")
    cuts = Settings.of(min_count=min_count, max_vocab=max_vocab)
    resources = Resources.of(threads, memory, progress)
    destination = Destination(output, "counts", paths, force)
    load_kernels()

    with Spool(resources.share(Count.TOKENS)) as shard_ids:
        pruned = _unite_vocabularies(paths, cuts, shard_ids, resources)
        grid = pruned.grid
        resources, room = share_memory(pruned, resources)
        open_files = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else 256
        most_parts = max(1, open_files - _RESERVED_FILES)

        def partials() -> Iterator[Partial]:
            parts = _parts(paths, shard_ids, pruned, room // 2, resources)
            for group in _groups(parts, room // 2, most_parts):
                largest = sum(float(part.cells.data.max(initial=0)) for part in group)
                yield sum_jobs(group, grid.words, grid, resources.band_cells), largest

        if len(paths) <= most_parts and sum(path.stat().st_size for path in paths) <= room:
            parts = list(_parts(paths, shard_ids, pruned, room, resources))
            jobs = sum_jobs(parts, grid.words, grid, resources.band_cells)
        else:
            jobs = spill_and_sum(partials(), grid, resources)
    return destination.put_cells(pruned.origin, pruned.vocabulary, jobs, resources, "Adding")


def _unite_vocabularies(
    paths: list[Path], cuts: Settings, shard_ids: Spool, resources: Resources
) -> Pruned:
    lexicon = Lexicon(resources)
    first = None
    files = excluded = 0
    for done, path in enumerate(paths, 1):
        origin, vocabulary = load_header(path)
        first = first or origin
        _check_addable(origin, path, first, paths[0])
        shard_ids.append(lexicon.absorb(vocabulary))
        files, excluded = files + origin.corpus.files, excluded + origin.corpus.excluded_tokens
        resources.progress("Reading vocabularies", done, len(paths))
    assert first
    settings = replace(
        first.build,
        vocabulary=replace(
            first.build.vocabulary,
            min_count=cuts.vocabulary.min_count,
            max_vocab=cuts.vocabulary.max_vocab,
        ),
    )
    pruned = prune(lexicon.vocabulary(), settings, files, excluded)
    if settings.context.close_gaps and pruned.origin.corpus.pruned_words:
        raise DataError(
            "These files were built with --close-gaps, but merge cannot close the gaps of the "
            "words that it prunes. Merge without pruning, or build every file on one --vocab list."
        )
    return pruned


def _check_addable(origin: Origin, path: Path, first: Origin, first_path: Path) -> None:
    origin.require("merge", str(path), "counts")
    first.build.require_same(origin.build, _MUST_AGREE, f"{first_path} and {path}")
    if origin.corpus.pruned_words:
        raise DataError(
            f"{path} was pruned by --min-count or --max-vocab, so the counts of "
            f"{origin.corpus.pruned_words:,} words are missing from it. Build it with "
            "--min-count 1 and prune in merge, or build every file on one --vocab list."
        )


def _parts(
    paths: list[Path], shard_ids: Spool, pruned: Pruned, room: int, resources: Resources
) -> Iterator[Part]:
    """Each file as parts small enough to be resident, since their rows are read out of order."""
    for path, ids in zip(paths, shard_ids.drain(), strict=True):
        cells = load(path, threads=resources.threads).cells("merge", "counts")
        if len(cells) != len(ids):
            raise DataError(f"{path} changed while it was being merged. Run merge again.")
        new_ids = pruned.new_ids[ids]
        for rows in cells.bands(room // 2 // (4 + cells.data.itemsize)):
            cells.pager.release()  # what earlier groups read
            yield Part.renumbered(cells.band(rows), rows.start, new_ids, pruned.grid)


def _groups(parts: Iterable[Part], room: int, most_parts: int) -> Iterator[list[Part]]:
    group: list[Part] = []
    size = 0
    for part in parts:
        group.append(part)
        size += part.cells.nbytes + 20 * len(part.new_ids)
        if size >= room or len(group) >= most_parts:
            yield group
            group.clear()  # which unmaps the files
            size = 0
    if group:
        yield group
