"""An index's archive: paged arrays, and the small members that describe and check them."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import IO, Any

import numpy as np
from zlib_ng.zlib_ng import crc32

from cooc.base.arguments import StrPath, public
from cooc.base.arrays import Array
from cooc.base.errors import DataError
from cooc.model.index import Index
from cooc.model.origin import Origin
from cooc.model.paged import PagedArray, page_bits
from cooc.runtime.resources import Resources
from cooc.storage.npz import NpzReader, NpzWriter
from cooc.storage.opening import FORMAT_VERSION, kind_of, opened, read_origin


class IndexWriter:
    def __init__(self, file: IO[bytes]) -> None:
        self._archive = NpzWriter(file)
        self._archive.add("format_version", FORMAT_VERSION)
        self._archive.add("kind", "index")
        self._checksums = bytearray()
        self._arrays: dict[str, tuple[str, int, int]] = {}

    def write(self, name: str, dtype: Any, blocks: Iterable[Array]) -> None:
        """Write blocks of any sizes as one paged array."""
        self._archive.stream(name, dtype, self._checksummed(name, np.dtype(dtype), blocks))

    def _checksummed(
        self, name: str, dtype: np.dtype[Any], blocks: Iterable[Array]
    ) -> Iterator[Array]:
        first_checksum = len(self._checksums) // 4
        page_bytes = dtype.itemsize << page_bits(dtype)
        size = checksum = 0
        for block in blocks:
            block = block.astype(dtype, copy=False)
            data = block.view(np.uint8).data
            page_starts = range(-size % page_bytes, len(data), page_bytes)
            # The block may begin by finishing a page that the last one left open.
            checksum = crc32(data[: page_starts.start], checksum)
            checksums = []
            for start in page_starts:
                checksums.append(checksum)
                checksum = crc32(data[start : start + page_bytes], checksum)
            self._checksums += np.array(checksums, "<u4").data
            size += len(data)
            yield block
        self._checksums += checksum.to_bytes(4, "little")
        self._arrays[name] = dtype.str, size // dtype.itemsize, first_checksum

    def finish(self, origin: Origin, fields: Sequence[str], columns: Sequence[str]) -> None:
        layout = {"fields": fields, "columns": columns, "arrays": self._arrays}
        self._archive.add("settings", origin.to_json())
        self._archive.add("layout", np.frombuffer(json.dumps(layout).encode(), np.uint8))
        self._archive.add("checksums", np.frombuffer(self._checksums, "<u4"))
        self._archive.finish()


@public
def load_index(path: StrPath) -> Index:
    """Open an index. Its text stays in the file, so it may be larger than memory.

    Args:
        path: A file that `index` made.
    """
    path = Path(path)
    if os.path.isdir(path) or (os.path.isfile(path) and not _is_archive(path)):
        raise DataError(f"{path} is not an index. Make one of it first: `cooc index {path}`.")
    with opened(path, Resources.of(1)) as archive:
        if archive.read("kind").item() != "index":
            raise DataError(
                f"{path} holds a matrix or vectors, which keep none of the text. This needs an "
                "index: run `cooc index` on the corpus."
            )
        return read_index(archive, path)


def _is_archive(path: Path) -> bool:
    """Whether a file is an archive, or else meant to be one. If so, `opened` will judge it."""
    return path.suffix.lower() == ".npz" or kind_of(path) is not None


def read_index(archive: NpzReader, path: Path) -> Index:
    """Only the layout and the checksums are read now. The rest is checked when it is used."""
    origin = read_origin(archive, path)
    layout = json.loads(archive.read("layout").tobytes())
    checksums = archive.read("checksums").copy()
    archive.pager.release()

    @cache
    def array(name: str) -> PagedArray:
        # The type and length come from the layout, since no page's checksum covers a .npy header.
        dtype, length, first_checksum = layout["arrays"][name]
        try:
            offset = archive.offset(name)
        except DataError:
            raise
        except Exception as error:  # zipfile and NumPy each fail in many ways on bad bytes
            raise DataError(
                f"{path} is damaged, or was compressed by another tool: its array '{name}' cannot "
                "be read in place. Copy or index it again."
            ) from error
        return PagedArray(
            name,
            np.dtype(dtype),
            length,
            checksums[first_checksum:],
            offset,
            archive.read_into,
            str(path),
        )

    fields, columns = tuple(layout["fields"]), tuple(layout["columns"])
    unchanged = archive.pager.require_unchanged
    return Index(origin, path, fields, columns, array, checksums.nbytes, unchanged)
