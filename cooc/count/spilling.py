"""Subtotals that wait on disk to be added, when memory cannot hold all that is to be counted."""

from collections.abc import Iterable
from contextlib import ExitStack
from operator import call
from typing import IO, Any, NamedTuple

import numpy as np

from cooc.base.arrays import Array, offsets
from cooc.count.summing import aligned, sum_jobs
from cooc.count.windows import Window
from cooc.model.rows import Cells
from cooc.runtime.paging import Pager
from cooc.runtime.resources import Resources
from cooc.storage.saving import BandJobs
from cooc.storage.spool import append_to, temporary_errors, temporary_file


class Subtotal(NamedTuple):
    """The counts of one segment, or of one group of shards, yet to be computed."""

    jobs: BandJobs
    largest: float  # no cell is larger


class _Spilled(NamedTuple):
    """Where a subtotal's arrays start, in bytes. The indices are in a file of their own."""

    indices: int
    data: int
    indptr: int
    dtype: Any


def spill_and_sum(
    subtotals: Iterable[list[Subtotal]], words: int, windows: list[Window], resources: Resources
) -> list[BandJobs]:
    """Compute the subtotals in turn, and return the jobs that add them up.

    Each item of `subtotals`, and the result, has one entry for each window. However many
    subtotals there are, they share two files.
    """
    spilled: list[list[_Spilled]] = [[] for _ in windows]
    with temporary_errors(), ExitStack() as stack:
        files = [stack.enter_context(temporary_file()) for _ in range(2)]
        for file in files:
            append_to(file, np.zeros(1))  # An empty file cannot be mapped.
        for matrices in subtotals:
            stage = f"Counting segment {len(spilled[0]) + 1}"
            for window, places in zip(windows, spilled, strict=True):
                # Jobs hold a whole segment, so no name may keep them while the next is made.
                places.append(_spill(matrices.pop(0), window, files, stage, resources))
        pager = Pager()
        index_pages, value_pages = (pager.map(file) for file in files)

    def mapped(place: _Spilled) -> Cells:
        indptr = np.frombuffer(value_pages, np.int64, words + 1, place.indptr)
        indices = np.frombuffer(index_pages, np.int32, indptr[-1], place.indices)
        data = np.frombuffer(value_pages, place.dtype, indptr[-1], place.data)
        return Cells(indptr, indices, data, pager)

    return [
        sum_jobs(aligned(map(mapped, places), words), words, words, window, resources.band_cells)
        for window, places in zip(windows, spilled, strict=True)
    ]


def _spill(
    subtotal: Subtotal, window: Window, files: list[IO[bytes]], stage: str, resources: Resources
) -> _Spilled:
    index_file, value_file = files
    dtype = np.float64 if window.weighted or subtotal.largest >= 2**31 else np.int32
    indices_start, data_start = index_file.tell(), value_file.tell()
    sizes: list[Array] = []
    for band in resources.run(stage, call, subtotal.jobs):
        append_to(index_file, band.indices)
        append_to(value_file, band.data.astype(dtype, copy=False))
        sizes.append(band.sizes)
    append_to(value_file, np.zeros(-value_file.tell() % 8, np.uint8))  # to align the next array
    indptr_start = value_file.tell()
    append_to(value_file, offsets(np.concatenate(sizes)))
    return _Spilled(indices_start, data_start, indptr_start, dtype)
