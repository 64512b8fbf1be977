"""Choosing the dimensions from the common words, and placing every word in them.

With A ≈ U·Σ·Vᵀ for the common words' rows, any row times V is that word's row of U·Σ. So the
solver sees a matrix of bounded size, however large the corpus is.
"""

from bisect import bisect_right

import numpy as np
from scipy.sparse import csr_array

from cooc.base.arrays import F32, I64, divide_or_zero
from cooc.base.errors import DataError
from cooc.base.records import record
from cooc.model.rows import Cells, cut_bands
from cooc.runtime.allocator import return_freed_memory
from cooc.runtime.resources import Resources
from cooc.vectors import solver
from cooc.vectors.algebra import Panels, column_sizes, lengths, transposed
from cooc.vectors.contexts import Contexts, as_cells

# The most cells that the solver sees. From about 50 MB of text the common words have more, and the
# longest rows then keep only their strongest weights.
MOST_CELLS = 32_000_000
# From that size on the solver also leaves out weights below this. They are a third of the cells,
# and so of its time, but they barely move the dimensions.
_WEAK = 1.25
# A word has a vector only if the dimensions hold this share of the length of its row. In real text
# they hold a tenth or more of every row, and the solver's error is far smaller.
_LEAST_DESCRIBED = 0.02


def cells_per_row(dims: int) -> int:
    """A row of a band makes a few dense float32 rows, which cost as much as so many cells."""
    return dims // 4


@record
class Fit:
    contexts: Contexts
    singular_values: F32  # zero beyond the rank of the matrix
    context_vectors: Panels  # V

    @classmethod
    def of(cls, contexts: Contexts, dims: int, resources: Resources) -> "Fit":
        columns = _common_words_by_context(contexts, resources)
        if not len(columns.data):
            raise DataError(
                "No pair is commoner than chance, so there are no vectors. Use more text."
            )
        squares, vectors = solver.leading_eigenvectors(
            columns, len(contexts.common), dims, resources
        )
        # Beyond the rank, directions are arbitrary. So are all signs, until they are fixed here.
        values = np.sqrt(np.where(squares > solver.ROUNDING * squares[0], squares, 0))
        signs = np.where(vectors.max(axis=0) >= -vectors.min(axis=0), 1, -1)
        vectors *= divide_or_zero(signs, values)

        # V = Aᵀ·U·Σ⁻¹
        scaled, context_vectors = Panels(len(vectors), dims), Panels(len(columns), dims)
        scaled[:] = vectors

        def fill(rows: slice) -> None:
            context_vectors[rows] = scaled.multiply(columns.band(rows))

        resources.each(fill, cut_bands(columns.sizes + cells_per_row(dims), resources.band_cells))
        return cls(contexts, values.astype(np.float32), context_vectors)

    def project(self, rows: slice, exponent: float, add_contexts: bool) -> F32:
        """U·Σᵉˣᵖᵒⁿᵉⁿᵗ for a band of words, or (U + V)·Σᵉˣᵖᵒⁿᵉⁿᵗ with V's rows for the window."""
        band = as_cells(self.contexts.band(rows))
        projected = self.context_vectors.multiply(band)
        # What is left of a row that lies outside the dimensions is the solver's error. Made into a
        # vector, it would have neighbours, and they would mean nothing.
        is_described = lengths(projected) > _LEAST_DESCRIBED * band.norms()
        vectors = projected * divide_or_zero(1.0, self.singular_values).astype(np.float32)
        if add_contexts:
            places = self.contexts.place_among_common[rows]
            vectors[places >= 0] += self.context_vectors[places[places >= 0]]
        vectors *= self.singular_values**exponent
        vectors[~is_described] = 0
        return vectors


def _common_words_by_context(contexts: Contexts, resources: Resources) -> Cells:
    """Aᵀ: a row for each context, and a column for each common word."""
    is_common = contexts.place_among_common >= 0
    longest = _longest_row(contexts.most_cells()[contexts.common])

    def common_rows(rows: slice) -> Cells:
        band = contexts.band(rows)[np.flatnonzero(is_common[rows])]
        return as_cells(band if longest is None else _strongest(band, longest))

    wanted = [rows for rows in contexts.bands(resources.band_cells) if is_common[rows].any()]
    bands = list(resources.run("Weighting", common_rows, wanted))
    columns = transposed(bands, column_sizes(bands, contexts.width), slice(0, contexts.width))
    del bands
    return_freed_memory()
    return columns


def _longest_row(sizes: I64) -> int | None:
    """The length to which rows must be cut to have `MOST_CELLS` in all, or None if they fit."""
    if sizes.sum() <= MOST_CELLS:
        return None
    limits = range(int(sizes.max()))
    return bisect_right(limits, MOST_CELLS, key=lambda limit: np.minimum(sizes, limit).sum()) - 1


def _strongest(band: csr_array, most: int) -> csr_array:
    """The band without weak weights, and with only the `most` largest of each row."""
    band.data *= band.data >= _WEAK
    band.eliminate_zeros()
    for row in np.flatnonzero(np.diff(band.indptr) > most):
        weights = band.data[band.indptr[row] : band.indptr[row + 1]]
        weights[np.argpartition(weights, -most)[:-most]] = 0
    band.eliminate_zeros()
    return band.copy()  # which gives up the room of the cells that went
