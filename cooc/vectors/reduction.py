"""`svd`: from counts or PPMI to dense word vectors."""

from dataclasses import replace

import numpy as np

from cooc.base.arguments import StrPath, public
from cooc.base.choices import MAX_DIMS, SVD_DIMS, SVD_EXPONENT, SVD_SMOOTHING
from cooc.base.errors import DataError, require_range
from cooc.model.origin import SvdSettings
from cooc.model.rows import Vectors
from cooc.model.space import Space
from cooc.runtime.allocator import return_freed_memory
from cooc.runtime.native.library import load_kernels
from cooc.runtime.resources import Progress, Resources, single_threaded_blas
from cooc.storage.saving import Destination
from cooc.vectors.lanczos import basis_size, leading_triplets
from cooc.vectors.weighting import ppmi


@public
def svd(
    space: Space,
    *,
    dims: int | None = None,
    exponent: float = SVD_EXPONENT,
    add_contexts: bool | None = None,
    output: StrPath | None = None,
    force: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Space:
    """Word vectors (U + V)·Σᵉˣᵖᵒⁿᵉⁿᵗ, or with U alone, from the truncated SVD of a PPMI matrix.

    Counts are weighted first, with smoothing. `dims` is 300, or fewer if there are few words,
    and then V is left out by default.
    """
    require_range("--exponent", exponent, 0, 1)
    if dims is not None:
        require_range("--dims", dims, 1, MAX_DIMS)
    resources = Resources.of(threads, memory, progress)
    cell_count = len(space.cells("svd").data)
    if dims and dims > len(space):
        raise DataError(f"{space.name} has {len(space):,} words, so --dims cannot be {dims}.")
    dims = dims or min(SVD_DIMS, max(1, len(space) - 1))
    # V brings words that meet each other closer, which in a few sentences swamps all else.
    add_contexts = len(space) > SVD_DIMS if add_contexts is None else bool(add_contexts)
    _check_memory(len(space), cell_count, dims, resources)
    destination = Destination(output, "svd", [space.path], force)
    load_kernels()

    if space.kind == "counts":
        space = ppmi(
            space, smoothing=SVD_SMOOTHING, threads=threads, memory=memory, progress=progress
        )
        return_freed_memory()
    matrix = space.cells("svd").resident()
    if not len(matrix.data):
        raise DataError("No pair is commoner than chance, so there are no vectors. Use more text.")
    with single_threaded_blas():
        vectors, values, contexts = leading_triplets(matrix, dims, resources)
    if add_contexts:
        vectors += contexts
    del contexts
    # Past the matrix's rank, directions are arbitrary. So are all signs, until they are fixed.
    scales = np.where(values > 1e-3 * values[0], values**exponent, 0)
    vectors *= np.where(vectors.max(axis=0) >= -vectors.min(axis=0), scales, -scales)
    vectors[space.norms == 0] = 0  # Rounding noise would give these words neighbours.

    origin = replace(space.origin, svd=SvdSettings(dims, float(exponent), add_contexts))
    return destination.put_vectors(origin, space.vocabulary, Vectors(vectors), resources)


def _check_memory(words: int, cells: int, dims: int, resources: Resources) -> None:
    # The matrix and its transpose, the basis, the result, a few panels, and the small problem.
    basis = min(basis_size(dims), words)
    needed = 16 * cells + 4 * words * (basis + dims + 300) + 48 * basis**2 + 2**26
    resources.reserve(needed, f"An SVD of {words:,} words in {dims} dimensions")
