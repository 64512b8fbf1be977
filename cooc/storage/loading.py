"""Opening a cooc file. Kernels trust their arrays, so everything is checked here first."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from cooc.base.arguments import public
from cooc.base.errors import DataError, os_errors_as
from cooc.model.origin import Origin
from cooc.model.rows import Cells, Vectors
from cooc.model.space import Space
from cooc.model.vocabulary import Vocabulary
from cooc.runtime.resources import Resources
from cooc.storage.npz import NpzReader

FORMAT_VERSION = 2
_VALUE_TYPES = {"counts": ("int32", "int64", "float64"), "ppmi": ("float32",)}


@public
def load(path: str | os.PathLike[str], *, threads: int | None = None) -> Space:
    """Open a file that cooc saved. It is mapped, not copied, so it may be larger than memory."""
    path = Path(path)
    with _opened(path, Resources.of(threads)) as archive:
        origin, vocabulary = _read_header(archive)
        size = len(vocabulary)
        norms = archive.read("norms", lambda piece: 0 <= piece.min() <= piece.max() < np.inf)
        _expect(norms.shape == (size,) and norms.dtype == np.float64, "norms")
        rows = _read_vectors(archive, size) if origin.svd else _read_cells(archive, size, origin)
        return Space(origin, vocabulary, rows, norms.copy(), path)


def load_header(path: Path) -> tuple[Origin, Vocabulary]:
    """A file's settings and words, without touching its numbers."""
    with _opened(path, Resources.of(1)) as archive:
        return _read_header(archive)


def kind_of(path: Path) -> str | None:
    """The kind of a cooc file, or None for any other file."""
    try:
        with _opened(path, Resources.of(1)) as archive:
            return archive.read("kind").item()
    except DataError:
        return None


@contextmanager
def _opened(path: Path, resources: Resources) -> Iterator[NpzReader]:
    with os_errors_as(f"Cannot read {path}", "Give a file that cooc made."):
        if path.exists() and not path.is_file():
            raise DataError(f"{path} is not a regular file. Give a .npz file that cooc made.")
        file = path.open("rb")
    with file:
        if (start := file.read(2)) != b"PK":
            what = "is a text file or other data" if start else "is empty"
            raise DataError(
                f"{path} {what}, not a cooc .npz file. To count a text, run `cooc build` on it."
            )
        try:
            archive = NpzReader(file, resources)
            _check_version(archive, path)
            yield archive
        except (DataError, MemoryError):
            raise
        except Exception as error:  # zipfile, NumPy and json each fail in many ways on bad bytes
            cause = str(error).replace("File is not a zip file", "its end is missing")
            raise DataError(
                f"{path} is cut off or damaged: {cause[:200]}. Copy or build it again."
            ) from error


def _check_version(archive: NpzReader, path: Path) -> None:
    if "format_version" not in archive and "settings" not in archive:
        what = "a bare SciPy matrix" if "indptr" in archive or "format" in archive else "an archive"
        raise DataError(
            f"{path} is {what} with no vocabulary, not a cooc file. Make one with `cooc build`."
        )
    version = int(archive.read("format_version").item())
    if version > FORMAT_VERSION:
        raise DataError(
            f"{path} has the newer format version {version}, and this cooc reads up to "
            f"{FORMAT_VERSION}. Upgrade cooc."
        )


def _expect(condition: object, name: str) -> None:
    if not condition:
        raise ValueError(f"its array '{name}' does not match the rest")


def _read_header(archive: NpzReader) -> tuple[Origin, Vocabulary]:
    counts = archive.read("counts", lambda piece: piece.min() > 0)
    _expect(counts.ndim == 1 and len(counts) and counts.dtype == np.int64, "counts")
    vocabulary = Vocabulary(archive.read("words").tobytes(), counts.copy())
    _expect(vocabulary.starts[len(counts) :].tolist() == [len(vocabulary.text)], "words")
    vocabulary.text.decode()
    return Origin.from_json(archive.read("settings").item()), vocabulary


def _read_vectors(archive: NpzReader, size: int) -> Vectors:
    data = archive.read("vectors", lambda piece: np.isfinite(piece).all())
    _expect(
        data.ndim == 2 and len(data) == size and data.size and data.dtype == "float32", "vectors"
    )
    return Vectors(data, archive.pager)


def _read_cells(archive: NpzReader, size: int, origin: Origin) -> Cells:
    indptr = archive.read("indptr").astype(np.int64, casting="safe")
    # Read as unsigned, a negative index is too large as well.
    indices = archive.read("indices", lambda piece: piece.view(np.uint32).max() < size)
    data = archive.read("data", lambda piece: 0 < piece.min() <= piece.max() < np.inf)
    _expect(indptr.shape == (size + 1,) and indptr[0] == 0, "indptr")
    _expect(
        indptr.min() >= 0 and 0 <= np.diff(indptr).min() <= np.diff(indptr).max() <= size, "indptr"
    )
    _expect(indices.shape == (indptr[-1],) and indices.dtype == np.int32, "indices")
    _expect(data.shape == indices.shape and data.dtype in _VALUE_TYPES[origin.kind], "data")
    return Cells(indptr, indices, data, archive.pager)
