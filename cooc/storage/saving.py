"""Writing a cooc file. `docs/file-format.md` describes its members."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from operator import call
from typing import TypeVar

import numpy as np

from cooc.base.arguments import StrPath, public
from cooc.base.arrays import F32, F64, I64, Array, narrowed
from cooc.model.origin import Kind, Origin
from cooc.model.rows import Cells, Vectors
from cooc.model.space import Space
from cooc.model.vocabulary import Vocabulary
from cooc.runtime.budget import Count, Stream
from cooc.runtime.resources import Progress, Resources
from cooc.storage.loading import WORD_ORDER_PREFIXES
from cooc.storage.npz import NpzReader, NpzWriter
from cooc.storage.opening import FORMAT_VERSION, kind_of
from cooc.storage.output import Output
from cooc.storage.spool import Spool

_BYTES_PER_WORD = 80  # a norm, the row starts of three matrices twice, and cutting the bands

Band = TypeVar("Band")
BandJobs = Sequence[Callable[[], Cells]]
"""A matrix that is yet to be computed: each job gives the next band of its rows."""


@public
def save(
    space: Space,
    path: StrPath,
    *,
    force: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> None:
    """Write a space to a file, which appears whole or not at all.

    Args:
        space: What `build`, `merge`, `ppmi`, `svd` or `load` gave.
        path: The file to write, usually ending in `.npz`.
        force: Whether to replace any file there, and not only a cooc file of the same kind.
        threads: How many to use. By default, one for each core.
        memory: The most to use, in bytes or as a size such as "600M". By default 2G.
        progress: Called with a stage's name, the work done, and the total or None.
    """
    resources = Resources.of(threads, memory, progress).reserve(
        space.fixed_bytes, f"Saving {space.name}", (Stream.WORDS, _BYTES_PER_WORD * len(space))
    )
    destination = Destination(path, space.kind, [space.path], force)
    if isinstance(vectors := space.rows, Vectors):
        bands = (vectors.band(rows).data for rows in vectors.bands(resources.band_cells))
        destination.put_vector_bands(space.origin, space.vocabulary, vectors.dims, bands)
        return
    jobs, *word_order = [
        [partial(cells.band, rows) for rows in cells.bands(resources.band_cells)]
        for cells in (space.cells("save"), *space.word_order)
    ]
    destination.put_cells(space.origin, space.vocabulary, jobs, resources, "Saving", word_order)


class Destination:
    """Where a new space goes: to a file, which is checked before the work starts, or to memory."""

    def __init__(
        self,
        path: StrPath | None,
        kind: Kind,
        inputs: Iterable[os.PathLike[str] | str | int | None],
        force: bool,
    ) -> None:
        self._output = None
        if path is not None:
            self._output = Output(path, inputs, force, lambda old: kind_of(old) == kind)

    def put_cells(
        self,
        origin: Origin,
        vocabulary: Vocabulary,
        jobs: BandJobs,
        resources: Resources,
        stage: str,
        word_order: Sequence[BandJobs] = (),
    ) -> Space:
        """Run the jobs, reporting progress as `stage`, and keep their rows."""
        size = len(vocabulary)
        norms = np.empty(size)
        # All the matrices share one run, and so one progress bar.
        work = [partial(_with_norms, job) for job in jobs]
        work += [partial(_without_norms, job) for matrix in word_order for job in matrix]
        bands = _noting_norms(resources.run(stage, call, work), norms)
        matrices = [islice(bands, len(matrix)) for matrix in (jobs, *word_order)]
        if self._output is None:
            rows, *others = [Cells.stack(list(matrix)) for matrix in matrices]
            return Space(origin, vocabulary, rows, norms, None, partial(tuple, others))

        with self._output.open() as file:
            archive = _start(NpzWriter(file), origin, vocabulary)
            row_starts = {
                prefix: _write_cells(archive, prefix, matrix, size, resources)
                for prefix, matrix in zip(("", *WORD_ORDER_PREFIXES), matrices, strict=False)
            }
            archive.add("norms", norms)
            # The rest is what `scipy.sparse.load_npz` looks for.
            archive.add("format", b"csr")
            archive.add("shape", (size, size))
            archive.add("_is_array", True)
            archive.finish()
            saved = NpzReader(file, resources)
            rows, *others = [
                Cells(indptr, saved.view(f"{name}indices"), saved.view(f"{name}data"), saved.pager)
                for name, indptr in row_starts.items()
            ]
        return Space(origin, vocabulary, rows, norms, self._output.path, partial(tuple, others))

    def put_vector_bands(
        self, origin: Origin, vocabulary: Vocabulary, dims: int, bands: Iterable[F32]
    ) -> Space:
        """Keep vectors that come a band at a time. In a file they may be larger than memory."""
        shape, norms = (len(vocabulary), dims), np.empty(len(vocabulary))
        bands = _noting_norms(((band, Vectors(band).norms()) for band in bands), norms)
        if self._output is None:
            data, row = np.empty(shape, np.float32), 0
            for band in bands:
                data[row : row + len(band)] = band
                row += len(band)
            return Space(origin, vocabulary, Vectors(data), norms)

        with self._output.open() as file:
            archive = _start(NpzWriter(file), origin, vocabulary)
            archive.stream("vectors", np.float32, bands, shape)
            archive.add("norms", norms)
            archive.finish()
            saved = NpzReader(file, Resources.of(1))
            vectors = Vectors(saved.view("vectors"), saved.pager)
        return Space(origin, vocabulary, vectors, norms, self._output.path)


def _with_norms(job: Callable[[], Cells]) -> tuple[Cells, F64]:
    band = job()
    return band, band.norms()


def _without_norms(job: Callable[[], Cells]) -> tuple[Cells, F64]:
    return job(), np.empty(0)


def _noting_norms(bands: Iterable[tuple[Band, F64]], norms: F64) -> Iterator[Band]:
    """Pass the bands on, and fill `norms` with theirs."""
    row = 0
    for band, band_norms in bands:
        norms[row : row + len(band_norms)] = band_norms
        row += len(band_norms)
        yield band


def _start(archive: NpzWriter, origin: Origin, vocabulary: Vocabulary) -> NpzWriter:
    archive.add("format_version", FORMAT_VERSION)
    archive.add("kind", origin.kind)
    archive.add("settings", origin.to_json())
    archive.add("words", np.frombuffer(vocabulary.text, np.uint8))
    archive.add("counts", vocabulary.counts)
    if vocabulary.unit_counts is not None:
        archive.add("unit_counts", vocabulary.unit_counts)
        archive.add("units", vocabulary.units)
    return archive


def _write_cells(
    archive: NpzWriter, prefix: str, bands: Iterator[Cells], rows: int, resources: Resources
) -> I64:
    """Write one matrix's three members, and return its `indptr`.

    Only one member can go straight to the file, because the next one's place is not known until
    the last band. The other waits in a spool. That is the data, unless it is twice the size of
    the indices: whole counts could not go first, since a later band may need int64.
    """
    first = next(bands)
    dtypes = {"indices": first.indices.dtype, "data": first.data.dtype}
    direct, waiting = ("data", "indices") if dtypes["data"] == np.float64 else ("indices", "data")
    indptr = np.zeros(rows + 1, np.int64)

    def direct_arrays(spool: Spool) -> Iterator[Array]:
        row = 0
        for band in chain([first], bands):
            indptr[row : row + len(band) + 1] = indptr[row] + band.indptr
            row += len(band)
            spool.append(_compact(getattr(band, waiting)))
            yield getattr(band, direct)

    with Spool(resources.share(Count.VALUES)) as spool:
        archive.stream(prefix + direct, dtypes[direct], direct_arrays(spool))
        dtype = np.promote_types(dtypes[waiting], spool.dtype)
        archive.stream(prefix + waiting, dtype, spool.drain())
    archive.add(f"{prefix}indptr", narrowed(indptr))
    return indptr


def _compact(array: Array) -> Array:
    """Most counts fit a byte or two while they wait, which saves memory and disk."""
    if array.dtype.kind == "i" and (largest := array.max(initial=0)) < 2**16:
        return array.astype(np.min_scalar_type(largest))
    return array
