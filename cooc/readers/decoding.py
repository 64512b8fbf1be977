"""Bytes into text, and errors that say where that failed."""

import codecs
import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from cooc.base.arguments import StrPath
from cooc.base.errors import DataError
from cooc.model.documents import Documents
from cooc.model.settings import Settings
from cooc.readers.cutting import line_starts
from cooc.readers.sources import Source, find_sources


def undecodable(source: Source, line: int, byte: int, bad: bytes, encoding: str) -> DataError:
    # Someone who reads from the middle of a file cannot know the line.
    place = f"byte {byte}" if source.start else f"line {line}, byte {byte}"
    return DataError(
        f"{source.name}, {place}: 0x{bad[:4].hex()} is not valid {encoding}. Name the file's "
        "encoding with --encoding (such as cp949, cp1252 or utf-16), or add "
        "--encoding-errors replace."
    )


@dataclass(frozen=True)
class Undecoded(Documents):
    """A batch of plain text that is taken for UTF-8 until a chunk of it fails to decode."""

    source: Source | None = None


def check_utf8(batch: Documents) -> None:
    """Raise the error for the first byte of a batch that is not UTF-8, if there is one."""
    if not isinstance(batch, Undecoded) or not batch.source or not batch.unchecked_from:
        return
    try:
        batch.text.decode()
    except UnicodeDecodeError as error:
        line, byte = batch.unchecked_from
        line = (line or 0) + len(line_starts(batch.text[: error.start]))
        bad = batch.text[error.start : error.end]
        raise undecodable(batch.source, line, byte + error.start, bad, "UTF-8") from None


def decode(pieces: Iterable[bytes], source: Source, settings: Settings) -> Iterator[str]:
    """The text of a source's pieces, with every kind of line end as a line feed."""
    decoder = codecs.getincrementaldecoder(settings.reading.encoding)(
        settings.reading.encoding_errors
    )
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line, position = 1, source.start
    for data in chain(pieces, [b""]):
        position += len(data)
        try:
            text = newlines.decode(decoder.decode(data, final=not data), final=not data)
        except UnicodeDecodeError as error:
            before, bad = error.object[: error.start], error.object[error.start : error.end]
            line += newlines.decode(
                before.decode(settings.reading.encoding, "replace"), True
            ).count("\n")
            byte = position - len(error.object) + error.start
            raise undecodable(source, line, byte, bad, settings.reading.encoding) from None
        except UnicodeError as error:  # such as UTF-16 with no byte-order mark
            raise DataError(f"{source.name}: {error}. Check --encoding.") from None
        line += text.count("\n")
        yield text


def read_lines(path: StrPath, settings: Settings) -> list[str]:
    """The lines of a small file, such as a word list, read with the same care as a corpus."""
    if os.path.isdir(path):
        raise DataError(f"{path} is a folder. Name a file in it.")
    [source] = find_sources([path])
    data = b"".join(piece for piece, _ in source.read(2**20))
    # A legacy codec would turn such a file into other words, which then match nothing.
    is_utf8 = not data.isascii() and data.decode(errors="ignore").encode() == data
    if is_utf8 and not settings.reading.encoding.startswith("utf-"):
        raise DataError(
            f"{source.name} seems to be UTF-8, but --encoding applies to it "
            f"too. Save it as {settings.reading.encoding}."
        )
    text = "".join(decode(filter(None, [data]), source, settings))
    return text.replace("\ufeff", "").split("\n")
