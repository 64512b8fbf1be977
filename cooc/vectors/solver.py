"""The leading eigenvectors of Mᵀ·M for a sparse M, by block Lanczos iteration with restarts.

They are the right singular vectors of M, and their eigenvalues are its squared singular values.
SciPy's solvers multiply by one vector at a time and read the whole matrix for each. Here one pass
over the matrix serves a panel of 32. Work is cut into fixed bands that are added in order, so the
number of threads cannot change the result.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.linalg import eigh

from cooc.base.arrays import F32, F64
from cooc.base.errors import DataError
from cooc.model.rows import Cells, even_slices
from cooc.runtime.resources import Resources
from cooc.vectors.kernels import PANEL, multiply_gram, zeroed_panels

# A vector has converged when its residual is at most this share of its eigenvalue. The singular
# value is then right to 0.5% at worst, and usually to a hundredth of that.
_TOLERANCE = 0.01
# In float32, an eigenvalue below this share of the largest cannot be told from zero.
ROUNDING = 1e-6
_MOST_RESTARTS = 20  # Real text needs none, and random text one or two.
_BANDS = 16  # of the sparse matrix, which is also the most threads that a product can use
_BAND_LENGTH = 2**11  # of the dense vectors, so that a band of a panel stays in the cache


def memory_needed(length: int, dims: int) -> int:
    """The bytes that the solver takes beside the matrix and its threads, for this `length`."""
    if _is_small(length, dims):
        return 8 * (3 * length**2 + _BAND_LENGTH * length)
    capacity = _capacity(dims)
    # Beside the basis there are a few blocks, which are at worst `dims` wide.
    vectors = capacity + 4 * (dims + PANEL)
    return 4 * length * vectors + 8 * 3 * capacity**2


def memory_per_thread(length: int) -> int:
    return 3 * 4 * PANEL * length  # three float32 panels: one being filled, and two that wait


def leading_eigenvectors(
    matrix: Cells, length: int, dims: int, resources: Resources
) -> tuple[F64, F32]:
    """The `dims` largest eigenvalues in falling order, and their vectors as columns.

    `length` is the number of the matrix's columns.
    """
    if _is_small(length, dims):
        return _solve_densely(matrix, length, dims)
    multiply = _gram_product(matrix, resources)
    # One panel suits 300 dimensions. More dimensions lie closer together, and need a wider block.
    width = PANEL * math.ceil(dims / (10 * PANEL))
    while True:
        values, vectors = _iterate(multiply, length, dims, width, resources)
        if width >= dims or not _may_have_missed_copies(values, width):
            return values, vectors
        width = min(4 * width, PANEL * math.ceil(dims / PANEL))


def _capacity(dims: int) -> int:
    """The most vectors in the basis. Real text converges with about three times `dims`."""
    return 7 * dims // 2 + 10 * PANEL


def _is_small(length: int, dims: int) -> bool:
    """Whether the basis and its next block would span nearly the whole space."""
    return length <= _capacity(dims) + dims + 2 * PANEL


def _solve_densely(matrix: Cells, length: int, dims: int) -> tuple[F64, F32]:
    gram = np.zeros((length, length))
    for rows in even_slices(len(matrix), _BAND_LENGTH):
        band = matrix.band(rows)
        dense = Cells(band.indptr, band.indices, band.data.astype(np.float64)).dense(length)
        gram += dense.T @ dense
    return _largest_eigenvectors(gram, dims)


def _largest_eigenvectors(upper_triangle: F64, count: int) -> tuple[F64, F32]:
    size = len(upper_triangle)
    values, vectors = eigh(upper_triangle, lower=False, subset_by_index=(size - count, size - 1))
    return np.maximum(values[::-1], 0), vectors[:, ::-1].astype(np.float32)


def _may_have_missed_copies(values: F64, width: int) -> bool:
    """A block of `width` vectors can find only so many copies of a repeated eigenvalue.

    A hundred lines that share no word with the rest of a text repeat one eigenvalue a hundred
    times. A block of 32 finds 32 copies, and then smaller values that have truly converged. The
    only sign is a run of equal values about as long as the block is wide. A run at the very end of
    the list does no harm, since more copies would change no value.
    """
    run = 3 * width // 4
    firsts, lasts = values[:-run], values[run:]
    is_flat = firsts - lasts <= _TOLERANCE * firsts
    is_above_end = lasts > (1 + _TOLERANCE) * values[-1] + ROUNDING * values[0]
    return bool(np.any(is_flat & is_above_end))


def _gram_product(matrix: Cells, resources: Resources) -> Callable[[F32], F32]:
    """A function that multiplies a block of whole panels by Mᵀ·M."""
    bands = matrix.bands((len(matrix.data) + len(matrix)) // _BANDS + 1)

    def multiply_panel(columns: F32) -> F32:
        [panel] = zeroed_panels(1, len(columns))
        panel[:] = columns

        def multiply_band(rows: slice) -> F32:
            band, [product] = matrix.band(rows), zeroed_panels(1, len(panel))
            multiply_gram(band.indptr, band.indices, band.data, len(band), panel, product)
            return product

        total = np.zeros_like(panel)
        for product in resources.map(multiply_band, bands):
            total += product
        return total

    return lambda block: np.hstack(
        [multiply_panel(block[:, columns]) for columns in even_slices(block.shape[1], PANEL)]
    )


def _iterate(
    multiply: Callable[[F32], F32], length: int, dims: int, width: int, resources: Resources
) -> tuple[F64, F32]:
    """Grow a basis, `width` vectors at a time, until it holds the eigenvectors.

    Each block is the product of the last one, less what the basis already has. `projected` is
    Mᵀ·M as seen from within the basis, and its eigenvectors are our estimates. When the basis is
    full, it shrinks to the best estimates and grows again (a "thick restart").
    """
    basis = _Basis(length, _capacity(dims), resources)
    projected = np.zeros((basis.capacity, basis.capacity))
    noise = np.random.default_rng(0).standard_normal((length, width), np.float32)
    block = basis.new_directions(noise)
    previous = restarts = 0
    next_check = 3 * dims + 2 * width  # Text is seldom done sooner, and a check costs two products.
    while restarts <= _MOST_RESTARTS:
        here = basis.append(block)
        product = multiply(block)
        # The product has no component along any block before the previous one.
        recent = slice(previous, here.stop)
        projected[recent, here] = basis.subtract_components(product, recent)
        previous = here.start
        # A matrix of low rank leaves nothing of the product. A trace of noise opens new directions.
        noise = np.roll(noise, 1 + basis.size, axis=0)
        trace = np.float32(1e-8 * projected.max() / math.sqrt(length))
        block = basis.new_directions(product + trace * noise)
        resources.progress("Reducing", basis.size, basis.capacity)

        is_full = basis.size + width > basis.capacity
        if basis.size < next_check and not is_full:
            continue
        next_check = basis.size + 2 * width
        # A restart keeps a few more than are wanted, which speeds up the last of those.
        kept = 5 * dims // 4 + PANEL if is_full else dims
        values, mixtures = _largest_eigenvectors(projected[: basis.size, : basis.size], kept)
        # All that an estimate's product has outside the basis comes from the last block.
        residuals = np.linalg.norm((block.T @ product) @ mixtures[here, :dims], axis=0)
        if np.all(residuals <= _TOLERANCE * values[:dims] + ROUNDING * values[0]):
            return values[:dims], basis.mix(mixtures[:, :dims])
        if is_full:
            basis.restart(mixtures)
            projected[:] = 0
            projected[:kept, :kept] = np.diag(values)
            previous, restarts, next_check = 0, restarts + 1, kept + 2 * width
    raise DataError(
        f"The SVD did not converge in {dims} dimensions, so no vectors were made. "
        "Try another number of --dims."
    )


class _Basis:
    """Orthonormal vectors. They are stored as rows, so that those never reached take no memory."""

    def __init__(self, length: int, capacity: int, resources: Resources) -> None:
        self.capacity, self.size = capacity, 0
        self._vectors = np.empty((capacity, length), np.float32)
        self._bands = even_slices(length, _BAND_LENGTH)
        self._resources = resources

    def append(self, block: F32) -> slice:
        """Add a block's columns, and return their place."""
        place = slice(self.size, self.size + block.shape[1])
        self._vectors[place] = block.T
        self.size = place.stop
        return place

    def restart(self, mixtures: F32) -> None:
        """Keep only these mixtures of the vectors."""
        block = self.mix(mixtures)
        self.size = 0
        self.append(block)

    def subtract_components(self, block: F32, which: slice) -> F32:
        """Subtract, in place, a block's components along some of the vectors, and return them."""
        vectors = self._vectors[which]
        components = np.zeros((len(vectors), block.shape[1]), np.float32)
        for term in self._resources.map(lambda band: vectors[:, band] @ block[band], self._bands):
            components += term

        def subtract(band: slice) -> None:
            block[band] -= vectors[:, band].T @ components

        self._resources.each(subtract, self._bands)
        return components

    def new_directions(self, block: F32) -> F32:
        """Orthonormal columns that span what a block adds to the basis."""
        block, _ = _orthonormalize(block)
        while True:
            self.subtract_components(block, slice(0, self.size))
            block, least_left = _orthonormalize(block)
            # If most of a column was subtracted, what is left is partly rounding error: go again.
            if least_left > 0.5:
                return block

    def mix(self, mixtures: F32) -> F32:
        """A column for each column of `mixtures`, which says how much of each vector it takes."""
        result = np.empty((self._vectors.shape[1], mixtures.shape[1]), np.float32)
        vectors = self._vectors[: self.size]
        self._resources.each(
            lambda band: np.matmul(vectors[:, band].T, mixtures, out=result[band]), self._bands
        )
        return result


def _orthonormalize(block: F32) -> tuple[F32, float]:
    """Orthonormal columns with the same span, and the block's smallest squared singular value."""
    gram = np.zeros((block.shape[1], block.shape[1]))
    for band in even_slices(len(block), _BAND_LENGTH):
        precise = block[band].astype(np.float64)
        gram += precise.T @ precise
    squares, rotation = np.linalg.eigh(gram)
    # The floor is float32's precision, squared. It keeps an empty direction from dividing by zero.
    scales = np.maximum(squares, 1e-14 * squares[-1]) ** -0.5
    return block @ (rotation * scales).astype(np.float32), float(squares[0])
