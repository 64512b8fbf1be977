"""Partial matrices that wait on disk to be summed."""

from collections.abc import Iterable
from contextlib import ExitStack
from operator import call
from typing import Any

import numpy as np

from cooc.base.arrays import Array, offsets
from cooc.count.grid import Grid
from cooc.count.summing import aligned, sum_jobs
from cooc.model.rows import Cells
from cooc.runtime.paging import Pager
from cooc.runtime.resources import Resources
from cooc.storage.saving import BandJobs
from cooc.storage.spool import append_to, temporary_errors, temporary_file

Partial = tuple[BandJobs, float]
"""A matrix to compute, and a bound on its largest cell."""


def spill_and_sum(partials: Iterable[Partial], grid: Grid, resources: Resources) -> BandJobs:
    """Compute each partial matrix in turn, and return the jobs that add them all.

    However many there are, they share two files: one of indices, and one of values and indptr.
    """
    layouts: list[list[tuple[int, Any, int, int]]] = []  # file, type, length and offset
    with temporary_errors(), ExitStack() as stack:
        files = [stack.enter_context(temporary_file()) for _ in range(2)]
        for file in files:
            append_to(file, np.zeros(1))  # An empty file cannot be mapped.
        for jobs, largest in partials:
            dtype = np.float64 if grid.weighted or largest >= 2**31 else np.int32
            starts = [file.tell() for file in files]
            sizes: list[Array] = []
            for band in resources.run(f"Counting part {len(layouts) + 1}", call, jobs):
                append_to(files[0], band.indices)
                append_to(files[1], band.data.astype(dtype, copy=False))
                sizes.append(band.sizes)
            del jobs  # They hold a whole segment, and the next is about to be made.
            indptr = offsets(np.concatenate(sizes))
            append_to(files[1], np.zeros(-files[1].tell() % 8, np.uint8))
            layouts.append(
                [
                    (1, np.int64, len(indptr), files[1].tell()),
                    (0, np.int32, indptr[-1], starts[0]),
                    (1, dtype, indptr[-1], starts[1]),
                ]
            )
            append_to(files[1], indptr)
        pager = Pager()
        maps = [pager.map(file) for file in files]

    def mapped(layout: list[tuple[int, Any, int, int]]) -> Cells:
        indptr, indices, data = (
            np.frombuffer(maps[file], dtype, length, offset)
            for file, dtype, length, offset in layout
        )
        return Cells(indptr, indices, data, pager)

    parts = aligned(map(mapped, layouts), grid)
    return sum_jobs(parts, grid.words, grid, resources.band_cells)
