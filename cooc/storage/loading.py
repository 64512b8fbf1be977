"""Opening a cooc file. Kernels trust their arrays, so everything is checked here first."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from cooc.base.arguments import public
from cooc.base.arrays import Array
from cooc.base.errors import DataError, UsageError, os_errors_as
from cooc.model.origin import Origin
from cooc.model.rows import Cells, Vectors, even_slices
from cooc.model.space import WORD_ORDER_DISTANCES, Space
from cooc.model.vocabulary import Vocabulary
from cooc.runtime.resources import Resources
from cooc.storage.npz import NpzReader

FORMAT_VERSION = 2
WORD_ORDER_PREFIXES = tuple(f"right{distance}_" for distance in WORD_ORDER_DISTANCES)
_VALUE_TYPES = {"counts": ("int32", "int64", "float64"), "ppmi": ("float32",)}
_CHECKED_ROWS = 2**17  # at a time, so that temporary arrays stay small


@public
def load(path: str | os.PathLike[str], *, threads: int | None = None) -> Space:
    """Open a file that cooc saved. It is mapped, not copied, so it may be larger than memory.

    path: A file from `build`, `merge`, `ppmi`, `svd` or `save`.
    threads: How many threads check the file. The default is every core.
    """
    path = Path(path)
    with _opened(path, Resources.of(threads)) as archive:
        origin, vocabulary = _read_origin(archive, path), _read_vocabulary(archive)
        size = len(vocabulary)
        norms = archive.read("norms", lambda block: 0 <= block.min() <= block.max() < np.inf)
        _expect(norms.shape == (size,) and norms.dtype == np.float64, "norms")
        norms = _copied(archive, norms)
        rows = _read_vectors(archive, size) if origin.svd else _read_cells(archive, size, origin)
        word_order = partial(_read_word_order, archive, path, size, origin)
        return Space(origin, vocabulary, rows, norms, path, word_order)


def load_header(path: Path) -> tuple[Origin, Vocabulary]:
    """A file's settings and words, without touching its numbers."""
    with _opened(path, Resources.of(1)) as archive:
        return _read_origin(archive, path), _read_vocabulary(archive)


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
        with _damage_errors(path):
            archive = NpzReader(file, resources)
            _check_version(archive, path)
            yield archive


@contextmanager
def _damage_errors(path: Path) -> Iterator[None]:
    try:
        yield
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


def _copied(archive: NpzReader, array: Array, dtype: type | None = None) -> Array:
    """A mapped array in memory of its own. The file's pages are handed back, to count only once."""
    copy = array.astype(dtype or array.dtype, casting="safe")
    archive.pager.release()
    return copy


def _read_origin(archive: NpzReader, path: Path) -> Origin:
    steps = json.loads(archive.read("settings").item())
    _expect({"build", "corpus", "ppmi", "svd"} <= steps.keys(), "settings")
    if archive.read("format_version").item() == 1:
        for name in ("stopwords", "vocab"):  # Each entry was one word, and spaces joined them.
            if steps["build"][name]:
                steps["build"][name] = steps["build"][name].replace(" ", "\n")
    # The checksum has passed, so whatever is not understood here was written on purpose.
    try:
        origin = Origin.from_json(json.dumps(steps))
        if unknown := steps.keys() - origin.as_dict().keys():
            raise KeyError(", ".join(sorted(unknown)))
    except (KeyError, TypeError, UsageError) as error:
        setting = str(error.args[0]).rstrip(".").rpartition("keyword argument ")[2]
        raise DataError(
            f"{path} has a setting from a later version of cooc ({setting[:200]}). To open it, "
            "upgrade cooc."
        ) from error
    return origin


def _read_vocabulary(archive: NpzReader) -> Vocabulary:
    counts = _read_counts(archive, "counts")
    vocabulary = Vocabulary(archive.read("words").tobytes(), counts)
    archive.pager.release()
    _expect(vocabulary.starts[len(counts) :].tolist() == [len(vocabulary.text)], "words")
    if not vocabulary.text.isascii():
        vocabulary.text.decode()  # which raises an error unless it is UTF-8
    if "units" not in archive:
        return vocabulary
    unit_counts, units = _read_counts(archive, "unit_counts"), int(archive.read("units").item())
    _expect(unit_counts.shape == counts.shape and unit_counts.max() <= units, "unit_counts")
    return Vocabulary(vocabulary.text, counts, unit_counts, units)


def _read_counts(archive: NpzReader, name: str) -> Array:
    counts = archive.read(name, lambda block: block.min() > 0)
    _expect(counts.ndim == 1 and len(counts) and counts.dtype == np.int64, name)
    return _copied(archive, counts)


def _read_vectors(archive: NpzReader, size: int) -> Vectors:
    data = archive.read("vectors", lambda block: np.isfinite(block).all())
    _expect(
        data.ndim == 2 and len(data) == size and data.size and data.dtype == "float32", "vectors"
    )
    return Vectors(data, archive.pager)


def _read_word_order(
    archive: NpzReader, path: Path, size: int, origin: Origin
) -> tuple[Cells, ...]:
    if origin.kind != "counts" or not origin.build.context.word_order:
        return ()
    with _damage_errors(path):
        return tuple(_read_cells(archive, size, origin, name) for name in WORD_ORDER_PREFIXES)


def _read_cells(archive: NpzReader, size: int, origin: Origin, prefix: str = "") -> Cells:
    indptr = _copied(archive, archive.read(f"{prefix}indptr"), np.int64)
    _expect(indptr.shape == (size + 1,) and indptr[0] == 0, f"{prefix}indptr")
    # Read as unsigned, a negative index is too large as well.
    indices = archive.read(f"{prefix}indices", lambda block: block.view(np.uint32).max() < size)
    data = archive.read(f"{prefix}data", lambda block: 0 < block.min() <= block.max() < np.inf)
    for rows in even_slices(size, _CHECKED_ROWS):
        starts = indptr[rows.start : rows.stop + 1]
        sizes = np.diff(starts)
        _expect(starts.min() >= 0 and 0 <= sizes.min() <= sizes.max() <= size, f"{prefix}indptr")
    _expect(indices.shape == (indptr[-1],) and indices.dtype == np.int32, f"{prefix}indices")
    is_right_type = data.dtype in _VALUE_TYPES[origin.kind]
    _expect(data.shape == indices.shape and is_right_type, f"{prefix}data")
    return Cells(indptr, indices, data, archive.pager)
