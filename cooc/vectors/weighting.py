"""`ppmi`: from counts to positive pointwise mutual information."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from cooc.base.arguments import StrPath, public
from cooc.base.errors import UsageError, require_range
from cooc.model.origin import PpmiSettings
from cooc.model.rows import Cells
from cooc.model.space import Space
from cooc.runtime.budget import Stream
from cooc.runtime.resources import Progress, Resources
from cooc.storage.saving import Destination
from cooc.vectors.association import Margins
from cooc.vectors.kernels import keep_above_chance

# A ratio this close to the shift differs from it only by rounding, and its weight is zero.
_ROUNDING = 1e-12
# Row, column and smoothed totals, the result's norms and row starts, and arrays that cut the bands.
_BYTES_PER_WORD = 56


@public
def ppmi(
    counts: Space,
    *,
    smoothing: float = 1.0,
    shift: float = 1.0,
    output: StrPath | None = None,
    force: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Space:
    """Weight each count by max(0, PMI − log₂ shift). The defaults give the textbook's numbers.

    Args:
        counts: What `build` or `merge` gave.
        smoothing: The power to which the contexts' totals are raised, from 0 to 1. With the usual
            0.75, a rare context is less surprising.
        shift: Keep only pairs that are more than this many times as common as chance.
        output: A file to save to. The result streams there, and may then be larger than memory.
        force: Let `output` replace any file. Without it, only a PPMI file is replaced.
        threads: How many to use. By default, all usable cores.
        memory: The most to use: bytes, or a size such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    require_range("--smoothing", smoothing, 0, 1)
    if not 0 < shift < math.inf:
        raise UsageError(f"--shift must be above 0, not {shift}. A shift of 1 changes nothing.")
    cells = counts.cells("ppmi", "counts")
    resources = Resources.of(threads, memory, progress).reserve(
        counts.fixed_bytes,
        f"Weighting {len(counts):,} words",
        (Stream.WORDS, _BYTES_PER_WORD * len(counts)),
    )
    destination = Destination(output, "ppmi", [counts.path], force)
    margins = Margins.of(counts, resources).smoothed(smoothing)
    bands = cells.bands(resources.band_cells)
    jobs = [partial(weigh, cells, margins, rows, shift) for rows in bands]
    origin = replace(counts.origin, ppmi=PpmiSettings(float(smoothing), float(shift)))
    return destination.put_cells(origin, counts.vocabulary, jobs, resources, "Weighting")


def weigh(counts: Cells, margins: Margins, rows: slice, shift: float = 1.0) -> Cells:
    """The PPMI of a band of a count matrix."""
    band = counts.band(rows)
    indptr, indices = np.zeros_like(band.indptr), np.empty_like(band.indices)
    ratios = np.empty(len(indices))
    kept = keep_above_chance(
        band.indptr, band.indices, band.data, len(band),
        margins.rows[rows], margins.columns, margins.total, shift * (1 + _ROUNDING),
        indptr, indices, ratios,
    )  # fmt: skip
    weights = np.log2(ratios[:kept], out=ratios[:kept])
    weights -= math.log2(shift)
    return Cells(indptr, indices[:kept], weights.astype(np.float32))
