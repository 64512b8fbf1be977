"""Loading a space. Kernels trust their arrays, so everything is checked here first."""

import os
from functools import partial
from pathlib import Path

import numpy as np

from cooc.base.arguments import public
from cooc.base.arrays import Array
from cooc.base.errors import DataError
from cooc.model.origin import Origin
from cooc.model.rows import Cells, Vectors, even_slices
from cooc.model.space import WORD_ORDER_DISTANCES, Space
from cooc.model.vocabulary import Vocabulary
from cooc.runtime.resources import Resources
from cooc.storage.npz import NpzReader
from cooc.storage.opening import damage_errors, expect, opened, read_origin

WORD_ORDER_PREFIXES = tuple(f"right{distance}_" for distance in WORD_ORDER_DISTANCES)
_VALUE_TYPES = {"counts": ("int32", "int64", "float64"), "ppmi": ("float32",)}
_CHECKED_ROWS = 2**17  # at a time, so that temporary arrays stay small


@public
def load(path: str | os.PathLike[str], *, threads: int | None = None) -> Space:
    """Open a file that cooc saved. It is mapped, not copied, so it may be larger than memory.

    Args:
        path: A file from `build`, `merge`, `ppmi`, `svd` or `save`.
        threads: How many threads check the file. The default is every core.
    """
    return read_space(Path(path), Resources.of(threads))


def read_space(path: Path, resources: Resources, resident_bytes: int = 0) -> Space:
    """`load`. A file of at most `resident_bytes` stays in memory once it has been checked."""
    with opened(path, resources) as archive:
        if path.stat().st_size <= resident_bytes:
            archive.pager = archive.pager.resident()
        origin, vocabulary = _read_header(archive, path)
        size = len(vocabulary)
        norms = archive.read("norms", lambda block: 0 <= block.min() <= block.max() < np.inf)
        expect(norms.shape == (size,) and norms.dtype == np.float64, "norms")
        norms = _copied(archive, norms)
        rows = _read_vectors(archive, size) if origin.svd else _read_cells(archive, size, origin)
        word_order = partial(_read_word_order, archive, path, size, origin)
        return Space(origin, vocabulary, rows, norms, path, word_order)


def load_header(path: Path) -> tuple[Origin, Vocabulary]:
    """A file's settings and words, without touching its numbers."""
    with opened(path, Resources.of(1)) as archive:
        return _read_header(archive, path)


def vocabulary_sizes(path: Path) -> tuple[int, int]:
    """How many words a file has, and the bytes of their text, without reading them."""
    with opened(path, Resources.of(1)) as archive:
        _refuse_index(archive, path)
        return archive.view("counts").size, archive.view("words").size


def _copied(archive: NpzReader, array: Array, dtype: type | None = None) -> Array:
    """A mapped array in memory of its own. The file's pages are handed back, to count only once."""
    copy = array.astype(dtype or array.dtype, casting="safe")
    archive.pager.release()
    return copy


def _refuse_index(archive: NpzReader, path: Path) -> None:
    if archive.read("kind").item() == "index":
        raise DataError(
            f"{path} is an index, and this needs a matrix or vectors. Count it first: "
            f"`cooc build {path}`. In Python, `cooc.load_index` opens it."
        )


def _read_header(archive: NpzReader, path: Path) -> tuple[Origin, Vocabulary]:
    _refuse_index(archive, path)
    origin = read_origin(archive, path)
    return origin, _read_vocabulary(archive, has_units=origin.build.context.window == "whole")


def _read_vocabulary(archive: NpzReader, has_units: bool) -> Vocabulary:
    counts = _read_counts(archive, "counts")
    vocabulary = Vocabulary(archive.read("words").tobytes(), counts)
    archive.pager.release()
    expect(vocabulary.starts[len(counts) :].tolist() == [len(vocabulary.text)], "words")
    if not vocabulary.text.isascii():
        vocabulary.text.decode()  # which raises an error unless it is UTF-8
    if not has_units:
        return vocabulary
    unit_counts, units = _read_counts(archive, "unit_counts"), int(archive.read("units").item())
    expect(unit_counts.shape == counts.shape and unit_counts.max() <= units, "unit_counts")
    return Vocabulary(vocabulary.text, counts, unit_counts, units)


def _read_counts(archive: NpzReader, name: str) -> Array:
    counts = archive.read(name, lambda block: block.min() > 0)
    expect(counts.ndim == 1 and len(counts) and counts.dtype == np.int64, name)
    return _copied(archive, counts)


def _read_vectors(archive: NpzReader, size: int) -> Vectors:
    data = archive.read("vectors", lambda block: np.isfinite(block).all())
    expect(
        data.ndim == 2 and len(data) == size and data.size and data.dtype == "float32", "vectors"
    )
    return Vectors(data, archive.pager)


def _read_word_order(
    archive: NpzReader, path: Path, size: int, origin: Origin
) -> tuple[Cells, ...]:
    if origin.kind != "counts" or not origin.build.context.word_order:
        return ()
    with damage_errors(path):
        return tuple(_read_cells(archive, size, origin, name) for name in WORD_ORDER_PREFIXES)


def _read_cells(archive: NpzReader, size: int, origin: Origin, prefix: str = "") -> Cells:
    indptr = _copied(archive, archive.read(f"{prefix}indptr"), np.int64)
    expect(indptr.shape == (size + 1,) and indptr[0] == 0, f"{prefix}indptr")
    # Read as unsigned, a negative index is too large as well.
    indices = archive.read(f"{prefix}indices", lambda block: block.view(np.uint32).max() < size)
    data = archive.read(f"{prefix}data", lambda block: 0 < block.min() <= block.max() < np.inf)
    for rows in even_slices(size, _CHECKED_ROWS):
        starts = indptr[rows.start : rows.stop + 1]
        sizes = np.diff(starts)
        expect(starts.min() >= 0 and 0 <= sizes.min() <= sizes.max() <= size, f"{prefix}indptr")
    expect(indices.shape == (indptr[-1],) and indices.dtype == np.int32, f"{prefix}indices")
    is_right_type = data.dtype in _VALUE_TYPES[origin.kind]
    expect(data.shape == indices.shape and is_right_type, f"{prefix}data")
    return Cells(indptr, indices, data, archive.pager)
