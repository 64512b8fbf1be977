"""`.npz` archives whose arrays are written as streams and read in place.

NumPy can do neither: `savez` needs each array whole, and `load` cannot map a member.
"""

import io
import math
import struct
import zipfile
from collections.abc import Callable, Iterable
from functools import partial
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from zlib_ng.zlib_ng import crc32, crc32_combine  # four times the speed of zlib's

from cooc.base.arrays import Array
from cooc.model.rows import even_slices
from cooc.runtime.paging import MappedFile, Pager
from cooc.runtime.resources import Resources

_ALIGNMENT = 64  # An array starts on a cache line, as in a .npy file.
_UNIX = 3
_PADDING_FIELD = 0xD935  # the id that other zip tools use for alignment
_LOCAL_HEADER = struct.Struct("<26xHH")  # ends with the lengths of the name and the extra field
_FIELD_HEADER = struct.Struct("<HH")  # an extra field's id and length
_LONGEST_NPY_HEADER = 1024  # Those of plain arrays take 128 bytes.
_PAGE_BYTES = 2**22  # Checked at once: small enough to be still in the cache for a second pass.


class NpzWriter:
    """Writes arrays one after another, uncompressed. `finish` makes the file an archive."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._members: list[zipfile.ZipInfo] = []

    def add(self, name: str, value: Any) -> None:
        array = np.asarray(value, order="C")
        self.stream(name, array.dtype, [array], array.shape)

    def stream(
        self, name: str, dtype: Any, blocks: Iterable[Array], shape: tuple[int, ...] | None = None
    ) -> None:
        """Write blocks as one array. With no shape it is flat, and as long as they turn out."""
        member = zipfile.ZipInfo(f"{name}.npy")  # with a fixed date: same input, same bytes
        member.create_system = _UNIX  # on Windows too
        member.header_offset, member.CRC = self._file.tell(), 0
        start = member.header_offset + len(member.FileHeader(zip64=True)) + _FIELD_HEADER.size
        padding = -start % _ALIGNMENT
        member.extra = _FIELD_HEADER.pack(_PADDING_FIELD, padding) + bytes(padding)
        # NumPy pads its header so that the length can be filled in afterwards.
        header = _npy_header(dtype, (0,) if shape is None else shape)
        self._file.write(member.FileHeader(zip64=True) + header)

        size = checksum = 0
        for block in blocks:
            data = block.astype(dtype, copy=False).reshape(-1).view(np.uint8).data
            self._file.write(data)
            size, checksum = size + len(data), crc32(data, checksum)

        # Go back and write both headers again, now that the size and checksum are known.
        if shape is None:
            header = _npy_header(dtype, (size // np.dtype(dtype).itemsize,))
        member.file_size = member.compress_size = len(header) + size
        member.CRC = crc32_combine(crc32(header), checksum, size)
        self._file.seek(member.header_offset)
        self._file.write(member.FileHeader(zip64=True) + header)
        self._file.seek(size, io.SEEK_CUR)
        self._members.append(member)

    def finish(self) -> None:
        with zipfile.ZipFile(self._file, "w") as directory:
            directory.filelist.extend(self._members)
        self._file.flush()


def _npy_header(dtype: Any, shape: tuple[int, ...]) -> bytes:
    header = io.BytesIO()
    fields = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
    npy.write_array_header_1_0(header, fields)
    return header.getvalue()


class NpzReader:
    """Reads an archive, even after `file` is closed. Any damage raises an exception."""

    def __init__(self, file: IO[bytes], resources: Resources) -> None:
        self._file = MappedFile(file)
        self._archive = zipfile.ZipFile(self._file.stream)
        self._resources = resources
        self.pager = Pager(self._file)

    def __contains__(self, name: str) -> bool:
        return f"{name}.npy" in self._archive.namelist()

    def view(self, name: str) -> Array:
        """A read-only array, unchecked: this process has just written it, or will check it."""
        return self._locate(name)[1]

    def read(self, name: str, valid: Callable[[Array], Any] = lambda _: True) -> Array:
        """A read-only array, after checking its checksum and that each page of it is `valid`."""
        header, array = self._locate(name)
        values, checksum, all_valid = array.reshape(-1), crc32(header), True
        pages = even_slices(len(values), max(1, _PAGE_BYTES // values.itemsize))
        run = self._resources.map if len(pages) > 2 else map
        for page_checksum, size, is_valid in run(partial(self._check, values, valid), pages):
            checksum = crc32_combine(checksum, page_checksum, size)
            all_valid &= is_valid
        if checksum != self._archive.getinfo(f"{name}.npy").CRC:
            raise ValueError(f"its array '{name}' fails its checksum")
        if not all_valid:
            raise ValueError(f"its array '{name}' holds impossible values")
        return array

    def offset(self, name: str) -> int:
        """Where an array's values start in the file, for `read_into`."""
        if self._archive.getinfo(f"{name}.npy").compress_type != zipfile.ZIP_STORED:
            raise ValueError(f"its array '{name}' was compressed by another program")
        start = self._start_of(name)
        return start + len(self._parse_header(name, self._bytes_at(start, _LONGEST_NPY_HEADER))[0])

    def read_into(self, offset: int, buffer: memoryview) -> int:
        """Copy unchecked bytes of the file, on any thread, and return how many there were."""
        return self._file.read_into(offset, buffer)

    def _bytes_at(self, offset: int, size: int) -> bytes:
        buffer = memoryview(bytearray(size))
        return bytes(buffer[: self.read_into(offset, buffer)])

    def _start_of(self, name: str) -> int:
        """Where an uncompressed member's own bytes start."""
        offset = self._archive.getinfo(f"{name}.npy").header_offset
        lengths = _LOCAL_HEADER.unpack(self._bytes_at(offset, _LOCAL_HEADER.size))
        return offset + _LOCAL_HEADER.size + sum(lengths)

    @staticmethod
    def _parse_header(name: str, start: bytes) -> tuple[bytes, tuple[int, ...], np.dtype[Any]]:
        """The header that some bytes start with, and the shape and type that it gives."""
        file = io.BytesIO(start)
        npy.read_magic(file)
        shape, fortran_order, dtype = npy.read_array_header_1_0(file)
        if fortran_order:
            raise ValueError(f"its array '{name}' is not in row order")
        return start[: file.tell()], shape, dtype

    def _locate(self, name: str) -> tuple[bytes, Array]:
        """A member's header and array."""
        self.pager.require_unchanged()
        member = self._archive.getinfo(f"{name}.npy")
        content: Any
        if member.compress_type == zipfile.ZIP_STORED:
            content, start = self._file.content, self._start_of(name)
        else:  # saved again by another tool
            content, start = self._archive.read(member), 0
        header, shape, dtype = self._parse_header(
            name, content[start : start + _LONGEST_NPY_HEADER]
        )
        values = np.frombuffer(content, dtype, math.prod(shape), start + len(header))
        return header, values.reshape(shape)

    def _check(
        self, values: Array, valid: Callable[[Array], Any], where: slice
    ) -> tuple[int, int, bool]:
        """A page's checksum, its size in bytes, and whether it is valid."""
        page = values[where]
        self.pager.will_read(page.nbytes)
        return crc32(page.view(np.uint8).data), page.nbytes, bool(valid(page))
