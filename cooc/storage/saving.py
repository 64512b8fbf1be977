"""Writing a cooc file. `docs/file-format.md` describes its members."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from cooc.base.arguments import StrPath, public
from cooc.base.arrays import F64, I32, I64, narrowed, offsets
from cooc.model.origin import Kind, Origin
from cooc.model.rows import Cells, Vectors
from cooc.model.space import Space
from cooc.model.vocabulary import Vocabulary
from cooc.runtime.budget import Count
from cooc.runtime.resources import Progress, Resources
from cooc.storage.loading import FORMAT_VERSION, kind_of
from cooc.storage.npz import NpzReader, NpzWriter
from cooc.storage.output import Output
from cooc.storage.spool import Spool

BandJobs = list[Callable[[], Cells]]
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

    It replaces a cooc file of the same kind, and any other file only with `force`.
    """
    resources = Resources.of(threads, memory, progress)
    destination = Destination(path, space.kind, [space.path], force)
    if isinstance(space.rows, Vectors):
        destination.put_vectors(space.origin, space.vocabulary, space.rows, resources)
    else:
        jobs: BandJobs = [
            partial(space.rows.band, rows) for rows in space.rows.bands(resources.band_cells)
        ]
        destination.put_cells(space.origin, space.vocabulary, jobs, resources, "Saving")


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
    ) -> Space:
        bands = resources.run(stage, _with_norms, jobs)
        if self._output is None:
            cells, norms = zip(*bands, strict=True)
            return Space(origin, vocabulary, Cells.stack(cells), np.concatenate(norms))
        with self._output.open() as file, Spool(resources.share(Count.VALUES)) as values:
            archive = _start(NpzWriter(file), origin, vocabulary)
            indptr, all_norms = _write_cells(archive, bands, len(vocabulary), values)
            archive.finish()
            written = NpzReader(file, resources)
            rows = Cells(indptr, written.view("indices"), written.view("data"), written.pager)
        return Space(origin, vocabulary, rows, all_norms, self._output.path)

    def put_vectors(
        self, origin: Origin, vocabulary: Vocabulary, vectors: Vectors, resources: Resources
    ) -> Space:
        bands = vectors.bands(resources.band_cells)
        norms = np.concatenate([vectors.band(rows).norms() for rows in bands])
        if self._output is None:
            return Space(origin, vocabulary, vectors, norms)
        with self._output.open() as file:
            archive = _start(NpzWriter(file), origin, vocabulary)
            pieces = (vectors.band(rows).data for rows in bands)
            archive.stream("vectors", np.float32, pieces, vectors.data.shape)
            archive.add("norms", norms)
            archive.finish()
        return Space(origin, vocabulary, vectors, norms, self._output.path)


def _with_norms(job: Callable[[], Cells]) -> tuple[Cells, F64]:
    band = job()
    return band, band.norms()


def _start(archive: NpzWriter, origin: Origin, vocabulary: Vocabulary) -> NpzWriter:
    archive.add("format_version", FORMAT_VERSION)
    archive.add("kind", origin.kind)
    archive.add("settings", origin.to_json())
    archive.add("words", np.frombuffer(vocabulary.text, np.uint8))
    archive.add("counts", vocabulary.counts)
    return archive


def _write_cells(
    archive: NpzWriter, bands: Iterable[tuple[Cells, F64]], size: int, values: Spool
) -> tuple[I64, F64]:
    """Returns `indptr` and the norms."""
    # Indices go straight to the file. Values wait, since their place and type are not known yet.
    sizes, norms = [], []

    def indices() -> Iterator[I32]:
        for band, band_norms in bands:
            sizes.append(band.sizes)
            norms.append(band_norms)
            values.append(band.data)
            yield band.indices

    archive.stream("indices", np.int32, indices())
    archive.stream("data", values.dtype, values.drain())
    indptr, all_norms = offsets(np.concatenate(sizes)), np.concatenate(norms)
    archive.add("indptr", narrowed(indptr))
    archive.add("norms", all_norms)
    # The rest is what `scipy.sparse.load_npz` looks for.
    archive.add("format", b"csr")
    archive.add("shape", (size, size))
    archive.add("_is_array", True)
    return indptr, all_norms
