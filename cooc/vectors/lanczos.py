"""The leading singular vectors of a sparse matrix A, by block Lanczos iteration on A·Aᵀ.

SciPy's solvers multiply by one vector at a time, which reads the whole matrix for each, and its
block solver needs several times as many products. Here one pass over the matrix serves a panel.
Work is cut into fixed bands and added in order, so the thread count cannot change the result.
"""

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

from cooc.base.arrays import F32, F64, narrowed
from cooc.model.rows import Cells, even_slices
from cooc.runtime.resources import Resources
from cooc.vectors.kernels import PANEL, multiply_panels, zeroed_panels

_TOLERANCE = 0.01  # of every residual, relative to its eigenvalue
_BAND_CELLS = 2**20
_BAND_ROWS = 2**12


def basis_size(dims: int) -> int:
    """The most Lanczos vectors that are kept. Real spectra converge with fewer."""
    return PANEL * (7 * dims // 2 // PANEL + 10)


def leading_triplets(matrix: Cells, dims: int, resources: Resources) -> tuple[F32, F64, F32]:
    """U, the singular values in falling order, and V."""
    size = len(matrix)
    if size <= basis_size(dims) + 4 * PANEL:  # The basis would span nearly the whole space.
        left, values, right = np.linalg.svd(matrix.dense(size).astype(np.float64))
        return left[:, :dims].astype(np.float32), values[:dims], right[:dims].T.astype(np.float32)

    forward, backward = _Product(matrix, resources), _Product(_transposed(matrix), resources)
    basis = _Basis(size, basis_size(dims), resources)
    squares, mixtures = _iterate(basis, forward, backward, dims, resources)
    left = basis.mix(mixtures)
    del basis, forward
    values, right = np.sqrt(np.maximum(squares, 0)), np.empty_like(left)
    for columns in even_slices(dims, PANEL):
        right[:, columns] = backward(left[:, columns]) / np.maximum(values[columns], 1e-30)
    return left, values, right


def _iterate(
    basis: "_Basis", forward: "_Product", backward: "_Product", dims: int, resources: Resources
) -> tuple[F64, F32]:
    """Grow the basis until it holds the eigenvectors. Return their values and coordinates."""
    random = np.random.default_rng(0)
    noise = random.standard_normal((len(forward.matrix), PANEL), np.float32)
    projected = np.zeros((basis.capacity + PANEL,) * 2)  # A·Aᵀ in the basis
    panel = basis.orthonormal(noise)
    while True:
        here = basis.append(panel)
        image = forward(backward(panel))
        nearby = slice(max(0, here.start - PANEL), here.stop)
        projected[nearby, here] = basis.remove(image, nearby)
        # If the matrix has low rank, nothing is left. A trace of noise opens new directions.
        noise = np.roll(noise, 1 + basis.size, axis=0)
        panel = basis.orthonormal(
            image + noise * np.float32(1e-8 * projected.max() / len(noise) ** 0.5)
        )
        resources.progress("Reducing", basis.size, basis.capacity)

        full = basis.size == basis.capacity
        if full or (basis.size > 5 * dims // 2 and basis.size // PANEL % 3 == 0):
            known = projected[: basis.size, : basis.size]
            wanted = basis.size - dims, basis.size - 1
            squares, mixtures = eigh(known, lower=False, subset_by_index=wanted)
            residuals = np.linalg.norm((panel.T @ image) @ mixtures[here], axis=0)
            if full or np.all(residuals <= _TOLERANCE * squares + 1e-6 * squares[-1]):
                return squares[::-1], mixtures[:, ::-1].astype(np.float32)


def _transposed(matrix: Cells) -> Cells:
    parts = matrix.data, matrix.indices, narrowed(matrix.indptr)
    flipped = csr_array(parts, shape=(len(matrix), len(matrix))).tocsc()
    indices = flipped.indices.astype(np.int32, copy=False)
    return Cells(flipped.indptr.astype(np.int64), indices, flipped.data)


class _Product:
    """Multiplies a sparse matrix by up to PANEL columns."""

    def __init__(self, matrix: Cells, resources: Resources) -> None:
        self.matrix = matrix
        self._resources = resources
        self._bands = matrix.bands(_BAND_CELLS)
        self._panel = zeroed_panels(1, len(matrix))[0]

    def __call__(self, columns: F32) -> F32:
        width = columns.shape[1]
        self._panel[:, :width] = columns
        result = np.empty_like(self._panel)

        def multiply(rows: slice) -> None:
            band = self.matrix.band(rows)
            sparse = band.indptr, band.indices, band.data, len(band)
            multiply_panels(*sparse, self._panel, 1, len(self._panel), result[rows])

        self._resources.each(multiply, self._bands)
        return result[:, :width]


class _Basis:
    """Orthonormal vectors, as rows so that those never reached take no memory."""

    def __init__(self, length: int, capacity: int, resources: Resources) -> None:
        self.capacity, self.size = capacity, 0
        self._vectors = np.empty((capacity, length), np.float32)
        self._bands = even_slices(length, _BAND_ROWS)
        self._resources = resources

    def append(self, panel: F32) -> slice:
        place = slice(self.size, self.size + PANEL)
        for band in self._bands:
            self._vectors[place, band] = panel[band].T
        self.size += PANEL
        return place

    def remove(self, panel: F32, which: slice) -> F32:
        """Subtract, in place, a panel's components along some vectors, and return them."""
        vectors = self._vectors[which]
        parts = self._resources.map(lambda band: vectors[:, band] @ panel[band], self._bands)
        components = np.sum(list(parts), axis=0)

        def subtract(band: slice) -> None:
            panel[band] -= vectors[:, band].T @ components

        self._resources.each(subtract, self._bands)
        return components

    def orthonormal(self, panel: F32) -> F32:
        """The part of a panel that is new to the basis."""
        panel, _ = _whitened(panel)
        while True:
            self.remove(panel, slice(0, self.size))
            panel, least_kept = _whitened(panel)
            if least_kept > 0.5:  # Otherwise rounding errors were magnified: go again.
                return panel

    def mix(self, mixtures: F32) -> F32:
        result = np.empty((self._vectors.shape[1], mixtures.shape[1]), np.float32)
        vectors = self._vectors[: self.size]
        self._resources.each(
            lambda band: np.matmul(vectors[:, band].T, mixtures, out=result[band]), self._bands
        )
        return result


def _whitened(panel: F32) -> tuple[F32, float]:
    """Orthonormal columns with the same span, and the panel's smallest squared singular value."""
    precise = panel.astype(np.float64)
    squares, rotation = np.linalg.eigh(precise.T @ precise)
    scales = np.maximum(squares, 1e-14 * squares[-1]) ** -0.5
    return panel @ (rotation * scales).astype(np.float32), float(squares[0])
