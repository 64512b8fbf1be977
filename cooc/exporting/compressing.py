"""Compressing an export as its name asks. The same contents always give the same bytes."""

import sys
from typing import IO, Any


def compressing(file: IO[bytes], suffix: str) -> Any:
    """A file that writes into `file`. Closing it ends the stream, and leaves `file` open."""
    if suffix == ".gz":
        from zlib_ng import gzip_ng

        # The level is that of the gzip command. The header gets neither a name nor a time.
        return gzip_ng.GzipNGFile("", "wb", 6, file, mtime=0)
    if suffix == ".bz2":
        import bz2

        return bz2.BZ2File(file, "wb")
    if suffix == ".xz":
        import lzma

        return lzma.LZMAFile(file, "wb", preset=1)  # The usual level takes 94 MiB.
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    return zstd.ZstdFile(file, "wb")
