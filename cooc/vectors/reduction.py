"""`svd`: from counts or PPMI to dense word vectors. `docs/vectors.md` gives the evidence.

1. `contexts.py` weights the counts of the window and of word order by PPMI.
2. `fitting.py` finds the dimensions from the commonest words, and projects every word on them.
3. `refining.py` centres the vectors, and mixes in those of words that are spelled alike.

A PPMI file, or a text of a few sentences, gets the plain SVD: no word order, and no step 3.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from cooc.base.arguments import StrPath, public
from cooc.base.arrays import F32, I64
from cooc.base.errors import DataError, require_range
from cooc.model.origin import PpmiSettings, SvdSettings
from cooc.model.space import Space
from cooc.runtime.allocator import return_freed_memory
from cooc.runtime.blas import single_threaded_blas
from cooc.runtime.budget import Reduce
from cooc.runtime.resources import Progress, Resources
from cooc.storage.saving import Destination
from cooc.vectors import defaults, fitting, solver, spelling
from cooc.vectors.contexts import Contexts
from cooc.vectors.kernels import PANEL
from cooc.vectors.refining import Refiner
from cooc.vectors.scratch import store_vectors

_COMMON_WORDS = 20_000  # Rarer words would add noise to the dimensions, and take memory.
_FEW_WORDS = 300  # With no more than this, a text is an example that someone may check by hand.
_LEAST_DIMS = 50
_SMOOTHING, _FEW_WORDS_SMOOTHING = 0.75, 0.9
_ORDER_WEIGHT = 0.9  # of the next word's contexts, beside 1 for the window's
# Totals and row starts for each of the five positions, and the arrays that cut bands.
_BYTES_PER_WORD = 200


@public
def svd(
    space: Space,
    *,
    dims: int | None = None,
    exponent: float | None = None,
    add_contexts: bool | None = None,
    output: StrPath | None = None,
    force: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Space:
    """Dense word vectors, from the truncated SVD U·Σ·Vᵀ of a PPMI matrix.

    A word whose contexts lie outside the dimensions has no vector: its row is all zeros.

    Args:
        space: Counts, best from `build(preset="prose")`. They are weighted, and the vectors are
            then centred and mixed with those of words that are spelled alike. A PPMI space is
            factored as it is, and its vectors are left as they come.
        dims: The number of dimensions. By default it grows with the corpus, from 50 to 300.
        exponent: The vectors are U·Σ to this power, from 0 to 1. The default is 0.25, or 0.5 for
            PPMI or a text of up to 300 words.
        add_contexts: Use U + V, which also draws together words that meet each other.
        output: A file to save to. The result streams there, and may then be larger than memory.
        force: Let `output` replace any file. Without it, only a vector file is replaced.
        threads: How many to use. By default, all usable cores.
        memory: The most to use: bytes, or a size such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    settings = _settings(space, dims, exponent, bool(add_contexts))
    common = np.sort(space.vocabulary.commonest(_COMMON_WORDS))
    resources = _reserve(space, settings, common, Resources.of(threads, memory, progress))
    destination = Destination(output, "svd", [space.path], force)

    smoothing = _SMOOTHING if len(space) > _FEW_WORDS else _FEW_WORDS_SMOOTHING
    origin = replace(space.origin, ppmi=space.origin.ppmi or PpmiSettings(smoothing, 1.0))

    def projected() -> Iterator[F32]:
        contexts = Contexts(space, common, smoothing, settings.order_weight, resources)
        with single_threaded_blas():
            fit = fitting.Fit.of(contexts, settings.dims, resources)
        return_freed_memory()
        project = partial(
            fit.project, exponent=settings.exponent, add_contexts=settings.add_contexts
        )
        bands = contexts.bands(resources.band_cells, fitting.cells_per_row(settings.dims))
        return resources.run("Projecting", project, bands)

    if settings.centred:
        vectors = store_vectors(projected(), settings.dims)
        return_freed_memory()
        with single_threaded_blas():
            refiner = Refiner(vectors, space.vocabulary, resources)
        settings, bands = settings._replace(spelling=refiner.spelling_weight), refiner.bands()
    else:
        bands = projected()
    origin = replace(origin, svd=settings)
    return destination.put_vector_bands(origin, space.vocabulary, settings.dims, bands)


def _settings(
    space: Space, dims: int | None, exponent: float | None, add_contexts: bool
) -> SvdSettings:
    if exponent is not None:
        require_range("--exponent", exponent, 0, 1)
    if dims is not None:
        require_range("--dims", dims, 1, defaults.MAX_DIMS)
    space.origin.require("svd", space.name, "counts", "ppmi")
    if dims and dims > len(space):
        raise DataError(f"{space.name} has {len(space):,} words, so --dims cannot be {dims}.")
    is_plain = space.kind == "ppmi" or len(space) <= _FEW_WORDS
    if exponent is None:
        exponent = defaults.PLAIN_EXPONENT if is_plain else defaults.EXPONENT
    dims = dims or _default_dims(len(space), int(space.counts.sum()))
    return SvdSettings(
        dims,
        float(exponent),
        add_contexts,
        fitted_words=_COMMON_WORDS if len(space) > _COMMON_WORDS else None,
        order_weight=_ORDER_WEIGHT if not is_plain and space.word_order else 0.0,
        centred=not is_plain and dims > 1,  # Centring one dimension could leave nothing of it.
    )


def _default_dims(words: int, tokens: int) -> int:
    """Dimensions beyond what a text can fill hold noise: one novel is best at about 90."""
    by_tokens = 10 * round(math.sqrt(tokens) / 4 / 10)
    return max(1, min(max(_LEAST_DIMS, by_tokens), defaults.USUAL_DIMS, words - 1))


def _reserve(space: Space, settings: SvdSettings, common: I64, resources: Resources) -> Resources:
    """Each step frees its large arrays before the next, so the largest step decides."""
    dims, words = settings.dims, len(common)
    # A cell of word order serves twice: to the right of one word, and to the left of the other.
    sources = [space.cells("svd"), *2 * (space.word_order if settings.order_weight else ())]
    cells = sum(int(np.minimum(source.sizes_of(common), words).sum()) for source in sources)
    matrix = 8 * min(cells, fitting.MOST_CELLS)
    steps = [
        2 * matrix,  # the matrix and its transpose
        matrix + solver.memory_needed(words, dims),
        matrix + 4 * (dims + PANEL) * words * (2 + len(sources)),  # U twice, and V
        spelling.memory_needed(space.vocabulary, dims) if settings.centred else 0,
    ]
    per_thread = max(solver.memory_per_thread(words), spelling.memory_per_thread(dims))
    resources = resources.reserve(
        space.fixed_bytes + _BYTES_PER_WORD * len(space),
        f"An SVD of {len(space):,} words in {dims} dimensions",
        (Reduce.SOLVER, max(steps)),
        (Reduce.THREADS, per_thread),
    )
    threads = min(resources.threads, resources.share(Reduce.THREADS) // per_thread)
    return replace(resources, threads=threads)
