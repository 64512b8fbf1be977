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
from cooc.runtime.resources import Progress, Resources
from cooc.storage.saving import BandJobs, Destination
from cooc.vectors.association import Margins, pmi

_BAND_CELLS = 2**17  # NumPy's temporaries then stay in the cache.
_ROUNDING_NOISE = 1e-12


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
    """Weight counts by max(0, PMI − log₂ shift), with context counts raised to `smoothing`.

    With `output`, the result streams to that file and may be larger than memory.
    """
    require_range("--smoothing", smoothing, 0, 1)
    if not 0 < shift < math.inf:
        raise UsageError(f"--shift must be above 0, not {shift}. A shift of 1 changes nothing.")
    resources = Resources.of(threads, memory, progress)
    cells = counts.cells("ppmi", "counts")
    destination = Destination(output, "ppmi", [counts.path], force)
    margins = Margins.of(counts, resources).smoothed(smoothing)

    def weigh(rows: slice) -> Cells:
        band = cells.band(rows)
        weights = (pmi(margins.pairs(band, rows)) - math.log2(shift)).astype(np.float32)
        return band.where(weights > _ROUNDING_NOISE, weights)

    bands = cells.bands(min(resources.band_cells, _BAND_CELLS))
    jobs: BandJobs = [partial(weigh, rows) for rows in bands]
    origin = replace(counts.origin, ppmi=PpmiSettings(float(smoothing), float(shift)))
    return destination.put_cells(origin, counts.vocabulary, jobs, resources, "Weighting")
